//! Steering help, and respawns for a pilot who keeps crashing.

use std::sync::Arc;

use latehome::session::Profile;
use latehome_formats::courses::generated;
use latehome_shared::assist::{Help, helped};
use latehome_shared::flight::{Direction, Input, RigidBody, Ship, Sky, Status, Weapon};
use latehome_shared::generator::{Options, Preset};
use latehome_shared::map::{BodyKind, Course, Map, RulesVersion};
use latehome_shared::mode::Mode;
use latehome_shared::outcome::Outcome;
use latehome_shared::time::Tick;
use latehome_shared::vector::{Vec2, vec2};
use latehome_tests::maps::{body, course, dash, empty_arena, racing};
use latehome_tests::network::Network;
use latehome_tests::weather::Weather;

use crate::scratch::Scratch;

const RIGHT: Vec2 = vec2(1.0, 0.0);

/// A dash with a black hole dead ahead.
fn hole_in_the_way() -> Map {
    let mut map = dash(2000.0);
    map.bodies.push(body(BodyKind::BlackHole, vec2(1100.0, 0.0), 400.0, 0.0));
    (map.ship.trickle, map.respawn.enabled) = (0.1, false);
    map
}

fn at_the_start(input: Input, course: &Course) -> Input {
    helped(input, &Ship::at_start(course), [], course, Tick(0))
}

/// The ship at the end of its race, and where it was wrecked on the way.
fn flown(course: &Course, steer: impl Fn(&Ship, Tick) -> Input) -> (Ship, Vec<Vec2>) {
    let (mut ship, mut sky, mut wrecks) =
        (Ship::at_start(course), Sky::at(course, Tick(0)), vec![]);
    while !ship.is_done(course) && sky.tick().0 < course.map().race.time_limit {
        ship.step(steer(&ship, sky.tick()), course, &sky);
        sky.advance(course);
        wrecks.extend((ship.crashes as usize > wrecks.len()).then_some(ship.position));
    }
    (ship, wrecks)
}

#[test]
fn a_thrust_that_is_safe_and_leads_home_passes_untouched_and_so_does_none() {
    let open = course(dash(9000.0));
    for thrust in [RIGHT, vec2(0.7, -0.7), vec2(0.0, 1.0), vec2(0.2, 0.1)] {
        let input = Input::thrusting(thrust).with_boost(Some(Direction::Up));
        assert_eq!(at_the_start(input, &open), input);
    }
    assert_eq!(at_the_start(Input::COAST, &course(hole_in_the_way())), Input::COAST);
}

#[test]
fn a_thrust_away_from_home_is_turned_no_further_than_it_must_be_and_its_boost_with_it() {
    let backwards = Input::thrusting(vec2(-0.7, 0.7)).with_boost(Some(Direction::Left));
    let sideways = Input::thrusting(vec2(0.0, 1.0)).with_boost(Some(Direction::Down));
    assert_eq!(at_the_start(backwards, &course(dash(9000.0))), sideways);
}

#[test]
fn any_key_gets_past_a_hole_that_catches_a_ship_without_help() {
    let course = course(hole_in_the_way());
    assert_eq!(flown(&course, |_, _| Input::thrusting(RIGHT)).0.crashes, 1);
    for key in Direction::ALL.map(|key| Input::thrusting(key.vector())) {
        let (ship, _) = flown(&course, |ship, tick| helped(key, ship, [], &course, tick));
        assert!(matches!(ship.status, Status::Home(_)), "{key:?}: {ship:?}");
    }
}

#[test]
fn in_a_match_a_held_trigger_is_aimed_at_an_enemy_unless_the_pilot_aims_elsewhere() {
    let arena = Course::clone(&course(empty_arena())).for_mode(Mode::FLAG);
    let at = |x, y| Ship {
        position: vec2(x, y),
        velocity: Vec2::ZERO,
        body: RigidBody::fresh(&arena).map(|body| RigidBody { nose: RIGHT, ..body }),
        ..Ship::at_start(&arena)
    };
    let aim = |input, enemy| helped(input, &at(500.0, 500.0), [enemy], &arena, Tick(0)).aim();
    let firing = Input::COAST.with_trigger(Some(Weapon::Beam));
    assert!(aim(firing, at(500.0, 600.0)).unwrap().y > 0.999);
    assert_eq!(aim(firing, at(500.0, 1900.0)), None);
    assert_eq!(aim(Input::COAST, at(500.0, 600.0)), None);
    assert_eq!(aim(firing.with_aim(Some(RIGHT)), at(500.0, 600.0)), Some(RIGHT));
}

#[test]
fn online_the_helped_input_is_predicted_and_flown_unless_the_server_forbids_it() {
    for is_allowed in [true, false] {
        let mut settings = racing(hole_in_the_way(), 1);
        settings.rules.assist = is_allowed;
        let mut network = Network::new(settings, 1);
        let ann = Profile { always_ready: true, wants_assist: true, ..Profile::person("Ann") };
        network.join(ann, Weather::CLEAN);
        let (mut help, mut corrections) = (Help::Off, Vec2::ZERO);
        network.until(60.0, |network| {
            let session = &mut network.machines[0].session;
            session.steer(Input::thrusting(RIGHT));
            if let Some(own) = session.flight().and_then(|flight| flight.own_ship()) {
                (help, corrections) = (own.help(), own.corrections());
            }
            session.news().results.is_some()
        });
        let is_home = matches!(network.replays[0].results[0].outcome, Outcome::Finished { .. });
        let is_marked = network.machines[0].session.news().was_assisted("Ann");
        assert_eq!([is_home, is_marked, help != Help::Off], [is_allowed; 3]);
        assert_eq!((corrections, network.replays[0].verify()), (Vec2::ZERO, Ok(())));
    }
}

#[test]
fn simulate_and_bot_take_assist_and_mark_their_rows() {
    let scratch = Scratch::with_map(&hole_in_the_way());
    let offline = |options: &str| {
        let command = format!("simulate --map map.toml --pilot forward --json{options}");
        scratch.run(&command).json()[0]["results"][0].clone()
    };
    let (_server, address) = scratch.serve("--players 1 --races 1");
    let live = scratch.bot(&address, "--pilot forward --assist");
    for (row, status, is_assisted) in [
        (offline(""), "unfinished", false),
        (offline(" --assist"), "finished", true),
        (offline(" --assist --mode time-attack --minutes 1"), "finished", true),
        (live.event("results")["results"][0].clone(), "finished", true),
    ] {
        assert_eq!((&row["status"], &row["assisted"]), (&status.into(), &is_assisted.into()));
    }
}

/// The most of `wrecks` that lie within 150 px of one of them.
fn most_in_one_place(wrecks: &[Vec2]) -> usize {
    let near = |&place: &Vec2| wrecks.iter().filter(|&&it| (it - place).length() < 150.0).count();
    wrecks.iter().map(near).max().unwrap_or(0)
}

#[test]
fn a_respawn_does_not_feed_a_ship_to_one_body_five_times_but_under_the_first_rules() {
    let voyage = Options { preset: Preset::Voyage, ..Options::default() };
    type Hands = fn(&Ship, &Course) -> Vec2;
    let cases: [(u64, Options, Hands); 3] = [
        (7, Options::default(), |_, _| RIGHT),
        (16, voyage, |_, _| vec2(1.0, 1.0)),
        (21, voyage, |ship, course| course.homeward(ship.position)),
    ];
    for (seed, options, hands) in cases {
        let [first, latest] = [RulesVersion::V1, RulesVersion::LATEST].map(|rules| {
            let course = Arc::unwrap_or_clone(generated(seed, options)).under(rules);
            most_in_one_place(&flown(&course, |ship, _| Input::thrusting(hands(ship, &course))).1)
        });
        assert!(first >= 5 && latest < 5, "seed {seed}: {first}, and then {latest}");
    }
}
