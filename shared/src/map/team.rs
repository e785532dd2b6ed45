//! The two sides of an arena.

use bincode::{Decode, Encode};
use serde::Deserialize;

/// The two sides. They are named for marks that can be told apart without colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Team {
    /// The team that has the first of the map's bases.
    Sun,
    /// The team that has the second base.
    Moon,
}

impl Team {
    /// Both teams.
    pub const ALL: [Self; 2] = [Self::Sun, Self::Moon];

    /// The team's index in a list that has an item for each team.
    pub fn index(self) -> usize {
        self as usize
    }

    /// The enemy team.
    #[must_use]
    pub fn other(self) -> Self {
        Self::ALL[1 - self.index()]
    }

    /// What the team is called in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sun => "sun",
            Self::Moon => "moon",
        }
    }

    /// The side of the place on the start line that has this number.
    pub(crate) fn of_slot(slot: usize) -> Self {
        Self::ALL[slot % 2]
    }
}
