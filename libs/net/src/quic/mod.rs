//! QUIC, as both of its ends set it up and use it.
//!
//! quinn's protocol is driven from here, with no task or channel for each connection. So a server reads its
//! socket once a tick, and each acknowledgement leaves in the packet of a snapshot.

mod dial;
mod frame;
mod link;
mod port;
mod socket;
pub mod transport;

pub use dial::{DialError, Dialled, Received, client_config, dial};
pub use frame::FrameError;
pub use link::{Closure, Link, LinkNews, Traffic};
pub use port::{Capacity, LinkId, Port};
