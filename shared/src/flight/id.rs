//! Which ship is which.

use bincode::{Decode, Encode};

/// The most ships that one race can hold.
pub const MOST_SHIPS: usize = 1024;

/// A ship's place in a race's list of entrants. It bears on the result only in a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub struct ShipId(pub u16);

impl ShipId {
    /// The ids of a race's ships, in order. Zip it with any list that has an item a ship.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..MOST_SHIPS as u16).map(Self)
    }

    /// Its index in such a list.
    pub fn index(self) -> usize {
        self.0.into()
    }
}
