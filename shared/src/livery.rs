//! A ship's colour and shape.

use crate::sort;
use bincode::{Decode, Encode};
use serde::{Deserialize, Serialize};

/// How a ship looks. It has no bearing on how it flies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Livery {
    /// Its colour's number, modulo [`Livery::COLOURS`].
    pub colour: u8,
    /// Its shape's number, modulo [`Livery::SHAPES`].
    pub shape: u8,
}

impl Livery {
    /// How many colours there are. Their numbers are stored, so new ones go at the end.
    pub const COLOURS: u8 = 13;
    /// How many shapes. It shares no factor with the colours, so counting up meets every pair.
    pub const SHAPES: u8 = 6;

    /// Every livery in turn, and round again. Neighbours differ in both colour and shape.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let nth = |n| Self { colour: n % Self::COLOURS, shape: n % Self::SHAPES };
        (0..Self::COLOURS * Self::SHAPES).map(nth).cycle()
    }

    /// Liveries for newcomers, for ever: first those that aren't `worn`, in the rarest colours.
    pub fn spare(worn: Vec<Self>) -> impl Iterator<Item = Self> {
        let different = Self::all().take((Self::COLOURS * Self::SHAPES).into());
        let mut wearers = [0; Self::COLOURS as usize];
        worn.iter().for_each(|livery| wearers[usize::from(livery.reduced().colour)] += 1);
        let mut spare = Vec::from_iter(different.filter(|it| !worn.contains(it)).map(|livery| {
            let wearers = &mut wearers[usize::from(livery.colour)];
            *wearers += 1;
            (*wearers, livery)
        }));
        sort::by_number(&mut spare, |&(wearers, _)| wearers as f64);
        spare.into_iter().map(|(_, livery)| livery).chain(Self::all().skip(worn.len()))
    }

    /// Liveries for bots, for ever. They take the colours that aren't `worn` from the far end, so a
    /// newcomer's [spare](Livery::spare) livery changes no bot's.
    pub fn for_bots(mut worn: Vec<Self>) -> impl Iterator<Item = Self> {
        let is_free = |it: &Self| worn.iter().all(|each| each.reduced().colour != it.colour);
        let mut free = Vec::from_iter(Self::all().take(Self::COLOURS.into()).filter(is_free));
        free.reverse();
        worn.extend(&free);
        free.into_iter().chain(Self::spare(worn))
    }

    /// The same look, with both numbers in range.
    #[must_use]
    pub fn reduced(self) -> Self {
        Self { colour: self.colour % Self::COLOURS, shape: self.shape % Self::SHAPES }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twelve_pilots_share_no_colour_although_some_have_picked_their_own() {
        let picked = vec![Livery { colour: 0, shape: 4 }, Livery { colour: 3, shape: 0 }];
        let all = picked.iter().copied().chain(Livery::spare(picked.clone())).take(12);
        assert_eq!(std::collections::BTreeSet::from_iter(all.map(|it| it.colour)).len(), 12);
    }
}
