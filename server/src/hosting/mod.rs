//! Everything that a server decides, with no socket, clock or thread of its own.
//!
//! A [`Server`] takes bytes and the time through its `handle_*` methods, and gives back what to do
//! through [`Server::poll_output`]. Slow work (flying filler bots, saving a replay) leaves as an
//! [`Output`] too, so nothing can hold up a tick.

mod allowance;
mod crew;
mod door;
mod heat;
mod inbox;
mod lobby;
mod outbox;
mod roster;
mod server;
mod viewer;

use latehome_shared::pilot::PilotKind;
use latehome_shared::wire::Token;

pub use crew::{Crew, Order, Report};
pub use door::MOST_AT_THE_DOOR;
pub use outbox::{Event, Output, Peer};
pub use server::Server;

use crate::courses::Courses;

/// How a server runs its races.
#[derive(Clone, Debug)]
pub struct Settings {
    /// What players see it called.
    pub name: String,
    /// What newcomers must prove that they know.
    pub password: Option<String>,
    /// What is raced.
    pub courses: Courses,
    /// Filler bots in each race, as far as there are seats left for them.
    pub bots: u16,
    /// Who flies them.
    pub bot_pilot: PilotKind,
    /// Seats in each lobby.
    pub max_players: u16,
    /// Spectators in each lobby.
    pub max_spectators: u16,
    /// Start as soon as this many pilots are ready, rather than when all are.
    pub quorum: Option<u16>,
    /// Close after this many races.
    pub races: Option<u32>,
    /// How many lobbies race side by side. Newcomers fill them in order.
    pub lobbies: u16,
    /// The token of the client that may start, kick and change settings.
    pub host: Option<Token>,
}

impl Settings {
    /// Seats in a lobby, unless the host says otherwise.
    pub const DEFAULT_SEATS: u16 = 32;
    /// Spectators in a lobby, likewise.
    pub const DEFAULT_SPECTATORS: u16 = 64;

    /// An open server with one lobby and no bots, which races `courses` for ever.
    pub fn new(courses: Courses) -> Self {
        Self {
            name: "Late Home".to_owned(),
            password: None,
            courses,
            bots: 0,
            bot_pilot: PilotKind::Rookie,
            max_players: Self::DEFAULT_SEATS,
            max_spectators: Self::DEFAULT_SPECTATORS,
            quorum: None,
            races: None,
            lobbies: 1,
            host: None,
        }
    }
}
