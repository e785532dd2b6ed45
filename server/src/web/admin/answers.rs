//! As much of the JSON of `admin`'s answers as the screens read.

use std::collections::HashMap;

use latehome_shared::contest::KeyValue;
use serde::Deserialize;

use crate::admin::Role;
use crate::authors::VersionState;
use crate::tournament::{Action, TournamentState};

/// A tournament's `status`.
#[derive(Deserialize)]
pub(super) struct Status {
    pub(super) state: TournamentState,
    pub(super) headline: String,
    pub(super) trouble: Option<String>,
    pub(super) announcement: Option<String>,
    pub(super) checked_in: usize,
    pub(super) people: usize,
    pub(super) flying: Vec<OpenRace>,
    pub(super) next: Vec<OpenRace>,
    pub(super) races: Vec<Race>,
    pub(super) broken: Vec<BrokenBot>,
}

/// A race that is flying, or is to come.
#[derive(Deserialize)]
pub(super) struct OpenRace {
    pub(super) race: Option<u32>,
    pub(super) title: String,
    pub(super) pilots: Vec<String>,
    pub(super) away: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct BrokenBot {
    pub(super) folder: String,
    pub(super) problem: String,
}

/// The answer to `race N`, or one of the races in `status`.
#[derive(Deserialize)]
pub(super) struct Race {
    pub(super) race: u32,
    pub(super) title: String,
    pub(super) map: String,
    pub(super) at: String,
    pub(super) counts: bool,
    pub(super) replay: Option<String>,
    pub(super) results: Vec<RecordedLine>,
    pub(super) counted: Vec<CountedLine>,
    pub(super) no_shows: Vec<String>,
    pub(super) stopped: Option<Vec<String>>,
}

#[derive(Deserialize)]
pub(super) struct RecordedLine {
    pub(super) place: u32,
    pub(super) name: String,
    pub(super) earth_seconds: Option<f64>,
    pub(super) score: Option<i64>,
    pub(super) crashes: usize,
    pub(super) fault: Option<String>,
    pub(super) assisted: bool,
    pub(super) connection: Option<Connection>,
}

#[derive(Deserialize)]
pub(super) struct Connection {
    pub(super) disconnects: usize,
    pub(super) late_inputs: usize,
    pub(super) through_bot: bool,
}

#[derive(Deserialize)]
pub(super) struct CountedLine {
    pub(super) place: Option<u32>,
    pub(super) name: String,
    pub(super) earth_seconds: Option<f64>,
    pub(super) penalty_seconds: f64,
}

#[derive(Deserialize)]
pub(super) struct Entrants {
    pub(super) entrants: Vec<Entrant>,
}

#[derive(Deserialize)]
pub(super) struct Entrant {
    pub(super) name: String,
    pub(super) status: String,
    pub(super) checked_in: bool,
    /// A bot has no code.
    pub(super) code: Option<String>,
    /// What checks a person in from a browser.
    pub(super) link: Option<String>,
    /// The private page of a bot's author.
    pub(super) logs: Option<String>,
    pub(super) notes: Vec<(String, String)>,
}

#[derive(Deserialize)]
pub(super) struct Authors {
    pub(super) authors: Vec<Author>,
}

#[derive(Deserialize)]
pub(super) struct Author {
    pub(super) name: String,
    pub(super) has_link: bool,
    /// The number of the version that flies.
    pub(super) flying: Option<u32>,
    pub(super) latest: Option<Upload>,
}

#[derive(Deserialize)]
pub(super) struct Upload {
    pub(super) number: u32,
    pub(super) state: VersionState,
    pub(super) verdict: String,
}

#[derive(Deserialize)]
pub(super) struct Rulings {
    pub(super) rulings: Vec<RulingLine>,
}

#[derive(Deserialize)]
pub(super) struct RulingLine {
    pub(super) number: u32,
    pub(super) at: String,
    pub(super) text: String,
    pub(super) reason: String,
    pub(super) made_by: Option<String>,
    pub(super) undone: bool,
    #[serde(flatten)]
    pub(super) action: Action,
}

#[derive(Deserialize)]
pub(super) struct Links {
    pub(super) links: Vec<LinkLine>,
}

#[derive(Deserialize)]
pub(super) struct LinkLine {
    pub(super) name: String,
    pub(super) role: Role,
}

/// A club's `status`.
#[derive(Deserialize)]
pub(super) struct ClubStatus {
    pub(super) lobbies: Vec<ClubLobby>,
    pub(super) kept_out: Vec<KeptOut>,
}

#[derive(Deserialize)]
pub(super) struct ClubLobby {
    pub(super) racing: Option<String>,
    pub(super) next: Vec<String>,
    pub(super) pilots: Vec<ClubPilot>,
    pub(super) watchers: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct ClubPilot {
    pub(super) name: String,
    pub(super) points: usize,
    pub(super) here: bool,
    pub(super) ready: bool,
}

#[derive(Deserialize)]
pub(super) struct KeptOut {
    pub(super) name: String,
    pub(super) banned: bool,
}

/// A club's `rules`.
pub(super) type ClubRules = HashMap<String, Option<KeyValue>>;
