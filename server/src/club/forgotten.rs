//! Names that `admin forget` has taken out. The replay files still have them, so they are left out of
//! the replays that the club's page gives out.

use std::collections::BTreeMap;

use latehome_net::secret;
use latehome_shared::names::Names;
use latehome_shared::replay::Replay;

/// What a forgotten pilot is called in a replay.
const STAND_IN: &str = "Someone";

/// For the hash of each forgotten name, the last replay from which it is left out. Whoever has that
/// name in a later race may be someone else.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Forgotten(pub(crate) BTreeMap<String, u32>);

impl Forgotten {
    pub(crate) fn hash(name: &str) -> String {
        hex::encode(secret::derive::<16>(name.as_bytes(), b"forgotten"))
    }

    /// Whether `name` is left out of replay `number`.
    pub(crate) fn hides(&self, name: &str, number: u32) -> bool {
        self.0.get(&Self::hash(name)).is_some_and(|&last| number <= last)
    }

    /// Whether any name may be left out of replay `number`.
    pub(crate) fn bears_on(&self, number: u32) -> bool {
        self.0.values().any(|&last| number <= last)
    }

    /// Renames the forgotten pilots of replay `number`, and any ship that only they flew, and says
    /// whether there were any. The replay still verifies.
    pub(crate) fn hide_in(&self, replay: &mut Replay, number: u32) -> bool {
        let Replay { entrants, results, lineup, .. } = replay;
        let hidden = Vec::from_iter(entrants.iter().map(|each| self.hides(&each.name, number)));
        let mut taken = Names::default();
        for entrant in entrants.iter() {
            taken.claim(&entrant.name);
        }
        for (entrant, _) in entrants.iter_mut().zip(&hidden).filter(|(_, is_hidden)| **is_hidden) {
            let old = std::mem::replace(&mut entrant.name, taken.claim(STAND_IN));
            for line in results.iter_mut().filter(|line| line.name == old) {
                line.name.clone_from(&entrant.name);
            }
        }
        // A tie is listed by name.
        results.sort_by_key(|line| (line.place, line.outcome.listing(), line.name.clone()));
        for (index, design) in (0..).zip(&mut lineup.designs) {
            let mut pilots = lineup.choices.iter().zip(&hidden);
            if pilots.all(|(&choice, &is_hidden)| is_hidden || choice != Some(index)) {
                design.name = format!("Ship {}", index + 1);
            }
        }
        hidden.contains(&true)
    }
}
