//! Drawing with fragment shaders, on the screen or into a texture. They are GLSL ES 1.00, which
//! WebGL 1 takes.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;
use tracing::warn;

const VERTEX: &str = include_str!("vertex.glsl");
const PRELUDE: &str = include_str!("prelude.glsl");

const NOISE: Shader =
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

/// How a shader's output joins what is there.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Blend {
    Replace,
    /// Alpha is its opacity.
    Over,
    /// Its colour is added, and alpha is how much of what was there is kept.
    Filter,
}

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
    fn compile(&self) -> Result<Material, ShaderRefused> {
        let fragment = [PRELUDE, &self.source.concat()].concat();
        let mut params = MaterialParams::default();
        for line in fragment.lines().filter_map(|line| line.strip_prefix("uniform ")) {
            let mut words = line.split([' ', ';']);
            let (kind, name) = (words.next(), words.next().unwrap_or_default());
            let kind = match kind {
                Some("float") => UniformType::Float1,
                Some("vec2") => UniformType::Float2,
                Some("vec3") => UniformType::Float3,
                Some("vec4") => UniformType::Float4,
                // macroquad declares `Texture` itself.
                _ if name == "Texture" => continue,
                _ => {
                    params.textures.push(name.to_owned());
                    continue;
                }
            };
            params.uniforms.push(UniformDesc::new(name, kind));
        }
        let alpha = BlendFactor::Value(BlendValue::SourceAlpha);
        let mix = |new, old| Some(BlendState::new(Equation::Add, new, old));
        let pipeline = &mut params.pipeline_params;
        (pipeline.color_blend, pipeline.alpha_blend) = match self.blend {
            Blend::Replace => (None, None),
            Blend::Over => (mix(alpha, BlendFactor::OneMinusValue(BlendValue::SourceAlpha)), None),
            Blend::Filter => (mix(BlendFactor::One, alpha), mix(BlendFactor::Zero, alpha)),
        };
        let source = ShaderSource::Glsl { vertex: VERTEX, fragment: &fragment };
        load_material(source, params).map_err(|error| {
            warn!("The graphics driver refused the shader \"{}\": {error}", self.name);
            ShaderRefused
        })
    }
}

/// The shaders that have been used so far, each compiled once.
#[derive(Default)]
pub(crate) struct Shaders {
    materials: RefCell<HashMap<&'static str, Result<Material, ShaderRefused>>>,
    noise: OnceCell<RenderTarget>,
    scratch: RefCell<Option<RenderTarget>>,
}

impl Shaders {
    fn material(&self, shader: &Shader) -> Result<Material, ShaderRefused> {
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
        material.set_texture("Noise", noise.texture.clone());
        Ok(ReadyShader(material))
    }

    /// A picture of `size` to draw into and then show at once.
    pub(crate) fn scratch(&self, size: UVec2) -> RenderTarget {
        let (mut kept, size) = (self.scratch.borrow_mut(), size.max(UVec2::ONE));
        kept.take_if(|target| target.texture.size().as_uvec2() != size);
        kept.get_or_insert_with(|| render_target(size.x, size.y)).clone()
    }
}

/// A shader that is ready to draw with.
pub(crate) struct ReadyShader(Material);

impl ReadyShader {
    /// Sets a uniform, which must be an `f32` or a vector of them.
    pub(crate) fn set<T>(&self, name: &str, value: T) {
        self.0.set_uniform(name, value);
    }

    pub(crate) fn set_texture(&self, name: &str, texture: &Texture2D) {
        self.0.set_texture(name, texture.clone());
    }

    /// Fills `place`, over which the shader's `point` runs through `points`. `texture` is its `Texture`.
    pub(crate) fn quad(&self, place: Rect, points: Rect, texture: Option<&Texture2D>) {
        let vertices = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| {
            let [at, point] = [place, points].map(|area| area.point() + area.size() * corner);
            Vertex::new(at.x, at.y, 0.0, point.x, point.y, WHITE)
        });
        gl_use_material(&self.0);
        let (vertices, indices) = (vertices.into(), vec![0, 1, 2, 0, 2, 3]);
        draw_mesh(&Mesh { vertices, indices, texture: texture.cloned() });
        gl_use_default_material();
    }
}

/// Runs `draw` on `target`, all of which is [`WHOLE`].
pub(crate) fn offscreen(target: &RenderTarget, draw: impl FnOnce()) {
    set_camera(&Camera2D {
        target: WHOLE.center(),
        zoom: Vec2::splat(2.0),
        render_target: Some(target.clone()),
        ..Default::default()
    });
    draw();
    set_default_camera();
}
