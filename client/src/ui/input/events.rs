//! The window system's events, queued so that each frame gets one press.

use std::collections::VecDeque;
use std::time::Duration;

use latehome_net::Timestamp;
use macroquad::miniquad::{EventHandler, KeyMods, TouchPhase};
use macroquad::prelude::{KeyCode, MouseButton, Vec2, vec2};

use super::pointer::{Pointer, Presses};
use super::{Device, InputFrame, Nav};
use crate::platform;

/// Canvas units to one of the wheel's. X11 counts notches, and the other systems something like px.
const WHEEL_STEP: f32 = if cfg!(target_os = "linux") { 60.0 } else { 0.5 };
/// Two taps within this time and distance of each other are a double tap.
const DOUBLE_TAP_TIME: Duration = Duration::from_millis(500);
const DOUBLE_TAP_DISTANCE: f32 = 30.0;

#[derive(Debug, Default)]
pub(super) struct Events {
    pub(super) presses: VecDeque<InputFrame>,
    pub(super) contacts: Presses,
    /// Canvas units to a pixel of the window system's.
    pub(super) scale: f32,
    /// The device that was used last.
    pub(super) device: Device,
    /// Where the mouse has moved to, and how far its wheel has scrolled, in this frame.
    pub(super) hover: Option<Vec2>,
    pub(super) wheel: f32,
    pub(super) mouse_is_a_finger: bool,
    /// When and where the last click or tap was.
    pub(super) last_tap: Option<(Timestamp, Vec2)>,
}

impl Events {
    fn mouse(&self) -> Pointer {
        if self.mouse_is_a_finger { Pointer::Finger(u64::MAX) } else { Pointer::Mouse }
    }

    fn release(&mut self, pointer: Pointer, at: Vec2) {
        if let Some(click) = self.contacts.release(pointer, at) {
            let now = platform::now();
            let is_second_tap = self.last_tap.replace((now, click)).is_some_and(|(then, there)| {
                now < then + DOUBLE_TAP_TIME && click.distance(there) < DOUBLE_TAP_DISTANCE
            });
            // A click may open a form, which needs a frame to lay itself out before it can be clicked.
            self.presses.extend([
                InputFrame { click: Some(click), is_second_tap, ..InputFrame::default() },
                InputFrame::default(),
            ]);
        }
    }
}

/// macOS reports its arrow and function keys as characters of this range.
fn is_text(typed: char) -> bool {
    !typed.is_control() && !('\u{f700}'..='\u{f8ff}').contains(&typed)
}

/// Alt Gr, which types letters, comes as Ctrl and Alt together.
fn is_shortcut(mods: KeyMods) -> bool {
    (mods.ctrl && !mods.alt) || mods.logo
}

fn nav(key: KeyCode, mods: KeyMods) -> Option<Nav> {
    Some(match key {
        KeyCode::Up => Nav::Up,
        KeyCode::Down => Nav::Down,
        KeyCode::Left => Nav::Left,
        KeyCode::Right => Nav::Right,
        KeyCode::Tab if mods.shift => Nav::Previous,
        KeyCode::Tab => Nav::Next,
        KeyCode::Enter | KeyCode::KpEnter => Nav::Accept,
        KeyCode::Escape => Nav::Back,
        KeyCode::Backspace => Nav::Erase,
        KeyCode::V if is_shortcut(mods) => Nav::Paste,
        _ => return None,
    })
}

impl EventHandler for Events {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn key_down_event(&mut self, key: KeyCode, mods: KeyMods, repeat: bool) {
        self.device = Device::Keyboard;
        let nav = nav(key, mods).filter(|nav| !repeat || !matches!(nav, Nav::Accept | Nav::Back));
        if !repeat || (nav.is_some() && self.presses.is_empty()) {
            let key = (!repeat).then_some(key);
            self.presses.push_back(InputFrame {
                nav,
                key,
                is_repeat: repeat,
                ..InputFrame::default()
            });
        }
    }

    fn char_event(&mut self, typed: char, mods: KeyMods, repeat: bool) {
        if !is_text(typed) || is_shortcut(mods) || (repeat && !self.presses.is_empty()) {
            return;
        }
        let is_bare_key =
            |it: &&mut InputFrame| it.key.is_some() && it.nav.is_none() && it.typed.is_none();
        match self.presses.back_mut().filter(is_bare_key) {
            Some(its_key) => its_key.typed = Some(typed),
            None => {
                self.presses.push_back(InputFrame { typed: Some(typed), ..InputFrame::default() })
            }
        }
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.hover = Some(vec2(x, y) * self.scale);
        self.contacts.drag(self.mouse(), vec2(x, y) * self.scale);
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        self.wheel -= y * WHEEL_STEP;
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.device = if self.mouse_is_a_finger { Device::Touch } else { Device::Mouse };
        if button == MouseButton::Left {
            self.contacts.press(self.mouse(), vec2(x, y) * self.scale, platform::now());
        }
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        if button == MouseButton::Left {
            self.release(self.mouse(), vec2(x, y) * self.scale);
        }
    }

    fn touch_event(&mut self, phase: TouchPhase, id: u64, x: f32, y: f32) {
        let (finger, at) = (Pointer::Finger(id), vec2(x, y) * self.scale);
        self.device = Device::Touch;
        match phase {
            TouchPhase::Started => self.contacts.press(finger, at, platform::now()),
            TouchPhase::Moved => drop(self.contacts.drag(finger, at)),
            TouchPhase::Ended => self.release(finger, at),
            TouchPhase::Cancelled => self.contacts.cancel(finger),
        }
    }

    /// A window that has been put away hears of no releases.
    fn window_minimized_event(&mut self) {
        self.contacts = Presses::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_arrow_key_on_a_mac_types_nothing() {
        let mut events = Events::default();
        "a\u{f702}é".chars().for_each(|typed| events.char_event(typed, KeyMods::default(), false));
        assert_eq!(String::from_iter(events.presses.iter().filter_map(|it| it.typed)), "aé");
    }

    #[test]
    fn a_touch_that_is_cancelled_or_left_behind_neither_taps_nor_stays_down() {
        let mut events = Events::default();
        events.touch_event(TouchPhase::Started, 1, 0.0, 0.0);
        events.window_minimized_event();
        events.touch_event(TouchPhase::Started, 2, 0.0, 0.0);
        events.touch_event(TouchPhase::Cancelled, 2, 0.0, 0.0);
        assert!(events.presses.is_empty() && events.contacts.next_frame().is_empty());
    }
}
