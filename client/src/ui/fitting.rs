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

    /// Writes `text` across the middle of `place`, as large as fits there on any number of lines. A word
    /// is broken only at the smallest sizes.
    pub(crate) fn fitted_paragraph(&self, text: &str, place: Rect, style: Style) {
        let fitting = style.and_smaller().find_map(|style| {
            let lines = self.wrapped(text, style, place.w);
            let height = style.line() * lines.len() as f32;
            let is_whole = lines.join(" ").split_whitespace().eq(text.split_whitespace());
            let may_break = style.line() <= Style::BODY.line();
            // The first line and the last need none of the space that goes between lines.
            let fits = height <= place.h + style.line() / 5.0;
            (fits && (is_whole || may_break)).then_some((lines, height, style))
        });
        let Some((lines, height, style)) = fitting else {
            return self.caption(text, place, style.and_smaller().last().unwrap_or(style));
        };
        self.lines(&lines, Rect { y: place.center().y - height / 2.0, ..place }, style);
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
