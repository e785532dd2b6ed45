//! Terrain, as cracked rock with a lit rim.

use latehome_shared::map::{Course, Surface};
use latehome_shared::terrain::{Outline, OutlineEdge, Terrain};
use latehome_shared::vector::{Vec2 as World, bounding};
use macroquad::prelude::{Color, FilterMode, Vec2, vec2};

use super::camera::Projection;
use crate::ui::Ink;
use crate::ui::canvas::Canvas;
use crate::ui::palette::{self, SPACE, TEXT};
use crate::ui::shader::{Blend, Shader};

pub(super) const CRAGS: Shader =
    Shader { name: "crags", source: &[include_str!("crags.glsl")], blend: Blend::Replace };
pub(super) const ROCK: Shader =
    Shader { name: "rock", source: &[include_str!("rock.glsl")], blend: Blend::Replace };

/// The side of the rock's tile, in its own pixels and in px of the course.
const TILE_PIXELS: u32 = 512;
const TILE: f64 = 620.0;
/// Where the light comes from, as for the planets.
const LIGHT: Vec2 = vec2(-0.6, -0.8);
/// How far the rock slopes down to its rim, and how far the rim glows out into space, in px.
const BEVEL: f32 = 20.0;
const HAZE: f32 = 22.0;
/// At a sharp corner, those reach no more than this many times as far.
const LONGEST_MITRE: f32 = 1.5;

/// A terrain's colour, as bright as it can be.
pub(super) fn hue(terrain: &Terrain) -> Color {
    let brightest = f32::from(terrain.colour.into_iter().max().unwrap_or(0)) + 1.0;
    let [red, green, blue] = terrain.colour.map(|part| (f32::from(part) + 1.0) / brightest);
    Color::new(red, green, blue, 1.0)
}

pub(super) fn shade(colour: Color, light: f32) -> Color {
    palette::mix(SPACE, colour, light)
}

/// A stretch of the outline, on the canvas.
struct Rim {
    ends: [RimEnd; 2],
    colour: Color,
}

#[derive(Clone, Copy)]
struct RimEnd {
    at: Vec2,
    /// A px out into space, as this stretch and the next both have it, so that their strips meet.
    out: Vec2,
    /// How squarely it faces the light, from −1 to 1.
    lit: f32,
}

impl Rim {
    fn new(edge: &OutlineEdge, outline: &Outline, projection: &Projection, colour: Color) -> Self {
        let end = |point: World| {
            let mut others = outline.near(point, point, 0.0).filter(|other| *other != edge);
            let next = others.find(|it| if point == edge.to { it.from } else { it.to } == point);
            let [own, next] = [edge, next.unwrap_or(edge)].map(|it| projection.way(it.normal));
            let mitre =
                ((own + next) / (1.0 + own.dot(next)).max(0.01)).clamp_length_max(LONGEST_MITRE);
            let (at, out) = (projection.place(point), mitre * projection.scale);
            RimEnd { at, out, lit: mitre.normalize_or_zero().dot(LIGHT) }
        };
        Self { ends: [edge.from, edge.to].map(end), colour }
    }

    /// Draws a strip along the rim, which fades from `ink` to nothing at `depth` px out from it.
    fn strip(&self, canvas: &Canvas, depth: f32, ink: &dyn Fn(f32) -> Ink) {
        let [from, to] = self.ends;
        let far = |end: RimEnd| (end.at + end.out * depth, Ink::NONE);
        canvas.patch([(from.at, ink(from.lit)), (to.at, ink(to.lit)), far(to), far(from)]);
    }
}

pub(super) fn draw(canvas: &Canvas, projection: &Projection, course: &Course, filter: FilterMode) {
    let Some(ground) = course.ground() else { return };
    let (terrains, outline) = (&course.map().terrain, ground.outline());
    let (min, max) = projection.extent(canvas.viewport.size);
    let rim =
        |edge: &OutlineEdge| Rim::new(edge, outline, projection, hue(&terrains[edge.terrain]));
    let rims = Vec::from_iter(outline.near(min, max, HAZE.into()).map(rim));
    // What is safe to touch glows more.
    let glow = if course.map().surfaces.terrain == Surface::Bounce { 0.3 } else { 0.12 };
    for rim in &rims {
        let haze = Ink::light(rim.colour.with_alpha(glow));
        rim.strip(canvas, HAZE, &|_| haze);
    }
    terrains.iter().for_each(|terrain| rock(canvas, projection, terrain, filter));
    for rim in &rims {
        rim.strip(canvas, -BEVEL, &|lit| match lit > 0.0 {
            true => Ink::light(rim.colour.with_alpha(0.38 * lit)),
            false => SPACE.with_alpha(-0.8 * lit).into(),
        });
    }
    for &Rim { ends: [from, to], colour } in &rims {
        let lit = (from.lit + to.lit) / 2.0;
        let colour = palette::mix(shade(colour, 0.8 + 0.2 * lit), TEXT, 0.4 * lit.max(0.0));
        canvas.line(from.at, to.at, 1.6, colour);
    }
}

/// Fills `terrain`. If the driver refuses the shaders, it is one flat colour.
fn rock(canvas: &Canvas, projection: &Projection, terrain: &Terrain, filter: FilterMode) {
    let (colour, (min, max)) = (hue(terrain), projection.extent(canvas.viewport.size));
    let shown = terrain.triangles.iter().map(|triangle| triangle.corners()).filter(|&corners| {
        let (low, high) = bounding(corners);
        low.x <= max.x && low.y <= max.y && high.x >= min.x && high.y >= min.y
    });
    let (Ok(tile), Ok(program)) =
        (canvas.tile(&CRAGS, TILE_PIXELS, &[]), canvas.shaders.load(&ROCK))
    else {
        let corner = |at| (projection.place(at), shade(colour, 0.2));
        return canvas.triangles(shown.map(|corners| corners.map(corner)));
    };
    tile.set_filter(filter);
    // The tile stays upright on the screen, as its light must. Counting from a tile that is near keeps
    // the numbers small.
    let near = World { x: (min.x / TILE).round(), y: (min.y / TILE).round() };
    // As for the lensed sky, an empty patch has Mesa compile before any rock is in view.
    for corners in shown.chain([[min; 3]]) {
        let [a, b, c] = corners.map(|at| {
            (projection.place(at) * canvas.viewport.zoom, projection.way(at / TILE - near))
        });
        program.inked_patch([a, b, c, c], colour, Some(&tile));
    }
}
