//! Having shaders ready before they are needed.
//!
//! Many drivers finish compiling only at the first draw, and do it again for each kind of target. So a
//! shader is prepared by drawing a pixel with it, where it will really draw.

use macroquad::prelude::render_target;

use super::{Shader, Shaders, WHOLE, offscreen};

/// Where a shader draws.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Surface {
    Screen,
    Offscreen,
}

/// A shader, and one place where it draws.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ShaderUse {
    shader: &'static Shader,
    surface: Surface,
}

impl Shader {
    pub(crate) const fn on(&'static self, surface: Surface) -> ShaderUse {
        ShaderUse { shader: self, surface }
    }
}

impl Shaders {
    /// How many uses have been prepared.
    pub(crate) fn prepared(&self) -> usize {
        self.prepared.get()
    }

    /// Prepares the next of `uses`, and says whether there was one. It may mark the top left corner of
    /// the screen, so call it before the backdrop is drawn.
    pub(crate) fn prepare_next(&self, uses: &[ShaderUse]) -> bool {
        let Some(ShaderUse { shader, surface }) = uses.get(self.prepared()) else { return false };
        self.prepared.set(self.prepared() + 1);
        if let Ok(program) = self.load(shader) {
            let draw = || program.quad(WHOLE, WHOLE, None);
            match surface {
                Surface::Screen => draw(),
                Surface::Offscreen => offscreen(&render_target(1, 1), draw),
            }
        }
        true
    }
}
