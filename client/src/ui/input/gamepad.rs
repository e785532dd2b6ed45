//! Gamepads, all taken as one. Any that is plugged in will do.

use latehome_shared::flight::Direction;
use latehome_shared::vector::{Vec2, vec2};

use super::Nav;
use crate::platform::{Button, Gamepads};
use crate::ui::rotation::nearest_direction;

/// A stick this near its centre is at rest, and one this far over counts as a press in a menu.
const DEAD_ZONE: f64 = 0.2;
const TILT: f64 = 0.6;

/// The pads in one frame.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pad {
    pub(super) stick: Vec2,
    pub(super) cross: Vec2,
    pub(crate) aim: Vec2,
    pub(super) held: Vec<Button>,
    pub(crate) pressed: Vec<Button>,
}

pub(super) struct Pads {
    devices: Gamepads,
    tilted: Option<Nav>,
}

impl Pads {
    pub(super) fn new() -> Self {
        Self { devices: Gamepads::open(), tilted: None }
    }

    pub(super) fn poll(&mut self) -> Pad {
        let mut pad = Pad::default();
        for each in self.devices.poll() {
            let held = |button| f64::from(each.held.contains(&button));
            pad.pressed.extend(&each.pressed);
            pad.stick += beyond_dead_zone(each.left_stick);
            pad.aim += beyond_dead_zone(each.right_stick);
            pad.held.extend(&each.held);
            pad.cross += vec2(
                held(Button::Right) - held(Button::Left),
                held(Button::Down) - held(Button::Up),
            );
        }
        pad
    }

    /// The way that the stick has just been pushed, if it has.
    pub(super) fn flick(&mut self, stick: Vec2) -> Option<Nav> {
        let tilted = (stick.length() > TILT).then(|| match nearest_direction(stick) {
            Direction::Left => Nav::Left,
            Direction::Right => Nav::Right,
            Direction::Up => Nav::Up,
            Direction::Down => Nav::Down,
        });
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
        Button::Up => Nav::Up,
        Button::Down => Nav::Down,
        Button::Left => Nav::Left,
        Button::Right => Nav::Right,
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
        let mut pads = Pads { devices: Gamepads::default(), tilted: None };
        let moves = [1.0, 1.0, 0.0, 1.0].map(|y| pads.flick(vec2(0.0, y)));
        assert_eq!(moves, [Some(Nav::Down), None, None, Some(Nav::Down)]);
    }
}
