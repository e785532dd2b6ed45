//! Courses that a lobby has the shell build, since terrain takes a moment to work out.

use std::sync::Arc;

use latehome_formats::courses;
use latehome_formats::map::BuiltIn;
use latehome_net::wire::{Lesson, Sketch};
use latehome_shared::contest::{Rules, Spec, Venue};
use latehome_shared::map::{Course, SEED_LIMIT};
use latehome_shared::mode::Mode;

use super::lessons;
use super::settings::Playlist;

/// How many courses a vote is between.
const CANDIDATES: usize = 3;

/// How far a lobby has got through its courses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RotationPlace {
    /// The seed of the next generated course.
    pub(super) seed: u64,
    /// How many entries of the playlist have been raced or skipped. The playlist goes round and round.
    pub(super) turn: u32,
}

/// Courses for the shell to build, away from the thread that ticks.
#[derive(Clone, Debug)]
pub struct CourseOrder {
    /// The index of the lobby that wants them.
    pub(super) lobby: usize,
    /// Any rule that has no bearing on the course has its default.
    pub(super) rules: Rules,
    pub(super) position: RotationPlace,
    pub(super) playlist: Playlist,
}

/// The answer to a [`CourseOrder`].
#[derive(Debug)]
pub struct BuiltCourse {
    pub(super) order: CourseOrder,
    /// There is one course, unless there is a vote.
    pub(super) courses: Vec<Arc<Course>>,
    pub(super) sketches: Vec<Sketch>,
}

impl CourseOrder {
    /// Builds the courses. This may take a good part of a second.
    pub fn build(self) -> BuiltCourse {
        if self.rules.lessons {
            lessons::course(Lesson::Flying);
        }
        let count = match (self.rules.vote, self.rules.spec.venue) {
            (true, Venue::Generated) => CANDIDATES,
            (true, Venue::File) => self.playlist.len().clamp(1, CANDIDATES),
            _ => 1,
        };
        let courses = Vec::from_iter((0..count).map(|index| {
            let RotationPlace { seed, turn } = self.position;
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
        let (Rules { spec, vote, mix, .. }, RotationPlace { seed, turn }) =
            (self.rules, self.position);
        let place = if vote { index } else { turn as usize % CANDIDATES };
        if spec.venue != Venue::Generated || place + 1 < CANDIDATES {
            return spec;
        }
        let round = (seed / CANDIDATES as u64) as usize;
        let arenas = Vec::from_iter(BuiltIn::named().filter(|map| map.is_arena));
        let drawn = arenas[round % arenas.len()].venue();
        match spec.mode.is_match() {
            true if vote => Spec { venue: drawn, ..spec },
            false if mix && !self.rules.is_knockout() => Spec {
                mode: [Mode::FLAG, Mode::DEATHMATCH][round % 2],
                venue: [drawn, Venue::Generated][round / 2 % 2],
                ..spec
            },
            _ => spec,
        }
    }
}
