//! The organiser's decisions.

use std::fmt;

use latehome_formats::report::counted;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ruling {
    /// When it was stored, in UTC.
    pub(crate) at: String,
    pub(crate) reason: String,
    pub(crate) action: Action,
}

/// What a ruling does. Its JSON is published, and the database stores a twin of this type.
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
    /// Gives points in one stage, or takes them. Stages count from 1, and the referee fills in one
    /// that is left out.
    Adjust {
        name: String,
        stage: Option<usize>,
        points: i32,
    },
    /// Strikes out an entrant's result in one race, or puts them out of the tournament.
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
    /// Whether the action only stops or starts the racing.
    pub(crate) fn is_order(&self) -> bool {
        matches!(self, Self::Hold | Self::Pause | Self::Start)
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

    /// The race whose results it bears on.
    pub(crate) fn race(&self) -> Option<u32> {
        match *self {
            Self::Void { race } | Self::Penalty { race, .. } => Some(race),
            Self::Disqualify { race, .. } => race,
            _ => None,
        }
    }

    /// Whom it disqualifies from the whole tournament.
    pub(crate) fn expelled(&self) -> Option<&str> {
        if let Self::Disqualify { name, race: None } = self { Some(name) } else { None }
    }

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
