//! The line that a voyage follows: straight legs, joined by bends that make a shape.

use std::cmp::Ordering;
use std::f64::consts::PI;

use crate::generator::rounded;
use crate::random::Random;
use crate::vector::{Vec2, lesser};

/// A leg's length is within this share of the usual.
const LEG_SCATTER: f64 = 0.1;
/// A leg's direction is within this many degrees of what the shape asks for.
const HEADING_SCATTER: f64 = 5.0;

/// A family of courses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// Sharp bends, left and right in turn.
    Lightning,
    /// One wide curve, which always turns the same way.
    Horseshoe,
    /// Switchbacks.
    Serpent,
    /// A fast run that ends in a tight curl.
    Hook,
    /// Level legs, joined by steep ones that all go the same way.
    Stair,
    /// Level legs, joined by steep ones that go up and down in turn.
    Crown,
    /// Out, round two sharp bends, and back.
    Boomerang,
}

impl Shape {
    pub(super) const ALL: [Self; 7] = [
        Self::Lightning,
        Self::Horseshoe,
        Self::Serpent,
        Self::Hook,
        Self::Stair,
        Self::Crown,
        Self::Boomerang,
    ];

    /// The last word in the name of a course of this shape.
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Lightning => "Lightning",
            Self::Horseshoe => "Horseshoe",
            Self::Serpent => "Serpent",
            Self::Hook => "Hook",
            Self::Stair => "Stair",
            Self::Crown => "Crown",
            Self::Boomerang => "Boomerang",
        }
    }

    /// The direction of leg number `leg` of `legs`, in degrees from +x.
    fn heading(self, leg: usize, legs: usize) -> f64 {
        let (from_end, middle) = (legs - 1 - leg, (legs - 1) / 2);
        match self {
            Self::Lightning => [-52.0, 52.0][leg % 2],
            Self::Horseshoe => -25.0 + lesser(250.0 / (legs - 1) as f64, 65.0) * leg as f64,
            Self::Serpent => [5.0, 90.0, 175.0, 90.0][leg % 4],
            Self::Hook => match from_end {
                0 => 155.0,
                1 => 65.0,
                _ => [-20.0, 25.0][from_end % 2],
            },
            Self::Stair => [0.0, 95.0][leg % 2],
            Self::Crown => [0.0, 90.0, 0.0, -90.0][leg % 4],
            Self::Boomerang => match leg.cmp(&middle) {
                Ordering::Less => [45.0, 0.0][(middle - leg) % 2],
                Ordering::Equal => 90.0,
                Ordering::Greater => [135.0, 180.0][(leg - middle) % 2],
            },
        }
    }

    /// The start, each bend, and the finish, for `legs` legs of about `leg_length` px.
    pub(super) fn line(self, legs: usize, leg_length: f64, random: &mut Random) -> Vec<Vec2> {
        let mirror = random.sign();
        let mut line = vec![Vec2::ZERO];
        for leg in 0..legs {
            let wobble = random.between(-HEADING_SCATTER, HEADING_SCATTER);
            let heading = mirror * (self.heading(leg, legs) + wobble) * PI / 180.0;
            let length = leg_length * (1.0 + random.between(-LEG_SCATTER, LEG_SCATTER));
            line.push(rounded(line[leg] + Vec2::from_angle(heading) * length));
        }
        line
    }
}
