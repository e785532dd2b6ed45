//! Drawing in units that scale with the window: the smallest that it is ever taken to be is
//! [`SMALLEST`], whatever its size in pixels.

use macroquad::prelude::*;

use super::sprites::Sprites;

const FONT: &[u8] = include_bytes!("../../assets/Play-Regular.ttf");
const SMALLEST: Vec2 = vec2(1100.0, 720.0);

/// Which part of a text is at the point given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Align {
    Left,
    Centre,
    Right,
}

/// A text's size, colour and alignment.
pub(super) type Style = (f32, Color, Align);

pub(super) struct Canvas {
    pub(super) sprites: Sprites,
    /// The window's size, in canvas units.
    pub(super) size: Vec2,
    font: Font,
    /// Pixels to a unit.
    zoom: f32,
}

impl Canvas {
    pub(super) fn new() -> Self {
        let mut font = load_ttf_font_from_bytes(FONT).expect("the built-in font is sound");
        font.set_filter(FilterMode::Linear);
        Self { sprites: Sprites::paint(), size: SMALLEST, font, zoom: 1.0 }
    }

    /// Takes on the window's present size.
    pub(super) fn fit(&mut self) {
        let window = vec2(screen_width(), screen_height()).max(Vec2::ONE);
        // In steps, or dragging a corner would fill the glyph cache with every size on the way.
        self.zoom = (((window / SMALLEST).min_element() * 8.0).floor() / 8.0).max(0.25);
        self.size = window / self.zoom;
    }

    /// Whether any of a disc is in the window.
    pub(super) fn shows(&self, centre: Vec2, radius: f32) -> bool {
        (centre + radius).min_element() > 0.0 && (self.size - centre + radius).min_element() > 0.0
    }

    pub(super) fn sprite(&self, texture: &Texture2D, centre: Vec2, radius: f32, colour: Color) {
        self.turned_sprite(texture, centre, Vec2::splat(radius), 0.0, colour);
    }

    pub(super) fn turned_sprite(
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

    pub(super) fn dot(&self, centre: Vec2, radius: f32, colour: Color) {
        self.sprite(
            if radius < 8.0 { &self.sprites.dot } else { &self.sprites.disc },
            centre,
            radius,
            colour,
        );
    }

    pub(super) fn glow(&self, centre: Vec2, radius: f32, colour: Color) {
        self.sprite(&self.sprites.glow, centre, radius, colour);
    }

    /// A circle of dots about `spacing` apart.
    pub(super) fn dotted_circle(&self, centre: Vec2, radius: f32, spacing: f32, colour: Color) {
        if self.shows(centre, radius) {
            let dots = (std::f32::consts::TAU * radius / spacing).clamp(8.0, 400.0).round();
            for dot in 0..dots as u16 {
                let angle = std::f32::consts::TAU * f32::from(dot) / dots;
                self.dot(centre + Vec2::from_angle(angle) * radius, 1.3, colour);
            }
        }
    }

    pub(super) fn line(&self, from: Vec2, to: Vec2, width: f32, colour: Color) {
        let (from, to) = (from * self.zoom, to * self.zoom);
        draw_line(from.x, from.y, to.x, to.y, width * self.zoom, colour);
    }

    pub(super) fn rectangle(&self, corner: Vec2, size: Vec2, colour: Color) {
        let (corner, size) = (corner * self.zoom, size * self.zoom);
        draw_rectangle(corner.x, corner.y, size.x, size.y, colour);
    }

    /// Writes one line, whose baseline passes through `at`.
    pub(super) fn text(&self, text: &str, at: Vec2, (size, color, align): Style) {
        let back = match align {
            Align::Left => 0.0,
            Align::Centre => self.width(text, size) / 2.0,
            Align::Right => self.width(text, size),
        };
        let at = (vec2(at.x - back, at.y) * self.zoom).round();
        let params = TextParams {
            font: Some(&self.font),
            font_size: self.pixels(size),
            color,
            ..Default::default()
        };
        draw_text_ex(text, at.x, at.y, params);
    }

    pub(super) fn width(&self, text: &str, size: f32) -> f32 {
        measure_text(text, Some(&self.font), self.pixels(size), 1.0).width / self.zoom
    }

    /// `text`, cut short if it would be wider than `room`.
    pub(super) fn fitted(&self, text: &str, size: f32, room: f32) -> String {
        let cuts = text.char_indices().rev().map(|(end, _)| format!("{}…", &text[..end]));
        let mut tries = std::iter::once(text.to_owned()).chain(cuts);
        tries.find(|each| self.width(each, size) <= room).unwrap_or_default()
    }

    /// `text` in lines no wider than `room`.
    pub(super) fn wrapped(&self, text: &str, size: f32, room: f32) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ') {
            match lines.last_mut() {
                Some(line) if self.width(&format!("{line} {word}"), size) <= room => {
                    *line += &format!(" {word}")
                }
                _ => lines.push(word.to_owned()),
            }
        }
        lines
    }

    fn pixels(&self, size: f32) -> u16 {
        (size * self.zoom).round() as u16
    }
}
