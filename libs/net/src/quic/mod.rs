//! The QUIC connection, as both of its ends set it up and use it.

mod dial;
pub mod frame;
pub mod transport;

pub use dial::{DialError, Dialled, dial};
