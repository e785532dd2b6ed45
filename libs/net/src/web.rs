//! How the same messages travel to and from a browser: over one WebSocket, a [`Frame`] at a time.
//!
//! The page is plain HTTP, so nothing here is encrypted and the server's key isn't proved. Even
//! so, neither a password nor a seat's key is ever sent. Their proofs are bound to the server's nonce, in a
//! way that no QUIC connection's are, so that a proof made on one transport fails on the other.

use crate::password::Binding;
use crate::{Fingerprint, secret};

/// Where a server serves the game.
pub const PAGE_PATH: &str = "/play";
/// Where the page opens its WebSocket.
pub const SOCKET_PATH: &str = "/play/socket";
/// Where people sign up for a tournament, from the server's root.
pub const SIGN_UP_PAGE: &str = "sign-up";
/// The close code with which a client leaves on purpose. After any other, its seat is kept.
pub const GOODBYE: u16 = 1000;

/// One binary WebSocket message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frame<'a> {
    /// The server's first frame.
    Hello {
        /// Random bytes that are fresh for each connection. See [`binding`].
        nonce: [u8; 32],
        /// The fingerprint that the server claims to have.
        fingerprint: Fingerprint,
    },
    /// What QUIC would carry on its stream.
    Message(&'a [u8]),
    /// What QUIC would carry as a datagram. The sender may drop it rather than queue it.
    Datagram(&'a [u8]),
}

const MESSAGE: u8 = 0;
const DATAGRAM: u8 = 1;
const HELLO: u8 = 2;

impl<'a> Frame<'a> {
    /// The frame as it is sent: one byte for its kind, and then its contents.
    pub fn to_bytes(self) -> Vec<u8> {
        match self {
            Self::Hello { nonce, fingerprint } => [&[HELLO][..], &nonce, &fingerprint.0].concat(),
            Self::Message(bytes) => [&[MESSAGE], bytes].concat(),
            Self::Datagram(bytes) => [&[DATAGRAM], bytes].concat(),
        }
    }

    /// The frame that `bytes` hold, if they hold one.
    pub fn from_bytes(bytes: &'a [u8]) -> Option<Self> {
        match bytes.split_first()? {
            (&MESSAGE, rest) => Some(Self::Message(rest)),
            (&DATAGRAM, rest) => Some(Self::Datagram(rest)),
            (&HELLO, rest) => {
                let (&nonce, fingerprint) = rest.split_first_chunk()?;
                Some(Self::Hello { nonce, fingerprint: Fingerprint(fingerprint.try_into().ok()?) })
            }
            _ => None,
        }
    }
}

/// What ties the proof of a password or a seat to the WebSocket that began with `nonce`.
pub fn binding(nonce: [u8; 32]) -> Binding {
    Binding { shared: secret::derive(&nonce, b"latehome websocket"), private: secret::random() }
}
