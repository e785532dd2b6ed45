//! How clients know a server: by a hash of its certificate.

use std::fmt;
use std::str::FromStr;

use hex::FromHex;
use sha2::{Digest, Sha256};

/// The first half of a certificate's SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(pub [u8; 16]);

impl Fingerprint {
    /// The fingerprint of a certificate in DER form.
    pub fn of(certificate: &[u8]) -> Self {
        let hash = Sha256::digest(certificate);
        Self(std::array::from_fn(|index| hash[index]))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::encode(self.0))
    }
}

impl FromStr for Fingerprint {
    type Err = &'static str;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        FromHex::from_hex(text).map(Self).map_err(|_| "a fingerprint is 32 hexadecimal digits")
    }
}
