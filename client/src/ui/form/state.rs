//! What a form remembers between frames: its focus, how far it is scrolled, and its own size.

use std::ops::Range;

use macroquad::prelude::{KeyCode, Rect};

use crate::ui::input::{InputFrame, Nav};
use crate::ui::layout::{GAP, TARGET};

/// How far one press of up or down scrolls, where there is no widget to go to.
const KEY_STEP: f32 = 2.0 * TARGET;
/// Units a second that a gamepad's right stick scrolls.
const STICK_SPEED: f32 = 900.0;
/// The seconds in which a flung list loses most of its speed.
const GLIDE: f32 = 0.3;

/// Where a widget is.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum WidgetPlace {
    /// In the body, between these distances from its top.
    Row(Range<f32>),
    Footer,
}

/// What laying a form out has found. A form is laid out as it is drawn, so its panel and its keys go
/// by the measure of the frame before.
#[derive(Clone, Debug, Default)]
pub(super) struct Measure {
    /// The widgets, in the order that the focus visits them.
    pub(super) slots: Vec<WidgetPlace>,
    /// The height of the whole body.
    pub(super) height: f32,
}

impl Measure {
    pub(super) fn actions(&self) -> usize {
        self.slots.iter().filter(|slot| **slot == WidgetPlace::Footer).count()
    }
}

/// A screen keeps one of these for each of its forms.
#[derive(Clone, Debug, Default)]
pub(crate) struct FormState {
    /// The widget that the keys act on, counting in the order that they are added.
    pub(crate) focus: usize,
    pub(super) scroll: f32,
    /// How fast a flung list is still scrolling, in units a second.
    glide: f32,
    /// Whether a key has gone down since it opened. One that was already held was flying a ship.
    has_had_a_press: bool,
    /// Where in the footer the last tap was, and the label that it had there.
    last_tapped: Option<(usize, String)>,
    /// `None` before the first frame.
    pub(super) measure: Option<Measure>,
}

impl FormState {
    /// Whether the form has yet to have a frame.
    pub(crate) fn is_new(&self) -> bool {
        self.measure.is_none()
    }

    /// The height of the whole body, as it was last laid out.
    pub(crate) fn height(&self) -> f32 {
        self.measure.as_ref().map_or(0.0, |measure| measure.height)
    }

    /// Whether a tap on the footer's `cell` counts. The second half of a double tap doesn't, if the
    /// first has changed the button's `label`: it would undo what the first did.
    pub(super) fn counts_tap(&mut self, cell: usize, label: &str, is_second_tap: bool) -> bool {
        let has_changed = |(at, then): &(usize, String)| *at == cell && then != label;
        if is_second_tap && self.last_tapped.as_ref().is_some_and(has_changed) {
            return false;
        }
        self.last_tapped = Some((cell, label.to_owned()));
        true
    }

    /// Begins a frame in which the body shows through `window`, and gives the last one's measure.
    pub(super) fn begin(&mut self, input: &InputFrame, window: Rect) -> Option<Measure> {
        let last = self.measure.replace(Measure::default());
        self.has_had_a_press |= input.nav.is_some() && !input.is_repeat;
        let nav = input.nav.filter(|_| self.has_had_a_press);
        match (&last, nav) {
            (Some(last), _) => {
                let most = (last.height - window.h).max(0.0);
                self.navigate(nav, last, window.h, most);
                self.scroll = (self.scroll + self.scrolled(input, window)).clamp(0.0, most);
            }
            (None, Some(Nav::Down | Nav::Next)) => self.focus = self.focus.saturating_add(1),
            (None, Some(Nav::Up | Nav::Previous)) => self.focus = self.focus.wrapping_sub(1),
            (None, _) => {}
        }
        last
    }

    /// Moves the focus, going round at the ends. What lies beyond the first or the last row is
    /// scrolled into view before the focus leaves it.
    fn navigate(&mut self, nav: Option<Nav>, last: &Measure, shown: f32, most: f32) {
        let count = last.slots.len().max(1);
        self.focus = self.focus.min(count - 1);
        let is_row = |slot: &WidgetPlace| *slot != WidgetPlace::Footer;
        let ends = [last.slots.iter().position(is_row), last.slots.iter().rposition(is_row)];
        let [at_first, at_last] = ends.map(|end| end.is_none_or(|end| end == self.focus));
        let in_footer = last.slots.get(self.focus) == Some(&WidgetPlace::Footer);
        let step = match nav {
            Some(Nav::Up) if at_first && self.scroll > 0.0 => return self.scroll -= KEY_STEP,
            Some(Nav::Down) if at_last && self.scroll < most => return self.scroll += KEY_STEP,
            Some(Nav::Up | Nav::Previous) => count - 1,
            Some(Nav::Down | Nav::Next) => 1,
            Some(Nav::Left) if in_footer => count - 1,
            Some(Nav::Right) if in_footer => 1,
            _ => return,
        };
        let sideways = matches!(nav, Some(Nav::Left | Nav::Right));
        let mut onwards = (1..=count).map(|steps| (self.focus + steps * step) % count);
        let next = onwards.find(|&index| !sideways || last.slots[index] == WidgetPlace::Footer);
        self.focus = next.unwrap_or(self.focus);
        if let Some(WidgetPlace::Row(row)) = last.slots.get(self.focus) {
            // A little of the next row shows, to say that there is more.
            let margin = GAP + TARGET / 2.0;
            self.scroll = self.scroll.max(row.end + margin - shown).min(row.start - margin);
        }
    }

    /// How far fingers, the wheel, the page keys and the right stick scroll in this frame.
    fn scrolled(&mut self, input: &InputFrame, window: Rect) -> f32 {
        let seconds = input.elapsed.as_secs_f32().max(0.001);
        let dragged = match input.contacts.iter().find(|contact| window.contains(contact.from)) {
            Some(contact) => {
                let by = if contact.dragged { -contact.moved.y } else { 0.0 };
                self.glide = if contact.began { 0.0 } else { (self.glide + by / seconds) / 2.0 };
                by
            }
            None => {
                self.glide *= (-seconds / GLIDE).exp();
                self.glide * seconds
            }
        };
        let paged = match input.key {
            Some(KeyCode::PageUp) => TARGET - window.h,
            Some(KeyCode::PageDown) => window.h - TARGET,
            _ => 0.0,
        };
        dragged + paged + input.wheel + input.pad.aim.y as f32 * STICK_SPEED * seconds
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WINDOW: Rect = Rect::new(0.0, 0.0, 300.0, 200.0);

    /// The focus and the scroll after each press, in a body `height` tall with `rows` at its top.
    fn after(presses: &[Option<Nav>], rows: u8, height: f32) -> Vec<(usize, f32)> {
        let row = |index| WidgetPlace::Row(f32::from(index) * 50.0..f32::from(index) * 50.0 + 44.0);
        let slots =
            Vec::from_iter((0..rows).map(row).chain([WidgetPlace::Footer, WidgetPlace::Footer]));
        let mut state = FormState::default();
        let press = |&nav| {
            state.begin(&InputFrame { nav, ..InputFrame::default() }, WINDOW);
            state.measure = Some(Measure { slots: slots.clone(), height });
            (state.focus, state.scroll)
        };
        presses.iter().map(press).collect()
    }

    #[test]
    fn a_press_in_a_forms_very_first_frame_counts_and_the_focus_goes_round() {
        assert_eq!(after(&[Some(Nav::Down); 3], 1, 44.0), [(1, 0.0), (2, 0.0), (0, 0.0)]);
        assert_eq!(
            after(&[Some(Nav::Up), None, Some(Nav::Up)], 1, 44.0)[1..],
            [(2, 0.0), (1, 0.0)]
        );
    }

    #[test]
    fn a_key_still_held_from_a_race_does_not_move_the_focus() {
        let mut state = FormState::default();
        state.begin(
            &InputFrame { nav: Some(Nav::Down), is_repeat: true, ..InputFrame::default() },
            WINDOW,
        );
        assert_eq!(state.focus, 0);
    }

    #[test]
    fn a_double_tap_does_not_undo_ready_but_a_later_tap_does() {
        let mut state = FormState::default();
        let taps =
            [("Ready", false), ("Not ready", true), ("Not ready", true), ("Not ready", false)];
        let counted = taps.map(|(label, is_second)| state.counts_tap(0, label, is_second));
        assert_eq!(counted, [true, false, false, true]);
    }

    #[test]
    fn the_row_in_focus_is_always_in_view() {
        for (focus, scroll) in after(&[Some(Nav::Down); 30], 10, 494.0) {
            let top = 50.0 * focus as f32 - scroll;
            assert!(focus >= 10 || (0.0..=WINDOW.h - 44.0).contains(&top), "{focus} at {top}");
        }
    }

    #[test]
    fn a_table_with_no_widgets_scrolls_to_its_end_while_left_and_right_work_the_footer() {
        let presses = [None, Some(Nav::Down), Some(Nav::Down), Some(Nav::Right), Some(Nav::Up)];
        assert_eq!(after(&presses, 0, 300.0)[1..], [(0, 88.0), (0, 100.0), (1, 100.0), (1, 12.0)]);
    }
}
