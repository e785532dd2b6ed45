//! The shell round [`crate::hosting`]: quinn for the network, tokio for the clock, and threads for
//! the slow work. The client shares [`transport`] and [`frame`].

pub mod frame;
mod identity;
mod peer;
mod service;
mod shell;
mod socket;
pub mod transport;

pub use identity::{Fingerprint, Identity};
pub use service::{Lateness, Notice, Options, Service, StartError, Stopper};
pub use socket::address_to_share;
pub(crate) use socket::dual_stack;
