//! Drawing, in the units of [`super::layout`].

use std::cell::RefCell;

use latehome_shared::livery::Livery;
use latehome_shared::map::Team;
use macroquad::prelude::*;

use super::font_fallback::{self, FallbackFont};
use super::layout::{Area, Viewport};
use super::layout_audit::{Kind, LayoutAudit};
use super::palette;
use super::shader::Shaders;
use super::sprites::Sprites;
use super::target_log::TargetLog;
use crate::platform::{self, Insets};

const FONT: &[u8] = include_bytes!("../../assets/Play-Regular.ttf");
const CORNER_RADIUS: f32 = 7.0;

/// The window, and everything that is drawn with.
pub struct Canvas {
    pub(crate) sprites: Sprites,
    pub(crate) shaders: Shaders,
    pub(crate) viewport: Viewport,
    targets: RefCell<TargetLog>,
    pub(super) audit: RefCell<LayoutAudit>,
    font: Font,
    fallback: RefCell<FallbackFont>,
}

impl Default for Canvas {
    /// The window must be open.
    fn default() -> Self {
        let mut font = load_ttf_font_from_bytes(FONT).expect("the built-in font is sound");
        font.set_filter(FilterMode::Linear);
        Self {
            sprites: Sprites::paint(),
            viewport: present_viewport(),
            targets: RefCell::default(),
            audit: RefCell::default(),
            font,
            fallback: RefCell::new(FallbackFont::new(FONT)),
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
        clear_background(palette::SPACE);
        self.fallback.get_mut().tidy();
        self.targets.get_mut().end_frame();
        self.audit.get_mut().end_frame(self.viewport);
        self.viewport = present_viewport();
    }

    /// The screen's own pixels to a unit.
    pub(crate) fn pixels_per_unit(&self) -> f32 {
        self.viewport.zoom * screen_dpi_scale()
    }

    /// Whether any of a disc is in the window.
    pub(crate) fn shows(&self, centre: Vec2, radius: f32) -> bool {
        (centre + radius).min_element() > 0.0
            && (self.viewport.size - centre + radius).min_element() > 0.0
    }

    /// Runs `draw` with everything outside `window` hidden.
    pub(crate) fn clipped(&self, window: Rect, draw: impl FnOnce()) {
        let (pixels, dpi) = (self.pixels_per_unit(), screen_dpi_scale());
        let corner = (window.point() * pixels).round();
        let size = (window.size() * pixels).round().max(Vec2::ONE);
        // OpenGL counts rows from the bottom.
        let below = (screen_height() * dpi).round() - corner.y - size.y;
        set_camera(&Camera2D {
            target: (corner + size / 2.0) / dpi,
            zoom: 2.0 * dpi / size,
            viewport: Some((corner.x as i32, below as i32, size.x as i32, size.y as i32)),
            ..Default::default()
        });
        self.audit.borrow_mut().clip(Some(window));
        draw();
        self.audit.borrow_mut().clip(None);
        set_default_camera();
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

    pub(crate) fn sprite(&self, texture: &Texture2D, centre: Vec2, radius: f32, colour: Color) {
        self.turned_sprite(texture, centre, Vec2::splat(radius), 0.0, colour);
    }

    pub(crate) fn turned_sprite(
        &self,
        texture: &Texture2D,
        centre: Vec2,
        radii: Vec2,
        rotation: f32,
        colour: Color,
    ) {
        if self.shows(centre, radii.length()) {
            let corner = (centre - radii) * self.viewport.zoom;
            let params = DrawTextureParams {
                dest_size: Some(radii * 2.0 * self.viewport.zoom),
                rotation,
                ..Default::default()
            };
            draw_texture_ex(texture, corner.x, corner.y, colour, params);
        }
    }

    pub(crate) fn dot(&self, centre: Vec2, radius: f32, colour: Color) {
        self.sprite(
            if radius < 8.0 { &self.sprites.dot } else { &self.sprites.disc },
            centre,
            radius,
            colour,
        );
    }

    pub(crate) fn glow(&self, centre: Vec2, radius: f32, colour: Color) {
        self.sprite(&self.sprites.glow, centre, radius, colour);
    }

    /// A dot that is drawn out from one point to another.
    pub(crate) fn streak(&self, from: Vec2, to: Vec2, radius: f32, colour: Color) {
        let radii = vec2(from.distance(to) / 2.0 + radius, radius);
        self.turned_sprite(
            &self.sprites.dot,
            from.midpoint(to),
            radii,
            (to - from).to_angle(),
            colour,
        );
    }

    /// Many small dots at once, each with its centre, radius and colour. It is far quicker than
    /// drawing them one by one.
    pub(crate) fn dots(&self, dots: impl IntoIterator<Item = (Vec2, f32, Color)>) {
        // As many as macroquad takes in one draw call.
        const BATCH: u16 = 800;
        const CORNERS: [Vec2; 4] = [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 1.0), vec2(0.0, 1.0)];
        let mut mesh = Mesh {
            vertices: Vec::new(),
            indices: Vec::new(),
            texture: Some(self.sprites.dot.clone()),
        };
        let mut dots =
            dots.into_iter().filter(|&(centre, radius, _)| self.shows(centre, radius)).peekable();
        while dots.peek().is_some() {
            mesh.vertices.clear();
            mesh.indices.clear();
            for (first, (centre, radius, colour)) in (0..BATCH).map(|dot| 4 * dot).zip(&mut dots) {
                let color = colour.into();
                mesh.vertices.extend(CORNERS.map(|uv| {
                    let position =
                        ((centre + (uv * 2.0 - 1.0) * radius) * self.viewport.zoom).extend(0.0);
                    Vertex { position, uv, color, normal: Vec4::ZERO }
                }));
                mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
            }
            draw_mesh(&mesh);
        }
    }

    /// Many triangles at once, with a colour at each corner.
    pub(crate) fn triangles(&self, triangles: impl IntoIterator<Item = [(Vec2, Color); 3]>) {
        // As many corners as macroquad takes in one draw call.
        const BATCH: usize = 3 * 1600;
        let mut corners = triangles.into_iter().flatten().map(|(at, colour)| Vertex {
            position: (at * self.viewport.zoom).extend(0.0),
            uv: Vec2::ZERO,
            color: colour.into(),
            normal: Vec4::ZERO,
        });
        while let vertices = Vec::from_iter(corners.by_ref().take(BATCH))
            && !vertices.is_empty()
        {
            draw_mesh(&Mesh {
                indices: (0..vertices.len() as u16).collect(),
                vertices,
                texture: None,
            });
        }
    }

    /// A ship's picture, pointing right.
    pub(crate) fn badge(&self, livery: Livery, centre: Vec2, radius: f32) {
        self.sprite(self.sprites.ship(livery), centre, radius, palette::ship(livery));
    }

    /// A sun or a moon.
    pub(crate) fn emblem(&self, team: Team, centre: Vec2, radius: f32, colour: Color) {
        self.sprite(&self.sprites.emblems[team.index()], centre, radius, colour);
    }

    /// An arrowhead that points along the unit vector `way`.
    pub(crate) fn chevron(&self, centre: Vec2, way: Vec2, size: f32, colour: Color) {
        for side in [1.0, -1.0] {
            self.line(
                centre + way * size * 0.6,
                centre + (way.perp() * side - way * 0.5) * size,
                size / 3.0,
                colour,
            );
        }
    }

    /// A circle of dots about `spacing` apart.
    pub(crate) fn dotted_circle(&self, centre: Vec2, radius: f32, spacing: f32, colour: Color) {
        if self.shows(centre, radius) {
            let dots = (std::f32::consts::TAU * radius / spacing).clamp(8.0, 400.0).round();
            let place = |dot| {
                centre + Vec2::from_angle(std::f32::consts::TAU * f32::from(dot) / dots) * radius
            };
            self.dots((0..dots as u16).map(|dot| (place(dot), 1.3, colour)));
        }
    }

    pub(crate) fn tick(&self, centre: Vec2, colour: Color) {
        self.line(centre + vec2(-6.0, 0.0), centre + vec2(-1.5, 5.5), 2.5, colour);
        self.line(centre + vec2(-2.5, 5.5), centre + vec2(6.0, -6.0), 2.5, colour);
    }

    pub(crate) fn line(&self, from: Vec2, to: Vec2, width: f32, colour: Color) {
        let (from, to) = (from * self.viewport.zoom, to * self.viewport.zoom);
        draw_line(from.x, from.y, to.x, to.y, width * self.viewport.zoom, colour);
    }

    pub(crate) fn rectangle(&self, place: Rect, colour: Color) {
        let (corner, size) =
            (place.point() * self.viewport.zoom, place.size() * self.viewport.zoom);
        draw_rectangle(corner.x, corner.y, size.x, size.y, colour);
    }

    /// A thin line round `place`.
    pub(crate) fn outline(&self, place: Rect, colour: Color) {
        let place = place.inset(-1.0);
        let (corner, size) =
            (place.point() * self.viewport.zoom, place.size() * self.viewport.zoom);
        draw_rectangle_lines(corner.x, corner.y, size.x, size.y, 2.0 * self.viewport.zoom, colour);
    }

    /// A rectangle with rounded corners: a disc, cut in quarters that are pulled apart.
    pub(crate) fn panel(&self, place: Rect, colour: Color) {
        self.audit.borrow_mut().add(Kind::Panel, "", place);
        let radius = CORNER_RADIUS.min(place.size().min_element() / 2.0);
        let stops =
            |from: f32, to: f32| [(from, 0.0), (from + radius, 0.5), (to - radius, 0.5), (to, 1.0)];
        let vertices = stops(place.y, place.bottom()).into_iter().flat_map(|(y, v)| {
            stops(place.x, place.right()).map(|(x, u)| {
                Vertex::new(x * self.viewport.zoom, y * self.viewport.zoom, 0.0, u, v, colour)
            })
        });
        let cells = [0, 1, 2, 4, 5, 6, 8, 9, 10].into_iter();
        draw_mesh(&Mesh {
            vertices: vertices.collect(),
            indices: cells.flat_map(|first| [0, 1, 5, 0, 5, 4].map(|step| first + step)).collect(),
            texture: Some(self.sprites.corners.clone()),
        });
    }

    /// Writes one line, whose baseline begins at `at`.
    pub(super) fn write(&self, text: &str, at: Vec2, size: f32, color: Color) {
        let dpi = screen_dpi_scale();
        let at = (at * self.viewport.zoom * dpi).round();
        if !font_fallback::is_built_in(text)
            && let Some(line) = self.fallback.borrow_mut().paint(text, self.font_size(size * dpi))
        {
            let corner = vec2(at.x, at.y - line.ascent.round()) / dpi;
            let dest_size = Some(line.texture.size() / dpi);
            let params = DrawTextureParams { dest_size, ..Default::default() };
            return draw_texture_ex(&line.texture, corner.x, corner.y, color, params);
        }
        let (font, font_size) = (Some(&self.font), self.font_size(size));
        let params = TextParams { font, font_size, color, ..Default::default() };
        draw_text_ex(text, at.x / dpi, at.y / dpi, params);
    }

    /// The width of one line.
    pub(super) fn measure(&self, text: &str, size: f32) -> f32 {
        let pixels = self.font_size(size * screen_dpi_scale());
        if !font_fallback::is_built_in(text)
            && let Some(width) = self.fallback.borrow_mut().width(text, pixels)
        {
            return width / self.pixels_per_unit();
        }
        measure_text(text, Some(&self.font), self.font_size(size), 1.0).width / self.viewport.zoom
    }

    fn font_size(&self, size: f32) -> u16 {
        (size * self.viewport.zoom).round() as u16
    }
}
