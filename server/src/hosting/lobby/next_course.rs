//! The course of a lobby's next race, or the few that it is voting between. Terrain takes a moment to
//! work out, so the shell builds them.

use std::sync::Arc;

use latehome_formats::courses;
use latehome_formats::map::BuiltIn;
use latehome_net::wire::Sketch;
use latehome_shared::contest::{Rules, Spec, Venue};
use latehome_shared::map::{Course, SEED_LIMIT};
use latehome_shared::race::Mode;

use crate::hosting::Playlist;
use crate::hosting::outbox::{Outbox, Output};

/// How many courses a vote is between.
const CANDIDATES: usize = 3;

/// How far a lobby has got through its courses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Position {
    /// The seed of the next generated course.
    pub(super) seed: u64,
    /// Entries of the playlist so far. It goes round and round.
    pub(super) turn: u32,
}

/// Courses for the shell to build, away from the thread that ticks.
#[derive(Clone, Debug)]
pub struct CourseOrder {
    lobby: usize,
    /// Only those that bear on the course: see [`of_the_course`].
    rules: Rules,
    position: Position,
    playlist: Playlist,
}

/// The answer to a [`CourseOrder`].
#[derive(Debug)]
pub struct BuiltCourse {
    order: CourseOrder,
    /// One, unless there is a vote.
    courses: Vec<Arc<Course>>,
    sketches: Vec<Sketch>,
}

/// `rules` without those whose change needs no new course, and so no new vote.
fn of_the_course(rules: Rules) -> Rules {
    let Rules { spec: Spec { ships, model, .. }, bots, bot_pilot, cup, .. } = Rules::default();
    Rules { spec: Spec { ships, model, ..rules.spec }, bots, bot_pilot, cup, ..rules }
}

impl CourseOrder {
    /// Builds them. This may take a good part of a second.
    pub fn build(self) -> BuiltCourse {
        let count = match (self.rules.vote, self.rules.spec.venue) {
            (true, Venue::Generated) => CANDIDATES,
            (true, Venue::File) => self.playlist.len().clamp(1, CANDIDATES),
            _ => 1,
        };
        let courses = Vec::from_iter((0..count).map(|index| {
            let Position { seed, turn } = self.position;
            let entry = (turn as usize + index).checked_rem(self.playlist.len());
            let map = entry.and_then(|entry| self.playlist[entry].as_deref());
            courses::at_venue(&self.spec_of(index), (seed + index as u64) % SEED_LIMIT, map)
        }));
        let sketch = |course: &Arc<Course>| Sketch::of(course, self.rules.spec.nightmare);
        let sketches = courses.iter().filter(|_| count > 1).map(sketch).collect();
        BuiltCourse { order: self, courses, sketches }
    }

    /// The contest of candidate number `index`. The last of every three generated courses may give way:
    /// in a vote between arenas to a drawn one, and in a mix to a match. The kinds take turns.
    fn spec_of(&self, index: usize) -> Spec {
        let (Rules { spec, vote, mix, .. }, Position { seed, turn }) = (self.rules, self.position);
        let place = if vote { index } else { turn as usize % CANDIDATES };
        if spec.venue != Venue::Generated || place + 1 < CANDIDATES {
            return spec;
        }
        let round = (seed / CANDIDATES as u64) as usize;
        let arenas = Vec::from_iter(BuiltIn::named().filter(|map| map.is_arena));
        let drawn = arenas[round % arenas.len()].venue();
        match spec.mode.is_match() {
            true if vote => Spec { venue: drawn, ..spec },
            false if mix => Spec {
                mode: [Mode::FLAG, Mode::DEATHMATCH][round % 2],
                venue: [drawn, Venue::Generated][round / 2 % 2],
                ..spec
            },
            _ => spec,
        }
    }
}

impl BuiltCourse {
    /// The index of the lobby that ordered it.
    pub(in crate::hosting) fn lobby(&self) -> usize {
        self.order.lobby
    }
}

#[derive(Debug)]
pub(super) struct NextCourse {
    /// What is wanted, which the host may change faster than it can be built.
    wanted: CourseOrder,
    latest: BuiltCourse,
    is_building: bool,
}

impl NextCourse {
    /// The first is built here and now, before the server has begun to tick.
    pub(super) fn new(lobby: usize, rules: Rules, position: Position, playlist: Playlist) -> Self {
        let wanted = CourseOrder { lobby, rules: of_the_course(rules), position, playlist };
        Self { latest: wanted.clone().build(), wanted, is_building: false }
    }

    pub(super) fn position(&self) -> Position {
        self.wanted.position
    }

    pub(super) fn playlist(&self) -> &Playlist {
        &self.wanted.playlist
    }

    /// The last that were built. There is at least one.
    pub(super) fn candidates(&self) -> &[Arc<Course>] {
        &self.latest.courses
    }

    /// A picture of each, if there is a vote between them.
    pub(super) fn ballot(&self) -> &[Sketch] {
        &self.latest.sketches
    }

    pub(super) fn set_rules(&mut self, rules: Rules) {
        self.wanted.rules = of_the_course(rules);
    }

    pub(super) fn set_playlist(&mut self, playlist: Playlist) {
        (self.wanted.playlist, self.wanted.position.turn) = (playlist, 0);
    }

    /// Moves on to new seeds, and to the entry of the playlist after candidate number `raced`, or
    /// after them all.
    pub(super) fn advance(&mut self, raced: Option<usize>) {
        let (Position { seed, turn }, count) = (self.wanted.position, self.candidates().len());
        let entries = raced.map_or(count, |index| index + 1);
        self.wanted.position = Position {
            seed: (seed + count as u64) % SEED_LIMIT,
            turn: turn.wrapping_add(entries as u32),
        };
    }

    /// Says whether the latest are the ones wanted, and orders those if they aren't.
    pub(super) fn prepare(&mut self, outbox: &mut Outbox) -> bool {
        let (built, wanted) = (&self.latest.order, &self.wanted);
        let is_ready = (built.rules, built.position) == (wanted.rules, wanted.position)
            && Arc::ptr_eq(&built.playlist, &wanted.playlist);
        if !is_ready && !std::mem::replace(&mut self.is_building, true) {
            outbox.push(Output::BuildCourse(wanted.clone()));
        }
        is_ready
    }

    pub(super) fn receive(&mut self, built: BuiltCourse) {
        (self.latest, self.is_building) = (built, false);
    }
}
