//! Where a point is seen, past a black hole that doesn't spin.

use std::f32::consts::TAU;

use macroquad::prelude::{Vec2, Vec3, vec2};

/// A ray is bent in this many nudges, as in `globe.glsl`.
const NUDGES: usize = 8;
/// The most corrections that are tried, and the error in radians at which a ray has settled.
const CORRECTIONS: usize = 5;
const SETTLED: f32 = 1e-4;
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
        // right-hand side nudges along the way. This is how much deeper than the point it ends, if it
        // sets out with `slope`: the cotangent of its angle from the hole.
        let overshoot = |slope: f32| {
            let (mut line, mut at) = (start * vec2(1.0, slope), first);
            for _ in 0..NUDGES {
                let u = line.dot(at);
                if !(0.0..0.5).contains(&u) {
                    return f32::INFINITY.copysign(u);
                }
                line += 3.0 * u * u * step * at.perp();
                at = turn.rotate(at);
            }
            line.dot(end) - depth
        };
        let straight = (depth - start.x * end.x) / (start.y * end.y);
        let quick =
            (image == Image::First).then(|| corrected(straight, start.y * end.y, overshoot));
        let slope = quick.flatten().unwrap_or_else(|| bisected(overshoot));
        (sideways - outward * slope).normalize()
    }
}

/// Most rays are nearly straight, and a few corrections settle their slope. `gain` is how much a
/// straight ray's overshoot grows with its slope.
fn corrected(mut slope: f32, gain: f32, overshoot: impl Fn(f32) -> f32) -> Option<f32> {
    for _ in 0..CORRECTIONS {
        let error = overshoot(slope) / gain;
        slope -= error;
        if error.abs() < SETTLED * (1.0 + slope.abs()) {
            return Some(slope);
        }
    }
    None
}

/// The slope of any ray, more slowly.
fn bisected(overshoot: impl Fn(f32) -> f32) -> f32 {
    // `inward` runs from −1, straight away from the hole, to 1, straight at it.
    let slope = |inward: f32| inward / (1.0 - inward.abs());
    let (mut inward, mut doubt) = (0.0, 1.0);
    for _ in 0..HALVINGS {
        doubt /= 2.0;
        inward += if overshoot(slope(inward)) > 0.0 { -doubt } else { doubt };
    }
    slope(inward)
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
    fn a_point_that_moves_smoothly_past_a_hole_is_seen_to_move_smoothly() {
        let lens = Lens { eye: vec3(-400.0, 0.0, 40.0), size: 25.0 };
        let seen = |y: i16| lens.bearing(vec3(900.0, y.into(), -40.0), Image::First);
        for y in -2000..2000 {
            assert!(seen(y).distance(seen(y + 1)) < 0.02, "it jumps at {y}");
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
