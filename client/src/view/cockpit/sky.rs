//! A course's sky all round, before any hole has bent it.

use macroquad::prelude::{RenderTarget, Texture2D, Vec2, render_target};

use super::stars::Stars;
use crate::ui::canvas::Canvas;
use crate::ui::shader::{Blend, Shader, ShaderRefused, WHOLE, offscreen};
use crate::view::Graphics;
use crate::view::sky::Theme;

pub(in crate::view) const PANORAMA: Shader = Shader {
    name: "panorama",
    source: &[include_str!("shaders/panorama.glsl")],
    blend: Blend::Replace,
};

/// The panorama's height in pixels. It is twice as wide.
fn height(graphics: Graphics) -> u32 {
    if graphics.low_effects { 500 } else { 1000 }
}

/// The galaxy, the nebulae and the stars.
#[derive(Debug)]
pub struct Sky {
    pub(super) panorama: Texture2D,
    /// macroquad deletes a painted texture with its target.
    _target: Option<RenderTarget>,
    pub(super) stars: Stars,
}

impl Sky {
    /// A sky that only glows. `panorama` has longitude across it, from −x round to −x, and z from −1 in
    /// its first row to 1.
    pub fn starless(panorama: Texture2D) -> Self {
        Self { panorama, _target: None, stars: Stars::default() }
    }

    pub(super) fn paint(
        canvas: &Canvas,
        theme: &Theme,
        graphics: Graphics,
    ) -> Result<Self, ShaderRefused> {
        let (program, luck) = (canvas.shaders.load(&PANORAMA)?, theme.luck);
        let core = Vec2::from_angle(1.4 * luck.x - 0.7).extend(0.25 * luck.y).normalize();
        let tilt = Vec2::from_angle((0.3 + 0.6 * luck.z).copysign(luck.w - 0.5));
        let pole = (core.truncate().perp() * tilt.y).extend(tilt.x).reject_from(core).normalize();
        program.set("Warm", theme.warm);
        program.set("Cool", theme.cool);
        program.set("Core", core);
        program.set("Pole", pole);
        let target = render_target(2 * height(graphics), height(graphics));
        offscreen(&target, || program.quad(WHOLE, WHOLE, None));
        Ok(Self {
            panorama: target.texture.clone(),
            _target: Some(target),
            stars: Stars::scattered(pole, luck.x.to_bits().into()),
        })
    }

    pub(super) fn is_fine_enough(&self, graphics: Graphics) -> bool {
        self.panorama.size().y >= height(graphics) as f32
    }
}
