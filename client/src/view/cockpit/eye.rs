//! The pilot's eye: its frame of reference, and where on the canvas it sees things.
//!
//! The course is the plane z = 0, and z is up. Light is first found as a hovering observer at the eye
//! sees it: one who has no angular momentum, and so is carried round by a spinning hole. The eye's
//! motion past that observer then gives the aberration and the Doppler shift.

use latehome_shared::sort;
use latehome_shared::vector::{Vec2 as World, vec2 as world};
use macroquad::prelude::{Rect, Vec2, Vec3, vec2, vec3};

use super::lens::{Image, Lens};
use crate::ui::shader::ReadyShader;
use crate::view::BlackHole;

/// Stands in where a course has no hole. It is far too light to show.
const NO_HOLE: BlackHole =
    BlackHole { position: World::ZERO, size: 1e-4, spin: 0.0, is_hidden: true };
/// Bodies are bent in full once the nearest hole's well is this many times as deep as the next. The
/// bending fades as the two draw level, so that nothing jumps when they change places.
const CLEAR_LEAD: f32 = 1.6;
/// The eye adapts to this power of the blueshift where it is looking.
const ADAPTATION: f32 = 0.9;

/// Where the view is from.
#[derive(Clone, Copy, Debug)]
pub struct Observer {
    /// The observer's position on the course.
    pub position: World,
    /// The height above the course, in px.
    pub height: f32,
    /// Proper velocity over c.
    pub velocity: World,
    /// dt/dτ: Earth's ticks to one of the observer's.
    pub dilation: f32,
    /// The way that it looks, as a unit vector.
    pub gaze: World,
    /// How far it leans to the right, in radians.
    pub bank: f32,
}

/// A stereographic projection, which keeps circles round however wide the view is.
#[derive(Clone, Copy, Debug)]
pub struct Windscreen {
    /// Where straight ahead is on the canvas.
    pub centre: Vec2,
    /// What is at an angle θ from there is drawn `scale` × tan(θ/2) away.
    pub scale: f32,
}

impl Windscreen {
    /// The part of the projection's own plane, whose y is up, that `place` on the canvas shows.
    pub(super) fn points(&self, place: Rect) -> Rect {
        let scale = vec2(1.0, -1.0) / self.scale;
        let (corner, size) = ((place.point() - self.centre) * scale, place.size() * scale);
        Rect::new(corner.x, corner.y, size.x, size.y)
    }
}

/// Kerr's metric at the eye, in Boyer and Lindquist's coordinates, with lengths in the hole's M.
#[derive(Clone, Copy, Debug)]
pub(super) struct Metric {
    /// The unit vector from the hole.
    pub(super) outward: Vec3,
    pub(super) r: f32,
    pub(super) sigma: f32,
    pub(super) delta: f32,
    /// dτ/dt for a hovering observer.
    pub(super) lapse: f32,
    /// The circumference of the circle round the axis, over 2π sin θ.
    pub(super) girth: f32,
    /// How fast the hole carries a hovering observer round, by Earth's clock.
    pub(super) drag: f32,
}

impl Metric {
    /// The metric of `hole`, at `offset` px from it.
    pub(super) fn at(hole: &BlackHole, offset: Vec3) -> Self {
        // A wreck can lie anywhere, but the coordinates fail at the horizon and on the axis.
        let outward = (offset.truncate().normalize_or(Vec2::X)
            * offset.truncate().length().max(0.1))
        .extend(offset.z)
        .normalize();
        let r = (offset.length() / hole.size).max(hole.horizon() + 0.1);
        let (a, sine) = (hole.spin, outward.truncate().length());
        let sigma = r * r + (a * outward.z).powi(2);
        let delta = r * r - 2.0 * r + a * a;
        let girth = (r * r + a * a + 2.0 * r * (a * sine).powi(2) / sigma).sqrt();
        let drag = 2.0 * a * r / sigma * sine / girth;
        Self { outward, r, sigma, delta, lapse: delta.sqrt() / girth, girth, drag }
    }

    /// `observer`'s proper velocity over c, as the hovering observer measures it.
    fn measure(&self, observer: &Observer) -> Vec3 {
        let outward = self.outward.with_z(0.0).normalize();
        let east = vec3(-outward.y, outward.x, 0.0);
        let velocity = level(observer.velocity);
        let radial = velocity.dot(self.outward) * self.outward;
        let around = velocity.dot(east) * east;
        radial * (self.sigma / self.delta).sqrt()
            + (velocity - radial - around) * self.sigma.sqrt() / self.r
            + around * self.girth / self.r
            - east * self.drag * observer.dilation
    }
}

/// A vector of the course, in three dimensions.
pub(super) fn level(vector: World) -> Vec3 {
    vec3(vector.x as f32, vector.y as f32, 0.0)
}

/// A point as it is seen.
#[derive(Clone, Copy, Debug)]
pub(super) struct Apparent {
    /// Where the point is on the canvas.
    pub(super) at: Vec2,
    /// Canvas units to a px of the course there, leaving out the hole's magnification.
    pub(super) scale: f32,
    /// The Doppler factor: over 1 is bluer.
    pub(super) shift: f32,
}

/// All that decides what is seen where, for one frame.
#[derive(Clone, Debug)]
pub struct Eye {
    pub(super) observer: Observer,
    pub(super) windscreen: Windscreen,
    /// The hole in whose well the eye is deepest.
    pub(super) hole: BlackHole,
    /// The other holes, from the deepest.
    pub(super) other_holes: Vec<BlackHole>,
    pub(super) lens: Lens,
    /// The eye's proper velocity over c, past the hovering observer.
    motion: Vec3,
    /// dτ/dt for the hovering observer.
    pub(super) lapse: f32,
    /// What light is multiplied by, as the eye has adapted to it.
    pub(super) exposure: f32,
    forward: Vec3,
    right: Vec3,
    up: Vec3,
}

impl Eye {
    /// The eye of `observer` among `holes`.
    pub fn new(observer: Observer, holes: &[BlackHole], windscreen: Windscreen) -> Self {
        let depth = |hole: &BlackHole| hole.depth_at(observer.position);
        let mut other_holes = holes.to_vec();
        sort::by_number(&mut other_holes, |it| -f64::from(depth(it)));
        let hole = match other_holes.is_empty() {
            true => BlackHole { position: observer.position - observer.gaze * 100.0, ..NO_HOLE },
            false => other_holes.remove(0),
        };
        let offset = level(observer.position - hole.position).with_z(observer.height);
        let metric = Metric::at(&hole, offset);
        let motion = metric.measure(&observer);
        let shift_ahead = 1.0 / (motion.length().hypot(1.0) - motion.dot(level(observer.gaze)));
        let lead = other_holes.first().map_or(CLEAR_LEAD, |next| depth(&hole) / depth(next));
        let share = ((lead - 1.0) / (CLEAR_LEAD - 1.0)).clamp(1e-3, 1.0);
        let (right, bank) = (level(observer.gaze.perpendicular()), Vec2::from_angle(observer.bank));
        Self {
            observer,
            windscreen,
            hole,
            other_holes,
            lens: Lens { eye: metric.outward * metric.r * hole.size, size: hole.size * share },
            motion,
            lapse: metric.lapse,
            exposure: (shift_ahead / metric.lapse).powf(-ADAPTATION),
            forward: level(observer.gaze),
            right: right * bank.x - Vec3::Z * bank.y,
            up: right * bank.y + Vec3::Z * bank.x,
        }
    }

    fn lorentz_factor(&self) -> f32 {
        (1.0 + self.motion.length_squared()).sqrt()
    }

    /// From the eye to `point` of the course, in px.
    pub(super) fn offset(&self, point: World) -> Vec3 {
        level(point - self.observer.position).with_z(-self.observer.height)
    }

    /// The nearest hole, and then the rest.
    pub(super) fn holes(&self) -> impl Iterator<Item = &BlackHole> {
        std::iter::once(&self.hole).chain(&self.other_holes)
    }

    /// The direction in which it sees what the hovering observer sees along `bearing`, and the
    /// Doppler factor between the two.
    fn aberrated(&self, bearing: Vec3) -> (Vec3, f32) {
        let (gamma, along) = (self.lorentz_factor(), self.motion.dot(bearing));
        let shift = gamma + along;
        ((bearing + self.motion * (along / (gamma + 1.0) + 1.0)) / shift, shift)
    }

    /// The way on the course that it must look to face `point`.
    pub(super) fn way_to(&self, point: World) -> World {
        let (seen, _) = self.aberrated(self.offset(point).normalize_or(self.forward));
        world(seen.x.into(), seen.y.into()).unit()
    }

    /// What the hovering observer sees along `bearing`, `distance` px away.
    pub(super) fn see_along(&self, bearing: Vec3, distance: f32) -> Apparent {
        let (seen, shift) = self.aberrated(bearing);
        let scale = self.windscreen.scale / (1.0 + seen.dot(self.forward)).max(1e-3);
        let at = self.windscreen.centre + vec2(seen.dot(self.right), -seen.dot(self.up)) * scale;
        Apparent { at, scale: scale / (shift * distance.max(1.0)), shift }
    }

    /// One image of the point that is `offset` from it.
    pub(super) fn see_image(&self, offset: Vec3, image: Image) -> Apparent {
        self.see_along(self.lens.bearing(offset, image), offset.length())
    }

    /// The point that is `offset` from it, unless that is too far behind to draw lines to.
    pub(super) fn see(&self, offset: Vec3) -> Option<Apparent> {
        let seen = self.see_image(offset, Image::First);
        let is_ahead = seen.at.distance(self.windscreen.centre) < 1.5 * self.windscreen.scale;
        is_ahead.then_some(seen)
    }

    /// Sets the uniforms of `eye.glsl`.
    pub(super) fn describe(&self, program: &ReadyShader) {
        program.set("Forward", self.forward);
        program.set("Right", self.right);
        program.set("Up", self.up);
        program.set("Motion", self.motion.extend(self.lorentz_factor()));
        program.set("Exposure", self.exposure);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RESTING: Observer = Observer {
        position: World::ZERO,
        height: 0.0,
        velocity: World::ZERO,
        dilation: 1.0,
        gaze: world(1.0, 0.0),
        bank: 0.0,
    };
    const WINDSCREEN: Windscreen = Windscreen { centre: Vec2::ZERO, scale: 1000.0 };

    #[test]
    fn at_three_fifths_of_c_what_is_abeam_is_seen_at_the_angle_whose_cosine_is_three_fifths() {
        let eye = Eye::new(Observer { velocity: world(0.75, 0.0), ..RESTING }, &[], WINDSCREEN);
        let seen = eye.see(eye.offset(world(0.0, 400.0))).unwrap();
        assert!(seen.at.distance(vec2(500.0, 0.0)) < 0.5 && (seen.shift - 1.25).abs() < 1e-3);
    }

    #[test]
    fn a_circular_orbit_round_a_spinning_hole_has_the_speed_that_bardeen_gives() {
        let (r, a) = (4.0_f32, 0.9_f32);
        let period = r.powf(1.5) + a;
        let dilation = period / (r.powi(3) - 3.0 * r * r + 2.0 * a * r.powf(1.5)).sqrt();
        let velocity = world(0.0, (r * dilation / period).into());
        let hole = BlackHole { position: world(-4.0, 0.0), size: 1.0, spin: a, is_hidden: false };
        let eye = Eye::new(Observer { velocity, dilation, ..RESTING }, &[hole], WINDSCREEN);
        let speed =
            (r * r - 2.0 * a * r.sqrt() + a * a) / ((r * r - 2.0 * r + a * a).sqrt() * period);
        assert!((eye.motion.y / eye.lorentz_factor() - speed).abs() < 1e-4);
    }

    #[test]
    fn a_wreck_at_the_very_centre_of_a_hole_still_sees_numbers() {
        let hole = BlackHole { position: World::ZERO, size: 30.0, spin: 1.0, is_hidden: false };
        let eye = Eye::new(RESTING, &[hole, hole], WINDSCREEN);
        assert!(eye.exposure.is_finite() && eye.see_image(Vec3::X, Image::First).at.is_finite());
    }
}
