//! A QR code on the canvas.

use macroquad::prelude::{BLACK, Rect, Vec2, WHITE, vec2};
use qrcode::{Color, EcLevel, QrCode};

use super::canvas::Canvas;
use super::layout::Area;

/// The white border that scanners need, in modules: the small squares that a code is made of.
const QUIET_ZONE: usize = 4;

/// Some text as a QR code.
pub(crate) struct QrPicture {
    /// The code's side in modules, with the border.
    side: usize,
    dark: Vec<Vec2>,
}

impl QrPicture {
    /// `None` if `text` is too long for any code.
    pub(crate) fn of(text: &str) -> Option<Self> {
        // A screen doesn't get smudged, and less correction makes larger modules.
        let code = QrCode::with_error_correction_level(text, EcLevel::L).ok()?;
        let width = code.width();
        let dark = (0..width)
            .flat_map(|y| (0..width).map(move |x| (x, y)))
            .filter(|&module| code[module] == Color::Dark)
            .map(|(x, y)| vec2((x + QUIET_ZONE) as f32, (y + QUIET_ZONE) as f32));
        Some(Self { side: width + 2 * QUIET_ZONE, dark: dark.collect() })
    }

    /// Draws the code as large as fits in `place`, with each module a whole number of the screen's
    /// pixels.
    pub(crate) fn draw(&self, canvas: &Canvas, place: Rect) {
        let (pixels, side) = (canvas.pixels_per_unit(), self.side as f32);
        let module = (place.size().min_element() * pixels / side).floor().max(1.0) / pixels;
        let corner = ((place.center() - module * side / 2.0) * pixels).round() / pixels;
        let card = Rect::at(corner, Vec2::splat(module * side));
        canvas.panel(card, WHITE);
        canvas.keep_clear("a QR code", card);
        for &dark in &self.dark {
            canvas.rectangle(Rect::at(corner + dark * module, Vec2::splat(module)), BLACK);
        }
    }
}
