//! Wrecks, for scripts and for people.

use latehome_shared::fleet::Entrant;
use latehome_shared::flight::{Hazard, ShipId};
use latehome_shared::map::BodyKind;
use latehome_shared::names;
use latehome_shared::replay::Wreck;
use serde::Serialize;

/// The most causes that are told of one pilot's wrecks, and the most ticks of each cause.
const MOST_TOLD: usize = 4;

/// One wreck, as JSON gives it.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct WreckRow {
    tick: u32,
    by: &'static str,
    body: Option<usize>,
}

impl From<&Wreck> for WreckRow {
    fn from(&Wreck { tick, by, body, .. }: &Wreck) -> Self {
        Self { tick: tick.0, by: hazard_name(by), body }
    }
}

/// What JSON calls `hazard`.
pub fn hazard_name(hazard: Hazard) -> &'static str {
    match hazard {
        Hazard::Body(BodyKind::Planet) => "planet",
        Hazard::Body(BodyKind::Star) => "star",
        Hazard::Body(BodyKind::BlackHole) => "black_hole",
        Hazard::Space => "space",
        Hazard::Terrain => "terrain",
        Hazard::Shot(_) => "shot",
        Hazard::Ship(_) => "ship",
        Hazard::Pilot(_) => "pilot",
    }
}

/// What befell a ship among `entrants`, to follow its pilot's name: "hit a star (body 3)".
pub fn what_befell(wreck: &Wreck, entrants: &[Entrant]) -> String {
    let name = |id: ShipId| names::printable(&entrants[id.index()].name);
    let deed = match wreck.by {
        Hazard::Body(BodyKind::Planet) => "hit a planet",
        Hazard::Body(BodyKind::Star) => "hit a star",
        Hazard::Body(BodyKind::BlackHole) => "fell into a black hole",
        Hazard::Space => "flew off the map",
        Hazard::Terrain => "hit terrain",
        Hazard::Pilot(_) => "called for a respawn",
        Hazard::Shot(by) => return format!("was shot down by {}", name(by)),
        Hazard::Ship(by) => return format!("was rammed by {}", name(by)),
    };
    wreck.body.map_or_else(|| deed.to_owned(), |body| format!("{deed} (body {body})"))
}

/// One pilot's `wrecks` by their causes, to follow its name: "hit terrain at ticks 90, 310; flew off the
/// map at tick 702".
pub(crate) fn told(wrecks: &[Wreck], entrants: &[Entrant]) -> String {
    let (mut causes, mut others) = (Vec::<(&Wreck, Vec<u32>)>::new(), 0);
    for wreck in wrecks {
        let is_alike = |first: &Wreck| (first.by, first.body) == (wreck.by, wreck.body);
        match causes.iter().position(|(first, _)| is_alike(first)) {
            Some(cause) => causes[cause].1.push(wreck.tick.0),
            None if causes.len() < MOST_TOLD => causes.push((wreck, vec![wreck.tick.0])),
            None => others += 1,
        }
    }
    let clauses = causes.iter().map(|(wreck, ticks)| {
        let listed = Vec::from_iter(ticks.iter().take(MOST_TOLD).map(u32::to_string)).join(", ");
        let when = match ticks.len() {
            1 => format!("tick {listed}"),
            ..=MOST_TOLD => format!("ticks {listed}"),
            count => format!("ticks {listed} and {} more", count - MOST_TOLD),
        };
        format!("{} at {when}", what_befell(wreck, entrants))
    });
    let rest =
        (others > 0).then(|| format!("and had {}", crate::report::counted(others, "more wreck")));
    Vec::from_iter(clauses.chain(rest)).join("; ")
}

#[cfg(test)]
mod tests {
    use latehome_shared::time::Tick;

    use super::*;

    #[test]
    fn many_wrecks_are_told_in_one_line_by_cause() {
        let star = |tick, body| {
            let by = Hazard::Body(BodyKind::Star);
            Wreck { ship: ShipId(0), tick: Tick(tick), by, body: Some(body) }
        };
        let bodies = [7, 1, 7, 7, 7, 7, 7, 1, 2, 3, 4];
        let wrecks = Vec::from_iter((10..).zip(bodies).map(|(tick, body)| star(tick, body)));
        assert_eq!(
            told(&wrecks, &[]),
            "hit a star (body 7) at ticks 10, 12, 13, 14 and 2 more; hit a star (body 1) at ticks 11, 17; \
             hit a star (body 2) at tick 18; hit a star (body 3) at tick 19; and had 1 more wreck"
        );
    }
}
