//! What goes into one client's snapshots: the most urgent news that its budget has room for.
//!
//! Everything sent to a client comes out of that one budget. Chat, arrivals and packets that are
//! sent again leave less room for rivals, so a link that is losing packets is never sent more.

use std::time::Duration;

use latehome_net::wire::{Echo, FlagNews, Snapshot};
use latehome_shared::codec;
use latehome_shared::flight::{Ship, ShipId};
use latehome_shared::race::Race;
use latehome_shared::sighting::Sighting;
use latehome_shared::time::{Tick, in_ticks};

use super::structure_feed::StructureFeed;

/// Ticks between a pilot's snapshots.
pub(super) const SNAPSHOT_EVERY: u64 = 2;

/// The bytes that go with each snapshot on a sound link: its headers, and acknowledgements.
const OVERHEAD: usize = 90;
/// A fight has more to tell of each ship, and gets this many times the bytes.
const FIGHT_ALLOWANCE: f64 = 1.5;
/// Overspending is made up for over this many snapshots at most, so a large map is soon forgiven.
const LONGEST_REPAYMENT: usize = 50;

/// A rival this far away, in px, is half as urgent as one alongside.
const NEAR: f64 = 1200.0;
/// However far off, a rival keeps this share of its urgency, since its place is in the standings.
const FAR_OFF: f32 = 0.2;
/// How many times as urgent a rival is when it has a change that the viewer hasn't been sent.
const UNSENT_CHANGE: f32 = 16.0;
/// How many times as urgent a rival is for [`RECENT`] ticks after a change that has been sent, in case the news was lost.
const RECENT_CHANGE: f32 = 2.0;
const RECENT: u32 = 8;
/// How urgent a ship is once its race is over.
const DONE: f32 = 0.05;

/// The most bytes in a snapshot, structures apart. Without a fight, that is 150 for 16 ships, 270 for 64 and 510 for
/// 256. It always fits in a datagram.
fn byte_budget(race: &Race) -> usize {
    let bytes = 30.0 + 30.0 * (race.ships().len() as f64).sqrt();
    let allowance = if race.course().is_fight() { FIGHT_ALLOWANCE } else { 1.0 };
    let flags = if race.course().mode().has_flags() { FlagNews::ROOM } else { 0 };
    ((bytes.max(150.0) * allowance) as usize + flags).min(1100 - StructureFeed::budget(race))
}

/// What every viewer needs to know of one ship, worked out once a tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Subject {
    pub(super) sighting: Sighting,
    /// The length of the sighting on the wire.
    pub(super) bytes: usize,
    /// The first tick that shows its latest change that a client couldn't predict.
    pub(super) changed: Tick,
    pub(super) done: bool,
}

/// One client's view of a race.
#[derive(Debug)]
pub(super) struct Viewer {
    pub(super) ship: Option<ShipId>,
    /// The serial of the client's first datagram since the last echo, and the race's clock when that came.
    /// Of those that a stalled link lets go together, the first has waited longest.
    first_arrival: Option<(u8, f64)>,
    /// For each ship, the tick at which this viewer was last sent it.
    sent: Vec<Tick>,
    /// The most bytes in one of its snapshots.
    budget: usize,
    /// Bytes that the client has been sent beyond its budget.
    debt: usize,
    structures: StructureFeed,
    /// The most bytes that structures add to a snapshot.
    structures_budget: usize,
}

impl Viewer {
    pub(super) fn new(ship: Option<ShipId>, race: &Race) -> Self {
        let sent = vec![Tick(0); race.ships().len()];
        Self {
            ship,
            first_arrival: None,
            sent,
            budget: byte_budget(race),
            debt: 0,
            structures: StructureFeed::new(race),
            structures_budget: StructureFeed::budget(race),
        }
    }

    pub(super) fn note_arrival(&mut self, serial: u8, clock: f64) {
        self.first_arrival.get_or_insert((serial, clock));
    }

    pub(super) fn take_echo(&mut self, clock: i32) -> Option<Echo> {
        let (serial, arrived) = self.first_arrival.take()?;
        Some(Echo { serial, age: ((f64::from(clock) - arrived) * Echo::STEPS) as u16 })
    }

    /// Counts `bytes`, which is all that went to the client over `span`, against its budget.
    pub(super) fn charge(&mut self, bytes: usize, span: Duration) {
        let snapshots = in_ticks(span) / SNAPSHOT_EVERY as f64;
        let allowed =
            (snapshots * (self.budget + self.structures_budget + OVERHEAD) as f64) as usize;
        let most = LONGEST_REPAYMENT * self.budget / 4;
        self.debt = (self.debt + bytes).saturating_sub(allowed).min(most);
    }

    /// Fills what is left of `snapshot`'s budget with the rivals that have the highest priority: the
    /// time since each was sent, weighted by its nearness and by whether it has changed.
    pub(super) fn choose_rivals(
        &mut self,
        snapshot: &mut Snapshot,
        ships: &[Ship],
        subjects: &[Subject],
    ) {
        let tick = snapshot.tick();
        let mut ranked = self.priorities(tick, ships, subjects);
        let room = self.budget.saturating_sub(codec::encoded_len(snapshot) + 1);
        let mut room = self.after_repayment(room);

        let smallest = subjects.iter().map(|subject| subject.bytes).min().unwrap_or(1);
        let most_urgent_first = |a: &(f32, ShipId), b: &(f32, ShipId)| b.0.total_cmp(&a.0);
        if room / smallest < ranked.len() {
            ranked.select_nth_unstable_by(room / smallest, most_urgent_first);
            ranked.truncate(room / smallest);
        }
        ranked.sort_unstable_by(most_urgent_first);
        for (_, id) in ranked {
            let subject = &subjects[id.index()];
            if let Some(left) = room.checked_sub(subject.bytes) {
                room = left;
                snapshot.rivals.push(subject.sighting);
                self.sent[id.index()] = tick;
            }
        }
    }

    /// Adds the structures that the client most needs to hear of.
    pub(super) fn choose_structures(&mut self, snapshot: &mut Snapshot, race: &Race) {
        let eye =
            self.ship.map(|id| &race.ships()[id.index()]).filter(|it| !it.is_done(race.course()));
        let room = self.after_repayment(self.structures_budget);
        snapshot.structures = self.structures.choose(race, eye.map(|ship| ship.position), room);
    }

    /// What is left of `room` once some debt is repaid. At least half is left, or the client's view would freeze.
    fn after_repayment(&self, room: usize) -> usize {
        room - (self.debt / (LONGEST_REPAYMENT / 2)).min(room / 2)
    }

    fn priorities(&self, tick: Tick, ships: &[Ship], subjects: &[Subject]) -> Vec<(f32, ShipId)> {
        let flying = self.ship.filter(|id| !subjects[id.index()].done);
        let eye = flying.map(|id| ships[id.index()].position);
        let mut priorities = Vec::with_capacity(ships.len());
        for ((ship, subject), &sent) in ships.iter().zip(subjects).zip(&self.sent) {
            let gap_squared = eye.map_or(0.0, |eye| (ship.position - eye).length_squared());
            let urgency = match subject.changed {
                changed if changed > sent => UNSENT_CHANGE,
                changed if tick.since(changed) < RECENT => RECENT_CHANGE,
                _ if subject.done => DONE,
                _ => 1.0,
            };
            let nearness = FAR_OFF + (1.0 - FAR_OFF) / (1.0 + (gap_squared / (NEAR * NEAR)) as f32);
            let id = subject.sighting.id;
            if Some(id) != self.ship && sent < tick {
                priorities.push((tick.since(sent) as f32 * urgency * nearness, id));
            }
        }
        priorities
    }
}
