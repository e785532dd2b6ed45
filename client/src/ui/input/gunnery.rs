//! Aiming and firing, in a race with weapons.

use std::time::Duration;

use latehome_net::Timestamp;
use latehome_shared::flight::{Input, Weapon};
use latehome_shared::vector::{Vec2 as World, vec2 as world};
use macroquad::prelude::{
    MouseButton, Vec2, is_key_down, is_key_pressed, is_mouse_button_down, is_mouse_button_pressed,
};

use super::{Bindings, Devices, Frame};

/// The pointer aims for this long after it was last used, and then the nose follows the thrust again.
const POINTING: Duration = Duration::from_secs(2);

impl Devices {
    /// Adds the aim and the trigger to what [`Devices::flying`] gave. `ship` is where it is on the canvas.
    pub(crate) fn arm(
        &mut self,
        [tapped, held]: [Input; 2],
        frame: &Frame,
        keys: &Bindings,
        ship: Vec2,
        now: Timestamp,
    ) -> [Input; 2] {
        let guns = [
            (Weapon::Driver, keys.driver, MouseButton::Middle, frame.pad.guns[1]),
            (Weapon::Beam, keys.beam, MouseButton::Right, frame.pad.guns[0]),
        ];
        if frame.hover.is_some() || guns.iter().any(|gun| is_mouse_button_down(gun.2)) {
            self.pointed = Some(now);
        }
        let pointer =
            self.pointed.filter(|&then| now < then + POINTING).map(|_| self.pointer - ship);
        let aim = Some(frame.pad.aim)
            .filter(|&stick| stick != World::ZERO)
            .or(pointer.map(|way| world(way.x.into(), way.y.into())));
        let trigger = |or_tapped: bool| {
            let pulled = guns.iter().find(|&&(_, keys, button, pad)| {
                let mut keys = keys.into_iter().map(|key| self.layout.reported(key.0));
                pad || is_mouse_button_down(button)
                    || (or_tapped && is_mouse_button_pressed(button))
                    || keys.any(|key| is_key_down(key) || (or_tapped && is_key_pressed(key)))
            });
            pulled.map(|gun| gun.0)
        };
        [
            tapped.with_aim(aim).with_trigger(trigger(true)),
            held.with_aim(aim).with_trigger(trigger(false)),
        ]
    }
}
