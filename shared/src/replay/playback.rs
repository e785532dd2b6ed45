//! Flying a replay again.

use std::iter::Peekable;
use std::sync::Arc;

use super::{Changes, Replay, has_checksum};
use crate::craft::CraftError;
use crate::fleet::Fleet;
use crate::flight::{Input, MOST_SHIPS};
use crate::map::{Course, MapError, MapUse};
use crate::race::Race;
use crate::time::Tick;

/// Why a replay is not a true record of a race.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum VerifyError {
    /// Its map can't be raced.
    #[error("its map is faulty: {0}")]
    Map(#[from] MapError),
    /// One of its ships can't be flown.
    #[error("one of its ships is faulty: {0}")]
    Craft(#[from] CraftError),
    /// Its lists don't go together.
    #[error("it must have 1 to {MOST_SHIPS} entrants, with a printable name and inputs for each")]
    Entrants,
    /// Its inputs lead somewhere other than its checksums say.
    #[error("the flight first differs from the record at tick {at}; they agree at tick {agreed}")]
    Diverged {
        /// The first checked tick that differs.
        at: Tick,
        /// The checked tick before it.
        agreed: Tick,
    },
    /// It goes on after the race has ended, or stops before.
    #[error("the record and the flight don't end together: they part at tick {0}")]
    Length(Tick),
    /// The flight matches its checksums, but not its results.
    #[error("the results differ from the flight at tick {at}, in line {line}")]
    Results {
        /// The last tick.
        at: Tick,
        /// The first line of the results that differs, from 1.
        line: usize,
    },
}

/// A replay being flown, a tick at a time. A clone is a point to seek back to.
#[derive(Clone, Debug)]
pub struct Playback {
    race: Race,
    inputs: Vec<Input>,
    cursors: Vec<InputCursor>,
}

/// How far playback is through one ship's changes of input.
#[derive(Clone, Debug)]
struct InputCursor {
    changes: Peekable<Changes>,
    changed_at: Tick,
}

impl Playback {
    /// The race so far.
    pub fn race(&self) -> &Race {
        &self.race
    }

    /// The inputs that the last tick took.
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// Flies the next tick.
    pub fn step(&mut self) {
        let tick = self.race.tick();
        for (InputCursor { changes, changed_at }, input) in
            self.cursors.iter_mut().zip(&mut self.inputs)
        {
            if let Some(change) = changes.next_if(|next| *changed_at + next.after == tick) {
                (*input, *changed_at) = (change.input, tick);
            }
        }
        self.race.step(&self.inputs);
    }
}

impl VerifyError {
    /// Whether the replay was refused for its size, and may be perfectly true.
    pub fn is_over_a_limit(&self) -> bool {
        match self {
            Self::Map(error) => error.is_over_a_limit(),
            Self::Craft(error) => *error == CraftError::TooMany,
            _ => false,
        }
    }
}

impl Replay {
    /// The race on its start line.
    pub fn play(&self) -> Result<Playback, VerifyError> {
        self.play_beside(None)
    }

    /// As [`Replay::play`]. Terrain is slow to work out, so a `known` course with the same map is copied.
    pub fn play_beside(&self, known: Option<&Course>) -> Result<Playback, VerifyError> {
        let ships = self.entrants.len();
        let unprintable = self.entrants.iter().any(|each| each.name.contains(char::is_control));
        let longest_list = self.results.len().max(self.lineup.designs.len());
        let fits = (1..=MOST_SHIPS).contains(&ships) && longest_list <= MOST_SHIPS;
        if !fits || self.inputs.len() != ships || unprintable {
            return Err(VerifyError::Entrants);
        }
        let course = match known.filter(|known| *known.map() == self.map) {
            Some(known) => known.clone(),
            None => Course::checked(self.map.clone(), MapUse::Racing, self.limits)?,
        };
        let course = course.under(self.rules_version).for_mode(self.mode);
        Ok(Playback {
            race: Race::of(
                Fleet::new(Arc::new(course), self.lineup.clone(), ships)?,
                self.entrants.clone(),
            ),
            inputs: vec![Input::COAST; ships],
            cursors: Vec::from_iter(
                self.inputs.iter().map(|log| InputCursor {
                    changes: log.changes().peekable(),
                    changed_at: Tick(0),
                }),
            ),
        })
    }

    /// Flies the race again, and compares every checksum and result.
    pub fn verify(&self) -> Result<(), VerifyError> {
        self.verify_watching(&mut |_| {})
    }

    /// As [`Replay::verify`], and shows `watch` the race after every tick.
    pub fn verify_watching(&self, watch: &mut dyn FnMut(&Race)) -> Result<(), VerifyError> {
        let mut playback = self.play()?;
        let mut checksums = self.checksums.iter();
        let mut agreed = Tick(0);
        while !playback.race.is_over() {
            if playback.race.tick() >= self.end {
                return Err(VerifyError::Length(self.end));
            }
            playback.step();
            let race = &playback.race;
            watch(race);
            if has_checksum(race) {
                if checksums.next() != Some(&race.checksum()) {
                    return Err(VerifyError::Diverged { at: race.tick(), agreed });
                }
                agreed = race.tick();
            }
        }
        let at = playback.race.tick();
        let unused_inputs =
            playback.cursors.iter_mut().any(|cursor| cursor.changes.peek().is_some());
        if at != self.end || checksums.next().is_some() || unused_inputs {
            return Err(VerifyError::Length(at));
        }
        let flown = playback.race.standings();
        if flown != self.results {
            let same = std::iter::zip(&flown, &self.results).take_while(|(a, b)| a == b).count();
            return Err(VerifyError::Results { at, line: same + 1 });
        }
        Ok(())
    }
}
