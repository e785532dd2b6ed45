//! What every viewer needs to know of the ships at one tick, and which of them a viewer most needs to hear of.
//!
//! Each viewer weighs every ship, which for a thousand is 25 million weighings a second. So the ships are kept
//! in columns, which the compiler works through several at a time, and only the likely few are sorted.

use fearless_simd::{Level, dispatch};

use super::packing::Rows;
use super::{Sighting, Sightings};
use crate::flight::{Input, ShipId};
use crate::race::Race;
use crate::time::Tick;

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
/// A shortlist has the rivals above this share of the priority at which the viewer's last snapshot was full.
const SHORTLIST: f32 = 0.9;

/// Priorities are compared so many at a time, and padded with zeros to suit.
const BLOCK: usize = u32::BITS as usize;

/// The ships of a race at one tick.
pub struct Subjects<'a> {
    race: &'a Race,
    rows: Rows,
    /// The most bits that each sighting takes.
    sizes: Vec<u32>,
    /// Positions, in units of [`NEAR`].
    x: Vec<f32>,
    y: Vec<f32>,
    /// The first tick that shows each ship's latest change that a client couldn't predict.
    changed: &'a [Tick],
    /// How urgent each is to a viewer who has been sent that change.
    urgency: Vec<f32>,
    /// Room to work in, for one viewer after another.
    priorities: Vec<f32>,
    shortlist: Vec<u64>,
}

/// What one viewer has been sent.
#[derive(Debug)]
pub struct Told {
    /// For each ship, the tick at which it was last sent.
    sent: Vec<Tick>,
    /// The highest priority that the last snapshot had no room for.
    cutoff: f32,
}

impl Told {
    /// What a viewer who has just come to `race` has been sent.
    pub fn nothing(race: &Race) -> Self {
        Self { sent: vec![Tick(0); race.ships().len()], cutoff: 0.0 }
    }
}

impl<'a> Subjects<'a> {
    /// `inputs` and `changed` have one for each of the race's ships.
    pub fn new(race: &'a Race, inputs: &[Input], changed: &'a [Tick]) -> Self {
        let rows = Rows::of(&Sighting::of_all(race, inputs));
        let places = race.ships().iter().map(|ship| ship.position / NEAR);
        let (x, y) = places.map(|place| (place.x as f32, place.y as f32)).unzip();
        let urgency = race.ships().iter().zip(changed).map(|(ship, &changed)| match () {
            () if race.tick().since(changed) < RECENT => RECENT_CHANGE,
            () if ship.is_done(race.course()) => DONE,
            () => 1.0,
        });
        let (sizes, urgency) = (rows.sizes().collect(), urgency.collect());
        let (priorities, shortlist) =
            (vec![0.0; changed.len().next_multiple_of(BLOCK)], Vec::new());
        Self { race, rows, sizes, x, y, changed, urgency, priorities, shortlist }
    }

    /// The rivals of highest priority that fit in `bytes`, for the viewer who flies `own`.
    pub fn choose(&mut self, own: Option<ShipId>, told: &mut Told, bytes: usize) -> Sightings {
        let mut room = 8 * bytes.saturating_sub(Rows::OVERHEAD) as u32;
        dispatch!(Level::new(), _ => {
            self.weigh(own, &told.sent);
            let mut least = SHORTLIST * told.cutoff;
            while self.draw_up_shortlist(least) <= room && least > 0.0 {
                least = if least > DONE { 0.7 * least } else { 0.0 };
            }
        });
        self.shortlist.sort_unstable();
        let (mut chosen, mut cutoff) = (Vec::with_capacity(self.shortlist.len()), None);
        for index in self.shortlist.iter().rev().map(|&entry| entry as u16) {
            match room.checked_sub(self.sizes[usize::from(index)]) {
                Some(left) => {
                    room = left;
                    chosen.push(index);
                }
                None => cutoff = cutoff.or(Some(self.priorities[usize::from(index)])),
            }
        }
        told.cutoff = cutoff.unwrap_or(0.0);
        chosen.sort_unstable();
        chosen.iter().for_each(|&index| told.sent[usize::from(index)] = self.race.tick());
        self.rows.pack(&chosen)
    }

    /// Gives each ship its priority: the time since it was `sent`, weighted by its nearness and by whether it
    /// has changed. To someone who isn't flying, every ship is near.
    #[inline(always)]
    fn weigh(&mut self, own: Option<ShipId>, sent: &[Tick]) {
        let flying =
            own.map(ShipId::index).filter(|&it| !self.race.ships()[it].is_done(self.race.course()));
        let (eye_x, eye_y, falloff) =
            flying.map_or((0.0, 0.0, 0.0), |it| (self.x[it], self.y[it], 1.0));
        let (now, count) = (self.race.tick().0, sent.len());
        let (x, y, urgency) = (&self.x[..count], &self.y[..count], &self.urgency[..count]);
        let (sent, changed) = (&sent[..count], &self.changed[..count]);
        for (it, priority) in self.priorities[..count].iter_mut().enumerate() {
            let (dx, dy, usual) = (x[it] - eye_x, y[it] - eye_y, urgency[it]);
            let nearness = FAR_OFF + (1.0 - FAR_OFF) / (1.0 + falloff * (dx * dx + dy * dy));
            let urgency = if changed[it] > sent[it] { UNSENT_CHANGE } else { usual };
            *priority = now.wrapping_sub(sent[it].0) as i32 as f32 * urgency * nearness;
        }
        if let Some(own) = own {
            self.priorities[own.index()] = 0.0;
        }
    }

    /// Lists the ships whose priority is over `least`, and gives the bits that they would take. An entry is a
    /// priority's bits above a ship's index, so entries sort as priorities do.
    #[inline(always)]
    fn draw_up_shortlist(&mut self, least: f32) -> u32 {
        self.shortlist.clear();
        let mut bits = 0;
        for (first, block) in (0..).step_by(BLOCK).zip(self.priorities.as_chunks::<BLOCK>().0) {
            let mut listed = 0;
            for (place, &priority) in block.iter().enumerate() {
                listed |= u32::from(priority > least) << place;
            }
            while listed != 0 {
                let index = first + listed.trailing_zeros() as usize;
                listed &= listed - 1;
                bits += self.sizes[index];
                self.shortlist
                    .push(u64::from(self.priorities[index].to_bits()) << 32 | index as u64);
            }
        }
        bits
    }
}
