//! A race as a record that anyone can fly again and check, bit for bit.

mod file;
mod hashes;
mod input_log;
pub mod notes;
mod playback;
mod source;
pub(crate) mod stored;
mod wrecks;

pub use file::ReadError;
use input_log::Packer;
pub use input_log::{Changes, InputChange, InputLog};
pub use playback::{Playback, VerifyError};
pub use source::ByteSource;
pub use wrecks::{Wreck, WreckWatch};

use crate::fleet::{Entrant, Lineup};
use crate::flight::Input;
use crate::limits::ReadLimits;
use crate::livery::Livery;
use crate::map::{Map, RulesVersion};
use crate::mode::Mode;
use crate::outcome::Standing;
use crate::race::Race;
use crate::time::{TICKS_PER_SECOND, Tick};

/// Ticks from one stored checksum to the next. The last tick has one too.
const CHECKSUM_EVERY: u32 = TICKS_PER_SECOND / 2;

/// All that it takes to fly a race again, and what came of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Replay {
    /// The whole map, with every constant.
    pub map: Map,
    /// The version of the rules that it was flown under.
    pub rules_version: RulesVersion,
    /// The limits within which it is flown again. They aren't stored: whoever reads the file chooses.
    pub limits: ReadLimits,
    /// What kind of contest it was.
    pub mode: Mode,
    /// Who raced.
    pub entrants: Vec<Entrant>,
    /// The ships that they flew.
    pub lineup: Lineup,
    /// How each entrant's ship looked. It is empty if nobody chose: see [`Replay::liveries`].
    pub liveries: Vec<Livery>,
    /// For each entrant, every change of input.
    pub inputs: Vec<InputLog>,
    /// The tick at which the race ended.
    pub end: Tick,
    /// [`Race::checksum`] at regular ticks, and at the end.
    pub checksums: Vec<u64>,
    /// The results as they were announced.
    pub results: Vec<Standing>,
}

impl Replay {
    /// The livery in which to show each entrant. Those who have none get one each, in turn.
    pub fn liveries(&self) -> impl Iterator<Item = Livery> {
        self.liveries.iter().copied().chain(Livery::all()).take(self.entrants.len())
    }
}

fn has_checksum(race: &Race) -> bool {
    race.tick().0.is_multiple_of(CHECKSUM_EVERY) || race.is_over()
}

/// A race that writes its own replay as it is flown.
#[derive(Clone, Debug)]
pub struct Recording {
    race: Race,
    logs: Vec<OpenLog>,
    checksums: Vec<u64>,
}

/// One ship's changes of input so far.
#[derive(Clone, Debug, Default)]
struct OpenLog {
    changes: Packer,
    changed_at: Tick,
}

impl Recording {
    /// Records `race`, which must be at its start.
    pub fn new(race: Race) -> Self {
        assert_eq!(race.tick(), Tick(0), "a recording begins with its race");
        Self { logs: vec![OpenLog::default(); race.ships().len()], checksums: Vec::new(), race }
    }

    /// The race so far.
    pub fn race(&self) -> &Race {
        &self.race
    }

    /// As [`Race::step`].
    pub fn step(&mut self, inputs: &[Input]) {
        let tick = self.race.tick();
        for ((log, &input), ship) in self.logs.iter_mut().zip(inputs).zip(self.race.ships()) {
            if input != log.changes.last && !ship.is_done(self.race.course()) {
                log.changes.push(InputChange { after: tick.since(log.changed_at), input });
                log.changed_at = tick;
            }
        }
        self.race.step(inputs);
        if has_checksum(&self.race) {
            self.checksums.push(self.race.checksum());
        }
    }

    /// The replay. It verifies if the race was flown until it was over.
    pub fn finish(self) -> Replay {
        Replay {
            map: self.race.course().map().clone(),
            rules_version: self.race.course().rules_version(),
            limits: self.race.course().limits(),
            mode: self.race.course().mode(),
            entrants: self.race.entrants().to_vec(),
            liveries: Vec::new(),
            lineup: self.race.fleet().lineup().clone(),
            inputs: self.logs.into_iter().map(|log| log.changes.finish()).collect(),
            end: self.race.tick(),
            checksums: self.checksums,
            results: self.race.standings(),
        }
    }
}
