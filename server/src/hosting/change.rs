//! What an open server asks to have stored.

use std::collections::BTreeSet;
use std::sync::Arc;

use latehome_net::wire::RaceId;
use latehome_shared::contest::local::LocalContest;
use latehome_shared::contest::{FlownRace, Rules};
use latehome_shared::livery::Livery;
use latehome_shared::race::Race;
use latehome_shared::replay::Replay;
use latehome_shared::time_attack::Run;

use super::bans::{Ban, Visitor};
use super::cup::{CupStanding, SavedCup};

/// One part of a transaction. All that follows from one race or one order is in the same transaction.
#[derive(Clone, Debug)]
pub enum Change {
    /// These people have started a race, so they can be banned even after a restart.
    Racers(Vec<Visitor>),
    /// A time attack's best runs so far. They replace its earlier ones.
    BestRuns(RaceId, Arc<BestRuns>),
    /// A race has ended. Its replay replaces its best runs, if it had any.
    Race(RaceId, Arc<FlownRace>),
    /// A cup has been decided.
    CupEnd(Vec<CupStanding>),
    /// The latest cup now stands like this.
    Cup(Box<SavedCup>),
    /// These lasting bans replace all the earlier ones.
    Bans(Vec<Ban>),
    /// The operator has ordered these rules.
    Rules(Rules),
    /// The pilot of exactly this name is to be taken out of all that has been stored.
    Forget(String),
}

/// Each pilot's best run in a time attack that is under way.
#[derive(Debug)]
pub struct BestRuns {
    /// Everyone on the start line.
    pub(super) start: Race,
    pub(super) runs: Vec<Run>,
    pub(super) liveries: Vec<Livery>,
    /// The names of the pilots who have had steering help.
    pub(crate) assisted: BTreeSet<String>,
}

impl BestRuns {
    /// Flies the runs side by side. This is too slow for the thread that ticks.
    pub fn replay(&self) -> Replay {
        let contest = LocalContest::new(self.start.clone(), []);
        let replay = contest.fly(|race, ship| self.runs[ship.index()].input(race.tick()));
        Replay { liveries: self.liveries.clone(), ..replay }
    }
}
