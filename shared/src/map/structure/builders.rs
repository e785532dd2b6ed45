//! Ready-made structures, with figures that suit the standard ship and its guns.

use std::f64::consts::TAU;

use super::Structure;
use crate::vector::{Vec2, greater, vec2};

/// About how far apart their particles are, in px. A gap of one edge is just too narrow for a ship.
const SPACING: f64 = 24.0;

impl Structure {
    /// A net, pinned at both ends. It stops a ship and throws it back, and nothing cuts it.
    pub fn net(from: Vec2, to: Vec2) -> Self {
        Self { strength: 12.0, ..Self::strip(from, to, 2) }
    }

    /// A stiff, brittle wall, pinned at both ends. Shots cut it, and a fast ship breaks through.
    pub fn barricade(from: Vec2, to: Vec2) -> Self {
        Self { strength: 60.0, breaks_at: 1.15, ..Self::strip(from, to, 2) }
    }

    /// A ball of jelly that barely holds together.
    pub fn moon(centre: Vec2, radius: f64, velocity: Vec2) -> Self {
        // Ring number `ring` has six times that many points, round one in the middle.
        let rings = greater(libm::round(radius / SPACING), 1.0) as u32;
        let index = |ring: u32, step: u32| match ring {
            0 => 0,
            _ => 1 + 3 * ring * (ring - 1) + step % (6 * ring),
        };
        let (mut points, mut triangles) = (vec![centre], Vec::new());
        for (ring, step) in (1..=rings).flat_map(|ring| (0..6 * ring).map(move |step| (ring, step)))
        {
            let way = Vec2::from_angle(TAU * f64::from(step) / f64::from(6 * ring));
            points.push(centre + way * (radius * f64::from(ring) / f64::from(rings)));
            let (inner, next) = (step - step / ring, index(ring, step + 1));
            triangles.push([index(ring, step), next, index(ring - 1, inner)]);
            if (step + 1) % ring != 0 {
                triangles.push([next, index(ring - 1, inner + 1), index(ring - 1, inner)]);
            }
        }
        Self {
            density: 0.005,
            strength: 0.02,
            breaks_at: 1.8,
            velocity,
            ..Self::new(points, triangles)
        }
    }

    /// The same structure, with each point put where `place` says. That may shift, turn or mirror it.
    #[must_use]
    pub fn mapped(&self, place: impl Fn(Vec2) -> Vec2) -> Self {
        Self {
            points: self.points.iter().map(|&point| place(point)).collect(),
            velocity: place(self.velocity) - place(Vec2::ZERO),
            ..self.clone()
        }
    }

    /// `rows` rows of particles from `from` to `to`, with the ends of each row pinned.
    fn strip(from: Vec2, to: Vec2, rows: u32) -> Self {
        let (length, way) = ((to - from).length(), (to - from).unit());
        let bays = greater(libm::round(length / SPACING), 1.0) as u32;
        let (mut points, mut triangles) = (Vec::new(), Vec::new());
        for (bay, row) in (0..=bays).flat_map(|bay| (0..rows).map(move |row| (bay, row))) {
            let across = (f64::from(row) - f64::from(rows - 1) / 2.0) * SPACING;
            points.push(from + vec2(length * f64::from(bay) / f64::from(bays), across).turned(way));
            if bay < bays && row + 1 < rows {
                let [a, b, c, d] = [0, 1, rows + 1, rows].map(|on| bay * rows + row + on);
                // The diagonals lean each way in turn.
                let leans = (bay + row) % 2 == 0;
                let halves = if leans { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] };
                triangles.extend(halves);
            }
        }
        let pins = (0..rows).flat_map(|row| [row, bays * rows + row]).collect();
        Self { pins, ..Self::new(points, triangles) }
    }
}
