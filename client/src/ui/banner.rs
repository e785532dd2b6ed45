//! A few lines in a box, over whatever else is showing.

use macroquad::prelude::{Color, Rect, vec2};

use super::Style;
use super::canvas::Canvas;
use super::layout::{Area, GAP, PADDING, TARGET};
use super::palette::PANEL;

const WIDEST: f32 = 760.0;

/// A place for banners, in which they stack up without covering each other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Banners {
    free: Rect,
    from_top: bool,
}

impl Banners {
    pub(crate) fn from_top(area: Rect) -> Self {
        Self { free: area, from_top: true }
    }

    pub(crate) fn from_bottom(area: Rect) -> Self {
        Self { free: area, from_top: false }
    }

    /// A place for banners over any screen, which leaves a form's footer clear.
    pub(crate) fn anywhere(canvas: &Canvas) -> Self {
        let mut area = canvas.viewport.page();
        area.cut_bottom(TARGET + PADDING);
        Self::from_bottom(area)
    }

    pub(crate) fn add(&mut self, canvas: &Canvas, words: &str, colour: Color) {
        let size = if canvas.viewport.is_roomy() { Style::LABEL } else { Style::BODY };
        let style = size.tinted(colour).centred();
        let lines = canvas.wrapped(words, style, self.free.w.min(WIDEST) - 2.0 * PADDING);
        let width = lines.iter().map(|line| canvas.width(line, style)).fold(0.0, f32::max);
        let size = vec2(width + 2.0 * PADDING, style.line() * lines.len() as f32 + 2.0 * GAP);
        let strip =
            if self.from_top { self.free.cut_top(size.y) } else { self.free.cut_bottom(size.y) };
        canvas.panel(strip.middle(size), PANEL);
        canvas.lines(&lines, strip.inset(GAP), style);
    }
}
