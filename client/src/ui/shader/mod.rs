//! Drawing with fragment shaders, on the screen or into a texture. They are GLSL ES 1.00, which
//! WebGL 1 takes.

mod resolution;
mod warm_up;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;

use macroquad::prelude::{Color, Rect, RenderTarget, Texture2D, Vec2, render_target};
use resolution::Resolution;
use tracing::{debug, warn};
pub(crate) use warm_up::{ShaderUse, Surface};

pub(crate) use super::gpu::{Blend, offscreen};
use super::gpu::{Program, Uniform, Vertex, corners};

const PRELUDE: &str = include_str!("prelude.glsl");

pub(crate) const NOISE: Shader =
    Shader { name: "noise", source: &[include_str!("noise.glsl")], blend: Blend::Replace };
/// Puts its texture in place of what is there.
pub(crate) const COPY: Shader =
    Shader { name: "copy", source: &[include_str!("copy.glsl")], blend: Blend::Replace };
/// The noise texture's side, as the shaders assume it.
const NOISE_SIZE: u32 = 512;

/// The whole of a texture, or of an offscreen picture.
pub(crate) const WHOLE: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);

/// The graphics driver won't take a shader. Its reason is in the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the graphics driver can't run its shaders")]
pub struct ShaderRefused;

/// A fragment shader.
#[derive(Debug)]
pub(crate) struct Shader {
    /// The key under which the compiled shader is kept.
    pub(crate) name: &'static str,
    /// The pieces are joined, after the prelude. Each uniform is declared on a line of its own.
    pub(crate) source: &'static [&'static str],
    pub(crate) blend: Blend,
}

impl Shader {
    fn compile(&self) -> Result<Program, ShaderRefused> {
        debug!("Compiling the shader {}", self.name);
        let fragment = [PRELUDE, &self.source.concat()].concat();
        Program::new(&fragment, self.blend).map_err(|error| {
            warn!("The graphics driver refused the shader \"{}\": {error}", self.name);
            ShaderRefused
        })
    }
}

/// The shaders that have been used so far, each compiled once.
#[derive(Default)]
pub(crate) struct Shaders {
    pub(crate) resolution: Resolution,
    prepared: Cell<usize>,
    materials: RefCell<HashMap<&'static str, Result<Program, ShaderRefused>>>,
    noise: OnceCell<RenderTarget>,
}

impl Shaders {
    fn material(&self, shader: &Shader) -> Result<Program, ShaderRefused> {
        self.materials.borrow_mut().entry(shader.name).or_insert_with(|| shader.compile()).clone()
    }

    /// Makes `shader` ready to draw with. Don't call it within [`offscreen`].
    pub(crate) fn load(&self, shader: &Shader) -> Result<ReadyShader, ShaderRefused> {
        let (material, painter) = (self.material(shader)?, ReadyShader(self.material(&NOISE)?));
        let noise = self.noise.get_or_init(|| {
            let target = render_target(NOISE_SIZE, NOISE_SIZE);
            offscreen(&target, || painter.quad(WHOLE, WHOLE, None));
            target
        });
        material.set_texture("Noise", &noise.texture);
        Ok(ReadyShader(material))
    }
}

/// A shader that is ready to draw with.
#[derive(Clone)]
pub(crate) struct ReadyShader(Program);

impl ReadyShader {
    pub(crate) fn set(&self, name: &str, value: impl Uniform) {
        self.0.set(name, value);
    }

    pub(crate) fn set_texture(&self, name: &str, texture: &Texture2D) {
        self.0.set_texture(name, texture);
    }

    /// Fills `place`, over which the shader's `point` runs through `points`. `texture` is its `Texture`.
    pub(crate) fn quad(&self, place: Rect, points: Rect, texture: Option<&Texture2D>) {
        let (place, points) = (corners(place), corners(points));
        self.patch([0, 1, 2, 3].map(|corner| (place[corner], points[corner])), texture);
    }

    /// Fills any four-sided shape, whose corners each have a place and a `point`. A triangle has its last
    /// corner twice. Patches that follow one another are drawn with one call.
    pub(crate) fn patch(&self, corners: [(Vec2, Vec2); 4], texture: Option<&Texture2D>) {
        self.inked_patch(corners, macroquad::color::WHITE, texture);
    }

    /// As [`ReadyShader::patch`], with `ink` for the shader's `ink`.
    pub(crate) fn inked_patch(
        &self,
        corners: [(Vec2, Vec2); 4],
        ink: Color,
        texture: Option<&Texture2D>,
    ) {
        self.0.draw(texture, &corners.map(|(at, point)| Vertex { at, point, ink: ink.into() }));
    }
}
