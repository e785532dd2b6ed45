//! The keyboard.

use std::time::{Duration, Instant};

use latehome_shared::flight::{Direction, Input};
use latehome_shared::vector::Vec2;
use latehome_shared::wire::Command;
use macroquad::prelude::{KeyCode, is_key_down, is_key_pressed};

use crate::session::Session;

const THRUST_KEYS: [(Direction, [KeyCode; 2]); 4] = [
    (Direction::Right, [KeyCode::Right, KeyCode::D]),
    (Direction::Left, [KeyCode::Left, KeyCode::A]),
    (Direction::Up, [KeyCode::Up, KeyCode::W]),
    (Direction::Down, [KeyCode::Down, KeyCode::S]),
];

/// In a race, Escape must be pressed twice within this long.
const SECOND_ESCAPE: Duration = Duration::from_secs(2);

#[derive(Debug, Default)]
pub(super) struct Controls {
    /// The direction pressed most recently, which is the way that a boost goes while it is held.
    latest: Option<Direction>,
    escaped: Option<Instant>,
}

impl Controls {
    /// Passes on this frame's keys, and says whether the player wants to leave.
    pub(super) fn apply(&mut self, session: &mut Session, now: Instant) -> bool {
        let racing = session.flight().is_some_and(|flight| flight.results().is_none());
        let flying = racing && session.flight().is_some_and(|flight| flight.cockpit().is_some());
        // A tap that began and ended within this frame shows only as pressed, never as down.
        session.steer(self.input(|key| is_key_down(key) || is_key_pressed(key)));
        session.steer(self.input(is_key_down).held());

        if !flying && (is_key_pressed(KeyCode::Enter) || is_key_pressed(KeyCode::KpEnter)) {
            session.set_ready(!session.is_ready());
        }
        if !racing && is_key_pressed(KeyCode::F) {
            session.command(Command::Start);
        }
        if !is_key_pressed(KeyCode::Escape) {
            return false;
        }
        let sure = !racing || session.ending().is_some() || self.is_about_to_leave(now);
        self.escaped = Some(now);
        sure
    }

    pub(super) fn is_about_to_leave(&self, now: Instant) -> bool {
        self.escaped.is_some_and(|at| now < at + SECOND_ESCAPE)
    }

    fn input(&mut self, is_on: impl Fn(KeyCode) -> bool) -> Input {
        let mut on = Vec::new();
        for (direction, keys) in THRUST_KEYS {
            if keys.into_iter().any(is_key_pressed) {
                self.latest = Some(direction);
            }
            on.extend(keys.into_iter().any(&is_on).then_some(direction));
        }
        let thrust = on.iter().fold(Vec2::ZERO, |sum, direction| sum + direction.vector());
        let way = self.latest.filter(|latest| on.contains(latest)).or(on.first().copied());
        let boost = is_key_pressed(KeyCode::Space).then_some(way.unwrap_or(Direction::Right));
        Input::thrusting(thrust).with_boost(boost)
    }
}
