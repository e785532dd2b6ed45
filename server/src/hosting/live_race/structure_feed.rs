//! Which structures one client hears of in each snapshot: those that are near, and have been disturbed.
//!
//! A client flies its own copy of them, so what only falls needs little news, and what rests almost none.

use latehome_shared::codec;
use latehome_shared::race::Race;
use latehome_shared::structure::{LiveStructure, NewsCursor, StructureNews};
use latehome_shared::time::Tick;
use latehome_shared::vector::Vec2;

/// The most bytes of structures in one snapshot.
const BUDGET: usize = 320;

/// Ticks between pieces of news of a structure that is alongside: after a disturbance that the client
/// hasn't been sent, for [`SETTLING`] ticks after one that it has, while it moves, and at rest.
const WHEN_UNSENT: f64 = 0.25;
const WHEN_SETTLING: f64 = 2.0;
const WHEN_MOVING: f64 = 10.0;
const WHEN_STILL: f64 = 50.0;
const SETTLING: u32 = 50;
/// A structure is at rest if its rim is slower than this many px a tick.
const STILL: f64 = 0.1;
/// A structure this many px away is told of half as often as one alongside.
const NEAR: f64 = 700.0;
/// However far off a structure is, the wait between pieces of its news grows by no more than this factor.
const MOST_NEGLECT: f64 = 20.0;
/// About how many particles fit in one piece of news. A larger structure is told of more often.
const PARTICLES_AT_ONCE: f64 = 50.0;

#[derive(Debug)]
pub(super) struct StructureFeed(Vec<Told>);

/// When a client was last told of one structure, and how far through it that went.
#[derive(Clone, Copy, Debug, Default)]
struct Told {
    tick: Tick,
    cursor: NewsCursor,
}

impl StructureFeed {
    pub(super) fn new(race: &Race) -> Self {
        Self(vec![Told::default(); race.structures().iter().len()])
    }

    /// The most bytes that structures add to a snapshot of `race`.
    pub(super) fn budget(race: &Race) -> usize {
        if race.structures().is_empty() { 0 } else { BUDGET }
    }

    /// The news that is most overdue for a client who looks from `eye`, in `room` bytes at most.
    pub(super) fn choose(
        &mut self,
        race: &Race,
        eye: Option<Vec2>,
        mut room: usize,
    ) -> Vec<StructureNews> {
        let (tick, structures) = (race.tick(), race.structures().iter().zip(&mut self.0));
        let ranked = structures.enumerate().filter_map(|(index, (structure, told))| {
            let overdue = f64::from(tick.since(told.tick)) / interval(structure, told, tick, eye);
            (overdue >= 1.0).then_some((overdue, index, structure, told))
        });
        let mut ranked = Vec::from_iter(ranked);
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let news = ranked.into_iter().map_while(|(_, index, structure, told)| {
            let news = StructureNews::of(index, structure, &mut told.cursor, room)?;
            (told.tick, room) = (tick, room.saturating_sub(codec::encoded_len(&news)));
            Some(news)
        });
        news.collect()
    }
}

/// How many ticks should pass between pieces of news of `structure`.
fn interval(structure: &LiveStructure, told: &Told, now: Tick, eye: Option<Vec2>) -> f64 {
    let alongside = match structure.disturbed() {
        Some(tick) if tick >= told.tick => WHEN_UNSENT,
        Some(tick) if now.since(tick) < SETTLING => WHEN_SETTLING,
        _ if structure.speed() > STILL => WHEN_MOVING,
        _ => WHEN_STILL,
    };
    let gap = eye.map_or(NEAR, |eye| structure.distance_to(eye)) / NEAR;
    let pieces = (structure.particles().len() as f64 / PARTICLES_AT_ONCE).max(1.0);
    alongside * (1.0 + gap * gap).min(MOST_NEGLECT) / pieces
}
