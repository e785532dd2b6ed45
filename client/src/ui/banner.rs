//! A few lines in a box, over whatever else is showing.

use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::Style;
use super::canvas::Canvas;
use super::input::InputFrame;
use super::layout::{Area, GAP, PADDING, TARGET};
use super::palette::PANEL;

const WIDEST: f32 = 760.0;
/// The shares of its full width at which a banner is tried. A narrow one may fit beside a ship.
const WIDTHS: [f32; 3] = [1.0, 0.6, 0.4];

/// A place for banners, in which they stack up and make way for whatever is reserved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Banners {
    area: Rect,
    /// What the banners so far would leave of it, if nothing were in their way.
    rest: Rect,
    from_top: bool,
}

impl Banners {
    pub(crate) fn from_top(area: Rect) -> Self {
        Self { area, rest: area, from_top: true }
    }

    pub(crate) fn from_bottom(area: Rect) -> Self {
        Self { area, rest: area, from_top: false }
    }

    /// Shows `words`, unless there is no room left. So add what matters most first.
    pub(crate) fn add(&mut self, canvas: &Canvas, words: &str, colour: Color) {
        let size = if canvas.viewport.is_roomy() { Style::LABEL } else { Style::BODY };
        let style = size.tinted(colour).centred();
        for share in WIDTHS {
            let lines =
                canvas.wrapped(words, style, share * self.area.w.min(WIDEST) - 2.0 * PADDING);
            let width = lines.iter().map(|line| canvas.width(line, style)).fold(0.0, f32::max);
            let height = style.line() * lines.len() as f32 + 2.0 * GAP;
            if let Some(place) = self.room_for(canvas, vec2(width + 2.0 * PADDING, height)) {
                canvas.panel(place, PANEL);
                canvas.lines(&lines, place.inset(GAP), style);
                return;
            }
        }
    }

    /// Shows a button where the next banner would go, and says whether it was pressed.
    pub(crate) fn button(&mut self, canvas: &Canvas, input: &InputFrame, label: &str) -> bool {
        let size = vec2(canvas.width(label, Style::BODY) + 2.0 * PADDING, TARGET);
        self.room_for(canvas, size).is_some_and(|place| super::button(canvas, input, place, label))
    }

    fn room_for(&mut self, canvas: &Canvas, size: Vec2) -> Option<Rect> {
        let mut rest = self.rest;
        let strip = if self.from_top { rest.cut_top(size.y) } else { rest.cut_bottom(size.y) };
        canvas.float(strip.middle(size), self.area).inspect(|_| self.rest = rest)
    }
}
