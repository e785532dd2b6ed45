//! What gives the state machines their sockets, their clock, their disk and their threads.

mod addresses;
pub(crate) mod admin_socket;
mod archive;
mod bot_runner;
pub(crate) mod club;
pub mod data_folder;
pub(crate) mod database;
pub(crate) mod folder_lock;
mod identity;
mod link;
mod options;
mod quic_peer;
mod reach;
mod remote;
mod service;
mod socket;
mod sqlite;
mod tick_loop;
pub mod tournament;
mod web_peer;
mod workers;

pub use addresses::addresses_to_share;
pub use bot_runner::BotRunner;
pub use club::{Club, latest_cup, unfinished_cup};
pub use identity::Identity;
pub use options::ServerOptions;
pub use reach::Reach;
pub use remote::Remote;
pub use service::{Lateness, Notice, Service};

pub use crate::web::{NO_PAGE, SiteUrl, invitation_for_terminal};
