//! What gives the state machines their sockets, their clock, their disk and their threads.

mod addresses;
pub(crate) mod admin_socket;
mod archive;
mod bot_runner;
pub mod data_folder;
pub(crate) mod database;
mod folder_lock;
mod identity;
mod link;
mod quic_peer;
mod service;
mod socket;
mod tick_loop;
pub mod tournament;
mod web_peer;
mod workers;

pub use addresses::{address_to_share, addresses_to_share};
pub use bot_runner::BotRunner;
pub use identity::Identity;
pub use service::{Lateness, Notice, Options, Service, StartError, Remote};

pub use crate::web::{NO_PAGE, invitation_for_terminal};
