//! Contact and weapons.

use latehome::scene::Scene;
use latehome::session::Profile;
use latehome_formats::courses::generated;
use latehome_shared::contest::local::simulate;
use latehome_shared::craft::Craft;
use latehome_shared::fleet::{Entrant, Fleet};
use latehome_shared::flight::{Hazard, Input, Ship, ShipId, Status, Weapon};
use latehome_shared::generator::{Length, Options};
use latehome_shared::map::{BodyKind, Map};
use latehome_shared::outcome::Outcome;
use latehome_shared::pilot::PilotKind;
use latehome_shared::race::Race;
use latehome_shared::random::Random;
use latehome_shared::vector::{Vec2, vec2};
use latehome_tests::maps::{body, course, dash, racing};
use latehome_tests::network::Network;
use latehome_tests::process::Process;
use latehome_tests::weather::Weather;
use latehome_tests::workshop::block;

use crate::scratch::Scratch;

const UP: Vec2 = vec2(0.0, -1.0);
const DOWN: Vec2 = vec2(0.0, 1.0);

/// Open space with Earth far to the right, where ships start at rest and 130 px apart, with no truce.
/// The second ship is above the first, and the third is below it.
fn arena(contact: bool, weapons: bool) -> Map {
    let mut map = dash(1e5);
    (map.start.velocity, map.contact.spacing, map.weapons.truce) = (Vec2::ZERO, 10.2, 0);
    (map.contact.enabled, map.weapons.enabled) = (contact, weapons);
    map
}

fn race(map: Map, crafts: &[Option<&Craft>]) -> Race {
    let entrants = vec![Entrant { name: String::new(), filler: false }; crafts.len()];
    Race::of(Fleet::of(course(map), crafts.iter().copied(), false, 0), entrants)
}

fn hold(race: &mut Race, inputs: &[Input], ticks: u32) {
    (0..ticks).for_each(|_| race.step(inputs));
}

fn aiming(way: Vec2) -> Input {
    Input::COAST.with_aim(Some(way))
}

fn spin(ship: &Ship) -> f64 {
    ship.body.unwrap().spin
}

#[test]
fn the_nose_turns_as_fast_as_inertia_allows_and_thrust_does_not_wait_for_it() {
    let ticks_to_turn = |craft: Option<&Craft>| {
        let mut race = race(arena(true, false), &[craft]);
        race.step(&[Input::thrusting(DOWN)]);
        assert!(race.ships()[0].velocity.unit() == DOWN && race.ships()[0].nose().x > 0.99);
        (2..).find(|_| {
            race.step(&[Input::thrusting(DOWN)]);
            (race.ships()[0].nose() - DOWN).length() < 0.01
        })
    };
    // Speeding up for half of a quarter turn and slowing for the rest takes 2 √(θ / α) = 22.9 ticks.
    assert!((21..=23).contains(&ticks_to_turn(None).unwrap()));
    assert!(ticks_to_turn(Some(&block(80, 6))) > ticks_to_turn(Some(&block(24, 20))));
}

#[test]
fn collisions_conserve_momentum_and_angular_momentum_and_never_add_energy() {
    let (mut random, mut collisions) = (Random::new(5), 0);
    for _ in 0..60 {
        let crafts = [0, 1].map(|_| block(1 + random.below(60) as u16, 1 + random.below(40)));
        let mut map = arena(true, false);
        map.contact.spacing = 3.0;
        let mut race = race(map, &[Some(&crafts[0]), Some(&crafts[1])]);
        let totals = |race: &Race| {
            let ships = ShipId::all().zip(race.ships()).map(|(id, ship)| {
                (
                    ship,
                    ship.mass(race.fleet().course_of(id)),
                    ship.inertia(race.fleet().course_of(id)),
                )
            });
            ships.fold(
                (Vec2::ZERO, 0.0, 0.0),
                |(momentum, angular, energy), (ship, mass, inertia)| {
                    let own = (ship.velocity * mass, inertia * spin(ship));
                    (
                        momentum + own.0,
                        angular + ship.position.cross(own.0) + own.1,
                        energy + own.0.dot(ship.velocity) + own.1 * spin(ship),
                    )
                },
            )
        };
        hold(
            &mut race,
            &[Input::thrusting(vec2(random.between(-0.2, 0.2), -1.0)), Input::COAST],
            25,
        );
        for _ in 0..300 {
            let before = totals(&race);
            race.step(&[Input::COAST; 2]);
            let after = totals(&race);
            assert!(
                (after.0 - before.0).length() < 1e-9 && after.2 < before.2 + 1e-9,
                "{before:?}, {after:?}"
            );
            // Parting the hulls moves each ship a little, which is all that angular momentum changes by.
            assert!((after.1 - before.1).abs() < 1e-9 + before.0.length(), "{before:?}, {after:?}");
            collisions += race.jolted().len() / 2;
        }
    }
    assert!(collisions > 30, "{collisions}");
}

#[test]
fn equal_ships_that_meet_squarely_part_by_the_restitution_and_do_not_spin() {
    let mut race = race(arena(true, false), &[None, None]);
    hold(
        &mut race,
        &[
            Input::thrusting(UP).with_aim(Some(vec2(1.0, 0.0))),
            Input::thrusting(DOWN).with_aim(Some(vec2(1.0, 0.0))),
        ],
        40,
    );
    let speed = race.ships()[1].velocity.y;
    hold(&mut race, &[Input::COAST; 2], 100);
    assert!(
        (race.ships()[0].velocity - DOWN * (0.7 * speed)).length() < 1e-9
            && spin(&race.ships()[0]).abs() < 1e-9
    );
}

#[test]
fn a_spread_start_gives_every_ship_room_and_each_slot_in_turn_through_a_cup() {
    let crowded = generated(1, Options::default()).with_options(true, false);
    let starts =
        Vec::from_iter(Fleet::standard(crowded.into(), 256).starts().map(|ship| ship.position));
    assert!(
        starts
            .iter()
            .enumerate()
            .all(|(index, &a)| starts[..index].iter().all(|&b| (a - b).length() > 30.0))
    );

    let mut settings = racing(dash(200.0), 3);
    (settings.rules.spec.contact, settings.rules.cup) = (true, 3);
    let mut network = Network::new(settings, 1);
    ["a", "b", "c"]
        .into_iter()
        .for_each(|name| _ = network.join(Profile::bot(name, PilotKind::Forward), Weather::CLEAN));
    network.until(60.0, |network| network.replays.len() == 3);
    let mut lanes = Vec::from_iter(
        network
            .replays
            .iter()
            .map(|replay| replay.play().unwrap().race().ships()[0].position.y.round() as i32),
    );
    lanes.sort_unstable();
    assert_eq!(lanes, [-41, 0, 41]);
}

#[test]
fn a_beam_is_straight_from_a_steady_ship_and_curves_from_one_that_turns() {
    let bow = |aim: Vec2| {
        let mut race = race(arena(false, true), &[None]);
        hold(&mut race, &[aiming(aim).with_trigger(Some(Weapon::Beam))], 24);
        let drops = Vec::from_iter(race.barrage().shots.iter().map(|shot| shot.position));
        assert!((race.ships()[0].fuel - (60.0 - 0.15 * drops.len() as f64)).abs() < 1e-9);
        drops
            .iter()
            .map(|drop| drop.distance_to_segment(drops[0], drops[drops.len() - 1]))
            .fold(0.0, f64::max)
    };
    assert!(bow(vec2(1.0, 0.0)) < 1e-9 && bow(DOWN) > 30.0);
}

#[test]
fn the_mass_drivers_recoil_pushes_and_spins_the_ship_and_its_slug_falls_as_a_ship_would() {
    let mut map = arena(false, true);
    let mut free = race(map.clone(), &[None]);
    free.step(&[Input::COAST.with_trigger(Some(Weapon::Driver))]);
    let ship = free.ships()[0];
    assert!((ship.velocity - vec2(-28.0 / 175.0, 0.0)).length() < 1e-12 && ship.fuel == 55.0);
    assert!((spin(&ship) - 28.0 * 0.9 * 12.5 / (175.0 * 12.5 * 12.5 / 2.0)).abs() < 1e-12);

    map.bodies.push(body(BodyKind::Planet, vec2(400.0, 150.0), 500.0, 30.0));
    let mut bent = race(map.clone(), &[None]);
    bent.step(&[Input::COAST.with_trigger(Some(Weapon::Driver))]);
    (map.start.position, map.start.velocity) =
        (bent.barrage().shots[0].position, bent.barrage().shots[0].velocity);
    let mut coasting = race(map, &[None]);
    [&mut bent, &mut coasting].into_iter().for_each(|race| hold(race, &[Input::COAST], 90));
    let slug = bent.barrage().shots[0].position;
    assert!(slug.y > 20.0 && (slug - coasting.ships()[0].position).length() < 0.01, "{slug:?}");
}

#[test]
fn a_dry_ship_on_full_thrust_still_fires_from_its_trickle() {
    for (weapon, shots) in [(Weapon::Beam, 78..=82), (Weapon::Driver, 2..=2)] {
        let mut map = arena(false, true);
        map.ship.trickle = 0.04;
        let mut race = race(map, &[None]);
        hold(&mut race, &[Input::thrusting(UP)], 200);
        let fired = (0..310).filter(|_| {
            race.step(&[Input::thrusting(UP).with_trigger(Some(weapon))]);
            race.ships()[0].body.unwrap().fired.is_some()
        });
        // That is 0.04 of fuel a ship tick, at 0.15 or 5 a shot.
        assert!(shots.contains(&fired.count()));
    }
}

#[test]
fn hits_shove_and_damage_and_a_destroyed_ship_respawns_whole() {
    let speck = block(1, 1);
    for (target, hits_needed) in [(None, 23), (Some(&speck), 1)] {
        let mut race = race(arena(false, true), &[None, target]);
        hold(&mut race, &[aiming(UP), Input::COAST], 40);
        let mut hits = 0;
        while race.ships()[1].status == Status::Flying {
            race.step(&[aiming(UP).with_trigger(Some(Weapon::Beam)), Input::COAST]);
            hits += race.barrage().strikes.len();
            assert!(race.tick().0 < 300);
        }
        let wreck = race.ships()[1];
        assert!(
            matches!(wreck.status, Status::Wrecked { by: Hazard::Shot(ShipId(0)), .. })
                && wreck.velocity.y < -0.5
        );
        assert_eq!(hits, hits_needed);
        hold(&mut race, &[Input::COAST; 2], 101);
        assert_eq!(
            (race.ships()[1].status, race.ships()[1].body.unwrap().damage),
            (Status::Flying, 0.0)
        );
    }
}

#[test]
fn with_both_off_an_aim_and_a_trigger_do_nothing() {
    let checksum = |input: Input| {
        let mut race = race(arena(false, false), &[None, None]);
        hold(&mut race, &[input; 2], 50);
        race.checksum()
    };
    assert_eq!(
        checksum(Input::thrusting(UP).with_aim(Some(DOWN)).with_trigger(Some(Weapon::Driver))),
        checksum(Input::thrusting(UP))
    );
}

#[test]
fn built_in_pilots_hit_each_other_and_still_get_home_and_the_replay_verifies() {
    let short = generated(2, Options { length: Length::Short, ..Options::default() });
    let mut map = short.with_options(true, true).map().clone();
    map.race.cutoff = 4.0;
    let replay = simulate(
        &course(map),
        &["a", "b", "c", "d", "e", "f"].map(|name| (name.to_owned(), PilotKind::Rookie)),
    );
    let (mut playback, mut hits) = (replay.play().unwrap(), 0);
    while !playback.race().is_over() {
        playback.step();
        hits += playback.race().barrage().strikes.len();
    }
    let home = replay
        .results
        .iter()
        .filter(|line| matches!(line.outcome, Outcome::Finished { .. }))
        .count();
    assert!(hits > 20 && home == 6 && replay.verify().is_ok(), "{hits} hits, {home} home");
}

#[test]
fn a_bot_aims_and_fires_through_the_protocol() {
    let mut map = arena(false, true);
    map.race.time_limit = 300;
    let scratch = Scratch::with_map(&map);
    scratch.write(
        "sniper.py",
        r#"
import json, sys
for message in map(json.loads, sys.stdin):
    if message["type"] == "tick":
        target, own = message["ships"]
        fire = "beam" if own["nose"][1] > 0.99 and target["damage"] < 1 else None
        aim = [target["x"] - own["x"], target["y"] - own["y"]]
        print(json.dumps({"tick": message["tick"], "thrust": [0, 0], "aim": aim, "fire": fire}), flush=True)
"#,
    );
    // The target exits at once, and so drifts.
    let mut simulate = scratch.server("simulate --json --map map.toml --command true --command");
    simulate.arg("python3 sniper.py");
    let results = Process::start(&mut simulate).finish().json().remove(0)["results"].take();
    let crashes = |is_sniper| {
        results
            .as_array()
            .unwrap()
            .iter()
            .find(|line| (line["name"] == "sniper.py") == is_sniper)
            .unwrap()["crashes"]
            .as_u64()
    };
    assert_eq!((crashes(true), crashes(false)), (Some(0), Some(1)));
}

/// Two people on links of 40 ms each way, just after the start. The first holds `input`.
fn live(map: Map, input: Input) -> Network {
    let (mut network, delay) =
        (Network::new(racing(map, 2), 1), std::time::Duration::from_millis(40));
    for name in ["a", "b"] {
        network.join(
            Profile { always_ready: true, ..Profile::person(name) },
            Weather { delay, ..Weather::CLEAN },
        );
        network.wait(0.5);
    }
    network.machines[0].session.steer(input);
    network.until(9.0, |network| network.tick() == Some(1));
    network
}

/// What the second pilot sees after watching for `seconds`.
fn watch(network: &mut Network, seconds: f64) -> Scene {
    let mut scene = Scene::new(network.machines[1].session.flight().unwrap());
    for _ in 0..(seconds * 50.0) as u32 {
        network.wait(0.02);
        scene.update(network.machines[1].session.flight().unwrap(), network.now());
    }
    scene
}

#[test]
fn a_client_sees_a_slug_once_and_sees_drops_strike_its_own_ship() {
    let mut network = live(arena(false, true), Input::COAST);
    network.machines[0].session.steer(Input::COAST.with_trigger(Some(Weapon::Driver)));
    let scene = watch(&mut network, 0.7);
    network.until(1.0, |network| network.tick() == Some(scene.time().0 as u32 + 1));
    let real = network.server.races().next().unwrap().barrage().shots[0];
    let [seen] = scene.barrage.shots[..] else { panic!("{:?}", scene.barrage.shots) };
    assert!(seen.born == real.born && (seen.position - real.position).length() < 0.5);

    let mut network = live(arena(false, true), aiming(UP).with_trigger(Some(Weapon::Beam)));
    let scene = watch(&mut network, 1.4);
    assert!(scene.barrage.strikes.iter().filter(|strike| strike.target == ShipId(1)).count() > 5);
}

#[test]
fn a_client_predicts_its_own_fire_exactly_and_others_see_the_shots_where_they_are() {
    let mut network = live(arena(false, true), aiming(DOWN).with_trigger(Some(Weapon::Beam)));
    let scene = watch(&mut network, 2.0);
    assert_eq!(
        network.machines[0].session.flight().unwrap().own_ship().unwrap().corrections(),
        Vec2::ZERO
    );
    let tick = scene.time().0 as u32 + 1;
    network.until(1.0, |network| network.tick() == Some(tick));
    let truth = &network.server.races().next().unwrap().barrage().shots;
    assert_eq!(scene.barrage.shots.len(), truth.len());
    for (seen, real) in std::iter::zip(&scene.barrage.shots, truth) {
        // A rival's heading is sent to within 0.7 degrees, which is 5.5 px at the end of a drop's life.
        assert!(
            seen.born == real.born && (seen.position - real.position).length() < 6.0,
            "{seen:?} {real:?}"
        );
    }
}

#[test]
fn a_client_predicts_its_own_collisions() {
    let mut network = live(arena(true, false), Input::thrusting(UP));
    let mut worst = 0.0f64;
    while network.server.races().next().unwrap().ships()[1].velocity == Vec2::ZERO
        || network.tick() < Some(130)
    {
        network.step();
        worst = worst.max(
            network.machines[0]
                .session
                .flight()
                .unwrap()
                .own_ship()
                .unwrap()
                .corrections()
                .length(),
        );
    }
    // Unforeseen, a blow of 2 px a tick would leave it 14 px out by the time that it heard.
    assert!(worst < 2.0, "{worst}");
}
