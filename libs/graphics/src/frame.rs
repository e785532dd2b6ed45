//! A frame's quads: gathered in batches, and then sent to the GPU together.

use std::cell::RefCell;
use std::collections::VecDeque;

use glam::{Vec2, vec2};
use miniquad::{
    BufferId, BufferSource, BufferType, BufferUsage, GlContext, PassAction, Pipeline,
    RenderingBackend, TextureId,
};

use crate::program::{Program, Settings};
use crate::texture::{self, RenderTarget, Texture2D};
use crate::{Color, Rect, screen_dpi_scale, window_size};

/// As many quads as 16-bit indices reach. A frame that has more is sent in parts.
const MOST_QUADS: usize = (1 << 16) / 4;
/// The vertex buffers that take turns. Safari copies the whole of a buffer that is written to while the
/// GPU is using it, and by its next turn a buffer is idle.
const BUFFERS: usize = 4;

/// A corner of a quad.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Vertex {
    /// Where the corner is: in the window's units from its top left, or from 0 to 1 when offscreen.
    pub at: Vec2,
    /// The shader's `point`.
    pub point: Vec2,
    /// The shader's `ink`, in which 255 is 1.
    pub ink: [u8; 4],
}

/// Four corners, in order round the edge. A triangle has its last corner twice.
pub type Quad = [Vertex; 4];

/// Quads that are drawn with one call.
struct Batch {
    pipeline: Pipeline,
    settings: Settings,
    /// The only pixels that may change, with rows counted from the bottom.
    clip: Option<[i32; 4]>,
    /// The index of the first quad, and how many there are.
    first: usize,
    count: usize,
}

/// Batches that follow one another onto one target.
struct Pass {
    /// `None` is the screen.
    target: Option<Texture2D>,
    clear: Option<Color>,
    batches: Vec<Batch>,
}

/// The driver, and what is kept in it from frame to frame.
struct Gpu {
    gl: GlContext,
    /// Two triangles for each quad. They never change.
    indices: BufferId,
    /// The vertex buffers, with the one that has been idle for longest first.
    buffers: VecDeque<BufferId>,
    /// What a sampler reads if it has been given no texture.
    white: TextureId,
}

#[derive(Default)]
struct Frame {
    quads: Vec<Quad>,
    passes: Vec<Pass>,
    /// Whether the last batch may take more quads.
    is_open: bool,
    target: Option<Texture2D>,
    clip: Option<[i32; 4]>,
    /// The screen's pass begins only with its first quad, so that it can follow what is drawn offscreen.
    /// A phone's GPU stores and reloads the whole screen whenever its pass is interrupted.
    screen_clear: Option<Color>,
}

thread_local! {
    static GPU: RefCell<Gpu> = Gpu::new().into();
    static FRAME: RefCell<Frame> = RefCell::default();
}

pub(crate) fn with_gl<T>(act: impl FnOnce(&mut GlContext) -> T) -> T {
    GPU.with(|gpu| act(&mut gpu.borrow_mut().gl))
}

/// Has the next quad begin a batch, with its program's settings as they are then.
pub(crate) fn end_batch() {
    FRAME.with_borrow_mut(|frame| frame.is_open = false);
}

pub(crate) fn add(program: &Program, texture: Option<&Texture2D>, quad: &Quad) {
    FRAME.with_borrow_mut(|frame| {
        let last = frame.passes.last_mut().and_then(|pass| pass.batches.last_mut());
        match last.filter(|batch| {
            batch.pipeline == program.pipeline() && batch.settings.textures[0].as_ref() == texture
        }) {
            Some(batch) if frame.is_open => batch.count += 1,
            _ => frame.begin_batch(program, texture),
        }
        frame.quads.push(*quad);
        if frame.quads.len() == MOST_QUADS {
            frame.send();
        }
    });
}

/// Sends all that has been drawn to the GPU.
pub(crate) fn flush() {
    FRAME.with_borrow_mut(|frame| {
        if let Some(colour) = frame.screen_clear.take() {
            frame.begin_pass(Some(colour));
        }
        frame.send();
    });
}

/// Fills the screen with `colour`, or within [`offscreen`], its target.
pub fn clear_background(colour: Color) {
    FRAME.with_borrow_mut(|frame| {
        frame.is_open = false;
        match frame.target {
            Some(_) => frame.begin_pass(Some(colour)),
            None => frame.screen_clear = Some(colour),
        }
    });
}

/// Runs `draw` on `target`, whose first row and column are at 0 and whose last end at 1.
pub fn offscreen(target: &RenderTarget, draw: impl FnOnce()) {
    let before = redirect(Some(target.texture.clone()), None);
    draw();
    redirect(before.0, before.1);
}

/// Runs `draw` on the screen, with everything outside `window` hidden. That is in the window's units.
pub fn clipped(window: Rect, draw: impl FnOnce()) {
    let [least, most] = [window.point(), window.end()].map(|at| (at * screen_dpi_scale()).round());
    let (size, below) =
        ((most - least).max(Vec2::ZERO), miniquad::window::screen_size().1 - most.y);
    let before = redirect(None, Some([least.x, below, size.x, size.y].map(|it| it as i32)));
    draw();
    redirect(before.0, before.1);
}

/// Sets where quads go, and gives where they went.
fn redirect(
    target: Option<Texture2D>,
    clip: Option<[i32; 4]>,
) -> (Option<Texture2D>, Option<[i32; 4]>) {
    FRAME.with_borrow_mut(|frame| {
        frame.is_open = false;
        (std::mem::replace(&mut frame.target, target), std::mem::replace(&mut frame.clip, clip))
    })
}

impl Frame {
    fn begin_pass(&mut self, clear: Option<Color>) {
        self.passes.push(Pass { target: self.target.clone(), clear, batches: Vec::new() });
    }

    /// Begins a batch, which has the next quad in it.
    #[cold]
    fn begin_batch(&mut self, program: &Program, texture: Option<&Texture2D>) {
        let clear = self.screen_clear.take_if(|_| self.target.is_none());
        if clear.is_some() || self.passes.last().is_none_or(|pass| pass.target != self.target) {
            self.begin_pass(clear);
        }
        let (scale, offset) = match self.target {
            Some(_) => (Vec2::splat(2.0), Vec2::NEG_ONE),
            None => (vec2(2.0, -2.0) / window_size(), vec2(-1.0, 1.0)),
        };
        let mut settings = program.settings();
        settings.numbers[..4].copy_from_slice(&[scale.x, scale.y, offset.x, offset.y]);
        settings.textures[0] = texture.cloned();
        let (pipeline, first) = (program.pipeline(), self.quads.len());
        if let Some(pass) = self.passes.last_mut() {
            pass.batches.push(Batch { pipeline, settings, clip: self.clip, first, count: 1 });
        }
        self.is_open = true;
    }

    #[cold]
    fn send(&mut self) {
        GPU.with(|gpu| {
            let gpu = &mut *gpu.borrow_mut();
            let vertices = gpu.upload(&self.quads);
            self.passes.drain(..).for_each(|pass| gpu.draw(&pass, vertices));
            gpu.gl.commit_frame();
            texture::delete_unused(&mut gpu.gl);
        });
        self.quads.clear();
    }
}

impl Gpu {
    fn new() -> Self {
        let mut gl = GlContext::new();
        let firsts = (0..=u16::MAX).step_by(4);
        let indices = Vec::from_iter(firsts.map(|first| [0, 1, 2, 0, 2, 3].map(|it| first + it)));
        let indices = BufferSource::slice(indices.as_flattened());
        Self {
            indices: gl.new_buffer(BufferType::IndexBuffer, BufferUsage::Immutable, indices),
            buffers: (0..BUFFERS).map(|_| vertex_buffer(&mut gl, 1)).collect(),
            white: gl.new_texture_from_rgba8(1, 1, &[u8::MAX; 4]),
            gl,
        }
    }

    /// Puts `quads` in the next vertex buffer, which grows if it must.
    fn upload(&mut self, quads: &[Quad]) -> BufferId {
        self.buffers.rotate_left(1);
        let (gl, buffer) = (&mut self.gl, &mut self.buffers[BUFFERS - 1]);
        if gl.buffer_size(*buffer) < size_of_val(quads) {
            gl.delete_buffer(*buffer);
            *buffer = vertex_buffer(gl, quads.len().next_power_of_two());
        }
        if !quads.is_empty() {
            gl.buffer_update(*buffer, BufferSource::slice(quads));
        }
        *buffer
    }

    fn draw(&mut self, Pass { target, clear, batches }: &Pass, vertices: BufferId) {
        let gl = &mut self.gl;
        let action = clear.map_or(PassAction::Nothing, |Color { r, g, b, a }| PassAction::Clear {
            color: Some((r, g, b, a)),
            depth: None,
            stencil: None,
        });
        gl.begin_pass(target.as_ref().and_then(Texture2D::pass), action);
        let (mut clipped, mut applied) = (None, None);
        for Batch { pipeline, settings, clip, first, count } in batches {
            if applied.replace(pipeline) != Some(pipeline) {
                gl.apply_pipeline(pipeline);
            }
            if std::mem::replace(&mut clipped, *clip) != *clip {
                let (width, height) = miniquad::window::screen_size();
                let [x, y, width, height] = clip.unwrap_or([0, 0, width as i32, height as i32]);
                gl.apply_scissor_rect(x, y, width, height);
            }
            let textures = settings.textures.iter();
            let textures = textures.map(|given| given.as_ref().map_or(self.white, Texture2D::id));
            gl.apply_bindings_from_slice(&[vertices], self.indices, &Vec::from_iter(textures));
            let numbers = settings.numbers.as_slice();
            gl.apply_uniforms_from_bytes(numbers.as_ptr().cast(), size_of_val(numbers));
            gl.draw(6 * *first as i32, 6 * *count as i32, 1);
        }
        gl.end_render_pass();
    }
}

fn vertex_buffer(gl: &mut GlContext, quads: usize) -> BufferId {
    gl.new_buffer(BufferType::VertexBuffer, BufferUsage::Stream, BufferSource::empty::<Quad>(quads))
}

/// A copy of the screen.
#[derive(Debug)]
pub struct Image {
    /// Red, green, blue and alpha for each pixel, row by row from the bottom.
    pub bytes: Vec<u8>,
    /// The pixels in a row.
    pub width: u16,
    /// The rows.
    pub height: u16,
}

impl Image {
    /// The pixels, in the order of the bytes.
    pub fn get_image_data(&self) -> &[[u8; 4]] {
        self.bytes.as_chunks().0
    }
}

/// All that has been drawn on the screen so far in this frame.
#[expect(unsafe_code, reason = "miniquad can read a texture back, but not the screen")]
pub fn get_screen_data() -> Image {
    use miniquad::gl::{GL_RGBA, GL_UNSIGNED_BYTE, glReadPixels};
    flush();
    let (width, height) = miniquad::window::screen_size();
    let (width, height) = (width as u16, height as u16);
    let mut bytes = vec![0_u8; 4 * usize::from(width) * usize::from(height)];
    let pixels = bytes.as_mut_ptr().cast();
    // SAFETY: OpenGL has been loaded, since `flush` used it, and `bytes` has room for every pixel.
    unsafe { glReadPixels(0, 0, width.into(), height.into(), GL_RGBA, GL_UNSIGNED_BYTE, pixels) };
    Image { bytes, width, height }
}
