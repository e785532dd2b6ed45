//! The lines, circles and words that a bot has drawn on the course.

use std::f32::consts::TAU;

use latehome_shared::names;
use latehome_shared::replay::notes::{Geometry, Shape};
use latehome_shared::vector::vec2 as world;
use macroquad::prelude::{Color, Vec2};

use super::camera::Projection;
use crate::ui::Style;
use crate::ui::canvas::Canvas;
use crate::ui::palette::TEXT;

const STROKE: f32 = 1.5;
/// The most that a side of a circle strays from the true curve, in canvas units.
const CIRCLE_ERROR: f32 = 0.2;
const MOST_SIDES: f32 = 128.0;

pub(super) fn draw(canvas: &Canvas, projection: &Projection, shapes: &[Shape]) {
    let place = |&[x, y]: &[i32; 2]| projection.place(world(x.into(), y.into()));
    for Shape { geometry, colour } in shapes {
        let colour =
            colour.map_or(TEXT, |[red, green, blue]| Color::from_rgba(red, green, blue, 255));
        match geometry {
            Geometry::Line(from, to) => canvas.line(place(from), place(to), STROKE, colour),
            Geometry::Circle(centre, radius) => {
                ring(canvas, place(centre), *radius as f32 * projection.scale, colour);
            }
            Geometry::Text(at, words) => {
                canvas.text(
                    &names::printable(words),
                    place(at),
                    Style::SMALL.tinted(colour).centred(),
                );
            }
        }
    }
}

/// A ring that is too small to see is a dot.
fn ring(canvas: &Canvas, centre: Vec2, radius: f32, colour: Color) {
    if radius < STROKE {
        canvas.dot(centre, 2.0 * STROKE, colour);
    } else if canvas.shows(centre, radius) {
        let sides = (TAU * (radius / (8.0 * CIRCLE_ERROR)).sqrt()).ceil().min(MOST_SIDES);
        let corner = |index: u32| centre + Vec2::from_angle(TAU * index as f32 / sides) * radius;
        (0..sides as u32)
            .for_each(|side| canvas.line(corner(side), corner(side + 1), STROKE, colour));
    }
}
