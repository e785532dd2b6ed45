//! The part of the canvas in which a hole can show, so that rays are spent nowhere else.

use std::f32::consts::TAU;

use macroquad::prelude::{Rect, Vec2, Vec3};

use super::eye::Eye;
use super::lens::{Image, Lens};
use crate::ui::layout::Area;
use crate::view::BlackHole;

/// From nearer than this many M a hole may show anywhere, and from further than this it is too small to.
const NEAREST: f32 = 8.0;
const FURTHEST: f32 = 10_000.0;
/// The shadow of a hole that doesn't spin has a radius of √27 M.
const SHADOW: f32 = 5.2;
/// Full spin moves one edge of the shadow out to 7 M, as if the hole were heavier by this share.
const SPIN_WEIGHT: f32 = 0.35;
/// The ring round a hole is taken to be this many times as wide as it is reckoned, and every strip this
/// many canvas units wider all round.
const SPARE: f32 = 1.08;
const MARGIN: f32 = 2.0;
/// An outline has this many corners.
const CORNERS: u8 = 48;
/// More strips would fit closer, but rays are wasted along every edge.
const MOST_STRIPS: f32 = 10.0;
const THINNEST_STRIP: f32 = 24.0;

/// A closed curve on the canvas.
struct Outline(Vec<Vec2>);

impl Outline {
    fn sides(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.0.iter().copied().zip(self.0.iter().copied().cycle().skip(1))
    }

    /// A box round each side.
    fn boxes(&self) -> impl Iterator<Item = Rect> {
        self.sides().map(|(from, to)| Rect::at(from.min(to), (to - from).abs()).inset(-MARGIN))
    }

    fn encloses(&self, point: Vec2) -> bool {
        let crossed = self.sides().filter(|&(from, to)| {
            (from.y > point.y) != (to.y > point.y)
                && ((to - from).perp_dot(point - from) > 0.0) == (to.y > from.y)
        });
        crossed.count() % 2 == 1
    }
}

/// Strips of `whole`, one above another, that hold all that `eye` would see of `hole` if it were alone.
pub(super) fn strips(eye: &Eye, hole: &BlackHole, has_disc: bool, whole: Rect) -> Vec<Rect> {
    let offset = eye.offset(hole.position);
    match offset.length() / hole.size {
        ..NEAREST => return vec![whole],
        FURTHEST.. => return Vec::new(),
        _ => {}
    }
    let (centre, mut boxes) = (eye.see_along(offset.normalize(), 1.0).at, Vec::new());
    for outline in outlines(eye, hole, has_disc) {
        // An outline that goes round what is dead astern has the hole outside it.
        if outline.encloses(centre) {
            boxes.extend(outline.boxes());
        } else if outline.boxes().any(|it| it.overlaps(&whole)) || !outline.encloses(whole.center())
        {
            return vec![whole];
        }
    }
    let round = |boxes: &mut dyn Iterator<Item = Rect>| boxes.reduce(Rect::combine_with);
    let Some(bounds) = round(&mut boxes.iter().copied()).and_then(|it| it.intersect(whole)) else {
        return Vec::new();
    };
    let count = (bounds.h / THINNEST_STRIP).ceil().clamp(1.0, MOST_STRIPS);
    let edge = |strip: u8| (bounds.y + bounds.h * f32::from(strip) / count).round();
    Vec::from_iter((0..count as u8).filter_map(|strip| {
        let (top, bottom) = (edge(strip), edge(strip + 1));
        let span =
            round(&mut boxes.iter().copied().filter(|it| it.y <= bottom && it.bottom() >= top))?;
        let (left, right) = (span.x.max(whole.x), span.right().min(whole.right()));
        (left < right && top < bottom).then(|| Rect::new(left, top, right - left, bottom - top))
    }))
}

/// A ring round the shadow and all the light that has gone round the hole, and the disc's rim.
fn outlines(eye: &Eye, hole: &BlackHole, has_disc: bool) -> Vec<Outline> {
    let offset = eye.offset(hole.position);
    let (lens, axis) = (
        Lens { eye: -offset, size: hole.size * (1.0 + SPIN_WEIGHT * hole.spin.abs()) },
        offset.normalize(),
    );
    let trace = |bearing: &dyn Fn(f32) -> Vec3| {
        let turns = (0..CORNERS).map(|corner| TAU * f32::from(corner) / f32::from(CORNERS));
        Outline(turns.map(|turn| eye.see_along(bearing(turn), 1.0).at).collect())
    };
    let away = offset.truncate().normalize_or(Vec2::X) * hole.disc_outside() * hole.size;
    let rim = |turn: f32, image| {
        lens.bearing(offset + Vec2::from_angle(turn).rotate(away).extend(0.0), image)
    };

    let shadow = SHADOW * lens.depth() * lens.squeeze();
    let under = if has_disc { rim(0.0, Image::Second).angle_between(axis) } else { 0.0 };
    let ring = Vec2::from_angle(SPARE * shadow.asin().max(under));
    let (one, other) = axis.any_orthonormal_pair();
    let mut all =
        vec![trace(&|turn| axis * ring.x + (one * turn.cos() + other * turn.sin()) * ring.y)];
    if has_disc {
        // The corners crowd where the rim's image moves fastest: behind the hole, and under the eye.
        all.push(trace(&|turn| rim(turn - 0.42 * (2.0 * turn).sin(), Image::First)));
    }
    all
}

#[cfg(test)]
mod tests {
    use latehome_shared::vector::{Vec2 as World, vec2 as world};

    use super::super::eye::{Observer, Windscreen};
    use super::*;

    const HOLE: BlackHole =
        BlackHole { position: World::ZERO, size: 1.0, spin: 0.0, is_hidden: false };
    const WHOLE: Rect = Rect::new(0.0, 0.0, 1280.0, 720.0);

    fn eye(distance: f64, turn: f64, speed: f64) -> Eye {
        let (position, gaze) = (world(-distance, 0.0), World::from_angle(turn));
        let velocity = gaze * speed;
        let observer =
            Observer { position, height: 2.0, velocity, dilation: 1.0, gaze, bank: 0.05 };
        Eye::new(observer, &[HOLE], Windscreen { centre: WHOLE.center(), scale: 1376.0 })
    }

    /// Whether the ray from `from` along `bearing` is caught, or meets the disc where that can be seen.
    fn shows_the_hole(from: Vec3, bearing: Vec3) -> bool {
        let outward = from.normalize();
        let mut way = bearing.reject_from(outward)
            + bearing.project_onto(outward) * (1.0 - 2.0 / from.length()).sqrt();
        let (mut at, momentum) = (from, from.cross(way).length_squared());
        while at.length() > 2.0 && (at.length() < 16.0 || way.dot(at) < 0.0) {
            let (before, step) = (at, 0.03 * at.length());
            at += way * step;
            way -= at * (3.0 * momentum * step / at.length().powi(5));
            if before.z * at.z < 0.0 && (6.0..15.0).contains(&at.length()) {
                return true;
            }
        }
        at.length() <= 2.0
    }

    #[test]
    fn every_ray_that_meets_the_hole_or_its_disc_is_in_the_footprint() {
        let mut met = 0;
        for distance in [8.5, 13.0, 16.0, 22.0, 60.0] {
            let from = Vec3::new(-distance as f32, 0.0, 2.0);
            let grid = (-70..70_i8).flat_map(|x| (-24..24_i8).map(move |z| (x, z)));
            let bearings = grid.map(|(x, z)| {
                let [turn, rise] = [x, z].map(|it| Vec2::from_angle(f32::from(it) * 0.045));
                (turn * rise.x).extend(rise.y)
            });
            let bearings = Vec::from_iter(bearings.filter(|&it| shows_the_hole(from, it)));
            for (turn, speed) in
                [0.0, 0.7, 1.6, 3.1].into_iter().flat_map(|it| [(it, 0.0), (it, 2.5)])
            {
                let eye = eye(distance, turn, speed);
                let strips = strips(&eye, &HOLE, true, WHOLE);
                let places = bearings.iter().map(|&bearing| eye.see_along(bearing, 1.0));
                for seen in places.filter(|seen| WHOLE.contains(seen.at) && seen.shift > 0.25) {
                    let is_held = strips.iter().any(|strip| strip.contains(seen.at));
                    assert!(is_held, "{seen:?} from {distance} M, turned by {turn} at {speed}");
                    met += 1;
                }
            }
        }
        assert!(met > 5000, "only {met} rays were tried");
    }

    #[test]
    fn a_far_hole_takes_little_of_the_canvas_and_one_astern_takes_none() {
        let area = |turn| -> f32 {
            strips(&eye(60.0, turn, 0.6), &HOLE, true, WHOLE).iter().map(|it| it.w * it.h).sum()
        };
        assert!((0.01..0.03).contains(&(area(0.0) / (WHOLE.w * WHOLE.h))), "{}", area(0.0));
        assert_eq!(area(3.1), 0.0);
    }
}
