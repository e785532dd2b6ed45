//! What kind of contest a course is flown for.

use bincode::{Decode, Encode};

use crate::map::Map;

/// What kind of contest a course is flown for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub enum Mode {
    /// Everyone starts together, and the first home sets a cutoff for the rest.
    #[default]
    Race,
    /// Each pilot flies alone, as often as there is time for, and their best run counts. Its replay
    /// has those runs side by side: see [`crate::time_attack`].
    TimeAttack {
        /// How long it lasts.
        seconds: u16,
    },
    /// A match in an [arena](crate::arena), which the most kills win.
    Deathmatch {
        /// How long it lasts, without overtime.
        seconds: u16,
        /// Whether there are two teams. If not, everyone is alone.
        teams: bool,
    },
    /// A match between two teams, each of which tows the other's flag to its own base.
    Flag {
        /// How long it lasts, without overtime.
        seconds: u16,
    },
}

impl Mode {
    /// A time attack of the usual length.
    pub const TIME_ATTACK: Self = Self::TimeAttack { seconds: 300 };
    /// A deathmatch of the usual length, without teams.
    pub const DEATHMATCH: Self = Self::Deathmatch { seconds: 180, teams: false };
    /// Capture the flag, of the usual length.
    pub const FLAG: Self = Self::Flag { seconds: 180 };
    /// One of each kind.
    pub const ALL: [Self; 4] = [Self::Race, Self::TIME_ATTACK, Self::DEATHMATCH, Self::FLAG];

    /// What it is called on the command line and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Race => "race",
            Self::TimeAttack { .. } => "time-attack",
            Self::Deathmatch { .. } => "deathmatch",
            Self::Flag { .. } => "flag",
        }
    }

    /// Whether it is fought in an arena, rather than flown to Earth.
    pub fn is_match(self) -> bool {
        matches!(self, Self::Deathmatch { .. } | Self::Flag { .. })
    }

    /// Whether pilots are in two teams.
    pub fn has_teams(self) -> bool {
        matches!(self, Self::Deathmatch { teams: true, .. } | Self::Flag { .. })
    }

    /// This mode, if `map` suits it. Otherwise an arena has a deathmatch and any other map a race, so
    /// that one list of maps can have both kinds.
    pub fn on(self, map: &Map) -> Self {
        match (self.is_match(), map.arena.is_some()) {
            (true, false) => Self::Race,
            (false, true) => Self::DEATHMATCH,
            _ => self,
        }
    }

    /// How long it lasts, if that is set.
    pub fn seconds(self) -> Option<u16> {
        match self {
            Self::Race => None,
            Self::TimeAttack { seconds }
            | Self::Deathmatch { seconds, .. }
            | Self::Flag { seconds } => Some(seconds),
        }
    }

    /// The same in minutes.
    pub fn minutes(self) -> Option<f64> {
        self.seconds().map(|seconds| f64::from(seconds) / 60.0)
    }

    /// The same mode, lasting `minutes`.
    pub fn lasting(mut self, minutes: f64) -> Result<Self, &'static str> {
        let (Self::TimeAttack { seconds }
        | Self::Deathmatch { seconds, .. }
        | Self::Flag { seconds }) = &mut self
        else {
            return Err(
                "a race has no set length, so minutes need the mode time-attack, deathmatch or flag",
            );
        };
        *seconds = match libm::round(minutes * 60.0) {
            wanted @ 1.0..=14_400.0 => wanted as u16,
            _ => return Err("minutes must be more than 0, and at most 240"),
        };
        Ok(self)
    }

    /// The same mode, in two teams.
    pub fn in_teams(self) -> Result<Self, &'static str> {
        match self {
            Self::Deathmatch { seconds, .. } => Ok(Self::Deathmatch { seconds, teams: true }),
            Self::Flag { .. } => Ok(self),
            Self::Race | Self::TimeAttack { .. } => Err("teams need the mode deathmatch or flag"),
        }
    }
}
