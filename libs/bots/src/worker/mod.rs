//! Offline races flown by other processes, perhaps on other machines.
//!
//! A worker reads orders on its standard input and reports on its standard output, so whatever can
//! start a command somewhere can start one. It is sent all that a race needs, and keeps nothing.

mod audit;
mod launcher;
mod message;
mod serve;

pub use launcher::{Launcher, Worker};
pub(crate) use message::in_base64;
pub use serve::work;
