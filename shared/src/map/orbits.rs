//! Bodies on fixed circles, and where they are.

use std::array::from_fn;
use std::f64::consts::TAU;

use bincode::{Decode, Encode};
use serde::{Deserialize, Serialize};

use crate::lanes::{InstructionSet, LANES, Lanes, in_lanes};
use crate::real::Real;
use crate::time::EarthTime;
use crate::vector::{Vec2, Vector};

/// A fixed circular path. A body follows it whatever pulls on it.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Orbit {
    /// The orbit's radius, in px.
    pub radius: f64,
    /// Ticks to a lap, clockwise on the screen. A negative period goes the other way.
    pub period: f64,
    /// The angle at the start, in radians from +x towards +y.
    #[serde(default)]
    pub phase: f64,
}

impl Orbit {
    /// Where the body is at `time`, from the orbit's centre.
    pub fn offset(&self, time: EarthTime) -> Vec2 {
        offset([self.radius, self.period, self.phase], time)
    }

    /// How fast the body goes, in px a tick.
    pub fn speed(&self) -> f64 {
        TAU * self.radius / self.period.abs()
    }
}

#[inline(always)]
fn offset<R: Real>([radius, period, phase]: [R; 3], time: EarthTime) -> Vector<R> {
    let (y, x) = (phase + period.like(TAU * time.0) / period).sine_and_cosine();
    Vector { x, y } * radius
}

/// All the orbits of a course, laid out to be followed several at a time.
#[derive(Debug, PartialEq)]
pub(crate) struct Orbits {
    /// For each orbit, the index of its mass.
    indices: Vec<usize>,
    /// For each group of orbits: the x and y of their centres, and their radii, periods and phases.
    groups: Vec<[[f64; LANES]; 5]>,
}

impl Orbits {
    /// The orbits among `masses`, each of which is a centre and any orbit round it.
    pub(super) fn new(masses: impl Iterator<Item = (Vec2, Option<Orbit>)>) -> Self {
        let rows = masses.enumerate().filter_map(|(index, (Vec2 { x, y }, orbit))| {
            orbit.map(|Orbit { radius, period, phase }| (index, [x, y, radius, period, phase]))
        });
        let (indices, rows): (_, Vec<_>) = rows.unzip();
        // Spare lanes repeat the last orbit.
        let columns = |rows: &[[f64; 5]]| {
            from_fn(|column| from_fn(|lane| rows[lane.min(rows.len() - 1)][column]))
        };
        Self { indices, groups: rows.chunks(LANES).map(columns).collect() }
    }

    /// Calls `place` with the index of each mass that moves, and its position at `time`.
    #[inline]
    pub(crate) fn follow(&self, time: EarthTime, mut place: impl FnMut(usize, Vec2)) {
        let groups = self.indices.chunks(LANES).zip(&self.groups);
        in_lanes!(InstructionSet::best(), simd => {
            for (indices, &[x, y, radius, period, phase]) in groups {
                let centre = Vector { x: Lanes::new(simd, x), y: Lanes::new(simd, y) };
                let orbit = [Lanes::new(simd, radius), Lanes::new(simd, period), Lanes::new(simd, phase)];
                let position = centre + offset(orbit, time);
                for (lane, &index) in indices.iter().enumerate() {
                    place(index, position.lane(lane));
                }
            }
        }, else {
            for (indices, group) in groups {
                for (lane, &index) in indices.iter().enumerate() {
                    let [x, y, orbit @ ..] = group.each_ref().map(|column| column[lane]);
                    place(index, Vec2 { x, y } + offset(orbit, time));
                }
            }
        })
    }
}
