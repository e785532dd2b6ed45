//! A match, as far as a client knows it.

use latehome_net::wire::FlagNews;
use latehome_shared::arena::{Arena, Event};
use latehome_shared::map::ArenaLayout;
use latehome_shared::time::{EarthTime, Tick};

/// How many of the latest events are kept.
const EVENTS_KEPT: usize = 32;

/// The score, which comes on the stream, and the flags, which come in snapshots.
#[derive(Debug)]
pub struct ArenaNews {
    /// The score, and the flags as they were at `flags_at`.
    pub arena: Arena,
    /// The tick of the latest snapshot.
    pub flags_at: Tick,
    /// The latest events, oldest first, each with the moment that was being shown when it was heard.
    pub events: Vec<(EarthTime, Event)>,
}

impl ArenaNews {
    pub(super) fn new(arena: Arena) -> Self {
        Self { arena, flags_at: Tick(0), events: Vec::new() }
    }

    pub(super) fn hear(&mut self, now: EarthTime, events: &[Event]) {
        events.iter().for_each(|event| self.arena.tally.take_in(event));
        self.events.extend(events.iter().map(|&event| (now, event)));
        self.events.drain(..self.events.len().saturating_sub(EVENTS_KEPT));
    }

    pub(super) fn see_flags(&mut self, tick: Tick, news: &[FlagNews], layout: &ArenaLayout) {
        self.flags_at = tick;
        for flag in &mut self.arena.flags {
            *flag = FlagNews::flag(news, flag.team, layout);
        }
    }
}
