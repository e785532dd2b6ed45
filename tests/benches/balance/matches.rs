//! Whether matches are lively and fair, whether skill wins them, and whether both guns have a use.

use std::ops::Range;
use std::sync::Arc;

use latehome_shared::arena::Event;
use latehome_shared::fleet::{Entrant, Fleet};
use latehome_shared::flight::ShipId;
use latehome_shared::flight::{Hazard, Weapon};
use latehome_shared::generator::{Length, generate_arena};
use latehome_shared::map::{BodyKind, Course, Team};
use latehome_shared::mode::Mode;
use latehome_shared::pilot::PilotKind::{self, Ace, Careful, Rookie};
use latehome_shared::pilot::steer_in;
use latehome_shared::race::Race;
use latehome_tests::figures::Verdicts;
use rayon::prelude::*;

use crate::runs::mean;

const TEAM_DEATHMATCH: Mode = Mode::Deathmatch { seconds: 180, teams: true };
/// Matches that have no target are fought on this many of the seeds.
const SAMPLE: u64 = 20;

/// Who flies for one side, and with which guns.
#[derive(Clone, Copy)]
struct Lineup {
    kind: PilotKind,
    guns: &'static [Weapon],
    pilots: usize,
}

const fn armed(kind: PilotKind) -> Lineup {
    Lineup { kind, guns: &Weapon::ALL, pilots: 2 }
}

/// What came of a match. The first side has the ships with even ids.
#[derive(Default)]
struct Fought {
    /// Each side's score, or without teams, that of its best pilot.
    scores: [u32; 2],
    beam_kills: u32,
    slug_kills: u32,
    /// Kills in which a hole finished what a blow began.
    shoves: u32,
    /// Deaths that were nobody's kill.
    blunders: u32,
    is_overtime: bool,
}

/// Fights one match. With `turn` 1, the first side starts at the second base.
fn fight(seed: u64, mode: Mode, sides: [Lineup; 2], turn: u16) -> Fought {
    let course = Course::for_racing(generate_arena(seed, Length::Normal)).unwrap().for_mode(mode);
    let ships = sides[0].pilots + sides[1].pilots;
    let fleet = Fleet::of(Arc::new(course), std::iter::repeat_n(None, ships), false, turn);
    let entrants =
        Vec::from_iter((0..ships).map(|id| Entrant { name: id.to_string(), filler: false }));
    let mut pilots = Vec::from_iter(ShipId::all().zip(&entrants).map(|(id, entrant)| {
        let Lineup { kind, guns, .. } = sides[id.index() % 2];
        (id, kind.combatant(&fleet, &entrant.name, id, guns))
    }));
    let (mut race, mut fought) = (Race::of(fleet, entrants), Fought::default());
    while !race.is_over() {
        let inputs = pilots.iter_mut().map(|(id, pilot)| steer_in(&race, *id, &mut **pilot));
        race.step(&Vec::from_iter(inputs));
        for event in &race.arena().unwrap().events {
            let Event::Death { by, blow, .. } = *event else { continue };
            let weapon = blow.and_then(|blow| blow.weapon);
            fought.beam_kills += u32::from(weapon == Some(Weapon::Beam));
            fought.slug_kills += u32::from(weapon == Some(Weapon::Driver));
            fought.shoves += u32::from(blow.is_some() && by == Hazard::Body(BodyKind::BlackHole));
            fought.blunders += u32::from(blow.is_none());
        }
    }
    let tally = &race.arena().unwrap().tally;
    let scores = [0, 1].map(|side| tally.score(ShipId(side)).max(tally.score(ShipId(side + 2))));
    Fought { scores, is_overtime: tally.is_overtime(), ..fought }
}

fn wins(matches: &[Fought], side: usize) -> f64 {
    mean(matches, |it| f64::from(it.scores[side] > it.scores[1 - side]))
}

/// Fights on every seed, and prints a row. Unless the sides are alike, they change ends from seed to seed.
fn series(label: &str, seeds: &Range<u64>, mode: Mode, sides: [Lineup; 2]) -> Vec<Fought> {
    let are_alike = sides[0].kind == sides[1].kind && sides[0].guns == sides[1].guns;
    let play = |seed| fight(seed, mode, sides, if are_alike { 0 } else { seed as u16 % 2 });
    let matches = Vec::from_par_iter(seeds.clone().into_par_iter().map(play));
    let each = |count: fn(&Fought) -> u32| mean(&matches, |it| count(it).into());
    println!(
        "| {}{} | {label} | {} | {:.2} to {:.2} | {:.1} to {:.1} | {:.2} | {:.1} | {:.1} | {:.1} | {:.1} |",
        if mode == TEAM_DEATHMATCH { "team " } else { "" },
        mode.name(),
        matches.len(),
        wins(&matches, 0),
        wins(&matches, 1),
        each(|it| it.scores[0]),
        each(|it| it.scores[1]),
        each(|it| it.is_overtime.into()),
        each(|it| it.beam_kills),
        each(|it| it.slug_kills),
        each(|it| it.shoves),
        each(|it| it.blunders),
    );
    matches
}

fn print_heading() {
    println!(
        "\n| mode | sides | matches | wins | scores | overtime | beam kills | slug kills | into a hole | blunders |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|");
}

fn sample(seeds: &Range<u64>) -> Range<u64> {
    seeds.start..seeds.end.min(seeds.start + SAMPLE)
}

pub(crate) fn measure(seeds: Range<u64>, verdicts: &mut Verdicts) {
    for mode in [Mode::DEATHMATCH, TEAM_DEATHMATCH, Mode::FLAG] {
        print_heading();
        let rookies = series("rookies", &seeds, mode, [armed(Rookie); 2]);
        let aces = series("aces, rookies", &seeds, mode, [Ace, Rookie].map(armed));
        series("careful, rookies", &sample(&seeds), mode, [Careful, Rookie].map(armed));
        series("aces, careful", &sample(&seeds), mode, [Ace, Careful].map(armed));
        if mode == Mode::FLAG {
            for kind in [Rookie, Ace] {
                series(
                    &format!("four {kind}s a side"),
                    &sample(&seeds),
                    mode,
                    [Lineup { pilots: 4, ..armed(kind) }; 2],
                );
            }
        }
        println!();
        let scoring = mean(&rookies, |it| f64::from(it.scores != [0, 0]));
        verdicts.at_least("share of matches in which rookies score", scoring, 0.9);
        for team in Team::ALL {
            let what = format!("share that the rookies on {}'s side win", team.name());
            verdicts.at_most(&what, wins(&rookies, team.index()), 0.6);
        }
        verdicts.at_least("share in which aces beat rookies", wins(&aces, 0), 0.9);
    }
}

/// Neither gun is pointless if pilots who have only that one hold their own against the other.
pub(crate) fn guns(seeds: Range<u64>, verdicts: &mut Verdicts) {
    for kind in [Rookie, Ace] {
        print_heading();
        let [beam, driver] =
            [&[Weapon::Beam], &[Weapon::Driver]].map(|guns| Lineup { guns, ..armed(kind) });
        let pair =
            |label, sides| series(&format!("{kind}s: {label}"), &seeds, TEAM_DEATHMATCH, sides);
        let duels = pair("beam, driver", [beam, driver]);
        pair("both, beam", [armed(kind), beam]);
        pair("both, driver", [armed(kind), driver]);
        let [beam, driver] = [0, 1].map(|side| mean(&duels, |it| it.scores[side].into()));
        println!();
        let what = format!("the weaker gun's share of {kind}s' kills");
        verdicts.at_least(&what, beam.min(driver) / (beam + driver), 1.0 / 3.0);
    }
}
