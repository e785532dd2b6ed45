//! Drawing in units that scale with the window: the smallest that it is ever taken to be is
//! [`SMALLEST`], whatever its size in pixels.

use std::cell::RefCell;

use latehome_shared::livery::Livery;
use macroquad::prelude::*;

use super::font_fallback::{self, Painted, Scripts};
use super::palette;
use super::sprites::Sprites;

const FONT: &[u8] = include_bytes!("../../assets/Play-Regular.ttf");
const SMALLEST: Vec2 = vec2(1100.0, 720.0);

/// Which part of a text is at the point given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Align {
    Left,
    Centre,
    Right,
}

/// A text's size, colour and alignment.
pub(crate) type Style = (f32, Color, Align);

/// The window, and everything that is drawn with.
pub struct Canvas {
    pub(crate) sprites: Sprites,
    /// The window's size, in canvas units.
    pub(crate) size: Vec2,
    /// The shader that bends the sky, unless the driver wouldn't take it.
    pub(crate) lens: Option<Material>,
    font: Font,
    scripts: RefCell<Scripts>,
    /// Pixels to a unit.
    zoom: f32,
}

impl Default for Canvas {
    /// The window must be open.
    fn default() -> Self {
        let mut font = load_ttf_font_from_bytes(FONT).expect("the built-in font is sound");
        font.set_filter(FilterMode::Linear);
        let (sprites, lens) = (Sprites::paint(), crate::view::lens_material());
        Self { sprites, size: SMALLEST, lens, font, scripts: RefCell::default(), zoom: 1.0 }
    }
}

impl Canvas {
    /// Begins a frame, at the window's present size.
    pub fn fit(&mut self) {
        clear_background(palette::SPACE);
        self.scripts.get_mut().tidy();
        let window = vec2(screen_width(), screen_height()).max(Vec2::ONE);
        // In steps, or dragging a corner would fill the glyph cache with every size on the way.
        self.zoom = (((window / SMALLEST).min_element() * 8.0).floor() / 8.0).max(0.25);
        self.size = window / self.zoom;
    }

    /// The window's pixels to a unit.
    pub(crate) fn zoom(&self) -> f32 {
        self.zoom
    }

    /// Whether any of a disc is in the window.
    pub(crate) fn shows(&self, centre: Vec2, radius: f32) -> bool {
        (centre + radius).min_element() > 0.0 && (self.size - centre + radius).min_element() > 0.0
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
            let corner = (centre - radii) * self.zoom;
            let params = DrawTextureParams {
                dest_size: Some(radii * 2.0 * self.zoom),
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
                    let position = ((centre + (uv * 2.0 - 1.0) * radius) * self.zoom).extend(0.0);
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
            position: (at * self.zoom).extend(0.0),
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

    pub(crate) fn line(&self, from: Vec2, to: Vec2, width: f32, colour: Color) {
        let (from, to) = (from * self.zoom, to * self.zoom);
        draw_line(from.x, from.y, to.x, to.y, width * self.zoom, colour);
    }

    pub(crate) fn rectangle(&self, corner: Vec2, size: Vec2, colour: Color) {
        let (corner, size) = (corner * self.zoom, size * self.zoom);
        draw_rectangle(corner.x, corner.y, size.x, size.y, colour);
    }

    /// Writes one line, whose baseline passes through `at`.
    pub(crate) fn text(&self, text: &str, at: Vec2, (size, color, align): Style) {
        let back = match align {
            Align::Left => 0.0,
            Align::Centre => self.width(text, size) / 2.0,
            Align::Right => self.width(text, size),
        };
        let at = (vec2(at.x - back, at.y) * self.zoom).round();
        if let Some(Painted { texture, ascent }) = self.foreign(text, size) {
            let params = DrawTextureParams {
                dest_size: Some(texture.size() / screen_dpi_scale()),
                ..Default::default()
            };
            return draw_texture_ex(
                &texture,
                at.x,
                (at.y - ascent / screen_dpi_scale()).round(),
                color,
                params,
            );
        }
        let params = TextParams {
            font: Some(&self.font),
            font_size: self.pixels(size),
            color,
            ..Default::default()
        };
        draw_text_ex(text, at.x, at.y, params);
    }

    pub(crate) fn width(&self, text: &str, size: f32) -> f32 {
        let pixels = match self.foreign(text, size) {
            Some(painted) => painted.texture.width() / screen_dpi_scale(),
            None => measure_text(text, Some(&self.font), self.pixels(size), 1.0).width,
        };
        pixels / self.zoom
    }

    fn foreign(&self, text: &str, size: f32) -> Option<Painted> {
        let needed = !font_fallback::is_built_in(text);
        needed.then(|| {
            self.scripts.borrow_mut().paint(text, self.pixels(size * screen_dpi_scale()), FONT)
        })?
    }

    /// `text`, cut short if it would be wider than `room`. A number at its end is kept, since that may
    /// be all that tells two names apart.
    pub(crate) fn fitted(&self, text: &str, size: f32, room: f32) -> String {
        let (stem, number) =
            text.split_at(text.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let (stem, number) = if number.len() <= 4 { (stem, number) } else { (text, "") };
        let cuts = stem.char_indices().rev().map(|(end, _)| format!("{}…{number}", &stem[..end]));
        let mut tries = std::iter::once(text.to_owned()).chain(cuts);
        tries.find(|each| self.width(each, size) <= room).unwrap_or_default()
    }

    /// `text` in lines no wider than `room`.
    pub(crate) fn wrapped(&self, text: &str, size: f32, room: f32) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ') {
            match lines.last_mut() {
                Some(line) if self.width(&format!("{line} {word}"), size) <= room => {
                    *line += &format!(" {word}")
                }
                _ => lines.push(self.fitted(word, size, room)),
            }
        }
        lines
    }

    fn pixels(&self, size: f32) -> u16 {
        (size * self.zoom).round() as u16
    }
}
