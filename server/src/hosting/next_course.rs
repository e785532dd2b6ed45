//! The course of a lobby's next race. Terrain takes a moment to work out, so the shell builds it.

use std::sync::Arc;

use latehome_formats::courses;
use latehome_net::wire::Rules;
use latehome_shared::map::Course;

use super::outbox::{Outbox, Output};

/// A course for the shell to build, away from the thread that ticks.
#[derive(Clone, Debug)]
pub struct CourseOrder {
    lobby: usize,
    rules: Rules,
    seed: u64,
    file: Option<Arc<Course>>,
}

/// The answer to a [`CourseOrder`].
#[derive(Debug)]
pub struct BuiltCourse {
    order: CourseOrder,
    course: Arc<Course>,
}

impl CourseOrder {
    /// Builds it. This may take a good part of a second.
    pub fn build(self) -> BuiltCourse {
        let course = courses::under(&self.rules, self.seed, self.file.as_ref());
        BuiltCourse { order: self, course }
    }
}

impl BuiltCourse {
    /// The index of the lobby that ordered it.
    pub(super) fn lobby(&self) -> usize {
        self.order.lobby
    }
}

#[derive(Debug)]
pub(super) struct NextCourse {
    latest: BuiltCourse,
    /// One order is out at a time, however fast the host flicks through the rules.
    is_building: bool,
}

impl NextCourse {
    /// The first is built here and now, before the server has begun to tick.
    pub(super) fn new(lobby: usize, rules: Rules, seed: u64, file: Option<Arc<Course>>) -> Self {
        Self { latest: CourseOrder { lobby, rules, seed, file }.build(), is_building: false }
    }

    /// The last one that was built.
    pub(super) fn latest(&self) -> &Arc<Course> {
        &self.latest.course
    }

    /// Says whether the latest is the course for `rules` and `seed`, and orders that if it isn't.
    pub(super) fn prepare(&mut self, rules: Rules, seed: u64, outbox: &mut Outbox) -> bool {
        let built = &self.latest.order;
        let is_ready = (built.rules, built.seed) == (rules, seed);
        if !is_ready && !std::mem::replace(&mut self.is_building, true) {
            outbox.push(Output::BuildCourse(CourseOrder { rules, seed, ..built.clone() }));
        }
        is_ready
    }

    pub(super) fn receive(&mut self, built: BuiltCourse) {
        (self.latest, self.is_building) = (built, false);
    }
}
