//! The secret in a private link. It travels after the link's `#`, and then in a request's
//! `Authorization` header, so no log or proxy keeps it. The server stores only its hash.

use std::fmt;

use axum::http::HeaderMap;
use headers::authorization::Bearer;
use headers::{Authorization, HeaderMapExt};
use latehome_net::secret;
use serde::{Deserialize, Serialize};

/// A key, as it was made or as someone has presented it.
#[derive(Clone)]
pub(crate) struct AccessKey(String);

/// What is stored of a key. Hashes are compared, so the time that it takes tells nothing of the key.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct KeyHash(String);

impl AccessKey {
    /// A key of 128 random bits, which is too many to guess however fast the guesses come.
    pub(crate) fn random() -> Self {
        Self(hex::encode(secret::random::<16>()))
    }

    /// The key in a request's `Authorization: Bearer` header.
    pub(crate) fn presented_in(request: &HeaderMap) -> Option<Self> {
        Some(Self(request.typed_get::<Authorization<Bearer>>()?.token().to_owned()))
    }

    pub(crate) fn hash(&self) -> KeyHash {
        KeyHash(hex::encode(secret::derive::<32>(self.0.as_bytes(), b"access key")))
    }
}

impl fmt::Display for AccessKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
