//! The course: walls, rails, planets, stars and Earth.

use latehome_shared::map::{BodyKind, Bounds, Course, Landmark, Mass, Walls};
use latehome_shared::time::EarthTime;
use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::camera::Projection;
use crate::ui::canvas::Canvas;
use crate::ui::layout::Area;
use crate::ui::palette;
use crate::ui::sprites::EARTH_GROUND;

pub(super) fn draw(canvas: &Canvas, projection: &Projection, course: &Course, time: EarthTime) {
    let scale = projection.scale;
    if let Some(bounds) = &course.map().bounds {
        walls(canvas, projection, bounds, course.map().ship.radius as f32 * scale);
    }
    for (index, mass) in course.masses().iter().enumerate() {
        let (at, radius) = (projection.place(mass.position(time)), mass.radius as f32 * scale);
        rail(canvas, projection, mass, time);
        match mass.landmark {
            Landmark::Earth => {
                canvas.sprite(&canvas.sprites.earth, at, radius / EARTH_GROUND, palette::TEXT)
            }
            Landmark::Body(BodyKind::Planet) => {
                let colour = palette::PLANETS[index % palette::PLANETS.len()];
                canvas.glow(at, radius * 2.4, colour.with_alpha(0.5));
                canvas.sprite(
                    &canvas.sprites.planets[index % canvas.sprites.planets.len()],
                    at,
                    radius,
                    colour,
                );
            }
            Landmark::Body(BodyKind::Star) => {
                let refuels = course.map().ship.star_refuel > 0.0;
                star(canvas, at, radius, refuels.then_some(mass.refuels_within as f32 * scale));
            }
            Landmark::Body(BodyKind::BlackHole) => {}
        }
    }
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
    for step in 0..40 {
        let faded = 1.0 - step as f32 / 40.0;
        let then = EarthTime(time.0 - orbit.period.abs() * f64::from(step) / 160.0);
        canvas.dot(
            projection.place(mass.position(then)),
            1.0 + 2.5 * faded,
            colour.with_alpha(0.5 * faded),
        );
    }
}

fn star(canvas: &Canvas, at: Vec2, radius: f32, refuels_within: Option<f32>) {
    canvas.glow(at, radius * 6.5, palette::FLAME.with_alpha(0.7));
    canvas.glow(at, radius * 3.2, palette::FUEL);
    canvas.dot(at, radius, Color::from_hex(0xffe9a8));
    canvas.glow(at, radius * 1.7, palette::TEXT);
    if let Some(reach) = refuels_within {
        canvas.dotted_circle(at, reach, 7.0, palette::FUEL.with_alpha(0.7));
    }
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
        canvas.line(side[0], side[1], 7.0, colour.with_alpha(0.1));
        canvas.line(side[0], side[1], 1.5, colour.with_alpha(0.6));
    }
}
