//! What an open server is started with.

use std::sync::Arc;

use latehome_net::join_code::JoinCode;
use latehome_net::seat::SeatId;
use latehome_shared::contest::Rules;
use latehome_shared::craft::Craft;
use latehome_shared::map::Course;

use super::bans::Ban;
use super::cup::SavedCup;

/// Maps to race in turn, round and round. An entry without one is a generated course.
pub type Playlist = Arc<[Option<Arc<Course>>]>;

/// How a server runs its races.
#[derive(Clone, Debug)]
pub struct Settings {
    /// What players see the server called.
    pub name: String,
    /// What newcomers must prove that they know.
    pub password: Option<String>,
    /// The rules, until the host changes them.
    pub rules: Rules,
    /// The seed of the first generated course. Each race takes the next.
    pub seed: u64,
    /// What [`latehome_shared::contest::Venue::File`] stands for.
    pub playlist: Playlist,
    /// The ship that [`latehome_shared::contest::Model::File`] stands for.
    pub ship_file: Option<Craft>,
    /// A cup to go on with, whose rules and seed replace those above.
    pub resume: Option<SavedCup>,
    /// Seats in each lobby.
    pub max_players: u16,
    /// Places for spectators in each lobby.
    pub max_spectators: u16,
    /// Start as soon as this many pilots are ready, rather than when all are.
    pub quorum: Option<u16>,
    /// Close after this many races.
    pub races: Option<u32>,
    /// How many lobbies race side by side. Newcomers fill them in order.
    pub lobbies: u16,
    /// The seat of the client that may start, kick and change settings.
    pub host: Option<SeatId>,
    /// Who is kept out from the start.
    pub bans: Vec<Ban>,
    /// What opens the club's page while there is a password. Everyone who joins is told this code.
    pub page_code: Option<JoinCode>,
}

impl Settings {
    /// Seats in a lobby, unless the host says otherwise.
    pub const DEFAULT_SEATS: u16 = 32;
    /// Places for spectators in a lobby, unless the host says otherwise.
    pub const DEFAULT_SPECTATORS: u16 = 64;

    /// An open server with one lobby and no bots, which races generated courses for ever.
    pub fn new(seed: u64) -> Self {
        Self {
            name: "Late Home".to_owned(),
            password: None,
            rules: Rules::default(),
            seed,
            playlist: Playlist::default(),
            ship_file: None,
            resume: None,
            max_players: Self::DEFAULT_SEATS,
            max_spectators: Self::DEFAULT_SPECTATORS,
            quorum: None,
            races: None,
            lobbies: 1,
            host: None,
            bans: Vec::new(),
            page_code: None,
        }
    }

    /// Whether the cup to go on with had a password, and would now be open to anyone.
    pub fn lacks_cups_password(&self) -> bool {
        self.password.is_none() && self.resume.as_ref().is_some_and(|cup| cup.locked)
    }
}
