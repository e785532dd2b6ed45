//! Text that must be read whole, in a place that may be too narrow for it.

use macroquad::prelude::{Rect, vec2};

use super::Style;
use super::canvas::Canvas;
use super::layout::Area;

impl Canvas {
    /// `text` on one line, in the largest size up to `style`'s that fits in `width`. If none does, it
    /// is wrapped in the smallest.
    pub(crate) fn fitted_lines(
        &self,
        text: &str,
        style: Style,
        width: f32,
    ) -> (Vec<String>, Style) {
        match style.and_smaller().find(|&style| self.width(text, style) <= width) {
            Some(style) => (vec![text.to_owned()], style),
            None => {
                let smallest = style.and_smaller().last().unwrap_or(style);
                (self.wrapped(text, smallest, width), smallest)
            }
        }
    }

    /// Writes `text` in the middle of `place`, smaller or on more lines if it must be. Only what even
    /// then has no room is cut short.
    pub(crate) fn caption(&self, text: &str, place: Rect, style: Style) {
        let (mut lines, style) = self.fitted_lines(text, style, place.w);
        let room = ((place.h / style.line()) as usize).max(1);
        if lines.len() > room {
            let rest = lines.split_off(room - 1).join(" ");
            lines.push(rest);
        }
        let block = Rect::around(place.center(), vec2(place.w, style.line() * lines.len() as f32));
        for (row, line) in lines.iter().enumerate() {
            let y = block.y + style.line() * row as f32;
            self.label(line, Rect { y, h: style.line(), ..block }, style);
        }
    }
}
