//! One ship's inputs, from their arrival to their tick.

use std::collections::VecDeque;

use latehome_shared::flight::{Input, Latch};
use latehome_shared::time::{TICKS_PER_SECOND, Tick};

/// Inputs for ticks further ahead than this are left for the client to send again.
const FURTHEST_AHEAD: u32 = 10 * TICKS_PER_SECOND;

/// After this many ticks with no news of its inputs, a ship coasts.
const COAST_AFTER: u32 = TICKS_PER_SECOND / 2;

#[derive(Debug, Default)]
pub(super) struct InputBuffer {
    /// Changes whose tick hasn't been flown, in order.
    waiting: VecDeque<(Tick, Input)>,
    latch: Latch,
    known_until: Tick,
    late: u32,
}

impl InputBuffer {
    /// Inputs are known for every tick before this.
    pub(super) fn known_until(&self) -> Tick {
        self.known_until
    }

    /// How many changes came after their tick.
    pub(super) fn late(&self) -> u32 {
        self.late
    }

    /// Forgets what an earlier connection sent, so that a new one can decide from `now` on.
    pub(super) fn hand_over(&mut self, now: Tick) {
        *self = Self { known_until: now, late: self.late, ..Self::default() };
    }

    /// Takes the inputs up to `until`, when `now` is the next tick to be flown. What is
    /// already known stands: an input can't be taken back.
    pub(super) fn receive(
        &mut self,
        now: Tick,
        until: Tick,
        changes: impl IntoIterator<Item = (Tick, Input)>,
    ) {
        if until > now + FURTHEST_AHEAD {
            return;
        }
        for (tick, input) in changes {
            if (self.known_until..until).contains(&tick) {
                self.known_until = tick + 1;
                self.late += u32::from(tick < now);
                self.waiting.push_back((tick, input));
            }
        }
        self.known_until = self.known_until.max(until);
    }

    /// The input for `tick`, with anything that came too late for its own.
    pub(super) fn take(&mut self, tick: Tick) -> Input {
        while let Some((_, input)) = self.waiting.pop_front_if(|(due, _)| *due <= tick) {
            self.latch.set(input);
        }
        let input = self.latch.take();
        if tick.since(self.known_until) < COAST_AFTER { input } else { Input::COAST }
    }
}

#[cfg(test)]
mod tests {
    use latehome_shared::vector::vec2;

    use super::*;

    fn right() -> Input {
        Input::thrusting(vec2(1.0, 0.0))
    }

    fn thrusting(buffer: &mut InputBuffer, ticks: std::ops::Range<u32>) -> Vec<u32> {
        ticks.filter(|&tick| buffer.take(Tick(tick)).is_thrusting()).collect()
    }

    #[test]
    fn an_input_waits_for_its_own_tick_however_often_it_is_sent() {
        let mut buffer = InputBuffer::default();
        for _ in 0..3 {
            buffer.receive(Tick(0), Tick(9), [(Tick(3), right()), (Tick(5), Input::COAST)]);
        }
        assert_eq!(thrusting(&mut buffer, 0..9), [3, 4]);
        assert_eq!(buffer.late(), 0);
    }

    #[test]
    fn a_late_tap_applies_on_the_next_tick() {
        let mut buffer = InputBuffer::default();
        buffer.receive(Tick(7), Tick(6), [(Tick(3), right()), (Tick(4), Input::COAST)]);
        assert_eq!(thrusting(&mut buffer, 7..12), [7]);
        assert_eq!(buffer.late(), 2);
    }

    #[test]
    fn a_ship_coasts_through_a_silence_and_then_takes_up_the_held_thrust() {
        let mut buffer = InputBuffer::default();
        buffer.receive(Tick(0), Tick(1), [(Tick(0), right())]);
        assert_eq!(thrusting(&mut buffer, 0..100), Vec::from_iter(0..26));
        buffer.receive(Tick(100), Tick(102), []);
        assert_eq!(thrusting(&mut buffer, 100..102), [100, 101]);
    }

    #[test]
    fn inputs_for_far_off_ticks_are_not_kept() {
        let mut buffer = InputBuffer::default();
        buffer.receive(Tick(0), Tick(u32::MAX), [(Tick(1_000_000), right())]);
        assert_eq!((buffer.known_until(), buffer.waiting.len()), (Tick(0), 0));
    }
}
