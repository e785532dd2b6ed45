//! Drawing, in the units of [`super::layout`].
//!
//! Every shape and letter is a quad out of one atlas, so all that is drawn between two uses of a shader
//! takes one call of the GPU.

use std::cell::RefCell;

use macroquad::prelude::{
    Color, Rect, RectOffset, Vec2, screen_dpi_scale, screen_height, screen_width, vec2,
};

use super::atlas::{Atlas, Picture};
use super::font::Font;
use super::font_fallback::FallbackFont;
use super::gpu::{self, Blend, Program, Vertex};
use super::layout::{Area, Viewport};
use super::layout_audit::{Kind, LayoutAudit};
use super::shader::Shaders;
use super::shapes::Ink;
use super::sprites::Sprites;
use super::target_log::TargetLog;
use super::tiles::Tiles;
use crate::platform::{self, Insets};

const SPRITE_SHADER: &str = include_str!("sprite.glsl");
/// In software, reading the atlas is most of what a pixel costs. So a plain rectangle with more area than
/// this is worth a call of its own there.
const LARGE_AREA: f32 = 150.0 * 150.0;

/// The window, and everything that is drawn with.
pub struct Canvas {
    pub(crate) sprites: Sprites,
    pub(crate) shaders: Shaders,
    pub(crate) viewport: Viewport,
    pub(super) tiles: Tiles,
    targets: RefCell<TargetLog>,
    pub(super) audit: RefCell<LayoutAudit>,
    /// The places that nothing may float over in this frame.
    pub(super) reserved: RefCell<Vec<Rect>>,
    /// What was reserved in the last frame. Names are drawn before the instruments, and keep clear of it.
    pub(crate) last_reserved: Vec<Rect>,
    /// The screen's own pixels to one of the window's units.
    dpi: f32,
    /// The program for quads out of the atlas, and the one for plain ink.
    program: Program,
    plain: Program,
    atlas: RefCell<Atlas>,
    font: RefCell<Font>,
    fallback: RefCell<FallbackFont>,
}

impl Default for Canvas {
    /// The window must be open.
    fn default() -> Self {
        let compile = |variant| {
            let source = ["#version 100\n", variant, SPRITE_SHADER].concat();
            Program::new(&source, Blend::Premultiplied)
                .expect("any driver takes so simple a shader")
        };
        Self {
            sprites: Sprites::new(),
            viewport: present_viewport(),
            tiles: Tiles::default(),
            targets: RefCell::default(),
            audit: RefCell::default(),
            reserved: RefCell::default(),
            last_reserved: Vec::new(),
            program: compile(""),
            plain: compile("#define PLAIN\n"),
            atlas: Atlas::new().into(),
            font: Font::new().into(),
            dpi: screen_dpi_scale(),
            fallback: RefCell::default(),
            shaders: Shaders::default(),
        }
    }
}

fn present_viewport() -> Viewport {
    let Insets { top, right, bottom, left } = platform::safe_area();
    Viewport::new(vec2(screen_width(), screen_height()), RectOffset { left, right, top, bottom })
}

impl Canvas {
    /// Begins a frame, at the window's present size.
    pub fn fit(&mut self) {
        self.dpi = screen_dpi_scale();
        self.atlas.get_mut().end_frame();
        self.fallback.get_mut().tidy();
        self.targets.get_mut().end_frame();
        self.audit.get_mut().end_frame(self.viewport);
        self.last_reserved = self.reserved.take();
        self.viewport = present_viewport();
    }

    /// The screen's own pixels to a unit.
    pub(crate) fn pixels_per_unit(&self) -> f32 {
        self.viewport.zoom * self.dpi
    }

    /// Whether the driver may be drawing in software. Only a real GPU drives a sharp screen.
    pub(crate) fn may_be_software(&self) -> bool {
        self.dpi <= 1.0
    }

    /// Whether any of a disc is in the window.
    pub(crate) fn shows(&self, centre: Vec2, radius: f32) -> bool {
        (centre + radius).min_element() > 0.0
            && (self.viewport.size - centre + radius).min_element() > 0.0
    }

    /// Runs `draw` with everything outside `window` hidden.
    pub(crate) fn clipped(&self, window: Rect, draw: impl FnOnce()) {
        self.audit.borrow_mut().clip(Some(window));
        gpu::clipped(self.in_window(window), draw);
        self.audit.borrow_mut().clip(None);
    }

    /// `place` in the window's own units, which a shader draws in.
    pub(crate) fn in_window(&self, place: Rect) -> Rect {
        Rect::at(place.point() * self.viewport.zoom, place.size() * self.viewport.zoom)
    }

    /// Notes that `place` can be pressed, for programs that drive the game.
    pub(crate) fn list_target(&self, label: &str, place: Rect) {
        self.targets.borrow_mut().add(label, place.center() * self.viewport.zoom);
        self.audit.borrow_mut().add(Kind::Control, label, place);
    }

    /// Notes that nothing may cover `place`, which shows `what`.
    pub(crate) fn keep_clear(&self, what: &str, place: Rect) {
        self.audit.borrow_mut().add(Kind::Picture, what, place);
    }

    /// Notes that what has been drawn so far is scenery, which may be covered or leave the window.
    pub(crate) fn end_scenery(&self) {
        self.audit.borrow_mut().cover();
    }

    /// Lays `colour` over the whole window. Nothing under it can be pressed, or needs to be read.
    pub(crate) fn veil(&self, colour: Color) {
        self.rectangle(self.viewport.whole(), colour);
        self.targets.borrow_mut().cover();
        self.end_scenery();
    }

    /// Draws a quad of `picture`. Each corner has its place on the canvas, its place in the picture,
    /// which is from 0 to 1 each way, and its ink.
    pub(super) fn quad(&self, picture: &Picture, corners: &[(Vec2, Vec2, Ink); 4]) {
        let mut atlas = self.atlas.borrow_mut();
        let place = atlas.place(picture);
        let vertex = |&(at, within, ink): &(Vec2, Vec2, Ink)| Vertex {
            at: at * self.viewport.zoom,
            point: place.point() + within * place.size(),
            ink: ink.into(),
        };
        let [a, b, c, d] = corners;
        self.program.draw(Some(atlas.texture()), &[vertex(a), vertex(b), vertex(c), vertex(d)]);
    }

    pub(crate) fn rectangle(&self, place: Rect, colour: Color) {
        let ink = Ink::from(colour);
        if self.may_be_software() && place.w * place.h > LARGE_AREA {
            let vertex = |at| Vertex { at, point: Vec2::ZERO, ink: ink.into() };
            self.plain.draw(None, &gpu::corners(self.in_window(place)).map(vertex));
        } else {
            self.patch(gpu::corners(place).map(|corner| (corner, ink)));
        }
    }

    /// Writes one line, whose baseline begins at `at`.
    pub(super) fn write(&self, text: &str, at: Vec2, size: f32, colour: Color) {
        let (pixels, ink) = (self.pixels_per_unit(), colour.into());
        let (start, mut font) = ((at * pixels).round(), self.font.borrow_mut());
        let put = |picture: &Picture, offset: Vec2| {
            let place = Rect::at((start + offset) / pixels, picture.size() / pixels);
            self.upright(picture, place, ink);
        };
        if !font.has(text)
            && let Some(line) = self.fallback.borrow_mut().paint(text, self.em(size))
        {
            return put(&line.picture, vec2(0.0, -line.ascent.round()));
        }
        font.set(text, self.em(size), put);
    }

    /// The width of one line.
    pub(super) fn measure(&self, text: &str, size: f32) -> f32 {
        let (font, em) = (self.font.borrow(), self.em(size));
        let painted = (!font.has(text)).then(|| self.fallback.borrow_mut().width(text, em));
        painted.flatten().unwrap_or_else(|| font.width(text) * f32::from(em))
            / self.pixels_per_unit()
    }

    /// The screen's own pixels to an em of text of `size`.
    fn em(&self, size: f32) -> u16 {
        (size * self.pixels_per_unit()).round() as u16
    }
}
