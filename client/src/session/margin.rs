//! How many ticks early a pilot's inputs should reach the server, on the link that the client has.
//!
//! Too small a margin makes inputs late, and the pilot's own ship then jumps. Too large a one has rivals
//! drawn further ahead of the last news of them. So the margin covers what the link does now and then,
//! and not the worst that it has ever done.

use std::collections::VecDeque;
use std::time::Duration;

use latehome_shared::time::in_ticks;

use super::Profile;

/// The least margin, which is time to send an input three times, and the most. Both are in ticks.
const LEAST: f64 = 2.5;
const MOST: f64 = 20.0;
/// Ticks in hand beyond what the link is known to need.
const SLACK: f64 = 1.0;
/// Extra ticks in hand for a program at the controls, which thinks in bursts.
const FOR_A_PROGRAM: f64 = 5.0;

/// How many delays are remembered, which is 20 to 60 seconds' worth, and how many of the longest are
/// passed over as accidents.
const REMEMBERED: usize = 512;
const ACCIDENTS: usize = 3;

/// Until this many delays are known, a TCP link is taken to lose packets.
const PROOF: usize = 256;
/// TCP sends a lost packet again after about two round trips and this long.
const TCP_RECOVERY: Duration = Duration::from_millis(70);

/// The share of inputs of which every datagram may be lost, and the most ticks spent on repeating one.
const ALL_LOST: f64 = 0.001;
const MOST_REPEATS: f64 = 5.0;

/// A late input adds a tick to the margin, up to this many. It wears off at this much a tick.
const MOST_CAUTION: f64 = 4.0;
const CAUTION_FADE: f64 = 0.002;

/// What is known of a link. It lasts from one race to the next.
#[derive(Debug)]
pub(super) struct Margin {
    is_over_tcp: bool,
    is_for_a_program: bool,
    /// By how many ticks each of the latest datagrams took longer than usual.
    delays: VecDeque<f64>,
    /// The longest of those that is no accident.
    hold_up: f64,
    quickest_ping: Option<Duration>,
    caution: f64,
}

impl Margin {
    pub(super) fn new(profile: &Profile) -> Self {
        Self {
            is_over_tcp: profile.is_over_tcp,
            is_for_a_program: profile.autopilot.is_some(),
            delays: VecDeque::new(),
            hold_up: 0.0,
            quickest_ping: None,
            caution: 0.0,
        }
    }

    /// The margin, while a share of `loss` of the server's snapshots never come.
    pub(super) fn ticks(&self, loss: f64) -> f64 {
        let needed = match self.is_over_tcp {
            // TCP loses nothing. A lost packet shows as a delay, to itself and to all that is behind it.
            true => self.hold_up.max(self.feared_stall()),
            false => self.hold_up + repeats(loss),
        };
        let thinking = if self.is_for_a_program { FOR_A_PROGRAM } else { 0.0 };
        (needed + SLACK).clamp(LEAST, MOST) + thinking + self.caution
    }

    /// A datagram took this many `ticks` longer than usual to reach the server.
    pub(super) fn note_delay(&mut self, ticks: f64) {
        if self.delays.len() == REMEMBERED {
            self.delays.pop_front();
        }
        self.delays.push_back(ticks);
        let mut longest = [0.0; ACCIDENTS + 1];
        for &delay in &self.delays {
            if let Some(rank) = longest.iter().position(|&other| delay > other) {
                longest.copy_within(rank..ACCIDENTS, rank + 1);
                longest[rank] = delay;
            }
        }
        self.hold_up = longest[ACCIDENTS];
    }

    pub(super) fn note_ping(&mut self, ping: Duration) {
        self.quickest_ping = Some(self.quickest_ping.map_or(ping, |quickest| quickest.min(ping)));
    }

    /// Keeps more ticks in hand for a while, because an input has come too late.
    pub(super) fn note_late_input(&mut self) {
        self.caution = (self.caution + 1.0).min(MOST_CAUTION);
    }

    pub(super) fn let_pass(&mut self, time: Duration) {
        self.caution = (self.caution - CAUTION_FADE * in_ticks(time)).max(0.0);
    }

    /// The ticks for which a loss would stall a TCP link that is too new to have shown whether it has any.
    fn feared_stall(&self) -> f64 {
        let stall = 2 * self.quickest_ping.unwrap_or_default() + TCP_RECOVERY;
        if self.delays.len() < PROOF { in_ticks(stall) } else { 0.0 }
    }
}

/// How often an input must be sent again, once a tick, so that `loss` hardly ever takes every copy.
fn repeats(loss: f64) -> f64 {
    let (mut all_lost, mut repeats) = (loss, 0.0);
    while all_lost > ALL_LOST && repeats < MOST_REPEATS {
        (all_lost, repeats) = (all_lost * loss, repeats + 1.0);
    }
    repeats
}
