//! Text that the built-in font can't draw: painted by the platform, with the system's fonts.

use std::collections::HashMap;

use macroquad::prelude::Texture2D;

use crate::platform::{TextPainter, TextPicture};

/// When this many lines have been painted they are all forgotten, and painted again as needed.
const MOST_KEPT: usize = 512;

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

#[derive(Default)]
pub(super) struct Scripts {
    /// It is made when it is first needed.
    painter: Option<TextPainter>,
    kept: HashMap<(String, u16), Painted>,
}

impl Scripts {
    /// To be called between frames, when nothing that has been drawn still needs its texture.
    pub(super) fn tidy(&mut self) {
        if self.kept.len() > MOST_KEPT {
            self.kept.clear();
        }
    }

    /// `text` at `pixels` high, once the fonts have been found.
    pub(super) fn paint(
        &mut self,
        text: &str,
        pixels: u16,
        built_in: &'static [u8],
    ) -> Option<Painted> {
        let key = (text.to_owned(), pixels);
        if !self.kept.contains_key(&key) {
            let painter = self.painter.get_or_insert_with(|| TextPainter::new(built_in));
            let TextPicture { width, height, ascent, pixels } =
                painter.paint(text, pixels.into())?;
            let texture = Texture2D::from_rgba8(width, height, &pixels);
            self.kept.insert(key.clone(), Painted { texture, ascent });
        }
        self.kept.get(&key).cloned()
    }
}
