//! The course: walls, rails, planets, stars and Earth.

mod ball;

use ball::Ball;
pub(crate) use ball::draw_earth;
pub(super) use ball::{EARTH, PLANET, STAR};
use latehome_shared::map::{BodyKind, Bounds, Course, Landmark, Mass, Walls};
use latehome_shared::time::EarthTime;
use macroquad::prelude::{Rect, Vec2, vec2};

use super::camera::Projection;
use crate::ui::Ink;
use crate::ui::canvas::Canvas;
use crate::ui::layout::Area;
use crate::ui::palette;

/// The ticks in which a body turns once.
const DAY: f64 = 4000.0;
/// How far a wall glows into the course, in canvas units.
const WALL_GLOW: f32 = 26.0;

/// Draws the course at `time`. Bodies turn on their axes only if they `may_turn`.
pub(super) fn draw(
    canvas: &Canvas,
    projection: &Projection,
    course: &Course,
    time: EarthTime,
    may_turn: bool,
) {
    let scale = projection.scale;
    if let Some(bounds) = &course.map().bounds {
        walls(canvas, projection, bounds, course.map().ship.radius as f32 * scale);
    }
    let mut balls = Vec::new();
    for (index, mass) in course.masses().iter().enumerate() {
        let (at, radius) = (projection.place(mass.position(time)), mass.radius as f32 * scale);
        let ball = Ball::new(mass.landmark, index, at, radius);
        rail(canvas, projection, mass, time);
        match mass.landmark {
            Landmark::Earth => {}
            Landmark::Body(BodyKind::Planet) => {
                canvas.glow(at, radius * 2.6, Ink::light(ball.colour.with_alpha(0.4)));
            }
            Landmark::Body(BodyKind::Star) => {
                canvas.haze(&canvas.sprites.corona, at, radius * 5.0, Ink::light(palette::TEXT));
                if course.map().ship.star_refuel > 0.0 {
                    let reach = mass.refuels_within as f32 * scale;
                    canvas.dotted_circle(at, reach, 7.0, palette::FUEL.with_alpha(0.7));
                }
            }
            Landmark::Body(BodyKind::BlackHole) => continue,
        }
        balls.push(ball);
    }
    ball::draw(canvas, &balls, if may_turn { (time.0 / DAY).fract() as f32 } else { 0.0 });
}

/// The rail, with a fading wake behind the body that shows which way it is going.
fn rail(canvas: &Canvas, projection: &Projection, mass: &Mass, time: EarthTime) {
    let Some(orbit) = mass.orbit else { return };
    let (centre, radius) = (projection.place(mass.centre), orbit.radius as f32 * projection.scale);
    if !canvas.shows(centre, radius) {
        return;
    }
    let colour = if mass.landmark == Landmark::Body(BodyKind::BlackHole) {
        palette::WARP
    } else {
        palette::FUEL
    };
    canvas.dotted_circle(centre, radius, 11.0, colour.with_alpha(0.25));
    let wake = (0..=20_u8).map(|step| {
        let then = EarthTime(time.0 - orbit.period.abs() * f64::from(step) / 80.0);
        let fresh = 1.0 - f32::from(step) / 20.0;
        (
            projection.place(mass.position(then)),
            7.0 * fresh,
            Ink::light(colour.with_alpha(0.45 * fresh)),
        )
    });
    canvas.ribbon(&Vec::from_iter(wake));
}

/// The bounds hold a ship's centre, so the walls are drawn `inset` further out, where it touches.
fn walls(canvas: &Canvas, projection: &Projection, bounds: &Bounds, inset: f32) {
    let colour = if bounds.walls == Walls::Lost { palette::DANGER } else { palette::EARTH };
    let (beyond, far) = (Vec2::splat(-20.0), canvas.viewport.size + 20.0);
    let [one, other] = [bounds.min, bounds.max].map(|corner| projection.place(corner));
    let min = (one.min(other) - inset).clamp(beyond, far);
    let max = (one.max(other) + inset).clamp(beyond, far);
    let outside = [
        (beyond, vec2(far.x, min.y)),
        (vec2(beyond.x, max.y), far),
        (vec2(beyond.x, min.y), vec2(min.x, max.y)),
        (vec2(max.x, min.y), vec2(far.x, max.y)),
    ];
    for (from, to) in outside {
        canvas.rectangle(Rect::at(from, to - from), palette::SPACE.with_alpha(0.7));
    }
    let corners = [min, vec2(max.x, min.y), max, vec2(min.x, max.y), min];
    for side in corners.windows(2) {
        let [from, to] = [side[0], side[1]];
        let inward = (to - from).perp().normalize_or_zero() * WALL_GLOW;
        let [glow, none] = [Ink::light(colour.with_alpha(0.2)), Ink::NONE];
        if canvas.shows(from.midpoint(to), 0.0) {
            canvas.patch([(from, glow), (to, glow), (to + inward, none), (from + inward, none)]);
        }
        canvas.line(from, to, 1.5, colour.with_alpha(0.8));
    }
}
