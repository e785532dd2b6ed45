//! What the height map moves, and the height map itself as contours.

use latehome_shared::vector::vec2 as world;
use macroquad::prelude::{Color, Vec2, vec2};

use super::camera::Projection;
use crate::scene::scenery::{HeightMap, Particles, Speck};
use crate::ui::Ink;
use crate::ui::canvas::Canvas;
use crate::ui::palette;

/// Contours to each doubling of the well's depth.
const CONTOURS_PER_DOUBLING: f32 = 3.0;

/// The mapping from an offset on the height map, in px, to the canvas.
fn placing(projection: &Projection, heights: &HeightMap) -> impl Fn(Vec2) -> Vec2 {
    let origin = projection.place(heights.origin());
    let x_axis = projection.way(world(1.0, 0.0)) * projection.scale;
    move |offset| origin + x_axis.rotate(offset)
}

pub(super) fn draw(
    canvas: &Canvas,
    projection: &Projection,
    heights: &HeightMap,
    particles: &Particles,
) {
    let placing = placing(projection, heights);
    let place = |particle: &Speck| placing(particle.offset.into());
    canvas.dots(particles.dust.iter().map(|speck| {
        let fading = (8.0 * speck.age.min(1.0 - speck.age)).min(1.0);
        (place(speck), 1.2, Color::new(0.75, 0.65, 0.55, 0.4 * fading))
    }));
    for speck in particles.comets.iter().flat_map(|comet| &comet.tail) {
        let colour = Color::new(0.5, 0.9, 0.85, 0.2 * (1.0 - speck.age));
        canvas.dot(place(speck), 1.3 + 2.2 * speck.age, Ink::light(colour));
    }
    for comet in &particles.comets {
        canvas.glow(place(&comet.head), 12.0, Ink::light(Color::new(0.75, 1.0, 0.92, 0.9)));
    }
}

/// Draws contours by marching squares. Cells that are too steep or too tangled to read are left out.
pub(super) fn contours(canvas: &Canvas, projection: &Projection, heights: &HeightMap) {
    const CORNERS: [Vec2; 4] = [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 1.0), vec2(0.0, 1.0)];
    let place = placing(projection, heights);
    let rows = Vec::from_iter(
        heights
            .rows()
            .iter()
            .map(|row| row.map(|depth| depth.max(1e-6).log2() * CONTOURS_PER_DOUBLING)),
    );
    for (y, pair) in rows.windows(2).enumerate() {
        for x in 0..pair[0].len() - 1 {
            let levels = [pair[0][x], pair[0][x + 1], pair[1][x + 1], pair[1][x]];
            let (low, high) = levels.iter().fold((f32::MAX, f32::MIN), |(low, high), &level| {
                (low.min(level), high.max(level))
            });
            for contour in
                (low.ceil() as i32..=high.floor() as i32).take(2).map(|contour| contour as f32)
            {
                let mut crossings = (0..4).filter_map(|from| {
                    let to = (from + 1) % 4;
                    let share = (contour - levels[from]) / (levels[to] - levels[from]);
                    let node = vec2(x as f32, y as f32) + CORNERS[from].lerp(CORNERS[to], share);
                    (0.0..1.0).contains(&share).then(|| place(node * HeightMap::CELL))
                });
                if let (Some(from), Some(to)) = (crossings.next(), crossings.next()) {
                    canvas.line(from, to, 1.0, palette::GOOD.with_alpha(0.35));
                }
            }
        }
    }
}
