//! The far background, and black holes bending it.

use macroquad::prelude::*;

use crate::ui::canvas::{Canvas, Shader};
use crate::ui::sprites::scatter;

/// The side of one tile of the sky, in canvas units, and how fast it slides beside the course.
const TILE: f32 = 1024.0;
const SLIDE: f32 = 0.03;
/// A nearer layer of stars, with one in each square of a grid.
struct StarLayer {
    slide: f32,
    spacing: f32,
    size: f32,
}

const LAYERS: [StarLayer; 2] = [
    StarLayer { slide: 0.09, spacing: 120.0, size: 1.4 },
    StarLayer { slide: 0.22, spacing: 250.0, size: 1.9 },
];
/// How far out a hole bends the sky, in the radii of its shadow.
const LENS_REACH: f32 = 12.0;

const VERTEX: &str = "#version 100
attribute vec3 position;
attribute vec2 texcoord;
uniform mat4 Model;
uniform mat4 Projection;
varying highp vec2 offset;
void main() {
    gl_Position = Projection * Model * vec4(position, 1.0);
    offset = texcoord * 2.0 - 1.0;
}";

/// A point lens shows at angle θ what is really at θ − θE² / θ. That is eased out towards the rim.
const FRAGMENT: &str = "#version 100
precision highp float;
varying highp vec2 offset;
uniform sampler2D Texture;
uniform vec3 Lens; // Its centre and its radius, in tiles.
const float EINSTEIN = 0.36;
void main() {
    float r = max(length(offset), 0.01);
    float bend = EINSTEIN * EINSTEIN / (r * r) * (1.0 - smoothstep(0.4, 1.0, r));
    vec3 sky = texture2D(Texture, fract(Lens.xy + Lens.z * offset * (1.0 - bend))).rgb;
    float ring = 1.0 - smoothstep(0.0, 0.3, abs(r - EINSTEIN));
    gl_FragColor = vec4(sky * (1.0 + 1.6 * ring * ring), 1.0 - smoothstep(0.9, 1.0, r));
}";

/// Where the driver won't take it, holes are drawn plain.
const LENS: Shader = Shader {
    name: "lens",
    vertex: VERTEX,
    fragment: FRAGMENT,
    uniforms: &[("Lens", UniformType::Float3)],
};

/// The sky for a camera that has travelled `travel` px. With `nebula` it is bent round each of
/// `lenses`, which are the centres and the radii of black holes' shadows.
pub(crate) fn draw(
    canvas: &Canvas,
    travel: Vec2,
    nebula: bool,
    lenses: impl Iterator<Item = (Vec2, f32)>,
) {
    if nebula {
        let slid = (travel * SLIDE).rem_euclid(Vec2::splat(TILE));
        let tiles = ((canvas.viewport.size + slid) / TILE).ceil().as_ivec2();
        for tile in (0..tiles.x).flat_map(|x| (0..tiles.y).map(move |y| ivec2(x, y))) {
            canvas.sprite(
                &canvas.sprites.sky,
                (tile.as_vec2() + 0.5) * TILE - slid,
                TILE / 2.0,
                WHITE,
            );
        }
        canvas.shaded(&LENS, |material| {
            for (centre, shadow) in
                lenses.filter(|&(centre, shadow)| canvas.shows(centre, shadow * LENS_REACH))
            {
                material.set_uniform("Lens", (centre + slid).extend(shadow * LENS_REACH) / TILE);
                canvas.sprite(&canvas.sprites.sky, centre, shadow * LENS_REACH, WHITE);
            }
        });
    }
    for (seed, StarLayer { slide, spacing, size }) in (0..).zip(LAYERS) {
        let (slid, cells) = (travel * slide, (canvas.viewport.size / spacing).as_ivec2() + 1);
        let first = (slid / spacing).floor().as_ivec2();
        let cells =
            (0..=cells.x).flat_map(|x| (0..=cells.y).map(move |y| first.wrapping_add(ivec2(x, y))));
        canvas.dots(cells.map(|cell| {
            let [across, down, luck] =
                [0, 1, 2].map(|part| scatter(cell.x, cell.y, seed * 3 + part));
            let colour =
                Color::new(0.7 + 0.3 * luck, 0.85, 1.0 - 0.2 * luck, 0.2 + 0.5 * luck * luck);
            ((cell.as_vec2() + vec2(across, down)) * spacing - slid, size, colour)
        }));
    }
}
