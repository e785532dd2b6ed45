//! A ship's colour and shape.

use bincode::{Decode, Encode};
use serde::{Deserialize, Serialize};

/// How a ship looks. It has no bearing on how it flies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Livery {
    /// Taken modulo [`Livery::COLOURS`].
    pub colour: u8,
    /// Taken modulo [`Livery::SHAPES`].
    pub shape: u8,
}

impl Livery {
    /// How many colours there are.
    pub const COLOURS: u8 = 7;
    /// How many shapes. It shares no factor with the colours, so counting up meets every pair.
    pub const SHAPES: u8 = 6;

    /// Every livery in turn, and round again. Neighbours differ in both colour and shape.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let nth = |n| Self { colour: n % Self::COLOURS, shape: n % Self::SHAPES };
        (0..Self::COLOURS * Self::SHAPES).map(nth).cycle()
    }

    /// The same look, with both numbers in range.
    #[must_use]
    pub fn reduced(self) -> Self {
        Self { colour: self.colour % Self::COLOURS, shape: self.shape % Self::SHAPES }
    }
}
