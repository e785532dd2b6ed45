//! Text in any script: painted with the browser's fonts, and typed in an HTML field.

use macroquad::prelude::Rect;

use super::js::{self, Slice};
use crate::platform::{TextPicture, Typing};

pub(crate) struct TextPainter;

impl TextPainter {
    pub(crate) fn new(font: &'static [u8]) -> Self {
        js::text_add_font(&Slice::of(font));
        Self
    }

    pub(crate) fn paint(&mut self, text: &str, size: f32) -> Option<TextPicture> {
        let (width, height, ascent) = js::text_paint(&Slice::text(text), size).json()?;
        Some(TextPicture { width, height, ascent, pixels: js::text_pixels().bytes()? })
    }
}

/// The page has one field. A newer `TextField` takes it over, and an older one then can't close it.
#[derive(Debug)]
pub(crate) struct TextField {
    serial: u32,
}

impl TextField {
    pub(crate) fn open(label: &str, text: &str, limit: usize, masked: bool) -> Option<Self> {
        Some(Self {
            serial: js::field_open(&Slice::text(label), &Slice::text(text), limit, masked),
        })
    }

    pub(crate) fn poll(&mut self, place: Rect) -> Typing {
        let state: Option<(String, bool)> =
            js::field_poll(place.x, place.y, place.w, place.h).json();
        match state {
            Some((text, true)) => Typing::Done(text),
            Some((text, false)) => Typing::Editing(text),
            None => Typing::Cancelled,
        }
    }
}

impl Drop for TextField {
    fn drop(&mut self) {
        js::field_close(self.serial);
    }
}
