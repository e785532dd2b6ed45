//! Gamepads, through gilrs.

use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::{Axis, EventType, Gilrs, GilrsBuilder};
use latehome_shared::vector::vec2;

use crate::platform::{Button, Gamepad};

const BUTTONS: [(gilrs::Button, Button); 15] = [
    (gilrs::Button::South, Button::South),
    (gilrs::Button::East, Button::East),
    (gilrs::Button::West, Button::West),
    (gilrs::Button::North, Button::North),
    (gilrs::Button::LeftTrigger, Button::LeftBumper),
    (gilrs::Button::RightTrigger, Button::RightBumper),
    (gilrs::Button::LeftTrigger2, Button::LeftTrigger),
    (gilrs::Button::RightTrigger2, Button::RightTrigger),
    (gilrs::Button::Select, Button::Select),
    (gilrs::Button::Start, Button::Start),
    (gilrs::Button::RightThumb, Button::RightStick),
    (gilrs::Button::DPadUp, Button::Up),
    (gilrs::Button::DPadDown, Button::Down),
    (gilrs::Button::DPadLeft, Button::Left),
    (gilrs::Button::DPadRight, Button::Right),
];

/// `Gamepads::default()` never finds any.
#[derive(Default)]
pub(crate) struct Gamepads(Option<Gilrs>);

impl Gamepads {
    pub(crate) fn open() -> Self {
        // The default filters include a dead zone, which would add to the game's own.
        Self(GilrsBuilder::new().with_default_filters(false).set_update_state(false).build().ok())
    }

    /// Every pad that is plugged in.
    pub(crate) fn poll(&mut self) -> Vec<Gamepad> {
        let Some(gilrs) = &mut self.0 else { return Vec::new() };
        let mut presses = Vec::new();
        while let Some(event) = gilrs.next_event().filter_ev(&axis_dpad_to_button, gilrs) {
            gilrs.update(&event);
            if let EventType::ButtonPressed(button, _) = event.event {
                presses.push((event.id, button));
            }
        }
        let pads = gilrs.gamepads().map(|(id, pad)| {
            let stick = |x, y| vec2(pad.value(x).into(), (-pad.value(y)).into());
            Gamepad {
                left_stick: stick(Axis::LeftStickX, Axis::LeftStickY),
                right_stick: stick(Axis::RightStickX, Axis::RightStickY),
                held: buttons_that(|button| pad.is_pressed(button)),
                pressed: buttons_that(|button| presses.contains(&(id, button))),
            }
        });
        pads.collect()
    }
}

fn buttons_that(test: impl Fn(gilrs::Button) -> bool) -> Vec<Button> {
    BUTTONS.into_iter().filter_map(|(theirs, ours)| test(theirs).then_some(ours)).collect()
}
