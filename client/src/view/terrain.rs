//! Terrain, as dark facets with a lit rim.

use latehome_shared::map::{Course, Surface};
use latehome_shared::terrain::{OutlineEdge, Terrain};
use latehome_shared::vector::bounding;
use macroquad::prelude::{Color, Vec2, vec2};

use super::camera::Projection;
use crate::ui::canvas::Canvas;
use crate::ui::palette;
use crate::ui::sprites::scatter;

/// Where the light comes from, as for the planets.
const LIGHT: Vec2 = vec2(-0.6, -0.8);
/// How far the light reaches in from the rim, and its glow out into space, in px.
const BEVEL: f32 = 13.0;
const HAZE: f32 = 22.0;

/// A terrain's colour, as bright as it can be.
pub(super) fn hue(terrain: &Terrain) -> Color {
    let brightest = f32::from(terrain.colour.into_iter().max().unwrap_or(0)) + 1.0;
    let [red, green, blue] = terrain.colour.map(|part| (f32::from(part) + 1.0) / brightest);
    Color::new(red, green, blue, 1.0)
}

pub(super) fn shade(colour: Color, light: f32) -> Color {
    Color::from_vec(palette::SPACE.to_vec().lerp(colour.to_vec(), light))
}

pub(super) fn draw(canvas: &Canvas, projection: &Projection, course: &Course) {
    let Some(ground) = course.ground() else { return };
    let (scale, terrains) = (projection.scale, &course.map().terrain);
    let (min, max) = projection.extent(canvas.viewport.size);
    let edges = Vec::from_iter(ground.outline().near(min, max, HAZE.into()));
    // A strip along an edge, which fades to nothing at `depth` px out from it.
    let strip = |edge: &OutlineEdge, depth: f32, colour: Color| {
        let ([from, to], out) = (
            [edge.from, edge.to].map(|end| projection.place(end)),
            projection.way(edge.normal) * depth * scale,
        );
        let faded = colour.with_alpha(0.0);
        [
            [(from, colour), (to, colour), (to + out, faded)],
            [(from, colour), (to + out, faded), (from + out, faded)],
        ]
    };
    let colour_of = |edge: &OutlineEdge| hue(&terrains[edge.terrain]);
    // What is safe to touch glows more.
    let glow = if course.map().surfaces.terrain == Surface::Bounce { 0.26 } else { 0.1 };
    canvas.triangles(
        edges.iter().flat_map(|edge| strip(edge, HAZE, colour_of(edge).with_alpha(glow))),
    );
    for terrain in terrains {
        let colour = hue(terrain);
        let shown = terrain.triangles.iter().filter(|triangle| {
            let (low, high) = bounding(triangle.corners());
            low.x <= max.x && low.y <= max.y && high.x >= min.x && high.y >= min.y
        });
        canvas.triangles(shown.map(|triangle| {
            let [a, b, c] = triangle.0;
            let facet =
                shade(colour, 0.15 + 0.07 * scatter(a[0] + b[0] + c[0], a[1] + b[1] + c[1], 0));
            triangle.corners().map(|corner| (projection.place(corner), facet))
        }));
    }
    let lit = |edge: &OutlineEdge| 0.5 + 0.5 * projection.way(edge.normal).dot(LIGHT);
    canvas.triangles(
        edges.iter().flat_map(|edge| {
            strip(edge, -BEVEL, colour_of(edge).with_alpha(0.2 + 0.35 * lit(edge)))
        }),
    );
    for edge in edges {
        canvas.line(
            projection.place(edge.from),
            projection.place(edge.to),
            2.0,
            shade(colour_of(edge), 0.7 + 0.3 * lit(edge)),
        );
    }
}
