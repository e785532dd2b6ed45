//! What the keys, the mouse and the fingers have done since the last frame.

use std::cell::RefCell;

use miniquad::{EventHandler, KeyCode, MouseButton};

/// An event, as the call that tells a handler of it.
type Event = Box<dyn FnOnce(&mut dyn EventHandler)>;

/// A key, or a button of the mouse.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Switch {
    Key(KeyCode),
    Mouse(MouseButton),
}

#[derive(Default)]
pub(crate) struct Input {
    events: Vec<Event>,
    held: Vec<Switch>,
    pressed: Vec<Switch>,
    released: Vec<Switch>,
}

thread_local! {
    pub(crate) static INPUT: RefCell<Input> = RefCell::default();
}

/// Keeps an event for [`take_input`].
pub(crate) fn queue(event: impl FnOnce(&mut dyn EventHandler) + 'static) {
    INPUT.with_borrow_mut(|input| input.events.push(Box::new(event)));
}

impl Input {
    pub(crate) fn press(&mut self, switch: Switch, is_repeat: bool) {
        if !self.held.contains(&switch) {
            self.held.push(switch);
        }
        if !is_repeat {
            self.pressed.push(switch);
        }
    }

    /// Lets go of each held switch that `is_meant`.
    pub(crate) fn release(&mut self, is_meant: impl Fn(Switch) -> bool) {
        self.released.extend(self.held.extract_if(.., |switch| is_meant(*switch)));
    }

    pub(crate) fn end_frame(&mut self) {
        *self = Self { held: std::mem::take(&mut self.held), ..Self::default() };
    }
}

/// Tells `handler` of each event since the last frame, in order.
pub fn take_input(handler: &mut dyn EventHandler) {
    let events = INPUT.with_borrow_mut(|input| std::mem::take(&mut input.events));
    events.into_iter().for_each(|event| event(handler));
}

/// Whether `key` is held now.
pub fn is_key_down(key: KeyCode) -> bool {
    INPUT.with_borrow(|input| input.held.contains(&Switch::Key(key)))
}

/// Whether `key` has gone down since the last frame, even if it is up again.
pub fn is_key_pressed(key: KeyCode) -> bool {
    INPUT.with_borrow(|input| input.pressed.contains(&Switch::Key(key)))
}

/// Whether `button` is held now.
pub fn is_mouse_button_down(button: MouseButton) -> bool {
    INPUT.with_borrow(|input| input.held.contains(&Switch::Mouse(button)))
}

/// Whether `button` has gone down since the last frame, even if it is up again.
pub fn is_mouse_button_pressed(button: MouseButton) -> bool {
    INPUT.with_borrow(|input| input.pressed.contains(&Switch::Mouse(button)))
}

/// Whether `button` has come up since the last frame.
pub fn is_mouse_button_released(button: MouseButton) -> bool {
    INPUT.with_borrow(|input| input.released.contains(&Switch::Mouse(button)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_within_a_frame_counts_once_and_a_held_key_stays_down() {
        let (tapped, held) = (KeyCode::Space, KeyCode::Up);
        let states = || [tapped, held].map(|key| (is_key_pressed(key), is_key_down(key)));
        INPUT.with_borrow_mut(|input| {
            input.press(Switch::Key(tapped), false);
            input.press(Switch::Key(held), false);
            input.release(|switch| switch == Switch::Key(tapped));
        });
        assert_eq!(states(), [(true, false), (true, true)]);
        INPUT.with_borrow_mut(|input| {
            input.end_frame();
            input.press(Switch::Key(held), true);
        });
        assert_eq!(states(), [(false, false), (false, true)]);
    }
}
