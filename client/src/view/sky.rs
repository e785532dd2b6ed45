//! The far background, and black holes bending it.

use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;

use crate::ui::canvas::Canvas;
use crate::ui::sprites::scatter;

/// The side of one tile of the sky, in canvas units, and how fast it slides beside the course.
const TILE: f32 = 1024.0;
const SLIDE: f32 = 0.03;
/// For each nearer layer of stars: how fast it slides, the spacing, and the size.
const LAYERS: [(f32, f32, f32); 2] = [(0.09, 120.0, 1.4), (0.22, 250.0, 1.9)];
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

/// `None` if the driver won't take the shader, and then holes are drawn plain.
pub(crate) fn lens_material() -> Option<Material> {
    let alpha = BlendValue::SourceAlpha;
    let color_blend = Some(BlendState::new(
        Equation::Add,
        BlendFactor::Value(alpha),
        BlendFactor::OneMinusValue(alpha),
    ));
    let params = MaterialParams {
        uniforms: vec![UniformDesc::new("Lens", UniformType::Float3)],
        pipeline_params: PipelineParams { color_blend, ..Default::default() },
        ..Default::default()
    };
    load_material(ShaderSource::Glsl { vertex: VERTEX, fragment: FRAGMENT }, params).ok()
}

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
        let tiles = ((canvas.size + slid) / TILE).ceil().as_ivec2();
        for tile in (0..tiles.x).flat_map(|x| (0..tiles.y).map(move |y| ivec2(x, y))) {
            canvas.sprite(
                &canvas.sprites.sky,
                (tile.as_vec2() + 0.5) * TILE - slid,
                TILE / 2.0,
                WHITE,
            );
        }
        if let Some(material) = &canvas.lens {
            gl_use_material(material);
            for (centre, shadow) in
                lenses.filter(|&(centre, shadow)| canvas.shows(centre, shadow * LENS_REACH))
            {
                material.set_uniform("Lens", (centre + slid).extend(shadow * LENS_REACH) / TILE);
                canvas.sprite(&canvas.sprites.sky, centre, shadow * LENS_REACH, WHITE);
            }
            gl_use_default_material();
        }
    }
    for (seed, (slide, spacing, size)) in (0..).zip(LAYERS) {
        let (slid, cells) = (travel * slide, (canvas.size / spacing).as_ivec2() + 1);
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
