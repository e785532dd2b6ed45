//! Text in any script: shaped and painted by cosmic-text, with the system's fonts.

use cosmic_text::{Attrs, Buffer, Color, Family, FontSystem, Metrics, Shaping, SwashCache};

use super::Task;
use crate::platform::TextPicture;

const WIDEST: f32 = 4096.0;

pub(crate) struct TextPainter {
    /// Finding the system's fonts can take a second.
    search: Task<FontSystem>,
    fonts: Option<FontSystem>,
    glyphs: SwashCache,
}

impl TextPainter {
    /// A painter that uses the game's `font` for the letters that it has.
    pub(crate) fn new(font: &'static [u8]) -> Self {
        let search = Task::spawn(|| {
            let mut fonts = FontSystem::new();
            fonts.db_mut().load_font_data(font.to_vec());
            fonts
        });
        Self { search, fonts: None, glyphs: SwashCache::new() }
    }

    /// `text` in letters of `size` pixels, once the fonts have been found.
    pub(crate) fn paint(&mut self, text: &str, size: f32) -> Option<TextPicture> {
        self.fonts = self.fonts.take().or_else(|| self.search.poll());
        let fonts = self.fonts.as_mut()?;
        let height = (size * 1.6).ceil();
        let mut buffer = Buffer::new(fonts, Metrics::new(size, height));
        let mut buffer = buffer.borrow_with(fonts);
        buffer.set_text(
            text,
            &Attrs::new().family(Family::Name("Late Home")),
            Shaping::Advanced,
            None,
        );
        let (width, ascent) =
            buffer.layout_runs().next().map_or((1.0, size), |run| (run.line_w, run.line_y));
        let (width, height) = (width.ceil().clamp(1.0, WIDEST) as u16, height as u16);
        let mut pixels = vec![[255, 255, 255, 0]; usize::from(width) * usize::from(height)];
        buffer.draw(&mut self.glyphs, Color::rgb(255, 255, 255), |x, y, _, _, colour| {
            if (0..width.into()).contains(&x) && (0..height.into()).contains(&y) {
                let pixel = &mut pixels[y as usize * usize::from(width) + x as usize];
                *pixel = std::cmp::max_by_key(*pixel, colour.as_rgba(), |rgba| rgba[3]);
            }
        });
        Some(TextPicture { width, height, ascent, pixels: pixels.into_flattened() })
    }
}
