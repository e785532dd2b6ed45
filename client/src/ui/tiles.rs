//! Pictures that a shader paints once, and that repeat without a seam.

use std::cell::RefCell;

use macroquad::miniquad::TextureWrap::Repeat;
use macroquad::prelude::{RenderTarget, Texture2D, Vec4, render_target};

use super::canvas::Canvas;
use super::gpu::with_gl;
use super::shader::{Shader, ShaderRefused, WHOLE, offscreen};

/// Enough for the rock, and for the skies of the menus, the lobby and a race.
const MOST_KEPT: usize = 4;

/// What a tile was painted by: its shader's name, and the values of that shader's uniforms.
type Recipe = (&'static str, Vec<Vec4>);

/// The tiles that have been used lately, with the latest last.
#[derive(Default)]
pub(super) struct Tiles(RefCell<Vec<(Recipe, RenderTarget)>>);

impl Canvas {
    /// What `shader` paints with `uniforms`, as its `point` goes from 0 to 1 over `side` pixels. That
    /// must be a power of 2.
    pub(crate) fn tile(
        &self,
        shader: &Shader,
        side: u32,
        uniforms: &[(&str, Vec4)],
    ) -> Result<Texture2D, ShaderRefused> {
        let recipe = (shader.name, Vec::from_iter(uniforms.iter().map(|&(_, value)| value)));
        let mut kept = self.tiles.0.borrow_mut();
        let tile = match kept.iter().position(|(other, _)| *other == recipe) {
            Some(index) => kept.remove(index).1,
            None => {
                let (program, tile) = (self.shaders.load(shader)?, render_target(side, side));
                uniforms.iter().for_each(|&(name, value)| program.set(name, value));
                offscreen(&tile, || program.quad(WHOLE, WHOLE, None));
                let texture = tile.texture.raw_miniquad_id();
                with_gl(|gl| gl.texture_set_wrap(texture, Repeat, Repeat));
                tile
            }
        };
        if kept.len() == MOST_KEPT {
            kept.remove(0);
        }
        kept.push((recipe, tile.clone()));
        Ok(tile.texture)
    }
}
