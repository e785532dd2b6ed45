//! One client's window on a race: which rivals go into its next snapshot.

use latehome_net::wire::{Echo, Snapshot};
use latehome_shared::codec;
use latehome_shared::flight::Ship;
use latehome_shared::race::ShipId;
use latehome_shared::sighting::Sighting;
use latehome_shared::time::Tick;

/// A rival this far away, in px, is half as urgent as one alongside.
const NEAR: f64 = 1200.0;
/// How many times as urgent a rival is when it has done something that the viewer hasn't been sent.
const UNSENT_CHANGE: f32 = 16.0;
/// For this many ticks after a change it stays this many times as urgent, in case the news was lost.
const RECENT_CHANGE: (u32, f32) = (8, 2.0);
/// How urgent a ship is once its race is over.
const DONE: f32 = 0.05;

/// The most bytes in a snapshot of a race of `ships`: 150 for 16, 270 for 64 and 510 for 256.
pub(super) fn byte_budget(ships: usize) -> usize {
    (30.0 + 30.0 * (ships as f64).sqrt()).max(150.0) as usize
}

/// What every viewer needs to know of one ship, worked out once a tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Subject {
    pub(super) sighting: Sighting,
    /// The length of the sighting on the wire.
    pub(super) bytes: usize,
    /// The tick after its last change of input or status, which the physics couldn't foretell.
    pub(super) changed: Tick,
    pub(super) done: bool,
}

#[derive(Debug)]
pub(super) struct Viewer {
    pub(super) ship: Option<ShipId>,
    /// Its latest datagram, and the race's clock when that came.
    heard: Option<(u8, f64)>,
    /// For each ship, the tick that this viewer was last sent it at.
    sent: Vec<Tick>,
}

impl Viewer {
    pub(super) fn new(ship: Option<ShipId>, ships: usize) -> Self {
        Self { ship, heard: None, sent: vec![Tick(0); ships] }
    }

    pub(super) fn hear(&mut self, serial: u8, clock: f64) {
        self.heard = Some((serial, clock));
    }

    pub(super) fn take_echo(&mut self, clock: i32) -> Option<Echo> {
        let (serial, heard) = self.heard.take()?;
        Some(Echo { serial, age: ((f64::from(clock) - heard) * Echo::STEPS) as u16 })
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
        let eye = self.ship.map(|id| &ships[id.index()]).filter(|_| !self.is_done(subjects));
        let mut ranked: Vec<(f32, ShipId)> = Vec::with_capacity(ships.len());
        for (((id, ship), subject), &sent) in ShipId::all().zip(ships).zip(subjects).zip(&self.sent)
        {
            let gap = eye.map_or(0.0, |eye| (ship.position - eye.position).length_squared());
            let urgency = match subject.changed {
                changed if changed > sent => UNSENT_CHANGE,
                changed if tick.since(changed) < RECENT_CHANGE.0 => RECENT_CHANGE.1,
                _ if subject.done => DONE,
                _ => 1.0,
            };
            // However far off, a rival keeps a fifth of its weight: its place is on the scoreboard.
            let nearness = 0.2 + 0.8 / (1.0 + (gap / (NEAR * NEAR)) as f32);
            if Some(id) != self.ship && sent < tick {
                ranked.push((tick.since(sent) as f32 * urgency * nearness, id));
            }
        }

        let mut room = byte_budget(ships.len()).saturating_sub(codec::encoded_len(snapshot) + 1);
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

    fn is_done(&self, subjects: &[Subject]) -> bool {
        self.ship.is_some_and(|id| subjects[id.index()].done)
    }
}
