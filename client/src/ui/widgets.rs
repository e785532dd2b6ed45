//! Rows of buttons and choices, laid out and acted on in one pass.

use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::canvas::Align::{Centre, Left, Right};
use super::canvas::Canvas;
use super::input::{Frame, Nav};
use super::palette::{DIM, FAINT, FUEL, SPACE, TEXT};

const ROW: f32 = 36.0;
const GAP: f32 = 6.0;

/// Which widget of a form the keys act on. It is all that a form remembers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Focus {
    pub(crate) index: usize,
    count: usize,
}

impl Focus {
    /// Begins a frame. The widgets are counted as they are laid out, so in a form's first frame
    /// their number is unknown, and the focus is brought within it in the next.
    fn step(&mut self, nav: Option<Nav>) {
        let last = std::mem::take(&mut self.count).checked_sub(1).unwrap_or(usize::MAX);
        self.index = match (nav, self.index.min(last)) {
            (Some(Nav::Down | Nav::Next), index) if index == last => 0,
            (Some(Nav::Down | Nav::Next), index) => index + 1,
            (Some(Nav::Up | Nav::Previous), index) => index.checked_sub(1).unwrap_or(last),
            (_, index) => index,
        };
    }
}

/// One frame of a form. Each widget takes the next row of the present column.
pub(crate) struct Form<'a> {
    pub(crate) canvas: &'a Canvas,
    input: &'a Frame,
    focus: &'a mut Focus,
    nav: Option<Nav>,
    column: Rect,
}

impl<'a> Form<'a> {
    pub(crate) fn new(
        canvas: &'a Canvas,
        input: &'a Frame,
        focus: &'a mut Focus,
        column: Rect,
    ) -> Self {
        Self::steered_by(input.nav, canvas, input, focus, column)
    }

    /// For a screen that keeps some presses for itself.
    pub(crate) fn steered_by(
        nav: Option<Nav>,
        canvas: &'a Canvas,
        input: &'a Frame,
        focus: &'a mut Focus,
        column: Rect,
    ) -> Self {
        focus.step(nav);
        Self { canvas, input, focus, nav, column }
    }

    /// Goes on in another column.
    pub(crate) fn column(&mut self, column: Rect) {
        self.column = column;
    }

    /// Leaves `height` empty, and gives that space.
    pub(crate) fn space(&mut self, height: f32) -> Rect {
        let space = Rect { h: height, ..self.column };
        self.column.y += height + GAP;
        space
    }

    /// A paragraph.
    pub(crate) fn note(&mut self, words: &str, colour: Color) {
        let lines = self.canvas.wrapped(words, 16.0, self.column.w);
        let space = self.space(22.0 * lines.len() as f32 + 4.0);
        for (row, line) in lines.iter().enumerate() {
            self.canvas.text(
                line,
                space.point() + vec2(0.0, 17.0 + 22.0 * row as f32),
                (16.0, colour, Left),
            );
        }
    }

    /// The next row, painted: where it is, its text's colour, and whether it has the focus.
    fn row(&mut self) -> (Rect, Color, bool) {
        let (place, id) = (self.space(ROW), self.focus.count);
        self.focus.count += 1;
        if self.input.hover.or(self.input.click).is_some_and(|pointer| place.contains(pointer)) {
            self.focus.index = id;
        }
        let focused = self.focus.index == id;
        self.canvas.rectangle(
            place.point(),
            place.size(),
            if focused { FUEL } else { FAINT.with_alpha(0.75) },
        );
        (place, if focused { SPACE } else { TEXT }, focused)
    }

    fn clicked(&self, place: Rect) -> Option<Vec2> {
        self.input.click.filter(|&at| place.contains(at))
    }

    /// Says whether it was pressed.
    pub(crate) fn button(&mut self, label: &str) -> bool {
        let (place, ink, focused) = self.row();
        self.canvas.text(
            &self.canvas.fitted(label, 20.0, place.w - 16.0),
            place.center() + vec2(0.0, 7.0),
            (20.0, ink, Centre),
        );
        (focused && self.nav == Some(Nav::Accept)) || self.clicked(place).is_some()
    }

    /// A button with a value on its right.
    pub(crate) fn entry(&mut self, label: &str, value: &str) -> bool {
        let (place, ink, focused) = self.row();
        let value = self.canvas.fitted(value, 16.0, place.w * 0.6);
        let label =
            self.canvas.fitted(label, 20.0, place.w - 36.0 - self.canvas.width(&value, 16.0));
        self.canvas.text(&label, place.point() + vec2(12.0, 25.0), (20.0, ink, Left));
        self.canvas.text(
            &value,
            place.point() + vec2(place.w - 12.0, 24.0),
            (16.0, if focused { ink } else { DIM }, Right),
        );
        (focused && self.nav == Some(Nav::Accept)) || self.clicked(place).is_some()
    }

    /// A value between two arrows. It gives −1, 0 or 1, and the middle of the value's space.
    pub(crate) fn stepper(&mut self, label: &str, value: &str) -> (i32, Vec2) {
        let (place, ink, focused) = self.row();
        let reach = (place.w * 0.24).min(100.0);
        let middle = vec2(place.right() - reach - 16.0, place.center().y);
        self.canvas.text(label, place.point() + vec2(12.0, 25.0), (20.0, ink, Left));
        self.canvas.text(
            &self.canvas.fitted(value, 16.0, 2.0 * reach - 20.0),
            middle + vec2(0.0, 6.0),
            (16.0, ink, Centre),
        );
        for side in [-1.0, 1.0] {
            self.canvas.chevron(
                middle + vec2(side * reach, 0.0),
                vec2(side, 0.0),
                6.0,
                if focused { ink } else { DIM },
            );
        }
        let step = match (self.clicked(place), self.nav.filter(|_| focused)) {
            (Some(at), _) if (at.x - middle.x + reach).abs() < reach / 2.0 => -1,
            (_, Some(Nav::Left)) => -1,
            (Some(_), _) | (_, Some(Nav::Right | Nav::Accept)) => 1,
            _ => 0,
        };
        (step, middle)
    }

    /// One of `choices`, going round at the ends.
    pub(crate) fn choice<T: Copy + PartialEq>(
        &mut self,
        label: &str,
        value: &mut T,
        choices: &[T],
        name: impl Fn(T) -> String,
    ) {
        let (step, _) = self.stepper(label, &name(*value));
        if step != 0 {
            let index = choices
                .iter()
                .position(|each| each == value)
                .map_or(0, |index| index as i32 + step);
            *value = choices[index.rem_euclid(choices.len() as i32) as usize];
        }
    }

    pub(crate) fn switch(&mut self, label: &str, value: &mut bool) {
        self.choice(label, value, &[false, true], |on| if on { "On" } else { "Off" }.to_owned());
    }

    /// A button that Escape, or a gamepad's B, presses too.
    pub(crate) fn back(&mut self, label: &str) -> bool {
        self.button(label) || self.nav == Some(Nav::Back)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where the focus is after each press, in a form of three widgets.
    fn after<const N: usize>(presses: [Option<Nav>; N]) -> [usize; N] {
        let mut focus = Focus::default();
        presses.map(|press| {
            focus.step(press);
            focus.count = 3;
            focus.index
        })
    }

    #[test]
    fn a_press_in_a_forms_very_first_frame_counts_and_the_focus_goes_round() {
        assert_eq!(after([Some(Nav::Down); 3]), [1, 2, 0]);
        assert_eq!(after([Some(Nav::Up), None, Some(Nav::Up)])[1..], [2, 1]);
    }
}
