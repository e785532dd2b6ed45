//! Text that the built-in font can't draw: painted by the platform, with the system's fonts.

use std::collections::HashMap;

use macroquad::prelude::Texture2D;

use crate::platform::{TextPainter, TextPicture};

/// When this many lines have been painted they are all forgotten, and painted again as needed.
const MOST_KEPT: usize = 512;
/// Far more lines are measured than drawn, while text is being fitted, so more widths are kept.
const MOST_WIDTHS: usize = 8192;

/// Whether the built-in font has all of `text`: Latin, Greek and Cyrillic.
pub(super) fn is_built_in(text: &str) -> bool {
    text.chars().all(|c| matches!(c, ' '..='\u{17e}' | '\u{386}'..='\u{3ce}' | '\u{400}'..='\u{45f}' | '…' | '•' | '’'))
}

/// One line, in white. Its baseline is `ascent` pixels from its top.
#[derive(Clone)]
pub(super) struct Painted {
    pub(super) texture: Texture2D,
    pub(super) ascent: f32,
}

pub(super) struct FallbackFont {
    /// The game's own font, for those letters of a line that it has.
    built_in: &'static [u8],
    /// The painter is made when it is first needed.
    painter: Option<TextPainter>,
    kept: HashMap<(String, u16), Painted>,
    widths: HashMap<(String, u16), f32>,
}

impl FallbackFont {
    pub(super) fn new(built_in: &'static [u8]) -> Self {
        Self { built_in, painter: None, kept: HashMap::new(), widths: HashMap::new() }
    }

    /// Forgets what has piled up. Call this between frames, when nothing drawn still needs its texture.
    pub(super) fn tidy(&mut self) {
        if self.kept.len() > MOST_KEPT {
            self.kept.clear();
        }
        if self.widths.len() > MOST_WIDTHS {
            self.widths.clear();
        }
    }

    /// The width of what [`FallbackFont::paint`] gives.
    pub(super) fn width(&mut self, text: &str, pixels: u16) -> Option<f32> {
        let key = (text.to_owned(), pixels);
        if let Some(&width) = self.widths.get(&key) {
            return Some(width);
        }
        let width = self.paint(text, pixels)?.texture.width();
        self.widths.insert(key, width);
        Some(width)
    }

    /// `text` at `pixels` high, once the fonts have been found.
    pub(super) fn paint(&mut self, text: &str, pixels: u16) -> Option<Painted> {
        let key = (text.to_owned(), pixels);
        if !self.kept.contains_key(&key) {
            let painter = self.painter.get_or_insert_with(|| TextPainter::new(self.built_in));
            let TextPicture { width, height, ascent, pixels } =
                painter.paint(text, pixels.into())?;
            let texture = Texture2D::from_rgba8(width, height, &pixels);
            self.kept.insert(key.clone(), Painted { texture, ascent });
        }
        self.kept.get(&key).cloned()
    }
}
