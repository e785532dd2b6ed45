//! Text that the built-in font can't draw: painted by the platform, with the system's fonts.

use std::collections::HashMap;

use super::atlas::Picture;
use super::font;
use crate::platform::{TextPainter, TextPicture};

/// When this many lines have been painted they are all forgotten, and painted again as needed.
const MOST_KEPT: usize = 512;
/// Far more lines are measured than drawn, while text is being fitted, so more widths are kept.
const MOST_WIDTHS: usize = 8192;

/// One line, in white. Its baseline is `ascent` pixels from its top.
pub(super) struct Painted {
    pub(super) picture: Picture,
    pub(super) ascent: f32,
}

#[derive(Default)]
pub(super) struct FallbackFont {
    /// The painter is made when it is first needed.
    painter: Option<TextPainter>,
    kept: HashMap<(String, u16), Painted>,
    widths: HashMap<(String, u16), f32>,
}

impl FallbackFont {
    /// Forgets what has piled up.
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
        let width = self.paint(text, pixels)?.picture.size().x;
        self.widths.insert(key, width);
        Some(width)
    }

    /// `text` at `pixels` high, once the fonts have been found.
    pub(super) fn paint(&mut self, text: &str, pixels: u16) -> Option<&Painted> {
        let key = (text.to_owned(), pixels);
        if !self.kept.contains_key(&key) {
            let painter = self.painter.get_or_insert_with(|| TextPainter::new(font::FILE));
            let TextPicture { width, height, ascent, pixels } =
                painter.paint(text, pixels.into())?;
            let picture = Picture::of_rows([width, height], pixels.as_chunks().0);
            self.kept.insert(key.clone(), Painted { picture, ascent });
        }
        self.kept.get(&key)
    }
}
