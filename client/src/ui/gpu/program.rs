//! Fragment shaders, in GLSL ES 1.00, which WebGL 1 takes.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use macroquad::miniquad::{
    BlendFactor, BlendState, BlendValue, BufferLayout, Equation, Pipeline, PipelineParams,
    ShaderError, ShaderMeta, ShaderSource, UniformBlockLayout, UniformDesc, UniformType,
    VertexAttribute, VertexFormat,
};
use macroquad::prelude::{Texture2D, Vec2, Vec3, Vec4};

use super::{Quad, with_gl};

const VERTEX: &str = include_str!("vertex.glsl");
/// The layout of [`super::Vertex`].
const ATTRIBUTES: [VertexAttribute; 3] = [
    VertexAttribute::new("position", VertexFormat::Float2),
    VertexAttribute::new("texcoord", VertexFormat::Float2),
    VertexAttribute::new("colour", VertexFormat::Byte4),
];

/// How a program's output joins what is there.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Blend {
    /// It takes the place of what is there.
    Replace,
    /// Alpha is its opacity.
    Over,
    /// Its colour is added, and alpha is how much of what was there is hidden.
    Premultiplied,
}

impl Blend {
    fn params(self) -> PipelineParams {
        use BlendFactor::One;
        let alpha = BlendFactor::Value(BlendValue::SourceAlpha);
        let rest = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
        let mix = |new, old| Some(BlendState::new(Equation::Add, new, old));
        let (color_blend, alpha_blend) = match self {
            Self::Replace => (None, None),
            Self::Over => (mix(alpha, rest), mix(One, rest)),
            Self::Premultiplied => (mix(One, rest), None),
        };
        PipelineParams { color_blend, alpha_blend, ..PipelineParams::default() }
    }
}

/// A value that a shader can be given.
pub(crate) trait Uniform {
    /// The value's numbers, in order.
    fn numbers(&self) -> &[f32];
}

impl Uniform for f32 {
    fn numbers(&self) -> &[f32] {
        std::slice::from_ref(self)
    }
}

impl Uniform for Vec2 {
    fn numbers(&self) -> &[f32] {
        self.as_ref()
    }
}

impl Uniform for Vec3 {
    fn numbers(&self) -> &[f32] {
        self.as_ref()
    }
}

impl Uniform for Vec4 {
    fn numbers(&self) -> &[f32] {
        self.as_ref()
    }
}

/// What a program has been given, in the order of its declarations.
#[derive(Clone, Debug)]
pub(super) struct Settings {
    /// The vertex shader's `Placing` comes first.
    pub(super) numbers: Vec<f32>,
    /// `Texture` comes first.
    pub(super) textures: Vec<Option<Texture2D>>,
}

#[derive(Debug)]
struct Linked {
    pipeline: Pipeline,
    /// Each uniform's name, and its place among the settings' numbers.
    uniforms: Vec<(String, Range<usize>)>,
    samplers: Vec<String>,
    settings: RefCell<Settings>,
}

/// A compiled fragment shader, with the values of its uniforms. Clones share both.
///
/// The shader may read `varying highp vec2 point` and `varying mediump vec4 ink`, which are those of the
/// quads' corners, and `uniform sampler2D Texture`, which comes with the quads.
#[derive(Clone, Debug)]
pub(crate) struct Program(Rc<Linked>);

/// The type and the name of each uniform in `source`.
fn declarations(source: &str) -> impl Iterator<Item = (&str, &str)> {
    source
        .lines()
        .filter_map(|line| line.strip_prefix("uniform ")?.split_once(';')?.0.split_once(' '))
}

/// `source` without its comments. Some drivers refuse any character that isn't ASCII, even in a comment.
fn code(source: &str) -> String {
    let lines = source.lines().map(|line| line.split_once("//").map_or(line, |(code, _)| code));
    lines.flat_map(|line| [line, "\n"]).collect()
}

impl Program {
    /// Compiles and links `fragment`, which must declare each uniform at the start of a line of its own.
    /// A uniform is a `float`, a vector of them or a `sampler2D`.
    pub(crate) fn new(fragment: &str, blend: Blend) -> Result<Self, ShaderError> {
        let (mut described, mut uniforms, mut count) = (Vec::new(), Vec::new(), 0);
        let mut samplers = vec!["Texture".to_owned()];
        for (kind, name) in [("vec4", "Placing")].into_iter().chain(declarations(fragment)) {
            let kind = match kind {
                "float" => UniformType::Float1,
                "vec2" => UniformType::Float2,
                "vec3" => UniformType::Float3,
                "vec4" => UniformType::Float4,
                _ => {
                    samplers.extend((name != "Texture").then(|| name.to_owned()));
                    continue;
                }
            };
            let first = count;
            count += kind.size() / size_of::<f32>();
            uniforms.push((name.to_owned(), first..count));
            described.push(UniformDesc::new(name, kind));
        }
        let layout = UniformBlockLayout { uniforms: described };
        let meta = ShaderMeta { uniforms: layout, images: samplers.clone() };
        let (vertex, fragment) = (&code(VERTEX), &code(fragment));
        debug_assert!(vertex.is_ascii() && fragment.is_ascii(), "not ASCII: {vertex}{fragment}");
        let pipeline = with_gl(|gl| {
            let shader = gl.new_shader(ShaderSource::Glsl { vertex, fragment }, meta);
            let buffers = [BufferLayout::default()];
            shader.map(|shader| gl.new_pipeline(&buffers, &ATTRIBUTES, shader, blend.params()))
        })?;
        let settings = Settings { numbers: vec![0.0; count], textures: vec![None; samplers.len()] };
        Ok(Self(Rc::new(Linked { pipeline, uniforms, samplers, settings: settings.into() })))
    }

    /// Sets a uniform for what is drawn from now on. One that the shader doesn't declare is passed over,
    /// so that variants of a shader can be given the same.
    pub(crate) fn set(&self, name: &str, value: impl Uniform) {
        self.set_numbers(name, value.numbers());
    }

    fn set_numbers(&self, name: &str, numbers: &[f32]) {
        let places = self.0.uniforms.iter().filter(|(declared, _)| declared == name);
        for (_, place) in places {
            self.0.settings.borrow_mut().numbers[place.clone()].copy_from_slice(numbers);
        }
        super::end_batch();
    }

    /// As [`Program::set`], for a sampler.
    pub(crate) fn set_texture(&self, name: &str, texture: &Texture2D) {
        if let Some(index) = self.0.samplers.iter().position(|declared| declared == name) {
            self.0.settings.borrow_mut().textures[index] = Some(texture.clone());
        }
        super::end_batch();
    }

    /// Draws `quad`, with `texture` as the shader's `Texture`.
    #[inline]
    pub(crate) fn draw(&self, texture: Option<&Texture2D>, quad: &Quad) {
        super::add(self, texture, quad);
    }

    pub(super) fn pipeline(&self) -> Pipeline {
        self.0.pipeline
    }

    pub(super) fn settings(&self) -> Settings {
        self.0.settings.borrow().clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_are_left_out_and_lines_keep_their_numbers() {
        assert_eq!(
            code("// √2\nfloat a = b / c; // ψ // ω\n#endif"),
            "\nfloat a = b / c; \n#endif\n"
        );
    }

    #[test]
    fn uniforms_are_found_by_their_declarations_and_not_in_comments() {
        let source =
            "// A uniform sky; no more.\nuniform vec3 Warm; // A colour.\nuniform sampler2D Noise;";
        assert_eq!(
            Vec::from_iter(declarations(source)),
            [("vec3", "Warm"), ("sampler2D", "Noise")]
        );
    }
}
