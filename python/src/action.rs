//! What a policy's numbers ask of a ship.

use latehome_shared::flight::{Direction, Input, Weapon};
use latehome_shared::vector::{Vec2, vec2};

use crate::Error;

/// The numbers in an action in a plain race: thrust and boost.
pub(crate) const RACE: usize = 3;
/// The numbers in an action in a fight, which adds aim and trigger.
pub(crate) const FIGHT: usize = 6;

/// A number beyond this presses its button.
const PRESSED: f32 = 0.5;

/// An action, in the terms of an answer in the bot protocol.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Controls {
    /// The thrust, each part of which is from −1 to 1.
    pub(crate) thrust: Vec2,
    /// The way to boost: whichever of the four is nearest to the thrust.
    pub(crate) boost: Option<Direction>,
    /// Where to turn the nose, if not along the thrust.
    pub(crate) aim: Option<Vec2>,
    pub(crate) fire: Option<Weapon>,
}

/// Refuses actions that hold a NaN, which is how a diverged policy shows.
pub(crate) fn check(actions: &[f32]) -> Result<(), Error> {
    match actions.iter().fold(false, |found, number| found | number.is_nan()) {
        true => Err(Error::Argument("an action holds NaN".to_owned())),
        false => Ok(()),
    }
}

impl Controls {
    /// What `action` means. It has [`RACE`] or [`FIGHT`] numbers, and has passed [`check`].
    pub(crate) fn of(action: &[f32]) -> Self {
        let number = |index: usize| action.get(index).map_or(0.0, |each| each.clamp(-1.0, 1.0));
        let vector = |index| vec2(number(index).into(), number(index + 1).into());
        let (thrust, aim) = (vector(0), vector(3));
        let boost = (number(2) > PRESSED && thrust != Vec2::ZERO).then(|| {
            match (thrust.x.abs() >= thrust.y.abs(), thrust.x > 0.0, thrust.y > 0.0) {
                (true, true, _) => Direction::Right,
                (true, false, _) => Direction::Left,
                (false, _, true) => Direction::Down,
                (false, _, false) => Direction::Up,
            }
        });
        let fire = match number(5) {
            trigger if trigger > PRESSED => Some(Weapon::Beam),
            trigger if trigger < -PRESSED => Some(Weapon::Driver),
            _ => None,
        };
        Self { thrust, boost, aim: (aim != Vec2::ZERO).then_some(aim), fire }
    }

    /// The input for the first tick of a step.
    pub(crate) fn input(self) -> Input {
        let Self { thrust, boost, aim, fire } = self;
        Input::thrusting(thrust).with_boost(boost).with_aim(aim).with_trigger(fire)
    }
}
