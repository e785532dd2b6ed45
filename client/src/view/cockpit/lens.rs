//! Where a point is seen, past a black hole that doesn't spin.

use std::f32::consts::TAU;

use macroquad::prelude::{Vec2, Vec3, vec2};

/// A ray is bent in this many nudges, as in `globe.glsl`.
const NUDGES: usize = 8;
const HALVINGS: usize = 20;

/// Light from one point reaches the eye round both sides of a hole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Image {
    /// By the short way.
    First,
    /// By the long way, inside the Einstein ring.
    Second,
}

/// A hole, from the eye.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lens {
    /// From the hole to the eye, in px.
    pub(super) eye: Vec3,
    /// The hole's M, in px.
    pub(super) size: f32,
}

impl Lens {
    /// M/r at the eye.
    pub(super) fn depth(&self) -> f32 {
        self.size / self.eye.length()
    }

    /// A step of r over the length that the eye measures for it. A spinning hole lets the eye go
    /// where this would be imaginary, hence the floor.
    pub(super) fn squeeze(&self) -> f32 {
        (1.0 - 2.0 * self.depth()).max(0.05).sqrt()
    }

    /// The angle at the hole between the eye and a point that is `offset` from the eye.
    pub(super) fn sweep(&self, offset: Vec3) -> f32 {
        self.eye.cross(offset).length().atan2(self.eye.dot(self.eye + offset))
    }

    /// The direction in which a hovering observer sees the point that is `offset` from the eye.
    pub(super) fn bearing(&self, offset: Vec3, image: Image) -> Vec3 {
        let outward = self.eye.normalize();
        let sideways = offset.reject_from_normalized(outward).normalize_or(Vec3::Z);
        let (sweep, sideways) = match image {
            Image::First => (self.sweep(offset), sideways),
            Image::Second => (TAU - self.sweep(offset), -sideways),
        };
        let step = sweep / NUDGES as f32;
        let (first, turn) = (Vec2::from_angle(step / 2.0), Vec2::from_angle(step));
        let (end, depth) = (Vec2::from_angle(sweep), self.size / (self.eye + offset).length());
        let start = self.depth() * vec2(1.0, self.squeeze());

        // With u = M/r, a ray obeys u″ + u = 3u². It is the line u = line · (cos ψ, sin ψ), which the
        // right-hand side nudges along the way.
        let passes_inside = |inward: f32| {
            let (mut line, mut at) = (start * vec2(1.0, inward / (1.0 - inward.abs())), first);
            for _ in 0..NUDGES {
                let u = line.dot(at);
                if !(0.0..0.5).contains(&u) {
                    return u > 0.0;
                }
                line += 3.0 * u * u * step * at.perp();
                at = turn.rotate(at);
            }
            line.dot(end) > depth
        };
        // From −1, straight away from the hole, to 1, straight at it.
        let (mut inward, mut doubt) = (0.0, 1.0);
        for _ in 0..HALVINGS {
            doubt /= 2.0;
            inward += if passes_inside(inward) { -doubt } else { doubt };
        }
        (sideways * (1.0 - inward.abs()) - outward * inward).normalize()
    }
}

#[cfg(test)]
mod tests {
    use macroquad::prelude::vec3;

    use super::*;

    #[test]
    fn a_hole_of_next_to_no_mass_moves_nothing() {
        let lens = Lens { eye: vec3(-900.0, 300.0, 16.0), size: 1e-4 };
        for offset in [vec3(20.0, 5.0, -16.0), vec3(-3000.0, 0.0, 0.0), vec3(5000.0, 0.0, -16.0)] {
            assert!(lens.bearing(offset, Image::First).distance(offset.normalize()) < 2e-4);
        }
    }

    #[test]
    fn a_point_behind_a_distant_hole_has_the_two_images_of_a_point_lens() {
        let (distance, aside) = (40_000.0_f32, 0.004_f32);
        let lens = Lens { eye: vec3(-distance, 0.0, 0.0), size: 1.0 };
        let offset = vec3(2.0, 2.0 * aside, 0.0) * distance;
        let root = (aside * aside + 4.0 * 2.0 / distance).sqrt();
        for (image, angle) in [(Image::First, aside + root), (Image::Second, aside - root)] {
            let seen = lens.bearing(offset, image).y;
            assert!((seen / (angle / 2.0) - 1.0).abs() < 0.02, "{image:?} at {seen}");
        }
    }
}
