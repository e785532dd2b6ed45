//! Planets, stars and Earth as lit balls. All of one kind are drawn with one call.

use latehome_shared::map::{BodyKind, Landmark};
use macroquad::prelude::{Color, Rect, Vec2};

use crate::ui::canvas::Canvas;
use crate::ui::gpu::corners;
use crate::ui::layout::Area;
use crate::ui::palette::{EARTH as SEA, FUEL};
use crate::ui::shader::{Blend, Shader};

const SURFACES: &str = include_str!("../surfaces.glsl");
const BALL: &str = include_str!("ball.glsl");

pub(in crate::view) const PLANET: Shader =
    Shader { name: "planet's ball", source: &[SURFACES, BALL], blend: Blend::Over };
pub(in crate::view) const STAR: Shader =
    Shader { name: "star's ball", source: &["#define STAR\n", SURFACES, BALL], blend: Blend::Over };
pub(in crate::view) const EARTH: Shader = Shader {
    name: "Earth's ball",
    source: &["#define EARTH\n", SURFACES, BALL],
    blend: Blend::Over,
};

/// How far the air reaches, in radii.
const AIR: f32 = 1.1;

/// A body, on the canvas.
#[derive(Clone, Copy)]
pub(super) struct Ball {
    pub(super) landmark: Landmark,
    pub(super) centre: Vec2,
    pub(super) radius: f32,
    /// A planet's colour, and a number that picks its features.
    pub(super) colour: Color,
    pub(super) features: u8,
}

/// Draws `balls`, when they are `turn` of the way through their day. If the driver refuses the shaders,
/// they are plain discs.
pub(super) fn draw(canvas: &Canvas, balls: &[Ball], turn: f32) {
    let kinds = [
        (Landmark::Earth, &EARTH),
        (Landmark::Body(BodyKind::Star), &STAR),
        (Landmark::Body(BodyKind::Planet), &PLANET),
    ];
    for (landmark, shader) in kinds {
        let is_shown = |ball: &&Ball| canvas.shows(ball.centre, AIR * ball.radius);
        let mut shown =
            balls.iter().filter(|ball| ball.landmark == landmark).filter(is_shown).peekable();
        let Some(program) = shown.peek().and_then(|_| canvas.shaders.load(shader).ok()) else {
            shown.for_each(|ball| canvas.dot(ball.centre, ball.radius, ball.colour));
            continue;
        };
        program.set("Turn", turn);
        for &Ball { centre, radius, colour, features, .. } in shown {
            let patch = corners(Rect::around(Vec2::ZERO, Vec2::splat(2.0 * AIR))).map(|at| {
                let place = (centre + at * radius) * canvas.viewport.zoom;
                (place, at + Vec2::X * 4.0 * f32::from(features))
            });
            let pixel = 4.0 / (radius * canvas.pixels_per_unit());
            program.inked_patch(patch, colour.with_alpha(pixel.max(1.0 / 255.0)), None);
        }
    }
}

impl Ball {
    /// The ball of the course's mass number `index`.
    pub(super) fn new(landmark: Landmark, index: usize, centre: Vec2, radius: f32) -> Self {
        let planets = crate::ui::palette::PLANETS;
        let colour = match landmark {
            Landmark::Earth => SEA,
            Landmark::Body(BodyKind::Star) => FUEL,
            Landmark::Body(_) => planets[index % planets.len()],
        };
        Self { landmark, centre, radius, colour, features: (index % 7) as u8 }
    }
}

/// Draws Earth alone, when it is `turn` of the way through its day.
pub(crate) fn draw_earth(canvas: &Canvas, centre: Vec2, radius: f32, turn: f32) {
    draw(canvas, &[Ball::new(Landmark::Earth, 0, centre, radius)], turn);
}
