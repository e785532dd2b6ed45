//! Things to press.

use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::canvas::Canvas;
use super::input::InputFrame;
use super::layout::{Area, GAP, TARGET};
use super::palette::{BUTTON, FUEL, SPACE, TEXT};
use super::text::Style;

/// The smallest window that every screen is laid out for, either way up.
const SMALLEST_WINDOW: Vec2 = vec2(640.0, 360.0);

/// A place that can be pressed. It is never less than [`TARGET`] either way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TapTarget(Rect);

impl TapTarget {
    /// A `place` that is too small is grown, and would then overlap its neighbours. So that is a
    /// fault in the layout, and stops a debug build.
    pub(crate) fn new(canvas: &Canvas, place: Rect) -> Self {
        let window = canvas.viewport.size;
        debug_assert!(
            place.size().min_element() >= TARGET - 0.01
                || vec2(window.max_element(), window.min_element()).cmplt(SMALLEST_WINDOW).any(),
            "{place:?} is too small for a finger, in a window of {window}"
        );
        Self(Rect::around(place.center(), place.size().max(Vec2::splat(TARGET))))
    }

    /// Where the target was clicked or tapped in this frame, if it was.
    pub(crate) fn click(self, input: &InputFrame) -> Option<Vec2> {
        input.click.filter(|&at| self.0.contains(at))
    }

    /// Whether a finger or the mouse's button is down on it, and has not been dragged.
    pub(crate) fn is_held(self, input: &InputFrame) -> bool {
        input.contacts.iter().any(|contact| !contact.dragged && self.0.contains(contact.from))
    }

    /// Where a finger or pointer that came down on it is now.
    pub(crate) fn grip(self, input: &InputFrame) -> Option<Vec2> {
        input.contacts.iter().find(|contact| self.0.contains(contact.from)).map(|held| held.at)
    }
}

/// Paints a button's background, and gives the colour to write on it with.
pub(super) fn face(canvas: &Canvas, place: Rect, is_lit: bool) -> Color {
    canvas.panel(place, if is_lit { FUEL } else { BUTTON });
    if is_lit { SPACE } else { TEXT }
}

/// A button outside any form, for fingers and the mouse. It says whether it was pressed.
pub(crate) fn button(canvas: &Canvas, input: &InputFrame, place: Rect, label: &str) -> bool {
    canvas.list_target(label, place);
    let target = TapTarget::new(canvas, place);
    let ink = face(canvas, place, target.is_held(input));
    canvas.caption(label, place.padded(GAP), Style::BODY.tinted(ink).centred());
    target.click(input).is_some()
}

/// A button with a picture, which `icon` draws about the centre and in the colour that it is given.
pub(crate) fn icon_button(
    canvas: &Canvas,
    input: &InputFrame,
    place: Rect,
    name: &str,
    icon: impl FnOnce(Vec2, Color),
) -> bool {
    canvas.list_target(name, place);
    let target = TapTarget::new(canvas, place);
    icon(place.center(), face(canvas, place, target.is_held(input)));
    target.click(input).is_some()
}

/// A button with the three bars that stand for a menu.
pub(crate) fn menu_button(canvas: &Canvas, input: &InputFrame, place: Rect) -> bool {
    icon_button(canvas, input, place, "Menu", |centre, ink| {
        for bar in [-6.0, 0.0, 6.0] {
            canvas.rectangle(Rect::around(centre + vec2(0.0, bar), vec2(18.0, 2.0)), ink);
        }
    })
}

/// A button with a cross.
pub(crate) fn close_button(canvas: &Canvas, input: &InputFrame, place: Rect) -> bool {
    icon_button(canvas, input, place, "Close", |centre, ink| {
        for arm in [vec2(7.0, 7.0), vec2(7.0, -7.0)] {
            canvas.line(centre - arm, centre + arm, 2.0, ink);
        }
    })
}

/// A button with an eye. It is lit while the view is from the cockpit.
pub(crate) fn view_button(canvas: &Canvas, input: &InputFrame, place: Rect, is_lit: bool) -> bool {
    canvas.list_target("View", place);
    let target = TapTarget::new(canvas, place);
    let ink = face(canvas, place, is_lit || target.is_held(input));
    let lid = [-12.0, -8.0, -3.0, 3.0, 8.0, 12.0].map(|x: f32| vec2(x, 7.5 - x * x / 19.2));
    for (ends, side) in lid.windows(2).flat_map(|ends| [(ends, 1.0), (ends, -1.0)]) {
        canvas.line(place.center() + ends[0] * side, place.center() + ends[1] * side, 2.0, ink);
    }
    canvas.dot(place.center(), 4.0, ink);
    target.click(input).is_some()
}
