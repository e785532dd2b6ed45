//! The bound on a tick's work, so that structures cost about the same in a pile as they do apart.
//!
//! Every island may do a little work for each of its parts. More than that comes out of one
//! allowance for the tick, which an ordinary course never uses up. An island takes at most half of
//! what is left, so one pile can't starve the rest.

use crate::map::RulesVersion;

/// The work that is left to spare in one tick.
pub(super) struct Effort {
    /// Tests of one structure's point against another's line.
    pub(super) tries: SpareWork,
    /// Contacts between two structures.
    pub(super) contacts: SpareWork,
    /// Solves of a constraint, beyond the passes that every island gets.
    pub(super) solves: SpareWork,
}

/// How much of one kind of work is left to spare.
pub(super) struct SpareWork(Option<usize>);

impl Effort {
    /// At the start of a tick that is flown under `rules`.
    pub(super) fn under(rules: RulesVersion) -> Self {
        let [tries, contacts, solves] = match rules {
            RulesVersion::V1 => [None; 3],
            RulesVersion::V2 => [600_000, 20_000, 1_000_000].map(Some),
        }
        .map(SpareWork);
        Self { tries, contacts, solves }
    }
}

impl SpareWork {
    /// No bound at all.
    pub(super) fn endless() -> Self {
        Self(None)
    }

    /// The most that the next island may do, given what it is `due` in any case.
    pub(super) fn share(&self, due: usize) -> usize {
        self.0.map_or(usize::MAX, |left| due + left / 2)
    }

    /// Takes off whatever an island has `done` beyond what it was `due`.
    pub(super) fn spend(&mut self, done: usize, due: usize) {
        self.0 = self.0.map(|left| left.saturating_sub(done.saturating_sub(due)));
    }
}
