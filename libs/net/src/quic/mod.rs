//! The QUIC connection, as both of its ends set it up and use it.

mod dial;
pub mod frame;
mod socket;
pub mod transport;

pub use dial::{DialError, Dialled, dial};
pub use socket::endpoint;
