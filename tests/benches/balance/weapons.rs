//! Whether a kill at the start decides a race with weapons.

use std::ops::Range;
use std::sync::Arc;

use latehome_shared::contest::local::simulate;
use latehome_shared::fleet::{Entrant, Fleet};
use latehome_shared::flight::{Hazard, Input, Rescue, ShipId, Status, Weapon};
use latehome_shared::generator::{Length, Options, Preset};
use latehome_shared::map::{Course, Map};
use latehome_shared::outcome::Outcome;
use latehome_shared::pilot::PilotKind;
use latehome_shared::race::Race;
use latehome_tests::figures::Verdicts;

use crate::runs::{mean, over};

/// An ambush lasts this many ticks from the end of the truce, and reaches this many px.
const AMBUSH_TICKS: u32 = 250;
const AMBUSH_RANGE: f64 = 400.0;
/// The ships in a brawl, and the number of seeds on which one is flown.
const BRAWLERS: usize = 12;
const BRAWLS: u64 = 10;

/// What the first of two rookies does to the second as the truce ends.
#[derive(Clone, Copy, Debug, PartialEq)]
enum FirstMove {
    Peace,
    /// It turns on its neighbour and fires.
    Ambush,
    /// The second is wrecked, at no cost to the first: the best that any ambush could do.
    FreeKill,
}

struct Duel {
    is_won: bool,
    is_kill: bool,
}

fn duel(map: Map, opening: FirstMove) -> Duel {
    let unarmed = Arc::new(Course::for_racing(map).unwrap());
    let names = ["first", "second"];
    // Made for the unarmed course, so that they only fly.
    let fleet = Fleet::standard(unarmed.clone(), names.len());
    let mut pilots = names.map(|name| PilotKind::Rookie.pilot(&fleet, name, ShipId(0)));
    let entrants = names.map(|name| Entrant { name: name.to_owned(), filler: false });
    let mut race = Race::new(Arc::new(unarmed.with_options(false, true)), entrants);
    let (truce, mut is_kill) = (u32::from(unarmed.map().weapons.truce), false);
    while !race.is_over() {
        let (tick, ships) = (race.tick(), race.ships());
        let mut inputs = [0, 1].map(|ship| pilots[ship].steer(tick, &ships[ship]));
        let offset = ships[1].position - ships[0].position;
        // It starts to turn a second before it can fire.
        let is_ambush = (truce.saturating_sub(50)..truce + AMBUSH_TICKS).contains(&tick.0);
        match opening {
            FirstMove::Ambush if is_ambush && !is_kill && offset.length() < AMBUSH_RANGE => {
                let drift = ships[1].velocity - ships[0].velocity;
                let flight = offset.length() / unarmed.map().weapons.beam.speed;
                inputs[0] = inputs[0]
                    .with_aim(Some(offset + drift * flight))
                    .with_trigger(Some(Weapon::Beam));
            }
            FirstMove::FreeKill if tick.0 == truce => inputs[1] = Input::asking(Rescue::Respawn),
            _ => {}
        }
        race.step(&inputs);
        is_kill |= matches!(
            race.ships()[1].status,
            Status::Wrecked { by: Hazard::Shot(_) | Hazard::Pilot(_), .. }
        );
    }
    Duel { is_won: race.standings()[0].name == names[0], is_kill }
}

/// The share of a field of armed rookies that gets home.
fn brawl(map: Map) -> f64 {
    let course = Arc::new(Course::for_racing(map).unwrap().with_options(true, true));
    let field = Vec::from_iter((0..BRAWLERS).map(|ship| (ship.to_string(), PilotKind::Rookie)));
    let results = simulate(&course, &field).results;
    mean(&results, |line| f64::from(matches!(line.outcome, Outcome::Finished { .. })))
}

pub(crate) fn measure(seeds: Range<u64>, verdicts: &mut Verdicts) {
    for preset in [Preset::Voyage, Preset::Standard] {
        let options = Options { length: Length::Short, preset, ..Options::default() };
        println!("\nTwo rookies on short courses, {}, seeds {seeds:?}", preset.name());
        let [peace, ambush, _] =
            [FirstMove::Peace, FirstMove::Ambush, FirstMove::FreeKill].map(|opening| {
                let duels = over(&seeds, options, |_, map| duel(map, opening));
                let (wins, kills) = (
                    mean(&duels, |duel| duel.is_won.into()),
                    mean(&duels, |duel| duel.is_kill.into()),
                );
                println!("{opening:?}: the first kills in {kills:.2} of races, and wins {wins:.2}");
                wins
            });
        let brawls =
            over(&(seeds.start..seeds.end.min(seeds.start + BRAWLS)), options, |_, map| brawl(map));
        println!("Of {BRAWLERS} armed rookies, {:.2} get home", mean(&brawls, |&share| share));
        if preset == Preset::Voyage {
            verdicts.at_most("share of wins that an ambush adds", ambush - peace, 0.1);
        }
    }
}
