//! A few lines in a box, over whatever else is showing.

use macroquad::prelude::{Color, Rect, vec2};

use super::Style;
use super::canvas::Canvas;
use super::layout::{Area, GAP, PADDING};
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
            let mut rest = self.rest;
            let strip = if self.from_top { rest.cut_top(height) } else { rest.cut_bottom(height) };
            let wanted = strip.middle(vec2(width + 2.0 * PADDING, height));
            if let Some(place) = canvas.float(wanted, self.area) {
                canvas.panel(place, PANEL);
                canvas.lines(&lines, place.inset(GAP), style);
                self.rest = rest;
                return;
            }
        }
    }
}
