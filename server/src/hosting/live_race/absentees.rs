//! Taking people out of a match while they aren't connected, so that their ships aren't easy kills and
//! the teams even out, and putting them back when they return.

use std::collections::BTreeSet;

use latehome_shared::flight::Rescue;
use latehome_shared::race::{Race, ShipId};

#[derive(Debug)]
pub(super) struct Absentees {
    /// How many of the first ships are people's.
    people: usize,
    /// Those that were taken out. Someone who left by choice comes back by choice.
    withdrawn: BTreeSet<ShipId>,
}

impl Absentees {
    pub(super) fn among(people: usize) -> Self {
        Self { people, withdrawn: BTreeSet::new() }
    }

    /// What to ask for, on their pilots' behalf, in `race`'s next tick. A match ends when its last ship
    /// leaves, so that one stays for as long as anyone `is_expected`.
    pub(super) fn rescues(
        &mut self,
        race: &Race,
        connected: impl Iterator<Item = ShipId>,
        is_expected: impl Fn(ShipId) -> bool,
    ) -> Vec<(ShipId, Rescue)> {
        if race.arena().is_none() {
            return Vec::new();
        }
        let (connected, people) =
            (BTreeSet::from_iter(connected), || ShipId::all().take(self.people));
        let returning = self.withdrawn.extract_if(.., |id| connected.contains(id));
        let mut rescues = Vec::from_iter(returning.map(|id| (id, Rescue::Respawn)));

        let is_in = |id: &ShipId| !race.ships()[id.index()].has_given_up();
        let absent = Vec::from_iter(people().filter(|id| is_in(id) && !connected.contains(id)));
        let present = ShipId::all().take(race.ships().len()).filter(is_in).count() - absent.len();
        let staying = usize::from(present == 0 && people().any(is_expected));
        for id in absent.into_iter().skip(staying) {
            self.withdrawn.insert(id);
            rescues.push((id, Rescue::GiveUp));
        }
        rescues
    }
}
