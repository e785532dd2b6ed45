//! The client's reading of a race's clock, kept just far enough ahead of the server's that an input
//! sent on its tick arrives before it is needed.
//!
//! Each echo says what the server's clock read when one datagram arrived. Less the time at which it
//! was sent, that is the offset at which it would have been exactly on time. The estimate doesn't
//! depend on how the clock was steered, so it can't oscillate.

use std::collections::VecDeque;
use std::time::Duration;

use latehome_net::Timestamp;
use latehome_shared::sort;
use latehome_shared::time::{TICK, in_ticks};

/// How many echoes are remembered.
const SAMPLES: usize = 32;
/// When this many echoes running are all [`SHIFT_GAP`] ticks from the rest, the path or the server's
/// clock has changed, and the rest are forgotten.
const SHIFT_RUN: usize = 3;
const SHIFT_GAP: f64 = 5.0;

/// The share of its error that the clock makes up each tick, and the most that it runs fast or slow.
const STEERING: f64 = 0.05;
const MOST_SKEW: f64 = 0.2;
/// An error of more ticks than this is not steered out, but jumped.
const JUMP: f64 = 25.0;

#[derive(Debug)]
pub(super) struct RaceClock {
    epoch: Timestamp,
    /// The reading at the epoch.
    offset: f64,
    steered: Timestamp,
    samples: VecDeque<f64>,
    /// The offset at which half of the samples would have been on time.
    usual: f64,
    /// Whether the clock has been set by an echo, and no longer by a guess.
    is_set: bool,
}

impl RaceClock {
    /// A first guess: the server's clock reads `reading` about now.
    pub(super) fn new(now: Timestamp, reading: f64, margin: f64) -> Self {
        let (offset, samples) = (reading + margin, VecDeque::new());
        Self { epoch: now, offset, steered: now, samples, usual: reading, is_set: false }
    }

    /// What the clock shows at `now`, in ticks from the start of the race.
    pub(super) fn reading(&self, now: Timestamp) -> f64 {
        self.offset + self.elapsed(now)
    }

    /// About when the clock will show `reading`.
    pub(super) fn when(&self, reading: f64) -> Timestamp {
        let ticks = (reading - self.reading(self.steered)).clamp(0.0, JUMP);
        self.steered + TICK.mul_f64(ticks) + Duration::from_micros(100)
    }

    /// A datagram that was `due` to be sent at that time arrived when the server's clock read `arrived`.
    /// This gives the ticks by which an earlier one took longer than usual. Only the echoes that follow a
    /// datagram can tell its delay from a change of path.
    pub(super) fn observe(&mut self, due: Timestamp, arrived: f64) -> Option<f64> {
        if self.samples.len() == SAMPLES {
            self.samples.pop_front();
        }
        self.samples.push_back(arrived - self.elapsed(due));
        let (run, gap) = (SHIFT_RUN, SHIFT_GAP);
        let median = self.median();
        let latest = || self.samples.iter().rev().take(run);
        if latest().all(|&each| each > median + gap) || latest().all(|&each| each < median - gap) {
            self.samples.drain(..self.samples.len().saturating_sub(run));
        }
        self.usual = self.median();
        (self.samples.len() > run).then(|| self.samples[self.samples.len() - run] - self.usual)
    }

    /// Runs a little fast or slow, so that inputs usually reach the server `margin` ticks early.
    pub(super) fn steer(&mut self, now: Timestamp, margin: f64) {
        let ticks = in_ticks(now.since(self.steered));
        self.steered = self.steered.max(now);
        let is_first = !self.samples.is_empty() && !std::mem::replace(&mut self.is_set, true);
        let error = self.usual + margin - self.offset;
        let most = ((error.abs() * STEERING).min(MOST_SKEW) * ticks).min(error.abs());
        self.offset += if is_first || error.abs() > JUMP { error } else { most.copysign(error) };
    }

    fn elapsed(&self, now: Timestamp) -> f64 {
        in_ticks(now.since(self.epoch))
    }

    fn median(&self) -> f64 {
        let mut sorted = Vec::from(self.samples.clone());
        sort::by_number(&mut sorted, |&it| it);
        sorted[sorted.len() / 2]
    }
}
