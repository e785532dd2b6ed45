//! Text that the built-in font can't draw: shaped and painted by cosmic-text, with the system's fonts.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver};

use cosmic_text::{Attrs, Buffer, Family, FontSystem, Metrics, Shaping, SwashCache};
use macroquad::prelude::Texture2D;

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
    /// Finding the system's fonts can take a second, so it is done on a thread, when first needed.
    search: Option<Receiver<FontSystem>>,
    fonts: Option<(FontSystem, SwashCache)>,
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
        let search = self.search.get_or_insert_with(|| {
            let (post, found) = mpsc::channel();
            std::thread::spawn(move || {
                let mut fonts = FontSystem::new();
                fonts.db_mut().load_font_data(built_in.to_vec());
                post.send(fonts).ok();
            });
            found
        });
        self.fonts =
            self.fonts.take().or_else(|| Some((search.try_recv().ok()?, SwashCache::new())));
        let (fonts, glyphs) = self.fonts.as_mut()?;
        Some(
            self.kept
                .entry((text.to_owned(), pixels))
                .or_insert_with(|| paint(text, pixels.into(), fonts, glyphs))
                .clone(),
        )
    }
}

fn paint(text: &str, size: f32, fonts: &mut FontSystem, glyphs: &mut SwashCache) -> Painted {
    let height = (size * 1.6).ceil();
    let mut buffer = Buffer::new(fonts, Metrics::new(size, height));
    let mut buffer = buffer.borrow_with(fonts);
    buffer.set_text(text, &Attrs::new().family(Family::Name("Play")), Shaping::Advanced, None);
    let (width, ascent) =
        buffer.layout_runs().next().map_or((1.0, size), |run| (run.line_w, run.line_y));
    let (width, height) = (width.ceil().clamp(1.0, 4096.0) as u16, height as u16);
    let mut pixels = vec![[255, 255, 255, 0]; usize::from(width) * usize::from(height)];
    buffer.draw(glyphs, cosmic_text::Color::rgb(255, 255, 255), |x, y, _, _, colour| {
        if (0..width.into()).contains(&x) && (0..height.into()).contains(&y) {
            let pixel = &mut pixels[y as usize * usize::from(width) + x as usize];
            *pixel = std::cmp::max_by_key(*pixel, colour.as_rgba(), |rgba| rgba[3]);
        }
    });
    Painted { texture: Texture2D::from_rgba8(width, height, pixels.as_flattened()), ascent }
}
