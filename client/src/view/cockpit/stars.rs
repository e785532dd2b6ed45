//! The stars. Each is placed where its light is seen, so it stays a point however few rays are traced.

use std::f32::consts::TAU;

use macroquad::prelude::{Vec2, Vec3};

use super::eye::Eye;
use crate::ui::canvas::Canvas;
use crate::ui::sprites::scatter;
use crate::view::sky::starlight;

/// The stars of the whole sky.
pub(super) const ALL: usize = 4000;
/// The light of the brightest star. As in a real sky, the rest fall off as a power of their rank.
const BRIGHTEST: f32 = 36.0;
const FALL_OFF: f32 = -0.7;
/// The share of the stars that lie anywhere, and not towards the galaxy's plane.
const SCATTERED: f32 = 0.3;
/// A faint star's radius in radians, though it is never less than this many pixels. The brightest are
/// wider by this share.
const RADIUS: f32 = 0.0014;
const LEAST_RADIUS: f32 = 0.75;
const BLOOM: f32 = 0.9;
/// An image with less light than this can't be seen.
const FAINTEST: f32 = 0.015;
/// Beside an Einstein ring a star is drawn out, by up to this many times its width.
const LONGEST: f32 = 7.0;
/// The holes that bend the stars, as in `sky.glsl`.
const LENSES: usize = 3;

#[derive(Clone, Copy, Debug)]
struct Star {
    way: Vec3,
    light: f32,
    /// The star's temperature, over that of a white one.
    heat: f32,
}

/// The stars of a sky, from the brightest.
#[derive(Debug, Default)]
pub(super) struct Stars(Vec<Star>);

impl Stars {
    /// The stars of a galaxy whose axis is `pole`.
    pub(super) fn scattered(pole: Vec3, seed: u64) -> Self {
        let candidates = (0..).filter_map(|index| {
            let [turn, height, luck, heat] = [0, 1, 2, 3].map(|part| scatter(index, part, seed));
            let z = 2.0 * height - 1.0;
            let way = (Vec2::from_angle(TAU * turn) * (1.0 - z * z).sqrt()).extend(z);
            let crowding = SCATTERED + (1.0 - SCATTERED) * (-4.0 * way.dot(pole).abs()).exp();
            (luck < crowding).then_some((way, 0.55 + 0.7 * heat))
        });
        Self(Vec::from_iter(candidates.zip(1..=ALL).map(|((way, heat), rank)| Star {
            way,
            light: BRIGHTEST * (rank as f32).powf(FALL_OFF),
            heat,
        })))
    }

    /// Draws the brightest `count`.
    pub(super) fn draw(&self, canvas: &Canvas, eye: &Eye, count: usize) {
        let lenses = Vec::from_iter(eye.holes().take(LENSES).map(|hole| {
            let towards = eye.offset(hole.position).normalize_or(Vec3::Z);
            PointLens::new(towards, hole.depth_at(eye.observer.position))
        }));
        let radius =
            (RADIUS * eye.windscreen.scale / 2.0).max(LEAST_RADIUS / canvas.pixels_per_unit());
        let Some((nearest, others)) = lenses.split_first() else { return };
        for star in self.0.iter().take(count) {
            let way = others.iter().fold(star.way, |way, lens| lens.images(way)[0].bearing);
            for image in nearest.images(way) {
                star.draw(canvas, eye, image, radius);
            }
        }
    }
}

impl Star {
    fn draw(&self, canvas: &Canvas, eye: &Eye, image: StarImage, faint_radius: f32) {
        let light = self.light * image.thickness * image.length.min(1.0);
        if light < FAINTEST {
            return;
        }
        let seen = eye.see_along(image.bearing, 1.0);
        if !canvas.shows(seen.at, LONGEST * faint_radius) {
            return;
        }
        // The light is beamed and developed as the sky's glow is.
        let shift = seen.shift / eye.lapse;
        let strength = (1.0 - (-light * shift * shift.sqrt() * eye.exposure).exp()).sqrt();
        let radius = faint_radius * (1.0 + BLOOM * strength * strength);
        let colour = starlight(shift * self.heat).with_alpha(strength);
        let reach = radius * (image.length.min(LONGEST) - 1.0);
        if reach < radius / 2.0 {
            return canvas.dot(seen.at, radius, colour);
        }
        let end = eye.see_along(image.bearing + image.along * reach / seen.scale, 1.0).at;
        canvas.streak(2.0 * seen.at - end, end, radius, colour);
    }
}

/// A star as a hole shows it to a hovering observer.
#[derive(Clone, Copy, Debug)]
struct StarImage {
    bearing: Vec3,
    /// The unit vector along the Einstein ring.
    along: Vec3,
    /// The magnification along the ring, and across it.
    length: f32,
    thickness: f32,
}

/// A hole as a thin lens. What is θ from the hole is at x = 2 tan(θ/2), and with m = M/r its light came
/// from (1 − m) x − E²/x. That is exact to first order in m, and E has the second order too.
#[derive(Clone, Copy, Debug)]
struct PointLens {
    towards: Vec3,
    /// 1 − m.
    slope: f32,
    /// E².
    ring: f32,
}

impl PointLens {
    fn new(towards: Vec3, depth: f32) -> Self {
        let depth = depth.min(0.5);
        Self { towards, slope: 1.0 - depth, ring: (2.0 * depth.sqrt() + 1.47 * depth).powi(2) }
    }

    /// The two images of a star that lies along `way`: outside the ring, and inside it.
    fn images(&self, way: Vec3) -> [StarImage; 2] {
        let facing = way.dot(self.towards);
        let aside = way - self.towards * facing;
        let sine = aside.length().max(1e-6);
        let (aside, source) = (aside / sine, 2.0 * sine / (1.0 + facing).max(1e-6));
        let root = (source * source + 4.0 * self.ring * self.slope).sqrt();
        [source + root, source - root].map(|sum| {
            let x = sum / (2.0 * self.slope);
            StarImage {
                bearing: (self.towards * (4.0 - x * x) + aside * 4.0 * x) / (4.0 + x * x),
                along: self.towards.cross(aside),
                length: x.abs() / source,
                thickness: x * x / (x * x + self.ring),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::lens::{Image, Lens};
    use super::*;

    #[test]
    fn a_star_is_within_three_degrees_of_where_a_traced_ray_finds_it() {
        for r in [8.0, 15.0, 40.0, 200.0] {
            let thin = PointLens::new(Vec3::X, 1.0 / r);
            let traced = Lens { eye: -r * Vec3::X, size: 1.0 };
            for angle in [0.05, 0.3, 1.0, 2.0, 3.0] {
                let way = Vec2::from_angle(angle).extend(0.0);
                let (seen, expected) =
                    (thin.images(way)[0], traced.bearing(1e6 * way, Image::First));
                let error = seen.bearing.angle_between(expected).to_degrees();
                assert!(error < 3.0, "from {r} M, a star at {angle} is out by {error}°");
            }
        }
    }

    #[test]
    fn a_star_close_behind_a_hole_is_two_arcs_on_opposite_sides_of_einsteins_ring() {
        let (depth, way) = (1e-4_f32, Vec2::from_angle(0.001).extend(0.0));
        let [outer, inner] = PointLens::new(Vec3::X, depth).images(way);
        let ring = (4.0 * depth).sqrt();
        assert!((outer.bearing.y / ring - 1.0).abs() < 0.04 && outer.length > 15.0);
        assert!((inner.bearing.y / ring + 1.0).abs() < 0.04 && inner.length > 15.0);
    }
}
