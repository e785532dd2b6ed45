//! From keys, mouse, thumbs and gamepad to a ship's controls. Each of them points somewhere on the
//! screen, which is turned into a direction on the course.

use std::time::Duration;

use latehome_net::Timestamp;
use latehome_shared::flight::{Direction, Input, Weapon};
use latehome_shared::vector::Vec2 as World;
use macroquad::prelude::{
    KeyCode, MouseButton, Vec2, is_key_down, is_key_pressed, is_mouse_button_down,
    is_mouse_button_pressed,
};

use super::pointer::Pointer;
use super::thumbs::{ThumbPad, Thumbs};
use super::{Bindings, BoundKey, InputFrame, KeyboardLayout};
use crate::platform::Button;
use crate::ui::rotation::{Rotation, nearest_direction};

/// The mouse's button must be held this long to thrust, so that a swipe doesn't.
const HOLD: Duration = Duration::from_millis(150);
/// The mouse aims for this long after it was last used, and then the nose follows the thrust again.
const POINTING: Duration = Duration::from_secs(2);

/// All that steering depends on, besides the input itself.
pub(crate) struct Steering<'a> {
    pub(crate) keys: &'a Bindings,
    pub(crate) layout: &'a KeyboardLayout,
    /// Where the ship is on the canvas.
    pub(crate) ship: Vec2,
    pub(crate) turn: Rotation,
    /// The way that a boost goes when nothing else says.
    pub(crate) ahead: World,
    /// The pad has buttons for guns only if the ship has guns.
    pub(crate) pad: ThumbPad,
    /// Whether a menu is showing too, which keeps a gamepad's cross and A button for itself.
    pub(crate) beside_a_menu: bool,
    pub(crate) now: Timestamp,
}

impl Steering<'_> {
    fn any(&self, keys: [BoundKey; 2], test: fn(KeyCode) -> bool) -> bool {
        keys.into_iter().any(|BoundKey(position)| test(self.layout.reported(position)))
    }
}

/// What steering remembers between frames.
#[derive(Debug, Default)]
pub(crate) struct Piloting {
    pub(crate) thumbs: Thumbs,
    mouse: Vec2,
    /// When the mouse was last used to aim.
    pointed: Option<Timestamp>,
    /// The direction key pressed most recently, which is the way that a boost goes while it is held.
    latest: Option<Direction>,
}

fn on_screen(way: World) -> Vec2 {
    Rotation::NONE.to_screen(way)
}

impl Piloting {
    /// The controls as they were at any moment of this frame, and then as they are now: a tap that
    /// began and ended within it shows only in the first.
    pub(crate) fn controls(&mut self, frame: &InputFrame, steering: &Steering<'_>) -> [Input; 2] {
        let &Steering { turn, pad, now, beside_a_menu, .. } = steering;
        let gesture = self.thumbs.update(&frame.contacts, &pad, now);
        let mut contacts = frame.contacts.iter();
        let mouse = contacts.find(|it| it.pointer == Pointer::Mouse && pad.zone.contains(it.from));
        let towards_mouse = mouse
            .filter(|mouse| now > mouse.since + HOLD)
            .map_or(Vec2::ZERO, |mouse| (mouse.at - steering.ship).normalize_or_zero());
        let cross = if beside_a_menu { World::ZERO } else { frame.pad.cross };
        let analogue = on_screen(frame.pad.stick + cross) + towards_mouse + gesture.thrust;
        let [tapped, held] = self.thrust_keys(steering).map(|keys| turn.to_course(keys + analogue));

        let is_boost = |button: &Button| {
            matches!(button, Button::RightBumper | Button::RightTrigger)
                || (*button == Button::South && !beside_a_menu)
        };
        let is_boosting = gesture.boost
            || steering.any(steering.keys.boost, is_key_pressed)
            || frame.pad.pressed.iter().any(is_boost);
        let pointed = match self.latest {
            Some(key) => turn.to_course(on_screen(key.vector())),
            None if tapped == World::ZERO => steering.ahead,
            None => tapped,
        };
        let swipe = gesture.swipe.or(mouse.and_then(|mouse| mouse.swipe(now)));
        let boost = swipe.map(|way| turn.to_course(way)).or(is_boosting.then_some(pointed));
        let tapped = Input::thrusting(tapped).with_boost(boost.map(nearest_direction));
        let held = Input::thrusting(held);
        if pad.guns.is_none() {
            return [tapped, held];
        }

        let aim = gesture.aim.or(self.aim(frame, steering)).map(|way| turn.to_course(way));
        [(tapped, true), (held, false)].map(|(input, counts_taps)| {
            input.with_aim(aim).with_trigger(gesture.trigger.or(trigger(
                frame,
                steering,
                counts_taps,
            )))
        })
    }

    /// The sum of the direction keys that have been down in this frame, and of those that still are.
    fn thrust_keys(&mut self, steering: &Steering<'_>) -> [Vec2; 2] {
        let (mut tapped, mut held) = (World::ZERO, World::ZERO);
        for (direction, keys) in steering.keys.thrusts() {
            let is_down = steering.any(keys, is_key_down);
            let was_pressed = steering.any(keys, is_key_pressed);
            held += direction.vector() * f64::from(is_down);
            tapped += direction.vector() * f64::from(is_down || was_pressed);
            self.latest = match was_pressed {
                true => Some(direction),
                false => self.latest.filter(|&latest| latest != direction || is_down),
            };
        }
        [tapped, held].map(on_screen)
    }

    /// Where the player aims: by the right stick, or by the mouse if that is in use.
    fn aim(&mut self, frame: &InputFrame, steering: &Steering<'_>) -> Option<Vec2> {
        self.mouse = frame.hover.unwrap_or(self.mouse);
        let is_firing =
            [MouseButton::Right, MouseButton::Middle].into_iter().any(is_mouse_button_down);
        if frame.hover.is_some() || is_firing {
            self.pointed = Some(steering.now);
        }
        let is_pointing = self.pointed.is_some_and(|then| steering.now < then + POINTING);
        let stick = (frame.pad.aim != World::ZERO).then(|| on_screen(frame.pad.aim));
        stick.or(is_pointing.then_some(self.mouse - steering.ship))
    }
}

/// The gun whose key or button is down, or with `counts_taps`, has been in this frame.
fn trigger(frame: &InputFrame, steering: &Steering<'_>, counts_taps: bool) -> Option<Weapon> {
    let guns = [
        (Weapon::Driver, steering.keys.driver, MouseButton::Middle, Button::LeftBumper),
        (Weapon::Beam, steering.keys.beam, MouseButton::Right, Button::LeftTrigger),
    ];
    guns.into_iter().find_map(|(weapon, keys, mouse, button)| {
        let is_down = steering.any(keys, is_key_down)
            || is_mouse_button_down(mouse)
            || frame.pad.held.contains(&button);
        let was_tapped = steering.any(keys, is_key_pressed) || is_mouse_button_pressed(mouse);
        (is_down || (counts_taps && was_tapped)).then_some(weapon)
    })
}
