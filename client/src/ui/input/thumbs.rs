//! Flying by touch: a stick that appears under one thumb, and round buttons for the other.

use latehome_net::Timestamp;
use latehome_shared::flight::Weapon;
use macroquad::prelude::{Color, Rect, Vec2};

use super::pointer::{Pointer, Press};
use crate::ui::Style;
use crate::ui::canvas::Canvas;
use crate::ui::layout::{Area, GAP};
use crate::ui::palette::{DIM, FLAME, PANEL, PATH, SPACE, TEXT};

/// How far from its centre the stick gives full thrust, and within how far it gives none.
const STICK_REACH: f32 = 44.0;
const DEAD_ZONE: f32 = 6.0;
const KNOB_RADIUS: f32 = 20.0;
/// A button's width.
const BUTTON: f32 = 68.0;

/// Where the thumbs can work.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ThumbPad {
    /// Where a finger or the mouse may come down to fly.
    pub(crate) zone: Rect,
    /// Where the stick is drawn while no thumb is on it.
    pub(crate) rest: Rect,
    pub(crate) boost: Rect,
    pub(crate) guns: Option<[(Weapon, Rect); 2]>,
}

impl ThumbPad {
    /// A pad with the stick and the buttons in the bottom corners of `corners`.
    pub(crate) fn new(zone: Rect, mut corners: Rect, is_armed: bool) -> Self {
        let rest = { corners }.cut_bottom(2.0 * STICK_REACH).cut_left(2.0 * STICK_REACH);
        let mut lowest = corners.cut_bottom(BUTTON);
        let boost = lowest.cut_right(BUTTON);
        let beam = (Weapon::Beam, lowest.cut_right(BUTTON));
        let driver = (Weapon::Driver, corners.cut_bottom(BUTTON).cut_right(BUTTON));
        Self { zone, rest, boost, guns: is_armed.then_some([beam, driver]) }
    }

    /// The places of the buttons, and of the stick at rest.
    pub(crate) fn places(&self) -> impl Iterator<Item = Rect> {
        self.guns.into_iter().flatten().map(|(_, place)| place).chain([self.boost, self.rest])
    }

    /// How high the highest of them reaches.
    pub(crate) fn top(&self) -> f32 {
        self.places().map(|place| place.y).fold(f32::INFINITY, f32::min)
    }

    /// The gun whose button `contact` came down on.
    fn gun_under(&self, contact: &Press) -> Option<Weapon> {
        let mut guns = self.guns.into_iter().flatten();
        guns.find(|(_, place)| place.contains(contact.from)).map(|(weapon, _)| weapon)
    }
}

/// What the thumbs ask for in one frame. Directions are on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Gesture {
    /// The thrust is no longer than 1.
    pub(super) thrust: Vec2,
    /// Whether the boost button has just been pressed.
    pub(super) boost: bool,
    pub(super) swipe: Option<Vec2>,
    pub(super) trigger: Option<Weapon>,
    pub(super) aim: Option<Vec2>,
}

#[derive(Clone, Copy, Debug)]
struct Stick {
    finger: Pointer,
    centre: Vec2,
    knob: Vec2,
}

/// The thumbs, followed from frame to frame.
#[derive(Debug, Default)]
pub(crate) struct Thumbs {
    stick: Option<Stick>,
    latest: Gesture,
}

impl Thumbs {
    /// The first finger down is the stick, wherever it lands. A swipe boosts, unless it is the
    /// stick's and on the left, where it is more likely a short burst of thrust.
    pub(super) fn update(&mut self, contacts: &[Press], pad: &ThumbPad, now: Timestamp) -> Gesture {
        let mut gesture = Gesture::default();
        let mut stick = self.stick.take();
        stick.take_if(|stick| contacts.iter().all(|contact| contact.pointer != stick.finger));
        for contact in contacts.iter().filter(|contact| contact.pointer != Pointer::Mouse) {
            let Press { pointer: finger, from, at, .. } = *contact;
            if let Some(weapon) = pad.gun_under(contact) {
                gesture.trigger = Some(weapon);
                gesture.aim = contact.dragged.then_some(at - from);
            } else if pad.boost.inset(-GAP).contains(from) {
                gesture.boost |= contact.began;
            } else if pad.zone.contains(from) {
                let held = stick.get_or_insert(Stick { finger, centre: from, knob: at });
                let is_stick = held.finger == finger;
                if is_stick {
                    // A thumb that overshoots drags the stick along, so that turning back is quick.
                    let tilt = (at - held.centre).clamp_length_max(STICK_REACH);
                    (held.centre, held.knob) = (at - tilt, at);
                    let strength = (tilt.length() - DEAD_ZONE).max(0.0) / (STICK_REACH - DEAD_ZONE);
                    gesture.thrust = tilt.normalize_or_zero() * strength;
                }
                if !is_stick || from.x > pad.zone.center().x {
                    gesture.swipe = gesture.swipe.or(contact.swipe(now));
                }
                stick.take_if(|_| is_stick && contact.ended);
            }
        }
        (self.stick, self.latest) = (stick, gesture);
        gesture
    }

    /// While the ship `is_towing` a flag, the cannon's button lets go of it.
    pub(crate) fn draw(&self, canvas: &Canvas, pad: &ThumbPad, can_boost: bool, is_towing: bool) {
        let (centre, knob, alpha) = match self.stick {
            Some(Stick { centre, knob, .. }) => (centre, knob, 0.6),
            None => (pad.rest.center(), pad.rest.center(), 0.2),
        };
        canvas.dot(centre, STICK_REACH, TEXT.with_alpha(0.2 * alpha));
        canvas.dotted_circle(centre, STICK_REACH, 5.0, TEXT.with_alpha(alpha));
        canvas.dot(knob, KNOB_RADIUS, TEXT.with_alpha(alpha));

        round_button(canvas, pad.boost, "Boost", if can_boost { PATH } else { DIM }, can_boost);
        for (weapon, place) in pad.guns.into_iter().flatten() {
            let is_firing = self.latest.trigger == Some(weapon);
            let label = match weapon {
                Weapon::Beam => "Beam",
                Weapon::Driver if is_towing => "Let go",
                Weapon::Driver => "Cannon",
            };
            round_button(canvas, place, label, FLAME, is_firing);
            if let Some(way) = self.latest.aim.filter(|_| is_firing).map(Vec2::normalize_or_zero) {
                canvas.chevron(place.center() + way * BUTTON * 0.7, way, 9.0, FLAME);
            }
        }
    }
}

fn round_button(canvas: &Canvas, place: Rect, label: &str, colour: Color, is_lit: bool) {
    canvas.list_target(label, place);
    let (fill, ink) = if is_lit { (colour, SPACE) } else { (PANEL, colour) };
    canvas.dot(place.center(), place.w / 2.0, fill.with_alpha(0.6));
    if !is_lit {
        canvas.dotted_circle(place.center(), place.w / 2.0, 4.0, colour.with_alpha(0.6));
    }
    canvas.label(label, place, Style::BODY.tinted(ink).centred());
}

#[cfg(test)]
mod tests {
    use macroquad::prelude::vec2;

    use super::super::pointer::Presses;
    use super::*;

    const SCREEN: Rect = Rect::new(0.0, 0.0, 360.0, 640.0);
    const LEFT: Pointer = Pointer::Finger(1);
    const RIGHT: Pointer = Pointer::Finger(2);

    #[derive(Default)]
    struct Hands {
        contacts: Presses,
        thumbs: Thumbs,
    }

    impl Hands {
        fn drag(&mut self, finger: Pointer, from: Vec2, by: Vec2) {
            self.contacts.press(finger, from, Timestamp::START);
            self.contacts.drag(finger, from + by);
        }

        fn frame(&mut self) -> Gesture {
            let pad = ThumbPad::new(SCREEN, SCREEN, true);
            self.thumbs.update(&self.contacts.next_frame(), &pad, Timestamp::START)
        }
    }

    #[test]
    fn the_stick_follows_a_thumb_that_overshoots_and_stops_when_it_lifts() {
        let mut hands = Hands::default();
        hands.drag(LEFT, vec2(80.0, 500.0), vec2(0.0, -200.0));
        assert_eq!(hands.frame().thrust, vec2(0.0, -1.0));
        hands.contacts.drag(LEFT, vec2(80.0, 388.0));
        assert_eq!(hands.frame().thrust, vec2(0.0, 1.0));
        hands.contacts.release(LEFT, vec2(80.0, 388.0));
        assert_eq!(hands.frame().swipe, None);
        assert_eq!(hands.frame(), Gesture::default());
    }

    #[test]
    fn the_other_thumb_boosts_once_swipes_and_fires_without_disturbing_the_stick() {
        let (mut hands, pad) = (Hands::default(), ThumbPad::new(SCREEN, SCREEN, true));
        let thrusting = Gesture { thrust: Vec2::X, ..Gesture::default() };
        hands.drag(LEFT, vec2(80.0, 500.0), vec2(60.0, 0.0));
        hands.drag(RIGHT, pad.boost.center(), Vec2::ZERO);
        assert_eq!(
            [hands.frame(), hands.frame()],
            [Gesture { boost: true, ..thrusting }, thrusting]
        );

        hands.drag(RIGHT, vec2(280.0, 400.0), Vec2::ZERO);
        hands.contacts.release(RIGHT, vec2(280.0, 330.0));
        assert_eq!(hands.frame(), Gesture { swipe: Some(vec2(0.0, -70.0)), ..thrusting });

        let ([(beam, place), _], aim) = (pad.guns.unwrap(), vec2(-30.0, 0.0));
        hands.drag(RIGHT, place.center(), aim);
        assert_eq!(hands.frame(), Gesture { trigger: Some(beam), aim: Some(aim), ..thrusting });
    }
}
