//! Time attack: live in virtual time, and offline.

use latehome::scene::Scene;
use latehome::session::Profile;
use latehome_net::wire::Role;
use latehome_server::hosting::Settings;
use latehome_shared::contest::local::simulate;
use latehome_shared::contest::{Rules, Spec};
use latehome_shared::flight::{Input, Rescue};
use latehome_shared::map::{BodyKind, Map, Orbit};
use latehome_shared::mode::Mode;
use latehome_shared::outcome::Outcome;
use latehome_shared::pilot::PilotKind;
use latehome_shared::replay::Replay;
use latehome_shared::time::Millis;
use latehome_shared::vector::vec2;
use latehome_tests::maps::{body, course, dash, racing};
use latehome_tests::network::Network;
use latehome_tests::weather::Weather;

use crate::event::untimed;
use crate::scratch::Scratch;

/// A dash past a swinging planet, so that a time depends on the planet's phase.
fn past_a_planet() -> Map {
    let mut map = dash(900.0);
    let mut planet = body(BodyKind::Planet, vec2(450.0, 300.0), 400.0, 20.0);
    planet.orbit = Some(Orbit { radius: 180.0, period: 333.0, phase: 0.0 });
    map.bodies.push(planet);
    map
}

fn time_attack(seconds: u16, bots: u16) -> Network {
    let settings = racing(past_a_planet(), 1);
    let rules = Rules {
        spec: Spec { mode: Mode::TimeAttack { seconds }, ..settings.rules.spec },
        bots,
        bot_pilot: PilotKind::Forward,
        ..settings.rules
    };
    let mut network = Network::new(Settings { rules, races: Some(1), ..settings }, 1);
    network.join(Profile { always_ready: true, ..Profile::person("Al") }, Weather::CLEAN);
    network
}

fn time(outcome: Outcome) -> Option<Millis> {
    if let Outcome::Finished { earth, .. } = outcome { Some(earth) } else { None }
}

/// The time of a pilot who thrusts all the way, in an ordinary race.
fn flat_out() -> Option<Millis> {
    let field = [("Forward".to_owned(), PilotKind::Forward)];
    time(simulate(&course(past_a_planet()), &field).results[0].outcome)
}

fn table(network: &Network, machine: usize) -> Vec<(String, Option<Millis>)> {
    let news = network.machines[machine].session.news();
    let rows = news.best_times.iter().flat_map(|(_, times)| &times.rows);
    rows.map(|row| (row.name.clone(), row.time)).collect()
}

fn reading(network: &Network) -> Option<f64> {
    network.machines[0].session.flight()?.reading()
}

#[test]
fn the_best_of_many_attempts_counts_and_each_meets_the_bodies_at_the_same_phase() {
    let mut network = time_attack(22, 0);
    network.until(12.0, |network| table(network, 0).first().is_some_and(|row| row.1.is_some()));
    let coasting = table(&network, 0)[0].1;
    assert!(coasting > flat_out());

    // The next attempt is given up, and the one after that is flown flat out from its first tick.
    network.until(9.0, |network| reading(network).is_some_and(|at| (20.0..30.0).contains(&at)));
    network.machines[0].session.steer(Input::asking(Rescue::GiveUp));
    let restart = network.until(1.0, |network| reading(network).is_some_and(|at| at < 0.0));
    assert!(restart < 0.2, "{restart}");
    network.machines[0].session.steer(Input::thrusting(vec2(1.0, 0.0)));
    network.until(9.0, |network| table(network, 0)[0].1 != coasting);
    assert_eq!(table(&network, 0)[0].1, flat_out());

    network.until(20.0, |network| !network.machines[0].results.is_empty());
    assert_eq!(time(network.machines[0].results[0][0].outcome), flat_out());
    let replay = Replay::from_bytes(&network.replays[0].to_bytes()).unwrap();
    assert_eq!((replay.mode.name(), replay.verify()), ("time-attack", Ok(())));
}

#[test]
fn a_latecomer_flies_beside_ghosts_and_a_watcher_always_has_something_to_watch() {
    let mut network = time_attack(20, 1);
    network.wait(9.0);
    network.join(Profile::person("Bo"), Weather::CLEAN);
    network.join(Profile { role: Role::Spectator, ..Profile::person("Cy") }, Weather::CLEAN);
    network.wait(0.5);
    let scene = Scene::new(network.machines[1].session.flight().unwrap());
    let players =
        scene.figures().iter().map(|figure| (figure.name(), figure.player.as_ref().unwrap().ghost));
    assert_eq!(Vec::from_iter(players), [("Bo", false), ("Kepler (bot)", true), ("Al", true)]);
    assert!(network.machines[2].session.flight().unwrap().reading().is_some());

    network.until(20.0, |network| !network.machines[2].results.is_empty());
    let replay = &network.replays[0];
    let results = replay.results.iter().map(|line| (line.name.clone(), time(line.outcome)));
    assert_eq!(Vec::from_iter(results), table(&network, 2));
    assert_eq!(Vec::from_iter(replay.results.iter().map(|line| line.place)), [1, 2, 2]);
    assert_eq!(replay.verify(), Ok(()));
}

#[test]
fn a_pilot_who_never_gets_home_is_ranked_by_their_furthest_attempt() {
    let mut network = time_attack(1, 0);
    network.until(9.0, |network| !network.replays.is_empty());
    let Outcome::Unfinished { distance_left } = network.replays[0].results[0].outcome else {
        panic!()
    };
    // A second's coasting covers about 230 px.
    assert!((650..690).contains(&distance_left) && network.replays[0].verify().is_ok());
}

#[test]
fn offline_a_bot_gets_attempt_after_attempt_and_its_best_verifies() {
    let scratch = Scratch::with_map(&past_a_planet());
    let learner = r#"
import json, os, sys
thrust = 1 if os.path.exists("tried") else 0
open("tried", "w").close()
for message in map(json.loads, sys.stdin):
    if message["type"] == "tick":
        print(json.dumps({"tick": message["tick"], "thrust": [thrust, 0]}), flush=True)
"#;
    scratch.write("learner.py", learner);
    let mut simulate = scratch
        .server("simulate --json --map map.toml --mode time-attack --minutes 0.15 --record runs");
    simulate.args(["--command", "python3 learner.py"]);
    let event = latehome_tests::process::Process::start(&mut simulate).finish().json().remove(0);
    assert_eq!(event["mode"], "time-attack");
    assert_eq!(event["results"][0]["earth_seconds"], flat_out().unwrap().seconds());
    let verified = scratch.run("verify --json runs/0001.lhr").json().remove(0);
    assert_eq!(untimed(verified), untimed(event));

    scratch.run("simulate --seed 1 --pilot ace --minutes 2").assert(2, &["time-attack"]);
    scratch.run("simulate --seed 1 --pilot ace --mode time-attack --weapons").assert(2, &["alone"]);
}
