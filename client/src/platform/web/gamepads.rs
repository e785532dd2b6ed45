//! Gamepads, through the browser's Gamepad API.

use latehome_shared::vector::vec2;
use serde::Deserialize;

use super::js;
use crate::platform::{Button, Gamepad};

/// Each button's index in the API's standard mapping.
const BUTTONS: [(usize, Button); 15] = [
    (0, Button::South),
    (1, Button::East),
    (2, Button::West),
    (3, Button::North),
    (4, Button::LeftBumper),
    (5, Button::RightBumper),
    (6, Button::LeftTrigger),
    (7, Button::RightTrigger),
    (8, Button::Select),
    (9, Button::Start),
    (11, Button::RightStick),
    (12, Button::Up),
    (13, Button::Down),
    (14, Button::Left),
    (15, Button::Right),
];

#[derive(Deserialize)]
struct PadReading {
    axes: [f64; 4],
    held: Vec<usize>,
    pressed: Vec<usize>,
}

#[derive(Default)]
pub(crate) struct Gamepads;

impl Gamepads {
    pub(crate) fn open() -> Self {
        Self
    }

    pub(crate) fn poll(&mut self) -> Vec<Gamepad> {
        let buttons = |indices: Vec<usize>| {
            BUTTONS
                .into_iter()
                .filter_map(|(index, button)| indices.contains(&index).then_some(button))
                .collect()
        };
        let readings: Vec<PadReading> = js::gamepads().json().unwrap_or_default();
        let pads = readings.into_iter().map(|PadReading { axes, held, pressed }| Gamepad {
            left_stick: vec2(axes[0], axes[1]),
            right_stick: vec2(axes[2], axes[3]),
            held: buttons(held),
            pressed: buttons(pressed),
        });
        pads.collect()
    }
}
