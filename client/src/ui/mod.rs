//! The canvas, and menus that work by keyboard, mouse or gamepad alone.

pub mod canvas;
mod font_fallback;
pub(crate) mod input;
pub(crate) mod palette;
mod prompt;
pub(crate) mod sprites;
mod widgets;

use macroquad::prelude::{Color, Rect, Vec2, vec2};

pub(crate) use prompt::{Answer, Prompt};
pub(crate) use widgets::{Focus, Form};

use canvas::Align::Centre;
use canvas::Canvas;

/// A few lines in a box, centred, whose foot is at `bottom`.
pub(crate) fn banner(canvas: &Canvas, words: &str, colour: Color, bottom: f32) {
    banner_within(canvas, words, colour, vec2(canvas.size.x / 2.0, bottom), 760.0);
}

/// As [`banner`], with the middle of its foot at `foot`, and no wider than `room`.
pub(crate) fn banner_within(canvas: &Canvas, words: &str, colour: Color, foot: Vec2, room: f32) {
    let lines = canvas.wrapped(words, 20.0, room - 40.0);
    let width = lines.iter().map(|line| canvas.width(line, 20.0)).fold(0.0, f32::max) + 40.0;
    let height = 14.0 + 26.0 * lines.len() as f32;
    let top = foot - vec2(0.0, height);
    canvas.rectangle(
        top - vec2(width / 2.0, 0.0),
        vec2(width, height),
        palette::PANEL.with_alpha(0.92),
    );
    for (row, line) in lines.iter().enumerate() {
        canvas.text(line, top + vec2(0.0, 26.0 * (row + 1) as f32 + 1.0), (20.0, colour, Centre));
    }
}

/// A panel of `size` in the middle of the window, under `title`. It gives the room left inside.
pub(crate) fn dialog(canvas: &Canvas, title: &str, size: Vec2) -> Rect {
    let corner = ((canvas.size - size) / 2.0).round();
    canvas.rectangle(Vec2::ZERO, canvas.size, palette::SPACE.with_alpha(0.5));
    canvas.rectangle(corner - 1.0, size + 2.0, palette::FAINT);
    canvas.rectangle(corner, size, palette::PANEL.with_alpha(1.0));
    canvas.text(
        &canvas.fitted(title, 28.0, size.x - 48.0),
        corner + vec2(24.0, 44.0),
        (28.0, palette::TEXT, canvas::Align::Left),
    );
    Rect::new(corner.x + 24.0, corner.y + 64.0, size.x - 48.0, size.y - 88.0)
}

/// "1st", "2nd" and so on.
pub(crate) fn ordinal(place: usize) -> String {
    let suffix = match (place % 10, place % 100) {
        (_, 11..=13) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
        _ => "th",
    };
    format!("{place}{suffix}")
}

/// `words`, with a capital.
pub(crate) fn capitalised(words: impl ToString) -> String {
    let mut words = words.to_string();
    if let Some(first) = words.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    words
}
