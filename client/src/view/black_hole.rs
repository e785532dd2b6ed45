//! A black hole as plain numbers, and the radii that both views draw it by.

use latehome_shared::map::{BodyKind, Course, Landmark};
use latehome_shared::time::EarthTime;
use latehome_shared::vector::Vec2 as World;

/// How far a disc reaches beyond its inner edge, in M.
const DISC_WIDTH: f32 = 10.0;

/// A black hole at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BlackHole {
    /// The hole's centre on the course.
    pub position: World,
    /// The hole's mass as a length, M = Gm/c², in px.
    pub size: f32,
    /// a/M. Positive turns from +x towards +y.
    pub spin: f32,
    /// Whether the hole shows only by the light that it bends.
    pub is_hidden: bool,
}

impl BlackHole {
    /// The pattern of a disc is renewed in the time that light takes to go this many M.
    pub(super) const DISC_CYCLE: f64 = 70.0;

    /// The holes of `course`. Any that `shown` lacks is hidden.
    pub(super) fn all(course: &Course, shown: &Course, time: EarthTime) -> Vec<Self> {
        let holes = course.masses().iter().filter(|mass| {
            mass.landmark == Landmark::Body(BodyKind::BlackHole) && mass.gravitational_radius > 0.0
        });
        Vec::from_iter(holes.map(|mass| Self {
            position: mass.position(time),
            size: mass.gravitational_radius as f32,
            spin: mass.spin as f32,
            is_hidden: !shown.masses().contains(mass),
        }))
    }

    /// M/r at `point`: how deep in its well that is.
    pub(super) fn depth_at(&self, point: World) -> f32 {
        self.size / ((point - self.position).length() as f32).max(self.size)
    }

    /// The way that its disc turns: 1 or −1.
    pub(super) fn sense(&self) -> f32 {
        if self.spin < 0.0 { -1.0 } else { 1.0 }
    }

    /// The radius of its horizon, in M.
    pub(super) fn horizon(&self) -> f32 {
        1.0 + (1.0 - self.spin * self.spin).sqrt()
    }

    /// The radius at which light orbits with the spin, in M. No ray that falls within it comes out.
    pub(super) fn light_orbit(&self) -> f32 {
        2.0 + 2.0 * (2.0 / 3.0 * (-self.spin.abs()).acos()).cos()
    }

    /// The disc's inner edge, in M: the innermost stable orbit, by Bardeen, Press and Teukolsky.
    pub(super) fn disc_inside(&self) -> f32 {
        let a = self.spin.abs();
        let z1 = 1.0 + (1.0 - a * a).cbrt() * ((1.0 + a).cbrt() + (1.0 - a).cbrt());
        let z2 = (3.0 * a * a + z1 * z1).sqrt();
        3.0 + z2 - ((3.0 - z1).max(0.0) * (3.0 + z1 + 2.0 * z2)).sqrt()
    }

    /// The disc's outer edge, in M.
    pub(super) fn disc_outside(&self) -> f32 {
        self.disc_inside() + DISC_WIDTH
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_radii_are_the_published_ones_whichever_way_it_turns() {
        for (spin, radii) in
            [(0.0, [2.0, 3.0, 6.0]), (-0.9, [1.436, 1.558, 2.321]), (1.0, [1.0; 3])]
        {
            let hole = BlackHole { position: World::ZERO, size: 1.0, spin, is_hidden: false };
            let found = [hole.horizon(), hole.light_orbit(), hole.disc_inside()];
            assert!(found.iter().zip(radii).all(|(a, b)| (a - b).abs() < 1e-3), "{found:?}");
        }
    }
}
