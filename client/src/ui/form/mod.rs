//! A form: a title, a body of rows that scrolls when it is too long, and a footer that stays in view.
//!
//! A screen adds its widgets afresh in every frame, and each says at once whether it was used. The
//! focus visits them in the order that they are added.

mod state;
mod widgets;

use macroquad::prelude::{Color, Rect, Vec2, vec2};

pub(crate) use state::FormState;
use state::{Measure, WidgetPlace};
pub(crate) use widgets::NumberEdit;

use super::button::TapTarget;
use super::canvas::Canvas;
use super::input::{Device, InputFrame, Nav};
use super::layout::{Area, GAP, PADDING, TARGET};
use super::palette::{DIM, FAINT, PANEL, SPACE};
use super::text::Style;

/// A body is split in two only if each part gets this much.
const NARROWEST_COLUMN: f32 = 270.0;
const GUTTER: f32 = 20.0;
/// In a panel with less height than this, the title is smaller.
const SHORT_PANEL: f32 = 480.0;
const SCROLLBAR: f32 = 4.0;

/// The widest that a dialog may be. On a phone they are all as wide as the screen.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Width {
    /// For a few buttons.
    Narrow = 440,
    /// For a paragraph or a list.
    Medium = 680,
    /// For two columns.
    Wide = 1000,
}

/// One frame of a form.
pub(crate) struct Form<'a> {
    pub(crate) canvas: &'a Canvas,
    pub(crate) input: &'a InputFrame,
    state: &'a mut FormState,
    /// The measure of the frame before. Without one, this frame only measures, and draws nothing.
    last: Option<Measure>,
    /// What the body shows through.
    window: Rect,
    footer: Rect,
    /// What is left of the column being filled, as it would lie if nothing were scrolled.
    column: Rect,
    /// The other column of a split body, until that is begun.
    beside: Option<Rect>,
}

/// Where a widget has been put, and how it stands.
#[derive(Clone, Copy)]
struct Widget {
    place: Rect,
    has_focus: bool,
    /// Whether to draw it highlighted.
    is_lit: bool,
    /// The press that it gets in this frame.
    nav: Option<Nav>,
    /// Where the widget was clicked or tapped.
    click: Option<Vec2>,
}

impl Widget {
    fn is_pressed(&self) -> bool {
        self.nav == Some(Nav::Accept) || self.click.is_some()
    }
}

impl<'a> Form<'a> {
    /// A form in the middle of the window, over whatever has been drawn, and as tall as it needs to be.
    pub(crate) fn dialog(
        canvas: &'a Canvas,
        input: &'a InputFrame,
        state: &'a mut FormState,
        title: &str,
        width: Width,
    ) -> Self {
        Self::dialog_in(canvas.viewport.page(), canvas, input, state, title, width)
    }

    /// A dialog in the middle of `area`.
    pub(crate) fn dialog_in(
        area: Rect,
        canvas: &'a Canvas,
        input: &'a InputFrame,
        state: &'a mut FormState,
        title: &str,
        width: Width,
    ) -> Self {
        canvas.veil(SPACE.with_alpha(0.5));
        let place = area.middle(Self::dialog_size(area, canvas, state, title, width));
        Self::panel(canvas, input, state, title, place)
    }

    /// The size that a dialog has in `area`.
    pub(super) fn dialog_size(
        area: Rect,
        canvas: &Canvas,
        state: &FormState,
        title: &str,
        width: Width,
    ) -> Vec2 {
        let width = area.w.min(f32::from(width as u16));
        let height = state.measure.as_ref().map_or(area.h, |measure| {
            let footer = if measure.actions() > 0 { TARGET + 2.0 * GAP } else { 0.0 };
            let heading = title_height(canvas, title, width - 2.0 * PADDING);
            2.0 * PADDING + heading + GAP + measure.height + footer
        });
        vec2(width, height.ceil().min(area.h))
    }

    /// A form on a panel that fills `place`.
    pub(crate) fn panel(
        canvas: &'a Canvas,
        input: &'a InputFrame,
        state: &'a mut FormState,
        title: &str,
        place: Rect,
    ) -> Self {
        let mut inside = place.inset(PADDING);
        let heading = inside.cut_top(title_height(canvas, title, inside.w));
        if state.measure.is_some() {
            canvas.panel(place.inset(-1.0), FAINT);
            canvas.panel(place, PANEL.with_alpha(1.0));
            canvas.caption(title, heading, title_style(canvas));
        }
        Self::bare(canvas, input, state, inside)
    }

    /// A form in `window`, with no panel or title.
    pub(crate) fn bare(
        canvas: &'a Canvas,
        input: &'a InputFrame,
        state: &'a mut FormState,
        mut window: Rect,
    ) -> Self {
        let footer = Rect { y: window.bottom() - TARGET, h: TARGET, ..window };
        if state.measure.as_ref().is_some_and(|measure| measure.actions() > 0) {
            window.cut_bottom(TARGET + GAP);
        }
        let last = state.begin(input, window);
        if let Some(last) = last.as_ref().filter(|last| last.height > window.h + 1.0) {
            let scale = window.h / last.height;
            let track = Rect { x: window.right() + SCROLLBAR, w: SCROLLBAR, ..window };
            canvas.rectangle(track, FAINT.with_alpha(0.5));
            let thumb = Rect { y: track.y + state.scroll * scale, h: track.h * scale, ..track };
            canvas.rectangle(thumb, DIM);
        }
        Self { canvas, input, state, last, window, footer, column: window, beside: None }
    }

    /// The column being filled. Only its left edge and its width mean anything.
    pub(crate) fn column(&self) -> Rect {
        self.column
    }

    /// If there is room for two columns, what follows goes in a left one with `share` of the width.
    pub(crate) fn split(&mut self, share: f32) {
        let mut rest = self.column;
        let left = rest.cut_left((rest.w - GUTTER) * share);
        rest.cut_left(GUTTER - 2.0 * GAP);
        if left.w.min(rest.w) >= NARROWEST_COLUMN {
            (self.column, self.beside) = (left, Some(rest));
        }
    }

    /// Goes on in the right column of a split body. If there was no room for one, it goes on below.
    pub(crate) fn next_column(&mut self) {
        self.column = self.beside.take().unwrap_or(self.column);
    }

    /// Takes `height` of the body, and has `draw` fill it if any of it is in view.
    pub(crate) fn block(&mut self, height: f32, draw: impl FnOnce(&Canvas, Rect)) -> Rect {
        let place = self.take(height);
        self.paint(place, |canvas| draw(canvas, place));
        place
    }

    /// Adds `words`, wrapped to the column's width.
    pub(crate) fn paragraph(&mut self, words: &str, style: Style) {
        let lines = self.canvas.wrapped(words, style, self.column.w);
        if !lines.is_empty() {
            let height = style.line() * lines.len() as f32;
            self.block(height, |canvas, place| canvas.lines(&lines, place, style));
        }
    }

    /// A paragraph of the usual size.
    pub(crate) fn note(&mut self, words: &str, colour: Color) {
        self.paragraph(words, Style::BODY.tinted(colour));
    }

    fn measure(&mut self) -> &mut Measure {
        self.state.measure.get_or_insert_default()
    }

    /// The next `height` of the column, where it is on the canvas.
    fn take(&mut self, height: f32) -> Rect {
        let unscrolled = self.column.cut_top(height);
        let reach = unscrolled.bottom() - self.window.y;
        self.measure().height = self.measure().height.max(reach);
        unscrolled.offset(vec2(0.0, -self.state.scroll.round()))
    }

    /// Runs `draw`, which stays within `place`, and hides what is scrolled out of the window.
    fn paint(&self, place: Rect, draw: impl FnOnce(&Canvas)) {
        let window = self.window;
        if self.last.is_none() || place.bottom() <= window.y || place.y >= window.bottom() {
            return;
        }
        if place.y >= window.y && place.bottom() <= window.bottom() + 1.0 {
            draw(self.canvas);
        } else {
            self.canvas.clipped(window, || draw(self.canvas));
        }
    }

    /// A widget that fills the body's next row.
    fn row(&mut self) -> Widget {
        self.tall_row(TARGET)
    }

    fn tall_row(&mut self, height: f32) -> Widget {
        let top = self.column.y - self.window.y;
        let place = self.take(height);
        self.add(WidgetPlace::Row(top..top + height), place, self.window)
    }

    /// A widget in the footer, which its buttons share equally.
    fn footer_cell(&mut self) -> Widget {
        let index = self.measure().actions();
        let count = self.last.as_ref().map_or(0, Measure::actions).max(index + 1);
        self.add(WidgetPlace::Footer, self.footer.column(index, count), self.footer)
    }

    /// Only the part of `place` that is `shown` can be pressed.
    fn add(&mut self, slot: WidgetPlace, place: Rect, shown: Rect) -> Widget {
        let (input, index) = (self.input, self.measure().slots.len());
        self.measure().slots.push(slot);
        let target = TapTarget::new(self.canvas, place);
        let is_shown = |at: &_| self.last.is_some() && shown.contains(*at);
        let click = target.click(input).filter(is_shown);
        let is_held = target.is_held(input) && target.grip(input).is_some_and(|at| is_shown(&at));
        if click.is_some() || input.hover.filter(is_shown).is_some_and(|at| place.contains(at)) {
            self.state.focus = index;
        }
        let has_focus = self.state.focus == index;
        // A finger has no use for a focus, so it lights only what it is on.
        let is_lit = if input.device == Device::Touch { is_held } else { has_focus };
        Widget { place, has_focus, is_lit, nav: input.nav.filter(|_| has_focus), click }
    }
}

fn title_height(canvas: &Canvas, title: &str, width: f32) -> f32 {
    let (lines, style) = canvas.fitted_lines(title, title_style(canvas), width);
    title_style(canvas).line().max(style.line() * lines.len() as f32)
}

fn title_style(canvas: &Canvas) -> Style {
    if canvas.viewport.size.y < SHORT_PANEL { Style::LABEL } else { Style::TITLE }
}
