//! Whose a seat is: it belongs to an Ed25519 key, which follows from a secret that a device keeps.
//!
//! A client signs the bytes that only its present connection has. So someone who listens to plain HTTP
//! learns a public key, and a signature that no other connection accepts.

use std::fmt;
use std::str::FromStr;

use bincode::{Decode, Encode};
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use hex::FromHex;
use latehome_shared::codec;

use crate::password::Binding;
use crate::{Fingerprint, secret};

/// The most [`SeatId::Hashed`] seats that one client may ask for.
pub const MOST_HASHED_SEATS: usize = 4;

/// How a server knows a seat. It is stored as hexadecimal text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SeatId {
    /// The public half of the seat's key.
    Key([u8; 32]),
    /// A hash of a device's secret and a name, which stored cups and bans may hold. It is never sent,
    /// so knowing it shows whose it is, and its owner's key then takes its place.
    Hashed([u8; 16]),
}

impl SeatId {
    /// The hashed seat that the device with `secret` has under `name` on `server`.
    pub fn hashed(secret: &[u8], server: Fingerprint, name: &str) -> Self {
        // These bytes are part of the stored format. The 0 stands for a pilot.
        let token: [u8; 16] = secret::derive(secret, &codec::encode(&(server.0, 0_u8, name)));
        Self::Hashed(secret::derive(&token, b"seat"))
    }

    fn bytes(&self) -> &[u8] {
        match self {
            Self::Key(bytes) => bytes,
            Self::Hashed(bytes) => bytes,
        }
    }
}

impl fmt::Display for SeatId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::encode(self.bytes()))
    }
}

impl FromStr for SeatId {
    type Err = &'static str;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let key = FromHex::from_hex(text).map(Self::Key);
        key.or_else(|_| FromHex::from_hex(text).map(Self::Hashed))
            .map_err(|_| "a seat is 32 or 64 hexadecimal digits")
    }
}

/// The private half of one seat's key.
#[derive(Clone, Debug)]
pub struct SeatKey {
    key: SigningKey,
    hashed_seats: Vec<SeatId>,
}

impl SeatKey {
    /// The key of one `player` of the device with `secret`. Each server sees a different key, so that
    /// servers can't tell that they have met the same device.
    pub fn new(secret: &[u8], server: Fingerprint, player: &[u8]) -> Self {
        let purpose = [&b"seat key"[..], &server.0, player].concat();
        let key = SigningKey::from_bytes(&secret::derive(secret, &purpose));
        Self { key, hashed_seats: Vec::new() }
    }

    /// The same key, which also asks for the first of these [hashed](SeatId::hashed) seats that the
    /// server has.
    #[must_use]
    pub fn inheriting(self, seats: impl IntoIterator<Item = SeatId>) -> Self {
        Self { hashed_seats: seats.into_iter().take(MOST_HASHED_SEATS).collect(), ..self }
    }

    /// How a server knows the seat.
    pub fn id(&self) -> SeatId {
        SeatId::Key(self.key.verifying_key().to_bytes())
    }

    /// Asks for the seat on the connection that has `binding`.
    pub fn claim(&self, binding: &Binding) -> SeatClaim {
        let key = self.key.verifying_key().to_bytes();
        let tags = self.hashed_seats.iter().map(|seat| secret::derive(seat.bytes(), &key));
        let signature = self.key.sign(&signed_text(binding)).to_bytes();
        SeatClaim { key, signature, hashed_seat_tags: tags.collect() }
    }
}

/// A client's request for its seat, with the proof that the seat is its own.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct SeatClaim {
    key: [u8; 32],
    signature: [u8; 64],
    /// For each hashed seat, a MAC of `key` under that hash. A tag is of no use with any other key.
    hashed_seat_tags: Vec<[u8; 32]>,
}

impl SeatClaim {
    /// Whether the key's holder made this claim for the connection that has `binding`. The other
    /// methods mean nothing unless it did.
    pub fn is_proved(&self, binding: &Binding) -> bool {
        let (text, signature) = (signed_text(binding), Signature::from_bytes(&self.signature));
        self.hashed_seat_tags.len() <= MOST_HASHED_SEATS
            && VerifyingKey::from_bytes(&self.key)
                .is_ok_and(|key| key.verify_strict(&text, &signature).is_ok())
    }

    /// What the seat is known by from now on.
    pub fn id(&self) -> SeatId {
        SeatId::Key(self.key)
    }

    /// Whether `seat` belongs to this client.
    pub fn owns(&self, seat: SeatId) -> bool {
        match seat {
            SeatId::Key(key) => key == self.key,
            SeatId::Hashed(hash) => {
                self.hashed_seat_tags.iter().any(|tag| secret::is_derived(tag, &hash, &self.key))
            }
        }
    }
}

fn signed_text(binding: &Binding) -> Vec<u8> {
    [&b"latehome seat"[..], &binding.shared].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SERVER: Fingerprint = Fingerprint([7; 16]);

    fn connection(number: u8) -> Binding {
        Binding { shared: [number; 32], private: [0; 32] }
    }

    #[test]
    fn a_claim_holds_only_on_its_own_connection_and_only_for_its_own_key() {
        let [ann, bo] = [b"a", b"b"].map(|secret| SeatKey::new(secret, SERVER, b""));
        let claim = ann.claim(&connection(1));
        assert!(claim.is_proved(&connection(1)) && claim.owns(ann.id()) && !claim.owns(bo.id()));
        assert!(!claim.is_proved(&connection(2)));
        let signed_by_another = SeatClaim { key: claim.key, ..bo.claim(&connection(2)) };
        assert!(!signed_by_another.is_proved(&connection(2)));
    }

    #[test]
    fn a_hashed_seat_goes_to_its_owners_key_and_is_never_sent() {
        let hashed = SeatId::hashed(b"a", SERVER, "Ann");
        let ann = SeatKey::new(b"a", SERVER, b"").inheriting([hashed]).claim(&connection(1));
        assert!(ann.owns(hashed) && !ann.owns(SeatId::hashed(b"a", SERVER, "Bo")));
        assert!(!codec::encode(&ann).windows(16).any(|bytes| bytes == hashed.bytes()));

        let bo = SeatKey::new(b"b", SERVER, b"").claim(&connection(2));
        assert!(!SeatClaim { hashed_seat_tags: ann.hashed_seat_tags, ..bo }.owns(hashed));
    }

    #[test]
    fn each_server_and_player_has_its_own_key() {
        let id = |server, player: &[u8]| SeatKey::new(b"a", Fingerprint([server; 16]), player).id();
        assert!(id(1, b"1") != id(2, b"1") && id(1, b"1") != id(1, b"2"));
    }

    /// Stored cups hold these. The digits come from Python's `hmac` and OpenSSL's Ed25519.
    #[test]
    fn a_seat_is_stored_as_the_same_text_for_ever() {
        let id = SeatKey::new(b"secret", SERVER, b"player 0").id();
        assert_eq!(
            id.to_string(),
            "5dda1ef6f1a8959342b82ce2c7f7f55075e68e8ae71c669271a38e5fedaf2ee0"
        );
        for id in [id, SeatId::hashed(b"a", SERVER, "Ann")] {
            assert_eq!(id.to_string().parse(), Ok(id));
        }
        assert!("".parse::<SeatId>().is_err());
    }
}
