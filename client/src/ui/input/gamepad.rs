//! Gamepads, through gilrs. Any that is plugged in will do.

use gilrs::{Axis, Button, EventType, Gilrs};
use latehome_shared::vector::{Vec2, vec2};

use super::Nav;

/// A stick this near its centre is at rest, and one this far over counts as a press in a menu.
const DEAD_ZONE: f64 = 0.2;
const TILT: f64 = 0.6;

/// The pads in one frame.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pad {
    pub(super) stick: Vec2,
    pub(super) cross: Vec2,
    pub(super) aim: Vec2,
    /// Whether the left trigger and the left bumper are held.
    pub(super) guns: [bool; 2],
    pub(crate) pressed: Vec<Button>,
}

pub(super) struct Gamepads {
    gilrs: Option<Gilrs>,
    tilted: Option<Nav>,
}

impl Gamepads {
    pub(super) fn new() -> Self {
        Self { gilrs: Gilrs::new().ok(), tilted: None }
    }

    pub(super) fn poll(&mut self) -> Pad {
        let Some(gilrs) = &mut self.gilrs else { return Pad::default() };
        let events = std::iter::from_fn(|| gilrs.next_event());
        let pressed = events.filter_map(|each| {
            if let EventType::ButtonPressed(button, _) = each.event { Some(button) } else { None }
        });
        let mut pad = Pad { pressed: pressed.collect(), ..Pad::default() };
        for (_, each) in gilrs.gamepads() {
            let held = |button| f64::from(each.is_pressed(button));
            pad.stick += beyond_dead_zone(vec2(
                each.value(Axis::LeftStickX).into(),
                (-each.value(Axis::LeftStickY)).into(),
            ));
            pad.aim += beyond_dead_zone(vec2(
                each.value(Axis::RightStickX).into(),
                (-each.value(Axis::RightStickY)).into(),
            ));
            pad.guns[0] |= each.is_pressed(Button::LeftTrigger2);
            pad.guns[1] |= each.is_pressed(Button::LeftTrigger);
            pad.cross += vec2(
                held(Button::DPadRight) - held(Button::DPadLeft),
                held(Button::DPadDown) - held(Button::DPadUp),
            );
        }
        pad
    }

    /// The way that the stick has just been pushed, if it has.
    pub(super) fn flick(&mut self, stick: Vec2) -> Option<Nav> {
        let tilted = (stick.length() > TILT).then(|| Nav::towards(super::nearest_direction(stick)));
        let before = std::mem::replace(&mut self.tilted, tilted);
        tilted.filter(|_| tilted != before)
    }
}

/// Rescaled, so that thrust rises from nothing at the dead zone's edge.
fn beyond_dead_zone(stick: Vec2) -> Vec2 {
    stick.unit() * ((stick.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
}

pub(super) fn nav(button: Button) -> Option<Nav> {
    Some(match button {
        Button::DPadUp => Nav::Up,
        Button::DPadDown => Nav::Down,
        Button::DPadLeft => Nav::Left,
        Button::DPadRight => Nav::Right,
        Button::South => Nav::Accept,
        Button::East | Button::Start => Nav::Back,
        Button::West => Nav::Erase,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_resting_stick_gives_no_thrust_and_a_full_one_gives_all_of_it() {
        let lengths = [0.15, 0.6, 1.0, 1.3].map(|x| beyond_dead_zone(vec2(x, 0.0)).length());
        assert_eq!(lengths.map(|length| (length * 100.0).round()), [0.0, 50.0, 100.0, 100.0]);
    }

    #[test]
    fn a_held_stick_moves_a_menu_once() {
        let mut pads = Gamepads { gilrs: None, tilted: None };
        let moves = [1.0, 1.0, 0.0, 1.0].map(|y| pads.flick(vec2(0.0, y)));
        assert_eq!(moves, [Some(Nav::Down), None, None, Some(Nav::Down)]);
    }
}
