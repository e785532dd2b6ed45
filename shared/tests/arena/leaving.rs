//! What becomes of pilots who leave a match, and of the match that they leave.

use std::sync::Arc;

use latehome_shared::flight::{Input, Rescue, Weapon};
use latehome_shared::map::{Course, RulesVersion};
use latehome_shared::mode::Mode;
use latehome_shared::outcome::winners;
use latehome_shared::race::Race;
use latehome_shared::replay::{Recording, Replay};
use latehome_shared::time::Tick;
use latehome_shared::vector::vec2;

use crate::{Bout, field, firing};

const TEAMS: Mode = Mode::Deathmatch { seconds: 60, teams: true };

/// The first ship faces the second, and the next two are far from them. Sun has the first and third.
fn bout(mode: Mode, names: &[&str]) -> Bout {
    Bout::new(field(&[[-100.0, 0.0], [100.0, 0.0], [-400.0, 300.0], [400.0, 300.0]]), mode, names)
}

fn leave(bout: &mut Bout, ships: &[usize]) {
    ships.iter().for_each(|&ship| bout.inputs[ship] = Input::asking(Rescue::GiveUp));
    bout.step();
}

fn shoot(bout: &mut Bout, ship: usize, way: f64) {
    bout.inputs[ship] = firing(Weapon::Beam, vec2(way, 0.0));
    bout.next_event();
    bout.inputs[ship] = Input::COAST;
}

/// The tick at which the match ends, and the places and names in its replay, which must verify.
fn ending(mut bout: Bout) -> (u32, String) {
    while !bout.race().is_over() {
        bout.step();
    }
    let replay = Replay::from_bytes(&bout.recording.finish().to_bytes()).unwrap();
    assert_eq!(replay.verify(), Ok(()));
    let lines = replay.results.iter().map(|line| format!("{} {}", line.place, line.name));
    (replay.end.0, Vec::from_iter(lines).join(", "))
}

#[test]
fn a_side_that_leaves_loses_its_lead_and_the_match_ends_after_fifteen_seconds() {
    let mut bout = bout(TEAMS, &["Al", "Bo", "Cy", "Di"]);
    shoot(&mut bout, 1, -1.0);
    let Tick(left) = bout.race().tick();
    leave(&mut bout, &[1, 3]);
    // Al comes back from the wreck meanwhile, and isn't moved to the empty side.
    assert_eq!(ending(bout), (left + 750, "1 Cy, 1 Al, 3 Bo, 3 Di".to_owned()));
}

#[test]
fn a_pilot_who_never_starts_shares_no_win_and_comes_after_one_who_left_later() {
    let mut bout = bout(TEAMS, &["Al", "Bo", "Cy", "Di"]);
    leave(&mut bout, &[2]);
    shoot(&mut bout, 0, 1.0);
    leave(&mut bout, &[3]);
    assert_eq!(ending(bout), (3000, "1 Al, 2 Bo, 3 Di, 4 Cy".to_owned()));
}

#[test]
fn a_short_absence_costs_nothing_even_at_the_end() {
    let mut bout = bout(Mode::Deathmatch { seconds: 60, teams: false }, &["Al", "Bo"]);
    shoot(&mut bout, 0, 1.0);
    leave(&mut bout, &[0]);
    bout.wait(740);
    bout.inputs[0] = Input::asking(Rescue::Respawn);
    bout.wait(2300 - bout.race().tick().0);
    leave(&mut bout, &[0]);
    assert_eq!(ending(bout), (3000, "1 Al, 2 Bo".to_owned()));
}

#[test]
fn overtime_is_only_between_those_who_stayed_and_a_draw_has_no_winner() {
    let short = Mode::Deathmatch { seconds: 2, teams: false };
    let mut duel = bout(short, &["Al", "Bo"]);
    leave(&mut duel, &[0]);
    duel.wait(99);
    assert_eq!(winners(&duel.race().standings())[0].name, "Bo");
    assert_eq!(ending(duel), (100, "1 Bo, 2 Al".to_owned()));

    let mut three = bout(short, &["Al", "Bo", "Cy"]);
    leave(&mut three, &[0]);
    assert_eq!(winners(&three.race().standings()), []);
    assert_eq!(ending(three), (3100, "1 Bo, 1 Cy, 3 Al".to_owned()));
}

#[test]
fn under_the_first_rules_a_deserted_match_runs_on_to_a_draw() {
    let mut bout = bout(TEAMS, &["Al", "Bo", "Cy", "Di"]);
    let course = Course::clone(bout.race().course()).under(RulesVersion::V1);
    bout.recording = Recording::new(Race::new(Arc::new(course), bout.race().entrants()));
    leave(&mut bout, &[1, 3]);
    assert_eq!(ending(bout), (6000, "1 Al, 1 Cy, 1 Bo, 1 Di".to_owned()));
}
