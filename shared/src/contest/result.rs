//! A contest's result: as it was flown, and as it counts.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::flight::ShipId;
use crate::outcome::{MatchVerdict, Outcome, Standing};
use crate::ranking::with_places;
use crate::replay::notes::{BotNotes, Fault, RaceNotes};
use crate::replay::{Replay, Wreck};
use crate::time::Millis;

/// A race, a time attack or a match that is over, live or offline.
#[derive(Debug)]
pub struct FlownRace {
    /// All that happened in it.
    pub replay: Replay,
    /// Why each bot that was retired was, by its pilot's name.
    pub faults: BTreeMap<String, String>,
    /// The names of the pilots who had steering help for any of it.
    pub assisted: BTreeSet<String>,
    /// In a tournament's live race, how each person's connection fared, by their name.
    pub conduct: BTreeMap<String, Conduct>,
    /// In an offline race, the notes of each program that wasn't silent or was retired.
    pub notes: Vec<(ShipId, BotNotes)>,
    /// In an offline race, how long each program thought for, by its pilot's name.
    pub thinking: BTreeMap<String, Millis>,
    /// Every wreck, if the race was flown offline in this process.
    pub wrecks: Option<Vec<Wreck>>,
}

impl FlownRace {
    /// A race of which nothing is known but its `replay` and its bots' `faults`.
    pub fn new(replay: Replay, faults: BTreeMap<String, String>) -> Self {
        Self {
            replay,
            faults,
            assisted: BTreeSet::new(),
            conduct: BTreeMap::new(),
            notes: Vec::new(),
            thinking: BTreeMap::new(),
            wrecks: None,
        }
    }

    /// The file of notes that goes beside the replay, unless there is nothing to put in it.
    pub fn notes_file(&self) -> Option<Vec<u8>> {
        let fault = |&(ship, BotNotes { retired_at, .. }): &(ShipId, BotNotes)| {
            let why = self.faults.get(&self.replay.entrants[ship.index()].name)?.clone();
            Some(Fault { ship, tick: retired_at?, why })
        };
        let faults = Vec::from_iter(self.notes.iter().filter_map(fault));
        let bots = Vec::from_iter(self.notes.iter().filter(|(_, it)| !it.is_silent()).cloned());
        let has_any = !(faults.is_empty() && bots.is_empty());
        has_any.then(|| RaceNotes::new(&self.replay, faults, bots).to_bytes())
    }
}

/// How one person's connection fared in one race. The field names are those of the JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Conduct {
    /// How often the connection ended.
    pub disconnects: u32,
    /// How many changes of input came after their tick.
    pub late_inputs: u32,
    /// Whether the client ever said that it was `latehome bot`.
    pub through_bot: bool,
}

/// What an organiser has ruled against one result.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sanction {
    /// Time that is added, if the pilot got home.
    pub penalty: Millis,
    /// Whether the result is struck out.
    pub is_struck: bool,
}

/// One pilot's result in one contest, as it counts.
#[derive(Clone, Copy, Debug)]
pub struct CountedResult {
    /// Its index in the results as they were flown.
    pub row: usize,
    /// A result that is struck out has no place. Equal outcomes share one.
    pub place: Option<u32>,
    /// The outcome with the `penalty` added.
    pub outcome: Outcome,
    /// The time that a ruling has added.
    pub penalty: Millis,
    /// How a match or a team race went for the pilot's side, unless the result is struck out.
    pub verdict: Option<MatchVerdict>,
    /// What the result scores.
    pub points: u32,
}

/// What results are worth, in a party's cup or in a tournament's stage.
#[derive(Clone, Copy, Debug)]
pub enum Points<'a> {
    /// In a field of this many, a point for taking part, and one for each rival who didn't do better.
    Field(usize),
    /// So many for first place, second, and so on. Lower places get none.
    Places(&'a [u32]),
    /// So many for a win, a draw and a loss.
    Verdicts(&'a [u32]),
}

impl Points<'_> {
    /// The points for `place`, from 1, which in a match comes with a `verdict`.
    pub fn of(self, place: u32, verdict: Option<MatchVerdict>) -> u32 {
        let listed = match self {
            Self::Field(field) => return (field as u32).saturating_sub(place) + 1,
            Self::Places(table) => table.get(place.saturating_sub(1) as usize),
            Self::Verdicts(table) => verdict.and_then(|verdict| table.get(verdict as usize)),
        };
        listed.copied().unwrap_or(0)
    }

    /// What counts of `results`: best first, and then those that are struck out. `sanction` gives what
    /// has been ruled against the result at each index, or `None` to leave that result out altogether.
    pub fn count(
        self,
        results: &[Standing],
        sanction: impl Fn(usize) -> Option<Sanction>,
    ) -> Vec<CountedResult> {
        let (mut standing, mut struck) = (Vec::new(), Vec::new());
        for (row, line) in results.iter().enumerate() {
            let Some(sanction) = sanction(row) else { continue };
            let (mut outcome, mut penalty) = (line.outcome, Millis(0));
            if let Outcome::Finished { earth, .. } = &mut outcome {
                (penalty, earth.0) = (sanction.penalty, earth.0.saturating_add(sanction.penalty.0));
            }
            let list = if sanction.is_struck { &mut struck } else { &mut standing };
            list.push(CountedResult {
                row,
                place: None,
                outcome,
                penalty,
                verdict: None,
                points: 0,
            });
        }
        // A team keeps its score even if all of its pilots' results are struck out.
        let in_teams = struck.iter().filter(|result| result.outcome.team().is_some());
        let leaders = leaders(standing.iter().chain(in_teams).map(|result| result.outcome));
        let placed = with_places(standing, |result| result.outcome.rank()).into_iter();
        let placed = placed.map(|(place, result)| {
            let verdict = result.outcome.verdict(leaders.iter().copied());
            CountedResult { place: Some(place), verdict, points: self.of(place, verdict), ..result }
        });
        placed.chain(struck).collect()
    }
}

/// The best two of each team, or without teams the best two of all. They decide every verdict.
fn leaders(outcomes: impl Iterator<Item = Outcome>) -> Vec<Outcome> {
    let mut outcomes = Vec::from_iter(outcomes);
    outcomes.sort_by_key(|outcome| (outcome.team(), outcome.rank()));
    let teams = outcomes.chunk_by(|a, b| a.team() == b.team());
    teams.flat_map(|team| team.iter().take(2).copied()).collect()
}
