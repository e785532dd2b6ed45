//! The shell round [`crate::hosting`]: quinn for the network, tokio for the clock, and threads for
//! the slow work.

pub(crate) mod admin_socket;
pub mod data_folder;
pub(crate) mod database;
mod identity;
mod quic_peer;
mod service;
mod socket;
mod tick_loop;

pub use identity::Identity;
pub use service::{Lateness, Notice, Options, Service, StartError, Stopper};
pub use socket::address_to_share;
pub(crate) use socket::dual_stack;
