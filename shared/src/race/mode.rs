//! What kind of contest a course is flown for.

use bincode::{Decode, Encode};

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
}

impl Mode {
    /// A time attack of the usual length.
    pub const TIME_ATTACK: Self = Self::TimeAttack { seconds: 300 };
    /// One of each kind.
    pub const ALL: [Self; 2] = [Self::Race, Self::TIME_ATTACK];

    /// What it is called on the command line and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Race => "race",
            Self::TimeAttack { .. } => "time-attack",
        }
    }

    /// How long it lasts, if that is set.
    pub fn minutes(self) -> Option<f64> {
        match self {
            Self::Race => None,
            Self::TimeAttack { seconds } => Some(f64::from(seconds) / 60.0),
        }
    }

    /// The same mode, lasting `minutes`.
    pub fn lasting(self, minutes: f64) -> Result<Self, &'static str> {
        match (self, libm::round(minutes * 60.0)) {
            (Self::Race, _) => {
                Err("a race has no set length, so minutes need the mode time-attack")
            }
            (Self::TimeAttack { .. }, seconds @ 1.0..=14_400.0) => {
                Ok(Self::TimeAttack { seconds: seconds as u16 })
            }
            _ => Err("minutes must be more than 0, and at most 240"),
        }
    }
}
