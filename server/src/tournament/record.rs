//! The facts of a tournament. Races and rulings are only ever added.

use std::collections::BTreeSet;
use std::fmt;

use latehome_net::join_code::JoinCode;
use latehome_net::{names, secret};
use latehome_shared::map::SEED_LIMIT;
use latehome_shared::race::Standing;
use serde::{Deserialize, Serialize};

use super::plan::{Entrant, Plan};
use crate::hosting::Conduct;

#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub(crate) plan: Plan,
    pub(crate) rehearsal: bool,
    /// What the codes follow from, and the courses too if the plan has no seed.
    pub(crate) secret: [u8; 32],
    /// Everyone who has ever been entered, and whether the tournament file lists them.
    pub(crate) entrants: Vec<(Entrant, bool)>,
    pub(crate) draws: Vec<Draw>,
    /// Races and rulings are numbered from 1, in this order.
    pub(crate) races: Vec<RaceRecord>,
    pub(crate) rulings: Vec<Ruling>,
}

/// Who was put in which heat of a stage.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Draw {
    pub(crate) stage: usize,
    pub(crate) heats: Vec<Vec<String>>,
}

/// A race that the plan calls for. All count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fixture {
    pub(crate) stage: usize,
    pub(crate) heat: usize,
    pub(crate) round: usize,
}

/// An attempt at a fixture, as it stood at the start.
#[derive(Clone, Debug)]
pub(crate) struct Attempt {
    pub(crate) fixture: Fixture,
    /// Its course's, unless its stage names a map.
    pub(crate) seed: Option<u64>,
    /// Whether people flew it, rather than only the server.
    pub(crate) live: bool,
    pub(crate) pilots: Vec<String>,
    pub(crate) no_shows: Vec<String>,
}

/// A live race is recorded before anyone sees its course. If it is interrupted it never gets an outcome.
#[derive(Clone, Debug)]
pub(crate) struct RaceRecord {
    pub(crate) attempt: Attempt,
    /// An index into the record's draws.
    pub(crate) draw: usize,
    pub(crate) outcome: Option<RaceOutcome>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct RaceOutcome {
    /// When it was stored, in UTC.
    pub(crate) at: String,
    /// The name of its course.
    pub(crate) map: String,
    /// Empty if nobody came, and then there is no replay. Only people have a conduct.
    pub(crate) results: Vec<(Standing, Option<Conduct>)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Ruling {
    pub(crate) at: String,
    pub(crate) reason: String,
    pub(crate) action: Action,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub(crate) enum Action {
    Hold,
    Pause,
    Start,
    Void {
        race: u32,
    },
    Penalty {
        name: String,
        race: u32,
        seconds: f64,
    },
    /// From one race, or from the tournament.
    Disqualify {
        name: String,
        race: Option<u32>,
    },
    Withdraw {
        name: String,
    },
    Enter {
        name: String,
    },
    Substitute {
        name: String,
        by: String,
    },
    Reissue {
        name: String,
    },
    Announce {
        words: String,
    },
    /// The tournament file was changed.
    Amend {
        changes: Vec<String>,
    },
    Undo {
        ruling: u32,
    },
}

impl Action {
    /// Whom it brings into the tournament.
    pub(crate) fn newcomer(&self) -> Option<&str> {
        if let Self::Enter { name } | Self::Substitute { by: name, .. } = self {
            Some(name)
        } else {
            None
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hold => write!(f, "The tournament is put on hold"),
            Self::Pause => write!(f, "The races are paused"),
            Self::Start => write!(f, "The tournament goes ahead"),
            Self::Void { race } => write!(f, "Race {race} is void, and is flown again"),
            Self::Penalty { name, race, seconds } => {
                write!(f, "{name} has {seconds} s added in race {race}")
            }
            Self::Disqualify { name, race: Some(race) } => {
                write!(f, "{name} is disqualified from race {race}")
            }
            Self::Disqualify { name, race: None } => write!(f, "{name} is disqualified"),
            Self::Withdraw { name } => write!(f, "{name} withdraws"),
            Self::Enter { name } => write!(f, "{name} is entered"),
            Self::Substitute { name, by } => write!(f, "{by} takes the place of {name}"),
            Self::Reissue { name } => write!(f, "{name} has a new join code"),
            Self::Announce { words } => write!(f, "Announced: {words}"),
            Self::Amend { changes } => write!(f, "The plan is changed: {}", changes.join("; ")),
            Self::Undo { ruling } => write!(f, "Ruling {ruling} is undone"),
        }
    }
}

impl Record {
    pub(crate) fn race(&self, number: u32) -> Option<&RaceRecord> {
        self.races.get(number.checked_sub(1)? as usize)
    }

    /// The numbers of the rulings that have been undone.
    pub(crate) fn undone(&self) -> BTreeSet<u32> {
        let target = |ruling: &Ruling| {
            if let Action::Undo { ruling } = ruling.action { Some(ruling) } else { None }
        };
        self.rulings.iter().filter_map(target).collect()
    }

    /// The rulings that stand, in order.
    pub(crate) fn in_force(&self) -> impl Iterator<Item = &Action> {
        let undone = self.undone();
        (1..)
            .zip(&self.rulings)
            .filter(move |(number, _)| !undone.contains(number))
            .map(|(_, ruling)| &ruling.action)
    }

    pub(crate) fn void(&self) -> BTreeSet<u32> {
        self.in_force()
            .filter_map(
                |action| if let Action::Void { race } = action { Some(*race) } else { None },
            )
            .collect()
    }

    pub(crate) fn announcement(&self) -> Option<&str> {
        let words = self.in_force().filter_map(|action| {
            if let Action::Announce { words } = action { Some(words) } else { None }
        });
        words.last().map(String::as_str).filter(|words| !words.is_empty())
    }

    /// The index of the entrant whose name is `name`, in any letter case.
    pub(crate) fn entrant_named(&self, name: &str) -> Option<usize> {
        let folded = names::folded(name);
        self.entrants.iter().position(|(entrant, _)| names::folded(&entrant.name) == folded)
    }

    /// The code of entrant number `index`. Each reissue gives a new one.
    pub(crate) fn code(&self, index: usize) -> JoinCode {
        let is_reissue = |ruling: &&Ruling| matches!(&ruling.action, Action::Reissue { name } if *name == self.entrants[index].0.name);
        let purpose = format!("code {index} {}", self.rulings.iter().filter(is_reissue).count());
        JoinCode::new(index as u32 + 1, secret::derive(&self.secret, purpose.as_bytes()))
    }

    /// What settles a tie that nothing else does, and the first stage's draw. Lower is better.
    pub(crate) fn lot(&self, name: &str) -> u64 {
        self.chance(&format!("lot {name}"))
    }

    /// The seeds for the heats that fly `round` together in `wave`: the first, and then a fresh one for
    /// each rerun. A rehearsal has its own, so that it gives nothing away.
    pub(crate) fn seeds(
        &self,
        stage: usize,
        wave: usize,
        round: usize,
    ) -> impl Iterator<Item = u64> {
        let occasion = if self.rehearsal { "rehearsal" } else { "course" };
        (0u64..).map(move |take| {
            self.chance(&format!("{occasion} {stage} {wave} {round} {take}")) % SEED_LIMIT
        })
    }

    fn chance(&self, purpose: &str) -> u64 {
        let seed = self.plan.seed.map(u64::to_le_bytes);
        u64::from_le_bytes(secret::derive(
            seed.as_ref().map_or(&self.secret[..], |seed| seed),
            purpose.as_bytes(),
        ))
    }
}
