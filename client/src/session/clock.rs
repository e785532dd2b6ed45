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

/// How many ticks early an input should reach the server: time to send an input three times.
pub(super) const MARGIN: f64 = 2.5;
/// A late input adds a tick to the margin, up to this many. It wears off at this much a tick.
const MOST_CAUTION: f64 = 4.0;
const CAUTION_FADE: f64 = 0.002;

/// How many echoes are remembered, and the share of them that should have been on time with no margin.
const SAMPLES: usize = 32;
const ON_TIME: f64 = 0.9;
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
    /// The offset at which nearly all of the samples would have been on time.
    needed: f64,
    margin: f64,
    caution: f64,
}

impl RaceClock {
    /// A first guess: the server's clock reads `reading` about now.
    pub(super) fn new(now: Timestamp, reading: f64, margin: f64) -> Self {
        let (offset, samples) = (reading + margin, VecDeque::new());
        Self { epoch: now, offset, steered: now, samples, needed: reading, margin, caution: 0.0 }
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

    /// A datagram sent at `sent` arrived when the server's clock read `arrived`.
    pub(super) fn observe(&mut self, sent: Timestamp, arrived: f64) {
        if self.samples.len() == SAMPLES {
            self.samples.pop_front();
        }
        self.samples.push_back(arrived - self.elapsed(sent));
        let (run, gap) = (SHIFT_RUN, SHIFT_GAP);
        let median = self.quantile(0.5);
        let latest = || self.samples.iter().rev().take(run);
        if latest().all(|&each| each > median + gap) || latest().all(|&each| each < median - gap) {
            self.samples.drain(..self.samples.len().saturating_sub(run));
        }
        self.needed = self.quantile(ON_TIME);
        if self.samples.len() == 1 {
            self.offset = self.target();
        }
    }

    /// Keeps more ticks in hand for a while, because an input has come too late.
    pub(super) fn widen_margin(&mut self) {
        self.caution = (self.caution + 1.0).min(MOST_CAUTION);
    }

    /// Runs a little fast or slow, towards the target.
    pub(super) fn steer(&mut self, now: Timestamp) {
        let ticks = in_ticks(now.since(self.steered));
        self.steered = self.steered.max(now);
        self.caution = (self.caution - CAUTION_FADE * ticks).max(0.0);
        let error = self.target() - self.offset;
        let most = ((error.abs() * STEERING).min(MOST_SKEW) * ticks).min(error.abs());
        self.offset += if error.abs() > JUMP { error } else { most.copysign(error) };
    }

    fn target(&self) -> f64 {
        self.needed + self.margin + self.caution
    }

    fn elapsed(&self, now: Timestamp) -> f64 {
        in_ticks(now.since(self.epoch))
    }

    fn quantile(&self, share: f64) -> f64 {
        let mut sorted = Vec::from(self.samples.clone());
        sort::by_number(&mut sorted, |&it| it);
        sorted[((sorted.len() - 1) as f64 * share).round() as usize]
    }
}
