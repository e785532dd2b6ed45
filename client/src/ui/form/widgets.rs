//! What a form can hold: buttons, choices and switches.

use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::{Form, Widget};
use crate::ui::button::face;
use crate::ui::canvas::Canvas;
use crate::ui::input::{Device, Nav};
use crate::ui::layout::{Area, GAP, PADDING, TARGET};
use crate::ui::palette::{DIM, GOOD, PANEL};
use crate::ui::text::Style;

/// A row narrower than this has a smaller label.
const WIDE_ROW: f32 = 380.0;
/// The most of a row that its value takes: as a share, and between arrows, in units.
const VALUE_SHARE: f32 = 0.62;
const WIDEST_STEPPER: f32 = 230.0;
const SWITCH: Vec2 = vec2(40.0, 18.0);

/// The height of a card with a picture, the share of its width that the picture takes, and the width
/// of its mark.
const PICTURE_ROW: f32 = 64.0;
const PICTURE_SHARE: f32 = 0.34;
const MARK: f32 = 14.0;

/// What has been asked of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NumberEdit {
    /// A step of −1, 0 or 1.
    Step(i32),
    Type,
}

/// Fills the place that it is given.
type Picture<'a> = &'a dyn Fn(&Canvas, Rect);

impl Form<'_> {
    /// Adds a button that fills a row, and says whether it was pressed.
    pub(crate) fn button(&mut self, label: &str) -> bool {
        let row = self.row();
        self.paint(row.place, |canvas| plain_button(canvas, row.place, row.is_lit, label));
        row.is_pressed()
    }

    /// A button in the footer.
    pub(crate) fn action(&mut self, label: &str) -> bool {
        self.footer_button(label, false)
    }

    /// The footer's button that most people want. It stands out on a touch screen, as the focus does
    /// elsewhere, so add it first.
    pub(crate) fn main_action(&mut self, label: &str) -> bool {
        self.footer_button(label, self.input.device == Device::Touch)
    }

    /// A button in the footer that Escape, or a gamepad's B, presses too.
    pub(crate) fn back(&mut self, label: &str) -> bool {
        self.action(label) || self.input.nav == Some(Nav::Back)
    }

    fn footer_button(&mut self, label: &str, stands_out: bool) -> bool {
        let index = self.measure().actions();
        let mut cell = self.footer_cell();
        cell.click =
            cell.click.filter(|_| self.state.counts_tap(index, label, self.input.is_second_tap));
        if self.last.is_some() {
            plain_button(self.canvas, cell.place, cell.is_lit != stands_out, label);
        }
        cell.is_pressed()
    }

    /// A button with a value on its right.
    pub(crate) fn entry(&mut self, label: &str, value: &str) -> bool {
        self.styled_entry(label, value, Style::BODY)
    }

    /// An entry whose value is a name that somebody chose.
    pub(crate) fn name_entry(&mut self, label: &str, name: &str) -> bool {
        self.styled_entry(label, name, Style::BODY.for_name())
    }

    fn styled_entry(&mut self, label: &str, value: &str, style: Style) -> bool {
        let row = self.row();
        let width = self.canvas.width(value, Style::BODY).ceil().min(row.place.w * VALUE_SHARE);
        self.labelled(row, label, width + PADDING, |canvas, place, ink| {
            let style = style.tinted(if row.is_lit { ink } else { DIM });
            canvas.fitted_label(value, Rect { w: width, ..place }, style.right());
        });
        row.is_pressed()
    }

    /// A button for one of a list, with a line of `detail` under its title.
    pub(crate) fn card(&mut self, title: &str, detail: &str) -> bool {
        self.option(title, detail, false, None)
    }

    /// A card that is marked if it `is_chosen`, and may have a picture on its right.
    pub(crate) fn option(
        &mut self,
        title: &str,
        detail: &str,
        is_chosen: bool,
        picture: Option<Picture<'_>>,
    ) -> bool {
        let picture_width = picture.map_or(0.0, |_| self.column.w * PICTURE_SHARE);
        let mark_width = if is_chosen { MARK + GAP } else { 0.0 };
        let width = self.column.w - picture_width - mark_width - 2.0 * PADDING;
        let (titles, title_style) = self.canvas.fitted_lines(title, Style::BODY, width);
        let details = self.canvas.wrapped(detail, Style::SMALL, width);
        let titles_height = title_style.line() * titles.len() as f32;
        let height = titles_height + Style::SMALL.line() * details.len() as f32;
        let least = if picture.is_some() { PICTURE_ROW } else { TARGET };
        let row = self.tall_row(least.max(height + GAP / 2.0));
        self.paint(row.place, |canvas| {
            canvas.list_target(title, row.place);
            let (ink, mut inside) = (face(canvas, row.place, row.is_lit), row.place);
            if let Some(draw) = picture {
                draw(canvas, inside.cut_right(picture_width).inset(GAP / 2.0));
            }
            inside = inside.middle(vec2(inside.w, height)).padded(PADDING);
            if is_chosen {
                let mark = inside.cut_left(MARK).center();
                canvas.tick(mark, if row.is_lit { ink } else { GOOD });
            }
            canvas.lines(&titles, inside, title_style.tinted(ink));
            inside.y += titles_height;
            canvas.lines(&details, inside, Style::SMALL.tinted(if row.is_lit { ink } else { DIM }));
        });
        row.is_pressed()
    }

    /// A value between two arrows. It gives the step asked for: −1, 0 or 1.
    pub(crate) fn stepper(&mut self, label: &str, value: &str) -> i32 {
        self.drawn_stepper(label, |canvas, place, ink| {
            canvas.caption(value, place, Style::BODY.tinted(ink).centred());
        })
    }

    /// A stepper whose value is a name that somebody chose.
    pub(crate) fn name_stepper(&mut self, label: &str, name: &str) -> i32 {
        self.drawn_stepper(label, |canvas, place, ink| {
            canvas.fitted_label(name, place, Style::BODY.tinted(ink).centred().for_name());
        })
    }

    /// A stepper for a number that can also be typed: a press anywhere but on an arrow asks for that.
    pub(crate) fn number(&mut self, label: &str, value: &str) -> NumberEdit {
        self.arrows(label, |canvas, place, ink| {
            canvas.panel(place.middle(vec2(place.w, TARGET - 2.0 * GAP)), PANEL.with_alpha(0.35));
            canvas.caption(value, place, Style::BODY.tinted(ink).centred());
        })
    }

    /// A stepper with whatever `value` draws between the arrows. `value` is given the colour for text.
    pub(crate) fn drawn_stepper(
        &mut self,
        label: &str,
        value: impl FnOnce(&Canvas, Rect, Color),
    ) -> i32 {
        match self.arrows(label, value) {
            NumberEdit::Step(step) => step,
            NumberEdit::Type => 1,
        }
    }

    fn arrows(&mut self, label: &str, value: impl FnOnce(&Canvas, Rect, Color)) -> NumberEdit {
        let row = self.row();
        let width = (row.place.w * VALUE_SHARE).min(WIDEST_STEPPER);
        let control = self.labelled(row, label, width, |canvas, place, ink| {
            for side in [-1.0, 1.0] {
                let arrow = place.center() + vec2(side * (place.w - TARGET) / 2.0, 0.0);
                canvas.chevron(arrow, vec2(side, 0.0), 6.0, if row.is_lit { ink } else { DIM });
            }
            value(canvas, place.padded(TARGET - PADDING), ink);
        });
        match (row.click, row.nav) {
            (Some(at), _) if (control.x..control.x + TARGET).contains(&at.x) => {
                NumberEdit::Step(-1)
            }
            (Some(at), _) if at.x >= control.right() - TARGET => NumberEdit::Step(1),
            (_, Some(Nav::Left)) => NumberEdit::Step(-1),
            (_, Some(Nav::Right)) => NumberEdit::Step(1),
            (Some(_), _) | (_, Some(Nav::Accept)) => NumberEdit::Type,
            _ => NumberEdit::Step(0),
        }
    }

    /// A stepper that sets `value` to one of `choices`, going round at the ends.
    pub(crate) fn choice<T: Copy + PartialEq>(
        &mut self,
        label: &str,
        value: &mut T,
        choices: &[T],
        name: impl Fn(T) -> String,
    ) {
        let step = self.stepper(label, &name(*value));
        if step != 0 {
            let present = choices.iter().position(|each| each == value);
            let index = present.map_or(0, |index| index as i32 + step);
            *value = choices[index.rem_euclid(choices.len() as i32) as usize];
        }
    }

    pub(crate) fn switch(&mut self, label: &str, value: &mut bool) {
        let row = self.row();
        *value ^= row.is_pressed() || matches!(row.nav, Some(Nav::Left | Nav::Right));
        let (word, side) = if *value { ("On", 1.0) } else { ("Off", -1.0) };
        self.labelled(row, label, 2.0 * TARGET + PADDING, |canvas, mut place, ink| {
            let track = place.cut_right(SWITCH.x + 2.0 * PADDING).middle(SWITCH);
            canvas.panel(track, PANEL);
            let knob = track.center() + vec2(side * (SWITCH.x - SWITCH.y) / 2.0, 0.0);
            canvas.dot(knob, SWITCH.y / 2.0 - 1.0, if *value { GOOD } else { DIM });
            canvas.label(word, place, Style::BODY.tinted(ink).right());
        });
    }

    /// A row of `columns` equal keys, of which left and right move `cursor`. It gives the one pressed.
    pub(crate) fn keys(
        &mut self,
        labels: &[impl AsRef<str>],
        columns: usize,
        cursor: &mut usize,
    ) -> Option<usize> {
        let (row, count) = (self.row(), labels.len());
        let key = |index| row.place.column(index, columns);
        let pointer = row.click.or(self.input.hover).filter(|_| row.has_focus);
        let pointed = pointer.and_then(|at| (0..count).find(|&index| key(index).contains(at)));
        let present = (*cursor).min(count - 1);
        *cursor = match row.nav {
            Some(Nav::Left) => (present + count - 1) % count,
            Some(Nav::Right) => (present + 1) % count,
            _ => pointed.unwrap_or(*cursor),
        };
        let chosen = (*cursor).min(count - 1);
        self.paint(row.place, |canvas| {
            for (index, label) in labels.iter().enumerate() {
                plain_button(canvas, key(index), row.is_lit && index == chosen, label.as_ref());
            }
        });
        if row.nav == Some(Nav::Accept) { Some(chosen) } else { row.click.and(pointed) }
    }

    /// Paints a row with `label` on its left, and has `value` fill the `width` on its right, which
    /// it gives.
    fn labelled(
        &self,
        row: Widget,
        label: &str,
        width: f32,
        value: impl FnOnce(&Canvas, Rect, Color),
    ) -> Rect {
        let mut rest = row.place;
        let right = rest.cut_right(width);
        rest.cut_left(PADDING - GAP);
        let style = if row.place.w < WIDE_ROW { Style::BODY } else { Style::LABEL };
        self.paint(row.place, |canvas| {
            canvas.list_target(label, row.place);
            let ink = face(canvas, row.place, row.is_lit);
            canvas.caption(label, rest, style.tinted(ink));
            value(canvas, right, ink);
        });
        right
    }
}

fn plain_button(canvas: &Canvas, place: Rect, is_lit: bool, label: &str) {
    canvas.list_target(label, place);
    let ink = face(canvas, place, is_lit);
    canvas.caption(label, place.padded(GAP), Style::LABEL.tinted(ink).centred());
}
