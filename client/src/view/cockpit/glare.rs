//! The glare round a bright disc.

use macroquad::prelude::{BLACK, RenderTarget, Texture2D, UVec2, Vec2, render_target, vec2};

use crate::ui::gpu;
use crate::ui::shader::{Blend, ReadyShader, Shader, WHOLE, offscreen};

pub(in crate::view) const BLUR: Shader =
    Shader { name: "blur", source: &[include_str!("shaders/blur.glsl")], blend: Blend::Over };

/// The first picture has a pixel to this many canvas units, and is halved this many times.
const GRAIN: f32 = 2.0;
const HALVINGS: u32 = 5;
/// The power that picks out what is bright enough to glare, and each wider blur's share of the glare.
const POWER: f32 = 3.0;
const SPREAD: f32 = 0.8;

/// A picture of what glares, and then its halvings.
#[derive(Debug, Default)]
pub(super) struct Glare(Vec<RenderTarget>);

impl Glare {
    /// The glare of what `draw` puts offscreen, for a canvas of `size`.
    pub(super) fn of(&mut self, size: Vec2, blur: &ReadyShader, draw: impl FnOnce()) -> &Texture2D {
        let sizes =
            (0..=HALVINGS).map(|halved| ((size / GRAIN).as_uvec2() >> halved).max(UVec2::ONE));
        if !self.0.iter().map(|each| each.texture.size().as_uvec2()).eq(sizes.clone()) {
            self.0 = sizes.map(|size| render_target(size.x, size.y)).collect();
        }
        offscreen(&self.0[0], || {
            gpu::clear(BLACK);
            draw();
        });
        let copy = |from: &RenderTarget, to: &RenderTarget, power: f32, opacity: f32| {
            blur.set("Reach", 1.7 / from.texture.size());
            blur.set("Blur", vec2(power, opacity));
            offscreen(to, || blur.quad(WHOLE, WHOLE, Some(&from.texture)));
        };
        for (index, pair) in self.0.windows(2).enumerate() {
            copy(&pair[0], &pair[1], if index == 0 { POWER } else { 1.0 }, 1.0);
        }
        for pair in self.0[1..].windows(2).rev() {
            copy(&pair[1], &pair[0], 1.0, SPREAD);
        }
        &self.0[1].texture
    }
}
