//! What makes one course's sky differ from another's.

use latehome_shared::map::Map;
use latehome_shared::random::Digest;
use macroquad::prelude::{Vec3, Vec4, vec3};

use crate::ui::sprites::scatter;

/// A nebula has one warm colour and one cool one.
const WARM: [Vec3; 5] = [
    vec3(0.9, 0.3, 0.62),
    vec3(1.0, 0.42, 0.24),
    vec3(0.66, 0.32, 1.0),
    vec3(0.95, 0.27, 0.3),
    vec3(0.85, 0.3, 0.9),
];
const COOL: [Vec3; 4] =
    [vec3(0.22, 0.45, 1.0), vec3(0.1, 0.66, 0.72), vec3(0.36, 0.34, 0.95), vec3(0.2, 0.62, 0.95)];

/// The colours and the shapes of a sky.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Theme {
    pub(in crate::view) warm: Vec3,
    pub(in crate::view) cool: Vec3,
    /// Four numbers from 0 to 1, which place its clouds and its galaxy.
    pub(in crate::view) luck: Vec4,
}

impl Theme {
    pub(crate) const MENUS: Self = Self { warm: WARM[2], cool: COOL[0], luck: Vec4::splat(0.3) };

    /// A theme goes by the map's name and seed, so that editing a map doesn't change its sky.
    pub(in crate::view) fn of(map: &Map) -> Self {
        let start = Digest::default().word(map.seed.unwrap_or(0));
        let seed = map.name.bytes().fold(start, |digest, byte| digest.word(byte.into())).finish();
        let luck = |index| scatter(index, 0, seed);
        let pick = |colours: &[Vec3], index| colours[(luck(index) * colours.len() as f32) as usize];
        Self { warm: pick(&WARM, 0), cool: pick(&COOL, 1), luck: [2, 3, 4, 5].map(luck).into() }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use latehome_shared::map::Start;
    use latehome_shared::vector::Vec2;

    use super::*;

    #[test]
    fn a_run_of_seeds_meets_every_pair_of_colours() {
        let map = Map::empty("Course", Start { position: Vec2::ZERO, velocity: Vec2::ZERO });
        let themes = (0..200).map(|seed| Theme::of(&Map { seed: Some(seed), ..map.clone() }));
        let pairs = BTreeSet::from_iter(themes.map(|it| format!("{} {}", it.warm, it.cool)));
        assert_eq!(pairs.len(), WARM.len() * COOL.len());
    }
}
