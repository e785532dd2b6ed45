//! The game's own font, whose letters are painted as they are first needed.
//!
//! The file is Play, cut down to Latin, Greek, Cyrillic and common punctuation, with no hints. Its
//! licence keeps the name for the whole font, so this one is called Late Home.

use std::collections::BTreeMap;

use ab_glyph_rasterizer::{Point, Rasterizer, point};
use macroquad::prelude::{Vec2, vec2};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use super::atlas::Picture;

pub(super) const FILE: &[u8] = include_bytes!("../../assets/letters.ttf");
/// The font has nothing from this character on.
const END: char = '\u{2300}';
/// The places within a pixel at which a letter may begin, so that small text is evenly spaced.
const PHASES: f32 = 3.0;
/// Letters of this many pixels and more begin only at whole pixels.
const LARGE: u16 = 36;
/// When this many letters have been painted they are all forgotten, and painted again as needed.
const MOST_KEPT: usize = 4096;

/// One painted letter, in white.
struct Glyph {
    picture: Picture,
    /// From the pen on the baseline to the picture's top left corner, in pixels.
    offset: Vec2,
}

pub(super) struct Font {
    face: Face<'static>,
    /// For each character, its glyph and that glyph's width in ems. Glyph 0 stands for all that are
    /// missing.
    letters: Vec<(GlyphId, f32)>,
    /// By size in pixels, glyph and phase. A space has no picture.
    painted: BTreeMap<[u16; 3], Option<Glyph>>,
}

impl Font {
    pub(super) fn new() -> Self {
        let face = Face::parse(FILE, 0).expect("the built-in font is sound");
        let letter = |letter| {
            let glyph = face.glyph_index(letter).unwrap_or_default();
            let advance = face.glyph_hor_advance(glyph).unwrap_or(0);
            (glyph, f32::from(advance) / f32::from(face.units_per_em()))
        };
        Self { letters: ('\0'..=END).map(letter).collect(), face, painted: BTreeMap::new() }
    }

    fn letter(&self, letter: char) -> (GlyphId, f32) {
        self.letters[letter.min(END) as usize]
    }

    /// Whether the font has all of `text`.
    pub(super) fn has(&self, text: &str) -> bool {
        text.chars().all(|letter| self.letter(letter).0 != GlyphId(0))
    }

    /// The width of `text`, in ems.
    pub(super) fn width(&self, text: &str) -> f32 {
        text.chars().map(|letter| self.letter(letter).1).sum()
    }

    /// Lays `text` out with an em of `pixels`. `put` is given each letter's picture, and the whole pixels
    /// from the start of the baseline to its top left corner.
    pub(super) fn set(&mut self, text: &str, pixels: u16, mut put: impl FnMut(&Picture, Vec2)) {
        if self.painted.len() > MOST_KEPT {
            self.painted.clear();
        }
        let (phases, mut pen) = (if pixels < LARGE { PHASES } else { 1.0 }, 0.0_f32);
        for letter in text.chars() {
            let (glyph, advance) = self.letter(letter);
            let steps = (pen * phases).round();
            let whole = (steps / phases).floor();
            let phase = steps - whole * phases;
            let painted = self.painted.entry([pixels, glyph.0, phase as u16]);
            if let Some(Glyph { picture, offset }) =
                painted.or_insert_with(|| paint(&self.face, glyph, pixels, phase / phases))
            {
                put(picture, *offset + vec2(whole, 0.0));
            }
            pen += advance * f32::from(pixels);
        }
    }
}

/// `glyph` with an em of `pixels`, moved `shift` of a pixel to the right.
fn paint(face: &Face<'_>, glyph: GlyphId, pixels: u16, shift: f32) -> Option<Glyph> {
    let outlines = face.tables().glyf?;
    let bounds = outlines.bbox(glyph)?;
    let scale = vec2(1.0, -1.0) * f32::from(pixels) / f32::from(face.units_per_em());
    let corner = |x: i16, y: i16| vec2(x.into(), y.into()) * scale + vec2(shift, 0.0);
    let offset = corner(bounds.x_min, bounds.y_max).floor();
    let size = (corner(bounds.x_max, bounds.y_min).floor() + 1.0 - offset).as_uvec2();
    let raster = Rasterizer::new(size.x as usize, size.y as usize);
    let mut pen = Pen { raster, scale, origin: vec2(shift, 0.0) - offset, at: Point::default() };
    outlines.outline(glyph, &mut pen)?;
    let mut cover = vec![0; (size.x * size.y) as usize];
    // The screen's greys are darker than their numbers, which would leave light letters thin.
    pen.raster.for_each_pixel(|index, share| cover[index] = (255.0 * share.powf(0.8)) as u8);
    let picture = Picture::new(size, &|at| [255, 255, 255, cover[(at.y * size.x + at.x) as usize]]);
    Some(Glyph { picture, offset })
}

/// Traces an outline, which is in the font's units, onto pixels.
struct Pen {
    raster: Rasterizer,
    scale: Vec2,
    origin: Vec2,
    at: Point,
}

impl Pen {
    fn pixel(&self, x: f32, y: f32) -> Point {
        let at = self.origin + vec2(x, y) * self.scale;
        point(at.x, at.y)
    }

    /// Moves on, and gives where the pen was.
    fn go(&mut self, x: f32, y: f32) -> Point {
        let to = self.pixel(x, y);
        std::mem::replace(&mut self.at, to)
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.go(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let from = self.go(x, y);
        self.raster.draw_line(from, self.at);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let from = self.go(x, y);
        self.raster.draw_quad(from, self.pixel(x1, y1), self.at);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let from = self.go(x, y);
        self.raster.draw_cubic(from, self.pixel(x1, y1), self.pixel(x2, y2), self.at);
    }

    /// A TrueType outline comes back to its start by itself.
    fn close(&mut self) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_font_has_europes_alphabets_and_leaves_other_scripts_to_the_system() {
        let font = Font::new();
        assert!(font.has("Zoë’s Łódź – Ελένη, Ґалина… 3 × 2 • “5°”"));
        assert!(["地球", "نور", "e\u{301}", "🚀"].iter().all(|text| !font.has(text)));
    }

    #[test]
    fn every_letter_can_be_painted_and_a_capital_stands_on_the_baseline() {
        let mut font = Font::new();
        for pixels in [14, 21, 96] {
            font.set(&String::from_iter(' '..=END), pixels, |picture, _| {
                assert!(picture.size().max_element() < 2.0 * f32::from(pixels));
            });
        }
        let mut feet = Vec::new();
        font.set("H H", 100, |picture, corner| feet.push(corner.y + picture.size().y));
        assert_eq!(feet, [1.0; 2]);
    }
}
