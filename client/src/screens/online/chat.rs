//! What people have been saying.

use std::time::Duration;

use macroquad::prelude::Rect;

use crate::app::Context;
use crate::session::News;
use crate::ui::Style;
use crate::ui::palette::FUEL;

const REMARK_LASTS: Duration = Duration::from_secs(90);

/// The height of `lines` of chat.
pub(super) fn height(lines: u8) -> f32 {
    Style::BODY.line() * f32::from(lines)
}

/// The recent lines, wrapped to `width`, from the last backwards.
pub(super) fn lines(
    cx: &Context,
    news: &News,
    width: f32,
) -> impl Iterator<Item = (String, Style)> {
    let recent = news.chat.iter().filter(|remark| cx.now < remark.heard + REMARK_LASTS);
    recent.rev().flat_map(move |remark| {
        let (words, style) = match remark.name.as_str() {
            "" => (remark.words.clone(), Style::BODY.tinted(FUEL)),
            name => (format!("{name}: {}", remark.words), Style::BODY),
        };
        cx.canvas.wrapped(&words, style, width).into_iter().rev().map(move |line| (line, style))
    })
}

/// Draws as many of the latest lines as fit in `place`, with the newest at its foot.
pub(super) fn draw(cx: &Context, news: &News, place: Rect) {
    let pitch = Style::BODY.line();
    for (row, (line, style)) in (1..=(place.h / pitch) as u8).zip(lines(cx, news, place.w)) {
        cx.canvas.label(&line, Rect { y: place.bottom() - height(row), h: pitch, ..place }, style);
    }
}
