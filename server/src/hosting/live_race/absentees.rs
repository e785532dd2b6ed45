//! Taking people out of a match while they aren't connected, so that their ships aren't easy kills and
//! the teams even out, and putting them back when they return.

use std::collections::BTreeSet;

use latehome_shared::flight::{Rescue, ShipId};
use latehome_shared::race::Race;

#[derive(Debug)]
pub(super) struct Absentees {
    /// How many of the first ships are people's.
    people: usize,
    /// The ships that the server took out, and so puts back. A pilot who gave up must ask to come back.
    withdrawn: BTreeSet<ShipId>,
}

impl Absentees {
    pub(super) fn among(people: usize) -> Self {
        Self { people, withdrawn: BTreeSet::new() }
    }

    /// What to ask for, on their pilots' behalf, in `race`'s next tick. While there is nobody at all
    /// to fight, the fault may be the server's own network. Everyone who `is_expected` is then kept
    /// in the match, so that it neither ends nor goes to whoever dropped out last.
    pub(super) fn rescues(
        &mut self,
        race: &Race,
        connected: impl Iterator<Item = ShipId>,
        is_expected: impl Fn(ShipId) -> bool,
    ) -> Vec<(ShipId, Rescue)> {
        if race.arena().is_none() {
            return Vec::new();
        }
        let connected = BTreeSet::from_iter(connected);
        let is_absent = |id: ShipId| id.index() < self.people && !connected.contains(&id);
        let flying = || {
            let ships = ShipId::all().zip(race.ships());
            ships.filter(|(_, ship)| !ship.has_given_up()).map(|(id, _)| id)
        };
        let is_deserted = flying().all(is_absent) && self.withdrawn.is_disjoint(&connected);
        let belongs = |id: ShipId| !is_absent(id) || (is_deserted && is_expected(id));

        let returning = self.withdrawn.extract_if(.., |&id| belongs(id));
        let mut rescues = Vec::from_iter(returning.map(|id| (id, Rescue::Respawn)));
        for id in flying().filter(|&id| !belongs(id)) {
            self.withdrawn.insert(id);
            rescues.push((id, Rescue::GiveUp));
        }
        rescues
    }
}
