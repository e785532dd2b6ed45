//! The organiser's decisions.

use std::fmt;

use clap::Subcommand;
use latehome_formats::report::counted;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ruling {
    /// When it was stored, in UTC.
    pub(crate) at: String,
    pub(crate) reason: String,
    /// Who made it, unless it came from the tournament file or is older than this field.
    pub(crate) made_by: Option<String>,
    pub(crate) action: Action,
}

/// What a ruling does, as `admin` is given it. Its JSON is published and stored, so no name here changes,
/// and a new variant comes with a migration, by which an older program refuses the database.
#[derive(Clone, Debug, PartialEq, Subcommand, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub(crate) enum Action {
    /// Start no more races. Those under way go on
    Hold,
    /// Hold, and freeze the races under way
    Pause,
    /// What `admin start` rules. Its `--now` is no part of the ruling.
    #[command(skip)]
    Start,
    /// Strike out a race, or stop one under way, and fly it again on a fresh course
    #[command(visible_alias = "rerun")]
    Void { race: u32 },
    /// Add seconds to a pilot's time in one race
    Penalty {
        name: String,
        #[arg(long, value_name = "N")]
        race: u32,
        #[arg(long, value_name = "S", allow_negative_numbers = true)]
        seconds: f64,
    },
    /// Give an entrant points, or take some away
    Adjust {
        name: String,
        /// In which stage, counting from 1 [default: the latest that they have flown in]
        #[arg(long, value_name = "N")]
        stage: Option<usize>,
        /// How many to give; a negative number takes them
        #[arg(long, value_name = "N", allow_negative_numbers = true)]
        points: i32,
    },
    /// Strike out an entrant's results, and take them out of the tournament
    Disqualify {
        name: String,
        /// Strike out only this race's
        #[arg(long, value_name = "N")]
        race: Option<u32>,
    },
    /// Take an entrant out. Their results stand
    Withdraw { name: String },
    /// Enter someone late, while the first stage lasts
    Enter { name: String },
    /// Give an entrant's place and points to someone new
    Substitute { name: String, by: String },
    /// Give an entrant a new join code, or a league's bot a new address for its logs, and cancel the old
    Reissue { name: String },
    /// Tell everyone something, in the game and on the scoreboard. "" takes it down
    Announce { words: String },
    /// The tournament file was changed.
    #[command(skip)]
    Amend { changes: Vec<String> },
    /// Take back a ruling
    Undo { ruling: u32 },
}

impl Action {
    /// Whether the action only stops or starts the racing.
    pub(crate) fn is_order(&self) -> bool {
        matches!(self, Self::Hold | Self::Pause | Self::Start)
    }

    /// Whether the action changes results, and so needs a reason.
    pub(crate) fn changes_results(&self) -> bool {
        self.race().is_some()
            || matches!(self, Self::Adjust { .. } | Self::Disqualify { .. } | Self::Undo { .. })
    }

    /// Whether the action may change who flies in which race.
    pub(crate) fn may_change_races(&self) -> bool {
        !self.is_order() && !matches!(self, Self::Announce { .. } | Self::Reissue { .. })
    }

    /// Whether the action may change who has a join code, or what their code is.
    pub(crate) fn may_change_codes(&self) -> bool {
        self.newcomer().or(self.expelled()).is_some()
            || matches!(self, Self::Reissue { .. } | Self::Undo { .. } | Self::Withdraw { .. })
    }

    /// The race whose results the action bears on.
    pub(crate) fn race(&self) -> Option<u32> {
        match *self {
            Self::Void { race } | Self::Penalty { race, .. } => Some(race),
            Self::Disqualify { race, .. } => race,
            _ => None,
        }
    }

    /// Whom the action disqualifies from the whole tournament.
    pub(crate) fn expelled(&self) -> Option<&str> {
        if let Self::Disqualify { name, race: None } = self { Some(name) } else { None }
    }

    /// Whom the action brings into the tournament.
    pub(crate) fn newcomer(&self) -> Option<&str> {
        let (Self::Enter { name } | Self::Substitute { by: name, .. }) = self else { return None };
        Some(name)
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
            Self::Adjust { name, stage, points } => {
                let verb = if *points < 0 { "loses" } else { "gains" };
                write!(f, "{name} {verb} {}", counted(points.unsigned_abs() as usize, "point"))?;
                stage.map_or(Ok(()), |stage| write!(f, " in stage {stage}"))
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
