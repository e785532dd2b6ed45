//! Pictures on the GPU.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{UVec2, Vec2, uvec2};
use miniquad::{
    FilterMode, GlContext, MipmapFilterMode, RenderPass, RenderingBackend, TextureAccess,
    TextureId, TextureParams, TextureSource, TextureWrap,
};

use crate::frame::with_gl;

/// What the driver knows a texture by.
#[derive(Clone, Copy, Debug)]
struct Names {
    texture: TextureId,
    /// Only a texture that can be drawn into has a pass.
    pass: Option<RenderPass>,
}

#[derive(Debug)]
struct Owner {
    names: Names,
    size: UVec2,
}

thread_local! {
    /// The textures that nothing holds any longer.
    static UNUSED: RefCell<Vec<Names>> = const { RefCell::new(Vec::new()) };
}

impl Drop for Owner {
    /// This fails only as the thread ends, by when the window has taken its textures with it.
    fn drop(&mut self) {
        UNUSED.try_with(|unused| unused.borrow_mut().push(self.names)).ok();
    }
}

/// miniquad remembers which textures are bound, so call this only while none is.
pub(crate) fn delete_unused(gl: &mut GlContext) {
    for Names { texture, pass } in UNUSED.take() {
        match pass {
            Some(pass) => gl.delete_render_pass(pass),
            None => gl.delete_texture(texture),
        }
    }
}

/// A picture on the GPU, with a byte each for red, green, blue and alpha. Clones share it, and it lasts
/// until the last of them is dropped and all that was drawn with it has been shown.
#[derive(Clone, Debug)]
pub struct Texture2D(Rc<Owner>);

impl PartialEq for Texture2D {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Texture2D {
    fn new(size: UVec2, access: TextureAccess, source: TextureSource<'_>) -> Self {
        let params = TextureParams { width: size.x, height: size.y, ..TextureParams::default() };
        let names = with_gl(|gl| {
            let texture = gl.new_texture(access, source, params);
            let is_target = access == TextureAccess::RenderTarget;
            Names { texture, pass: is_target.then(|| gl.new_render_pass(texture, None)) }
        });
        Self(Rc::new(Owner { names, size }))
    }

    /// A picture of `bytes`, which go row by row.
    pub fn from_rgba8(width: u16, height: u16, bytes: &[u8]) -> Self {
        let size = uvec2(width.into(), height.into());
        Self::new(size, TextureAccess::Static, TextureSource::Bytes(bytes))
    }

    /// A picture that may hold anything, until [`Texture2D::write`] has filled it in.
    pub fn unpainted(size: UVec2) -> Self {
        Self::new(size, TextureAccess::Static, TextureSource::Empty)
    }

    /// Replaces a part of the picture. That shows even in what this frame has already drawn with it.
    pub fn write(&self, corner: UVec2, size: UVec2, bytes: &[u8]) {
        let (corner, size) = (corner.as_ivec2(), size.as_ivec2());
        with_gl(|gl| gl.texture_update_part(self.id(), corner.x, corner.y, size.x, size.y, bytes));
    }

    /// The width and the height, in pixels.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.0.size.as_vec2()
    }

    /// Sets how the picture is read between its pixels. At first that is [`FilterMode::Linear`].
    pub fn set_filter(&self, filter: FilterMode) {
        with_gl(|gl| gl.texture_set_filter(self.id(), filter, MipmapFilterMode::None));
    }

    /// Has the picture repeat beyond its edges. WebGL needs its sides to be powers of 2 for that.
    pub fn repeat(&self) {
        with_gl(|gl| gl.texture_set_wrap(self.id(), TextureWrap::Repeat, TextureWrap::Repeat));
    }

    pub(crate) fn id(&self) -> TextureId {
        self.0.names.texture
    }

    pub(crate) fn pass(&self) -> Option<RenderPass> {
        self.0.names.pass
    }
}

/// A picture that [`crate::offscreen`] can draw into.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RenderTarget {
    /// What has been drawn.
    pub texture: Texture2D,
}

/// A picture of this many pixels, to draw into.
pub fn render_target(width: u32, height: u32) -> RenderTarget {
    let size = uvec2(width, height);
    RenderTarget {
        texture: Texture2D::new(size, TextureAccess::RenderTarget, TextureSource::Empty),
    }
}
