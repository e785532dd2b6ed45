//! Keyboard, mouse, touch and gamepad, made to look alike.

mod events;
mod gamepad;
mod keys;
mod piloting;
mod pointer;
mod thumbs;

use std::time::Duration;

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::prelude::{KeyCode, Vec2, simulate_mouse_with_touch};

use events::Events;
use gamepad::{Pad, Pads};
pub(crate) use keys::{Bindings, BoundKey, KeyboardLayout};
pub(crate) use piloting::{Piloting, Steering};
use pointer::Press;
pub(crate) use thumbs::ThumbPad;

use super::canvas::Canvas;
use crate::platform;

/// What a press means in a menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Nav {
    Up,
    Down,
    Left,
    Right,
    Next,
    Previous,
    Accept,
    Back,
    Erase,
    Paste,
}

/// Where a [`Nav`] came from, for screens on which the same keys also fly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum NavSource {
    #[default]
    Keyboard,
    Buttons,
    Stick,
}

/// What the player is using, so that hints and controls can suit it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Device {
    #[default]
    Keyboard,
    Mouse,
    Gamepad,
    Touch,
}

impl Device {
    /// Whether there is probably a keyboard within reach.
    pub(crate) fn has_keys(self) -> bool {
        matches!(self, Self::Keyboard | Self::Mouse)
    }

    /// `label`, and for those with a keyboard, the `key` that does the same.
    pub(crate) fn with_key(self, label: &str, key: &str) -> String {
        if self.has_keys() { format!("{label} ({key})") } else { label.to_owned() }
    }
}

/// One frame's input. It holds one press at most, so that quick typing keeps its order.
#[derive(Clone, Debug, Default)]
pub(crate) struct InputFrame {
    /// The device that was used last.
    pub(crate) device: Device,
    /// The time since the frame before.
    pub(crate) elapsed: Duration,
    pub(crate) nav: Option<Nav>,
    /// Whether `nav` comes from a key that is being held down.
    pub(crate) is_repeat: bool,
    pub(crate) source: NavSource,
    /// The key that went down, by the letter on it.
    pub(crate) key: Option<KeyCode>,
    pub(crate) typed: Option<char>,
    /// Where the mouse is, if it has moved.
    pub(crate) hover: Option<Vec2>,
    /// A click or a tap. It counts on release, since until then it may become a drag.
    pub(crate) click: Option<Vec2>,
    /// Whether `click` has come hard on another in the same place.
    pub(crate) is_second_tap: bool,
    pub(crate) contacts: Vec<Press>,
    /// How far the mouse's wheel scrolls, downwards.
    pub(crate) wheel: f32,
    pub(crate) pad: Pad,
}

impl InputFrame {
    /// Takes everything that was pressed, for a dialog to have, so that what lies under it sees nothing.
    pub(crate) fn take(&mut self) -> Self {
        let idle = Self { device: self.device, elapsed: self.elapsed, ..Self::default() };
        std::mem::replace(self, idle)
    }
}

pub(crate) struct Devices {
    pub(crate) layout: KeyboardLayout,
    pub(crate) piloting: Piloting,
    subscriber: usize,
    events: Events,
    gamepads: Pads,
}

impl Devices {
    pub(crate) fn new() -> Self {
        simulate_mouse_with_touch(false);
        let mouse_is_a_finger = platform::mouse_is_a_finger();
        let is_touched = mouse_is_a_finger || platform::is_touch_screen();
        let device = if is_touched { Device::Touch } else { Device::Keyboard };
        // The first frame is idle, so that the first form has been laid out before it is clicked.
        let events = Events {
            device,
            mouse_is_a_finger,
            presses: [InputFrame::default()].into(),
            ..Events::default()
        };
        Self {
            layout: KeyboardLayout::current(),
            piloting: Piloting::default(),
            subscriber: register_input_subscriber(),
            events,
            gamepads: Pads::new(),
        }
    }

    pub(crate) fn poll(&mut self, canvas: &Canvas, elapsed: Duration) -> InputFrame {
        let events = &mut self.events;
        events.scale = 1.0 / canvas.pixels_per_unit();
        repeat_all_miniquad_input(events, self.subscriber);

        let pad = self.gamepads.poll();
        let buttons = pad.pressed.iter().filter_map(|&button| gamepad::nav(button));
        let flick = self.gamepads.flick(pad.stick).map(|nav| (nav, NavSource::Stick));
        for (nav, source) in buttons.map(|nav| (nav, NavSource::Buttons)).chain(flick) {
            events.device = Device::Gamepad;
            events.presses.push_back(InputFrame {
                nav: Some(nav),
                source,
                ..InputFrame::default()
            });
        }
        InputFrame {
            device: events.device,
            elapsed,
            hover: events.hover.take(),
            contacts: events.contacts.next_frame(),
            wheel: std::mem::take(&mut events.wheel),
            pad,
            ..events.presses.pop_front().unwrap_or_default()
        }
    }
}
