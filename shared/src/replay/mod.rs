//! A race as a record that anyone can fly again and check, bit for bit.

mod file;
mod playback;

use bincode::{Decode, Encode};

pub use file::{LARGEST_FILE, ReadError};
pub use playback::{Playback, VerifyError};

use crate::flight::Input;
use crate::map::Map;
use crate::race::{Entrant, Lineup, Race, ShipId, Standing};
use crate::time::{TICKS_PER_SECOND, Tick};

/// The version of the rules that this build flies. A change of behaviour that no key of the map
/// controls needs a new one, with the old behaviour kept for the replays that name it.
const RULES: u32 = 1;

/// Ticks from one stored checksum to the next. The last tick has one too.
const CHECKSUM_EVERY: u32 = TICKS_PER_SECOND / 2;

/// All that it takes to fly a race again, and what came of it.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Replay {
    /// The whole map, with every constant.
    pub map: Map,
    /// Who raced.
    pub entrants: Vec<Entrant>,
    /// In what.
    pub lineup: Lineup,
    /// For each entrant, every change of input in order. Ships coast until their first.
    pub inputs: Vec<Vec<Change>>,
    /// The tick at which the race ended.
    pub end: Tick,
    /// [`Race::checksum`] at regular ticks, and at the end.
    pub checksums: Vec<u64>,
    /// The results as they were announced.
    pub results: Vec<Standing>,
}

/// A change of one ship's input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Change {
    /// Ticks since that ship's last change, or since the start.
    pub after: u32,
    /// The input from then on.
    pub input: Input,
}

fn has_checksum(race: &Race) -> bool {
    race.tick().0.is_multiple_of(CHECKSUM_EVERY) || race.is_over()
}

/// A race that writes its own replay as it is flown.
#[derive(Clone, Debug)]
pub struct Recording {
    race: Race,
    tracks: Vec<Track>,
    checksums: Vec<u64>,
}

#[derive(Clone, Debug, Default)]
struct Track {
    changes: Vec<Change>,
    changed_at: Tick,
}

impl Recording {
    /// Records `race`, which must be at its start.
    pub fn new(race: Race) -> Self {
        assert_eq!(race.tick(), Tick(0), "a recording begins with its race");
        Self { tracks: vec![Track::default(); race.ships().len()], checksums: Vec::new(), race }
    }

    /// The race so far.
    pub fn race(&self) -> &Race {
        &self.race
    }

    /// As [`Race::step`].
    pub fn step(&mut self, inputs: &[Input]) {
        let tick = self.race.tick();
        for ((track, &input), ship) in self.tracks.iter_mut().zip(inputs).zip(self.race.ships()) {
            let last = track.changes.last().map_or(Input::COAST, |change| change.input);
            if input != last && !ship.is_done(self.race.course()) {
                track.changes.push(Change { after: tick.since(track.changed_at), input });
                track.changed_at = tick;
            }
        }
        self.race.step(inputs);
        if has_checksum(&self.race) {
            self.checksums.push(self.race.checksum());
        }
    }

    /// Flies the race to its end, asking `steer` for the input of each ship that isn't done.
    pub fn fly(mut self, mut steer: impl FnMut(&Race, ShipId) -> Input) -> Replay {
        let mut inputs = Vec::new();
        while !self.race.is_over() {
            inputs.clear();
            inputs.extend(ShipId::all().zip(self.race.ships()).map(|(id, ship)| {
                if ship.is_done(self.race.course()) { Input::COAST } else { steer(&self.race, id) }
            }));
            self.step(&inputs);
        }
        self.finish()
    }

    /// The replay. It verifies if the race was flown until it was over.
    pub fn finish(self) -> Replay {
        Replay {
            map: self.race.course().map().clone(),
            entrants: self.race.entrants().to_vec(),
            lineup: self.race.fleet().lineup().clone(),
            inputs: self.tracks.into_iter().map(|track| track.changes).collect(),
            end: self.race.tick(),
            checksums: self.checksums,
            results: self.race.standings(),
        }
    }
}
