//! The way to the GPU. All that is drawn is quads, by a [`Program`]. They are gathered until the frame
//! ends, sent together, and drawn with one call for each run that shares a program and a texture.
//!
//! This takes the place of macroquad's drawing, which overwrites a large buffer for every call, and
//! sets all of OpenGL's state again. The window, the input and the textures are macroquad's.

mod program;

use std::cell::RefCell;
use std::collections::VecDeque;

use macroquad::conf::Conf;
use macroquad::miniquad::{
    self, BufferId, BufferSource, BufferType, BufferUsage, PassAction, Pipeline, RenderPass,
    RenderingBackend, TextureId,
};
use macroquad::prelude::{
    Color, Image, Rect, RenderTarget, Texture2D, Vec2, screen_dpi_scale, screen_height,
    screen_width, vec2,
};
use program::Settings;
pub(crate) use program::{Blend, Program, Uniform};

/// As many quads as 16-bit indices reach. A frame that has more is sent in parts.
const MOST_QUADS: usize = (1 << 16) / 4;
/// The vertex buffers that take turns. Safari copies the whole of a buffer that is written to while the
/// GPU is using it, and by its next turn a buffer is idle.
const BUFFERS: usize = 4;

/// A corner of a quad.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub(crate) struct Vertex {
    /// Where the corner is: in the window's units from its top left, or from 0 to 1 when offscreen.
    pub(crate) at: Vec2,
    /// The shader's `point`.
    pub(crate) point: Vec2,
    /// The shader's `ink`, in which 255 is 1.
    pub(crate) ink: [u8; 4],
}

/// Four corners, in order round the edge. A triangle has its last corner twice.
pub(crate) type Quad = [Vertex; 4];

/// Quads that are drawn with one call.
struct Batch {
    pipeline: Pipeline,
    uniforms: Vec<f32>,
    /// macroquad deletes textures only between frames, so these last until they have been drawn.
    textures: Vec<Option<TextureId>>,
    /// The only pixels that may change, with rows counted from the bottom.
    clip: Option<[i32; 4]>,
    /// The index of the first quad, and how many there are.
    first: usize,
    count: usize,
}

/// Batches that follow one another onto one target.
struct Pass {
    /// `None` is the screen.
    target: Option<RenderPass>,
    clear: Option<Color>,
    batches: Vec<Batch>,
}

/// What is kept on the GPU from frame to frame.
struct Gpu {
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
    /// Whether the last batch may take more quads, and the texture that they must have.
    is_open: bool,
    texture: Option<Texture2D>,
    target: Option<RenderPass>,
    clip: Option<[i32; 4]>,
}

thread_local! {
    static GPU: RefCell<Gpu> = with_gl(Gpu::new).into();
    static FRAME: RefCell<Frame> = RefCell::default();
}

/// Opens macroquad's window, and runs `game` in it. Whenever that waits for the next frame, what it has
/// drawn is sent.
pub(crate) fn open_window(window: miniquad::conf::Conf, game: impl Future<Output = ()> + 'static) {
    let mut game = Box::pin(game);
    let frames = std::future::poll_fn(move |context| {
        let progress = game.as_mut().poll(context);
        flush();
        progress
    });
    // macroquad draws nothing itself, so it needs next to no room for that.
    let conf =
        Conf { draw_call_vertex_capacity: 16, draw_call_index_capacity: 16, ..window.into() };
    macroquad::Window::from_config(conf, frames);
}

/// Runs `act` with macroquad's context of OpenGL. `act` must call nothing else of macroquad's.
#[expect(unsafe_code, reason = "macroquad lends its context in no other way")]
pub(super) fn with_gl<T>(act: impl FnOnce(&mut dyn RenderingBackend) -> T) -> T {
    // SAFETY: macroquad checks the thread, and doesn't run again until `act` has given the context back.
    act(unsafe { macroquad::window::get_internal_gl() }.quad_context)
}

/// Has the next quad begin a batch, with its program's settings as they are then.
fn end_batch() {
    FRAME.with_borrow_mut(|frame| frame.is_open = false);
}

fn add(program: &Program, texture: Option<&Texture2D>, quad: &Quad) {
    FRAME.with_borrow_mut(|frame| {
        let last = frame.passes.last_mut().and_then(|pass| pass.batches.last_mut());
        let goes_on = frame.is_open && frame.texture.as_ref() == texture;
        match last.filter(|batch| goes_on && batch.pipeline == program.pipeline()) {
            Some(batch) => batch.count += 1,
            None => frame.begin_batch(program, texture),
        }
        frame.quads.push(*quad);
        if frame.quads.len() == MOST_QUADS {
            frame.send();
        }
    });
}

/// Sends all that has been drawn to the GPU.
fn flush() {
    FRAME.with_borrow_mut(Frame::send);
}

/// Fills the screen with `colour`, or within [`offscreen`], its target. A frame begins black.
pub(crate) fn clear(colour: Color) {
    FRAME.with_borrow_mut(|frame| frame.begin_pass(Some(colour)));
}

/// Runs `draw` on `target`, whose first row and column are at 0 and whose last end at 1.
pub(crate) fn offscreen(target: &RenderTarget, draw: impl FnOnce()) {
    let before = redirect(Some(target.render_pass.raw_miniquad_id()), None);
    draw();
    redirect(before.0, before.1);
}

/// Runs `draw` on the screen, with everything outside `window` hidden. That is in the window's units.
pub(crate) fn clipped(window: Rect, draw: impl FnOnce()) {
    let [least, most] =
        [Vec2::ZERO, window.size()].map(|at| ((window.point() + at) * screen_dpi_scale()).round());
    let (size, below) =
        ((most - least).max(Vec2::ZERO), miniquad::window::screen_size().1 - most.y);
    let before = redirect(None, Some([least.x, below, size.x, size.y].map(|it| it as i32)));
    draw();
    redirect(before.0, before.1);
}

/// Sets where quads go, and gives where they went.
fn redirect(
    target: Option<RenderPass>,
    clip: Option<[i32; 4]>,
) -> (Option<RenderPass>, Option<[i32; 4]>) {
    FRAME.with_borrow_mut(|frame| {
        frame.is_open = false;
        (std::mem::replace(&mut frame.target, target), std::mem::replace(&mut frame.clip, clip))
    })
}

impl Frame {
    fn begin_pass(&mut self, clear: Option<Color>) {
        self.passes.push(Pass { target: self.target, clear, batches: Vec::new() });
    }

    /// Begins a batch, which has the next quad in it.
    #[cold]
    fn begin_batch(&mut self, program: &Program, texture: Option<&Texture2D>) {
        if self.passes.last().is_none_or(|pass| pass.target != self.target) {
            self.begin_pass(None);
        }
        let (scale, offset) = match self.target {
            Some(_) => (Vec2::splat(2.0), Vec2::NEG_ONE),
            None => (vec2(2.0, -2.0) / vec2(screen_width(), screen_height()), vec2(-1.0, 1.0)),
        };
        let Settings { numbers: mut uniforms, mut textures } = program.settings();
        uniforms[..4].copy_from_slice(&[scale.x, scale.y, offset.x, offset.y]);
        (textures[0], self.texture) = (texture.cloned(), texture.cloned());
        let batch = Batch {
            pipeline: program.pipeline(),
            uniforms,
            textures: textures
                .iter()
                .map(|it| it.as_ref().map(Texture2D::raw_miniquad_id))
                .collect(),
            clip: self.clip,
            first: self.quads.len(),
            count: 1,
        };
        if let Some(pass) = self.passes.last_mut() {
            pass.batches.push(batch);
        }
        self.is_open = true;
    }

    #[cold]
    fn send(&mut self) {
        GPU.with_borrow_mut(|gpu| {
            with_gl(|gl| {
                let vertices = gpu.upload(gl, &self.quads);
                self.passes.drain(..).for_each(|pass| gpu.draw(gl, &pass, vertices));
            });
        });
        self.texture = None;
        self.quads.clear();
    }
}

impl Gpu {
    fn new(gl: &mut dyn RenderingBackend) -> Self {
        let firsts = (0..=u16::MAX).step_by(4);
        let indices = Vec::from_iter(firsts.map(|first| [0, 1, 2, 0, 2, 3].map(|it| first + it)));
        let indices = BufferSource::slice(indices.as_flattened());
        Self {
            indices: gl.new_buffer(BufferType::IndexBuffer, BufferUsage::Immutable, indices),
            buffers: (0..BUFFERS).map(|_| vertex_buffer(gl, 1)).collect(),
            // Mesa compiles a shader again for a texture whose sides are powers of 2.
            white: gl.new_texture_from_rgba8(3, 3, &[u8::MAX; 36]),
        }
    }

    /// Puts `quads` in the next vertex buffer, which grows if it must.
    fn upload(&mut self, gl: &mut dyn RenderingBackend, quads: &[Quad]) -> BufferId {
        self.buffers.rotate_left(1);
        let buffer = &mut self.buffers[BUFFERS - 1];
        if gl.buffer_size(*buffer) < size_of_val(quads) {
            gl.delete_buffer(*buffer);
            *buffer = vertex_buffer(gl, quads.len().next_power_of_two());
        }
        if !quads.is_empty() {
            gl.buffer_update(*buffer, BufferSource::slice(quads));
        }
        *buffer
    }

    fn draw(&self, gl: &mut dyn RenderingBackend, pass: &Pass, vertices: BufferId) {
        let Pass { target, clear, batches } = pass;
        let action = clear.map_or(PassAction::Nothing, |Color { r, g, b, a }| PassAction::Clear {
            color: Some((r, g, b, a)),
            depth: None,
            stencil: None,
        });
        gl.begin_pass(*target, action);
        let (mut clipped, mut applied) = (None, None);
        for Batch { pipeline, uniforms, textures, clip, first, count } in batches {
            if applied.replace(pipeline) != Some(pipeline) {
                gl.apply_pipeline(pipeline);
            }
            if std::mem::replace(&mut clipped, *clip) != *clip {
                let (width, height) = miniquad::window::screen_size();
                let [x, y, width, height] = clip.unwrap_or([0, 0, width as i32, height as i32]);
                gl.apply_scissor_rect(x, y, width, height);
            }
            let textures = Vec::from_iter(textures.iter().map(|it| it.unwrap_or(self.white)));
            gl.apply_bindings_from_slice(&[vertices], self.indices, &textures);
            gl.apply_uniforms_from_bytes(uniforms.as_ptr().cast(), size_of_val(&uniforms[..]));
            gl.draw(6 * *first as i32, 6 * *count as i32, 1);
        }
        gl.end_render_pass();
    }
}

fn vertex_buffer(gl: &mut dyn RenderingBackend, quads: usize) -> BufferId {
    gl.new_buffer(BufferType::VertexBuffer, BufferUsage::Stream, BufferSource::empty::<Quad>(quads))
}

/// All that has been drawn on the screen so far in this frame.
#[expect(clippy::disallowed_methods, reason = "the frame's quads are sent first")]
pub fn screenshot() -> Image {
    flush();
    macroquad::texture::get_screen_data()
}

/// The corners of `place`, clockwise from the top left one.
pub(crate) const fn corners(place: Rect) -> [Vec2; 4] {
    let (right, bottom) = (place.right(), place.bottom());
    [place.point(), vec2(right, place.y), vec2(right, bottom), vec2(place.x, bottom)]
}
