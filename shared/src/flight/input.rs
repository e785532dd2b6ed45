//! What a pilot can ask of a ship.

use std::f64::consts::TAU;

use bincode::de::Decoder;
use bincode::enc::Encoder;
use bincode::error::{DecodeError, EncodeError};
use bincode::{Decode, Encode};
use serde::{Deserialize, Serialize};

use super::Weapon;
use crate::real::Real;
use crate::vector::{Vec2, Vector, greater, vec2};

/// Steps from no thrust to full. Hundredths, so that what a script writes is what it gets.
const FULL_THRUST: f64 = 100.0;
/// Steps of aim to a whole turn.
const AIM_STEPS: f64 = 256.0;

/// A pilot's controls for one tick. Every bit pattern is a legal input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Input {
    pub(crate) thrust: [i8; 2],
    pub(crate) boost: Option<Direction>,
    /// Where to point the nose, in [`AIM_STEPS`] from +x towards +y.
    pub(crate) aim: Option<u8>,
    pub(crate) trigger: Option<Weapon>,
    pub(crate) rescue: Option<Rescue>,
}

/// Thrust as an [`Input`] holds it, in steps of which [`FULL_THRUST`] make the most.
#[derive(Clone, Copy)]
pub(super) struct Throttle<R = f64>(pub(super) Vector<R>);

impl<R: Real> Throttle<R> {
    /// The thrust, of length 1 at most.
    #[inline(always)]
    pub(super) fn thrust(self) -> Vector<R> {
        (self.0 / self.0.x.like(FULL_THRUST)).capped(1.0)
    }
}

/// As `libm::round`, but with no branch for a processor to guess.
#[inline]
fn rounded(number: f64) -> i8 {
    (number + 0.5_f64.next_down().copysign(number)) as i8
}

/// How the rest of an input is sent, so that a race without weapons pays nothing for them.
#[derive(Encode, Decode)]
enum Buttons {
    None,
    Boost(Direction),
    Armed(Option<Direction>, Option<u8>, Option<Weapon>),
    /// A ship that asks for a rescue has no use for the other buttons.
    Rescue(Rescue),
}

impl Encode for Input {
    fn encode<E: Encoder>(&self, encoder: &mut E) -> Result<(), EncodeError> {
        let buttons = match (self.boost, self.aim, self.trigger) {
            (boost, None, None) => boost.map_or(Buttons::None, Buttons::Boost),
            (boost, aim, trigger) => Buttons::Armed(boost, aim, trigger),
        };
        (self.thrust, self.rescue.map_or(buttons, Buttons::Rescue)).encode(encoder)
    }
}

impl<C> Decode<C> for Input {
    fn decode<D: Decoder<Context = C>>(decoder: &mut D) -> Result<Self, DecodeError> {
        let (thrust, buttons) = Decode::decode(decoder)?;
        Ok(match buttons {
            Buttons::None => Self { thrust, ..Self::COAST },
            Buttons::Boost(way) => Self { thrust, boost: Some(way), ..Self::COAST },
            Buttons::Armed(boost, aim, trigger) => {
                Self { thrust, boost, aim, trigger, rescue: None }
            }
            Buttons::Rescue(rescue) => Self { thrust, ..Self::asking(rescue) },
        })
    }
}

bincode::impl_borrow_decode!(Input);

/// A way out for a pilot who is stuck.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Rescue {
    /// Wreck the ship, so that it returns as after any crash.
    Respawn,
    /// End its race where it is.
    GiveUp,
}

/// The four ways to boost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// Towards −x.
    Left,
    /// Towards +x.
    Right,
    /// Towards −y.
    Up,
    /// Towards +y.
    Down,
}

impl Direction {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Up, Self::Down];

    /// Its unit vector.
    pub fn vector(self) -> Vec2 {
        match self {
            Self::Left => vec2(-1.0, 0.0),
            Self::Right => vec2(1.0, 0.0),
            Self::Up => vec2(0.0, -1.0),
            Self::Down => vec2(0.0, 1.0),
        }
    }
}

impl Input {
    /// No thrust, boost, aim or trigger.
    pub const COAST: Self =
        Self { thrust: [0, 0], boost: None, aim: None, trigger: None, rescue: None };

    /// Thrust along `thrust`, cut to length 1 and quantised.
    #[inline]
    pub fn thrusting(thrust: Vec2) -> Self {
        let Vec2 { x, y } = thrust / greater(thrust.length(), 1.0) * FULL_THRUST;
        Self { thrust: [rounded(x), rounded(y)], ..Self::COAST }
    }

    /// Nothing but a call for `rescue`.
    pub fn asking(rescue: Rescue) -> Self {
        Self { rescue: Some(rescue), ..Self::COAST }
    }

    /// The rescue asked for.
    pub fn rescue(self) -> Option<Rescue> {
        self.rescue
    }

    /// The same thrust, with or without a boost.
    #[must_use]
    pub fn with_boost(self, boost: Option<Direction>) -> Self {
        Self { boost, ..self }
    }

    /// The same input, turning the nose along `aim` rather than the thrust. A zero `aim` counts as none.
    #[must_use]
    pub fn with_aim(self, aim: Option<Vec2>) -> Self {
        Self { aim: aim.filter(|&aim| aim != Vec2::ZERO).map(Self::bearing), ..self }
    }

    /// The same, with or without a trigger held.
    #[must_use]
    pub fn with_trigger(self, trigger: Option<Weapon>) -> Self {
        Self { trigger, ..self }
    }

    /// A direction in one byte.
    pub(crate) fn bearing(way: Vec2) -> u8 {
        libm::round(vec2(1.0, 0.0).angle_to(way) / TAU * AIM_STEPS) as i32 as u8
    }

    /// The unit vector that a [`Self::bearing`] stands for.
    pub(crate) fn way(bearing: u8) -> Vec2 {
        Vec2::from_angle(f64::from(bearing) / AIM_STEPS * TAU)
    }

    /// The unit vector to turn towards, if it isn't the thrust.
    pub fn aim(self) -> Option<Vec2> {
        self.aim.map(Self::way)
    }

    /// The gun to fire, as often as it can.
    pub fn trigger(self) -> Option<Weapon> {
        self.trigger
    }

    /// What carries on into the next tick: everything but a boost or a rescue.
    #[must_use]
    pub fn held(self) -> Self {
        Self { boost: None, rescue: None, ..self }
    }

    /// The thrust asked for, of length 1 at most.
    pub fn thrust(self) -> Vec2 {
        self.throttle().thrust()
    }

    pub(super) fn throttle(self) -> Throttle {
        Throttle(vec2(self.thrust[0].into(), self.thrust[1].into()))
    }

    /// The boost asked for.
    pub fn boost(self) -> Option<Direction> {
        self.boost
    }

    /// Whether any thrust is asked for.
    pub fn is_thrusting(self) -> bool {
        self.thrust != Self::COAST.thrust
    }
}

/// Gathers the changes of input that fall within one tick, so that a tap between ticks counts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Latch {
    held: Input,
    next: Input,
    /// Whether `next` has a thrust that began since the last tick.
    fresh: bool,
    /// Whether `next` has a trigger that was pulled since the last tick.
    pulled: bool,
}

impl Latch {
    /// Notes how the controls stand now.
    pub fn set(&mut self, input: Input) {
        let began = input.is_thrusting() && input.thrust != self.held.thrust;
        // Letting go, or returning to an older thrust, must not wipe out a tap that no tick has seen.
        if !self.fresh || (began && !self.is_let_go(input)) {
            self.next.thrust = input.thrust;
            self.fresh = began;
        }
        self.next.boost = input.boost.or(self.next.boost);
        self.next.rescue = input.rescue.or(self.next.rescue);
        self.next.aim = input.aim;
        if input.trigger.is_some() || !self.pulled {
            self.pulled |= input.trigger.is_some() && input.trigger != self.held.trigger;
            self.next.trigger = input.trigger;
        }
        self.held = input.held();
    }

    /// Whether `input` is the pending thrust with a key released.
    fn is_let_go(&self, input: Input) -> bool {
        input.thrust.iter().zip(self.next.thrust).any(|(&now, before)| now == 0 && before != 0)
    }

    /// The input that the next tick will take.
    pub fn peek(&self) -> Input {
        self.next
    }

    /// The input for this tick.
    pub fn take(&mut self) -> Input {
        (self.fresh, self.pulled) = (false, false);
        let next = std::mem::replace(&mut self.next, self.held);
        next.rescue.map_or(next, Input::asking)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn towards(x: f64, y: f64) -> Input {
        Input::thrusting(vec2(x, y))
    }

    #[test]
    fn no_bit_pattern_gives_more_than_full_thrust() {
        for x in i8::MIN..=i8::MAX {
            for y in i8::MIN..=i8::MAX {
                assert!(
                    Input { thrust: [x, y], boost: None, ..Input::COAST }.thrust().length()
                        <= 1.0 + 1e-15
                );
            }
        }
    }

    #[test]
    fn a_tap_between_ticks_lasts_one_tick() {
        let mut latch = Latch::default();
        latch.set(towards(0.0, 1.0).with_boost(Some(Direction::Up)));
        latch.set(Input::COAST);
        assert_eq!(latch.take(), towards(0.0, 1.0).with_boost(Some(Direction::Up)));
        assert_eq!(latch.take(), Input::COAST);
    }

    #[test]
    fn a_tap_counts_while_another_key_is_held() {
        let mut latch = Latch::default();
        latch.set(towards(1.0, 0.0));
        latch.take();
        latch.set(towards(1.0, 1.0));
        latch.set(towards(1.0, 0.0));
        assert_eq!([latch.take(), latch.take()], [towards(1.0, 1.0), towards(1.0, 0.0)]);
    }

    #[test]
    fn a_held_thrust_ends_on_the_tick_that_it_is_let_go() {
        let mut latch = Latch::default();
        latch.set(towards(1.0, 0.0));
        assert_eq!([latch.take(), latch.take()], [towards(1.0, 0.0); 2]);
        latch.set(towards(1.0, 0.0));
        latch.set(Input::COAST);
        assert_eq!(latch.take(), Input::COAST);
    }
}
