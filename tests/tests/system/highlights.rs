//! What a projector calls out, the moment that is shown again, and who is in danger.

use latehome::scene::analysis::{Moment, MomentSearch};
use latehome::scene::replay_cursor::ReplayCursor;
use latehome_shared::contest::local::LocalContest;
use latehome_shared::fleet::Entrant;
use latehome_shared::flight::{Input, ShipId, Weapon};
use latehome_shared::map::{BodyKind, Map};
use latehome_shared::mode::Mode;
use latehome_shared::race::Race;
use latehome_shared::replay::Replay;
use latehome_shared::vector::vec2;
use latehome_tests::maps::{body, course, dash, empty_arena};

/// A race in which each pilot thrusts homewards between two ticks, and otherwise coasts. A name that
/// ends in "(bot)" is a filler's.
fn flown(map: Map, mode: Mode, pilots: &[(&str, [u32; 2])]) -> Replay {
    let entrant =
        |&(name, _): &(&str, _)| Entrant { name: name.to_owned(), filler: name.ends_with("(bot)") };
    let course = (*course(map)).clone().for_mode(mode);
    let race = Race::new(course.into(), Vec::from_iter(pilots.iter().map(entrant)));
    LocalContest::new(race, []).fly(|race, id| {
        let [from, until] = pilots[id.index()].1;
        if (from..until).contains(&race.tick().0) {
            Input::thrusting(vec2(1.0, 0.0))
        } else {
            Input::COAST
        }
    })
}

/// The best moment of `replay`, and the steps that it took to find.
fn best_moment(replay: &Replay) -> (Moment, u32) {
    let mut search = MomentSearch::new(replay, None).unwrap();
    let found = (1..).find_map(|steps| Some((search.step()?, steps))).unwrap();
    let (cursor, _) = search.into_stage();
    assert_eq!(cursor.race().tick().0, found.0.reading(0.0) as u32 + 1, "it is wound to the start");
    found
}

const COASTS: [u32; 2] = [0, 0];
/// One pilot pushes off gently, and the other waits and then goes much harder.
const EARLY: [u32; 2] = [0, 5];
const LATE: [u32; 2] = [400, 600];

#[test]
fn the_best_moment_is_the_overtaking_and_is_found_a_few_ticks_at_a_time() {
    let replay = flown(dash(6000.0), Mode::Race, &[("Al", EARLY), ("Bo", LATE)]);
    let (moment, steps) = best_moment(&replay);
    assert_eq!((&*moment.caption, moment.ship), ("Bo takes the lead from Al", ShipId(1)));
    let mut playback = replay.play().unwrap();
    while playback.race().ships()[1].position.x <= playback.race().ships()[0].position.x {
        playback.step();
    }
    let passed = f64::from(playback.race().tick().0);
    assert!((moment.peak.0 - passed).abs() <= 10.0, "{moment:?}, but passed at {passed}");
    assert!(steps >= replay.end.0 / 5, "{steps} steps");
}

#[test]
fn a_time_attack_has_no_overtaking_and_shows_the_fastest_run() {
    let replay = flown(dash(6000.0), Mode::TIME_ATTACK, &[("Al", EARLY), ("Bo", LATE)]);
    assert_eq!(best_moment(&replay).0.caption, "Bo's fastest run");
}

#[test]
fn a_persons_crash_is_shown_before_a_filler_bots() {
    let mut map = dash(3000.0);
    map.bodies = vec![body(BodyKind::BlackHole, vec2(1500.0, 0.0), 400.0, 0.0)];
    (map.respawn.enabled, map.race.time_limit) = (false, 600);
    let replay = flown(map, Mode::Race, &[("Noether (bot)", EARLY), ("Al", COASTS)]);
    assert_eq!(best_moment(&replay).0.caption, "A black hole swallows Al");
}

#[test]
fn a_match_shows_a_kill_or_if_there_was_none_how_it_ended() {
    let mut map = empty_arena();
    map.arena.as_mut().unwrap().spawns = vec![vec2(1000.0, 1000.0), vec2(1200.0, 1000.0)];
    let course = (*course(map)).clone().for_mode(Mode::Deathmatch { seconds: 6, teams: false });
    let moment = |shoots: bool| {
        let entrants = ["Al", "Bo"].map(|name| Entrant { name: name.to_owned(), filler: false });
        let replay = LocalContest::new(Race::new(course.clone().into(), Vec::from(entrants)), [])
            .fly(|race, id| {
                let ships = race.ships();
                let at_bo = Input::COAST.with_aim(Some(ships[1].position - ships[0].position));
                if shoots && id == ShipId(0) {
                    at_bo.with_trigger(Some(Weapon::Driver))
                } else {
                    Input::COAST
                }
            });
        best_moment(&replay).0.caption
    };
    assert_eq!([true, false].map(moment), ["Al shoots down Bo", "How it ended"]);
}

#[test]
fn the_last_people_are_in_danger_but_no_filler_and_nobody_who_is_level_with_someone_safe() {
    let pilots = [
        ("Al", [0, 30]),
        ("Bo", [0, 20]),
        ("Cy", [0, 20]),
        ("Di", [0, 10]),
        ("Noether (bot)", COASTS),
    ];
    let replay = flown(dash(3000.0), Mode::Race, &pilots);
    let mut cursor = ReplayCursor::new(&replay).unwrap();
    let mut scene = cursor.stage(&replay);
    assert_eq!(scene.in_danger(&scene.order(), 1), []);
    cursor.show(&mut scene, 200.0);
    let in_danger = [0, 1, 2, 3].map(|going_out| {
        let ships = scene.in_danger(&scene.order(), going_out);
        Vec::from_iter(ships.into_iter().map(|id| scene.figure(id).name())).join(" ")
    });
    assert_eq!(in_danger, ["", "Di", "Di", "Bo Cy Di"]);
}
