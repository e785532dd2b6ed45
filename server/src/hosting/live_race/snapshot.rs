//! What goes into one client's snapshots: the most urgent news that its budget has room for.
//!
//! Everything sent to a client comes out of that one budget. Chat, arrivals and packets that are
//! sent again leave less room for rivals, so a link that is losing packets is never sent more.

use std::time::Duration;

use latehome_net::wire::{Echo, FlagNews, Snapshot};
use latehome_shared::codec;
use latehome_shared::flight::ShipId;
use latehome_shared::race::Race;
use latehome_shared::sighting::{Subjects, Told};
use latehome_shared::time::in_ticks;

use super::structure_feed::StructureFeed;

/// Ticks between a pilot's snapshots.
pub(super) const SNAPSHOT_EVERY: u64 = 2;

/// The bytes that go with each snapshot on a sound link: its headers, and acknowledgements.
const OVERHEAD: usize = 65;
/// A fight has more to tell of each ship, and gets this many times the bytes.
const FIGHT_ALLOWANCE: f64 = 1.5;
/// Overspending is made up for over this many snapshots at most, so a large map is soon forgiven.
const LONGEST_REPAYMENT: usize = 50;

/// The most bytes in a snapshot, structures apart. Without a fight, that is 157 for 16 ships, 219 for 64, 343 for
/// 256 and 591 for 1,024. It always fits in a datagram.
fn byte_budget(race: &Race) -> usize {
    let bytes = 95.0 + 15.5 * (race.ships().len() as f64).sqrt();
    let allowance = if race.course().is_fight() { FIGHT_ALLOWANCE } else { 1.0 };
    let flags = if race.course().mode().has_flags() { FlagNews::ROOM } else { 0 };
    ((bytes * allowance) as usize + flags).min(1100 - StructureFeed::budget(race))
}

/// One client's view of a race.
#[derive(Debug)]
pub(super) struct Viewer {
    pub(super) ship: Option<ShipId>,
    /// The serial of the client's first datagram since the last echo, and the race's clock when that came.
    /// Of those that a stalled link lets go together, the first has waited longest.
    first_arrival: Option<(u8, f64)>,
    told: Told,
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
        Self {
            ship,
            first_arrival: None,
            told: Told::nothing(race),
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

    /// Fills what is left of `snapshot`'s budget with the most urgent rivals.
    pub(super) fn choose_rivals(&mut self, snapshot: &mut Snapshot, subjects: &mut Subjects<'_>) {
        let room =
            self.after_repayment(self.budget.saturating_sub(codec::encoded_len(snapshot) + 1));
        snapshot.rivals = subjects.choose(self.ship, &mut self.told, room);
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
}
