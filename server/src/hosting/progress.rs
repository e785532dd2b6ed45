//! How a contest stands while it is flown, for a scoreboard.

use latehome_net::wire::RaceId;
use latehome_shared::flight::{Ship, ShipId, Status};
use latehome_shared::outcome::Outcome;
use latehome_shared::race::Race;
use latehome_shared::time::TICKS_PER_SECOND;
use latehome_shared::vector::Vec2;

/// A race, a time attack or a match, at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct RaceProgress {
    pub(crate) id: RaceId,
    /// Whole seconds since the countdown ended.
    pub(crate) seconds: u32,
    /// Whole seconds until the contest ends, once that is known.
    pub(crate) seconds_left: Option<u32>,
    /// Everyone in the contest, in the order of their ships.
    pub(crate) pilots: Vec<PilotProgress>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PilotProgress {
    pub(crate) name: String,
    /// Their result if it ended now.
    pub(crate) outcome: Outcome,
    /// Where their ship is. In a time attack they may have none out.
    pub(crate) position: Option<Vec2>,
    pub(crate) is_wrecked: bool,
}

impl RaceProgress {
    pub(super) fn of(id: RaceId, race: &Race) -> Self {
        let pilots = ShipId::all().zip(race.entrants()).zip(race.ships()).map(
            |((ship_id, entrant), ship)| {
                PilotProgress::new(entrant.name.clone(), race.outcome(ship_id), Some(ship))
            },
        );
        let end = race.arena().map(|arena| arena.tally.deadline()).or(race.cutoff());
        Self {
            id,
            seconds: race.tick().0 / TICKS_PER_SECOND,
            seconds_left: end.map(|end| end.since(race.tick()) / TICKS_PER_SECOND),
            pilots: pilots.collect(),
        }
    }
}

impl PilotProgress {
    pub(super) fn new(name: String, outcome: Outcome, ship: Option<&Ship>) -> Self {
        let is_wrecked = ship.is_some_and(|ship| matches!(ship.status, Status::Wrecked { .. }));
        Self { name, outcome, position: ship.map(|ship| ship.position), is_wrecked }
    }
}
