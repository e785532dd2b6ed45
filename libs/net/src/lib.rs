//! What server and client both need in order to talk: the messages, and who is speaking.
//!
//! This library exists for its sibling crates and makes no promise to other programs.
//!
//! Only the `sockets` feature touches the network, so the rest builds for a browser too.

#[cfg(feature = "sockets")]
pub mod discovery;
mod fingerprint;
mod host_and_port;
pub mod join_code;
pub mod password;
#[cfg(feature = "sockets")]
pub mod quic;
pub mod seat;
pub mod secret;
mod timestamp;
pub mod web;
pub mod wire;

pub use fingerprint::Fingerprint;
pub use host_and_port::HostAndPort;
pub use timestamp::Timestamp;
