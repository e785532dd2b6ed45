//! The course of a lobby's next race, or the few that it is voting between.

use std::sync::Arc;

use latehome_net::wire::Sketch;
use latehome_shared::contest::{Rules, Spec};
use latehome_shared::map::{Course, SEED_LIMIT};

use crate::hosting::course_order::{BuiltCourse, CourseOrder, RotationPlace};
use crate::hosting::outbox::{Outbox, Output};
use crate::hosting::settings::Playlist;

/// `rules` without those whose change needs no new course, and so no new vote.
fn of_the_course(rules: Rules) -> Rules {
    let Rules { spec: Spec { ships, model, .. }, bots, bot_pilot, cup, assist, .. } =
        Rules::default();
    Rules { spec: Spec { ships, model, ..rules.spec }, bots, bot_pilot, cup, assist, ..rules }
}

#[derive(Debug)]
pub(super) struct NextCourse {
    /// What is wanted, which the host may change faster than it can be built.
    wanted: CourseOrder,
    latest: BuiltCourse,
    is_building: bool,
    /// The index of the candidate that is raced next, once the vote has closed.
    pub(super) chosen: Option<usize>,
}

impl NextCourse {
    /// The first course is built here and now, before the server has begun to tick.
    pub(super) fn new(
        lobby: usize,
        rules: Rules,
        position: RotationPlace,
        playlist: Playlist,
    ) -> Self {
        let wanted = CourseOrder { lobby, rules: of_the_course(rules), position, playlist };
        Self { latest: wanted.clone().build(), wanted, is_building: false, chosen: None }
    }

    pub(super) fn position(&self) -> RotationPlace {
        self.wanted.position
    }

    pub(super) fn playlist(&self) -> &Playlist {
        &self.wanted.playlist
    }

    /// The courses that were built last. There is at least one.
    pub(super) fn candidates(&self) -> &[Arc<Course>] {
        &self.latest.courses
    }

    /// The course that is raced next, unless a vote is still open.
    pub(super) fn settled(&self) -> Option<&Arc<Course>> {
        self.candidates().get(self.chosen.or(self.ballot().is_empty().then_some(0))?)
    }

    /// A picture of each candidate, if there is a vote between them.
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
        let (RotationPlace { seed, turn }, count) = (self.wanted.position, self.candidates().len());
        let entries = raced.map_or(count, |index| index + 1);
        self.wanted.position = RotationPlace {
            seed: (seed + count as u64) % SEED_LIMIT,
            turn: turn.wrapping_add(entries as u32),
        };
    }

    /// Says whether the latest courses are the ones wanted, and orders those if they aren't.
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
        (self.latest, self.is_building, self.chosen) = (built, false, None);
    }
}
