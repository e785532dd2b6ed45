//! After a race: the analysis of its replay, and how a client gets that replay.

use latehome::scene::analysis::Analysis;
use latehome::session::{LastReplay, Profile};
use latehome_net::join_code::JoinCode;
use latehome_net::wire::{RaceId, Role, ToServer};
use latehome_server::hosting::{HostCommand, RaceSpec, Server, Settings, Ticket};
use latehome_shared::codec;
use latehome_shared::contest::local::LocalContest;
use latehome_shared::fleet::{Entrant, Fleet};
use latehome_shared::flight::Input;
use latehome_shared::map::{Body, BodyKind, Map, Orbit};
use latehome_shared::mode::Mode;
use latehome_shared::pilot::PilotKind::Forward;
use latehome_shared::race::Race;
use latehome_shared::replay::Replay;
use latehome_shared::time::{EarthTime, Tick};
use latehome_shared::vector::vec2;
use latehome_tests::maps::{body, course, dash, racing};
use latehome_tests::network::Network;
use latehome_tests::weather::Weather;

/// Each of the named pilots holds one input all the way.
fn flown(map: Map, pilots: &[(&str, Input)]) -> Replay {
    let entrants = pilots.iter().map(|&(name, _)| Entrant { name: name.to_owned(), filler: false });
    LocalContest::new(Race::new(course(map), Vec::from_iter(entrants)), [])
        .fly(|_, id| pilots[id.index()].1)
}

#[test]
fn a_coasting_ship_has_the_speed_of_special_relativity_and_loses_to_one_that_thrusts() {
    let pilots = [("Al", Input::COAST), ("Bo", Input::thrusting(vec2(1.0, 0.0)))];
    let replay = flown(dash(3000.0), &pilots);
    let analysis = Analysis::of(&replay).unwrap();
    let al = &analysis.journeys[1];
    assert_eq!((&*al.name, al.place, al.outcome), ("Al", 2, replay.results[1].outcome));
    // Proper speed 5 with c = 12 is 5/13 c, or 60/13 px a tick, so 3,000 px take 650 ticks.
    assert!(al.waypoints().all(|point| (point.speed - 5.0 / 13.0).abs() < 1e-9));
    assert!((al.short_by(EarthTime(637.0)) - 60.0).abs() < 0.01);
    let verdict = analysis.verdict(1, Some("Al"));
    assert!(verdict.starts_with("You finished") && verdict.ends_with("s behind Bo."), "{verdict}");
    assert!(analysis.verdict(0, Some("Al")).starts_with("Bo beat you by"));
    assert!(Analysis::of(&Replay { end: Tick(u32::MAX), ..replay }).is_err());
}

#[test]
fn passing_behind_a_moving_hole_gains_and_passing_in_front_costs() {
    let gain = |side: f64| {
        // At tick 130, as the ship passes x = 600, the hole is there too, moving towards +y.
        let (radius, period) = (4000.0, 25_000.0);
        let orbit = Some(Orbit { radius, period, phase: -std::f64::consts::TAU * 130.0 / period });
        let hole = body(BodyKind::BlackHole, vec2(600.0 - radius, side), 400.0, 0.0);
        let map = Map { bodies: vec![Body { orbit, ..hole }], ..dash(3000.0) };
        let analysis = Analysis::of(&flown(map, &[("Al", Input::COAST)])).unwrap();
        assert_eq!(analysis.journeys[0].passes.len(), 1);
        analysis.journeys[0].flyby_gain()
    };
    let [behind, in_front] = [70.0, -70.0].map(gain);
    assert!(behind > 0.01 && in_front < -0.01, "{behind} and {in_front}");
}

#[test]
fn a_crash_breaks_the_route_and_is_blamed_on_its_flyby() {
    let hole = body(BodyKind::BlackHole, vec2(900.0, 0.0), 400.0, 0.0);
    let replay = flown(Map { bodies: vec![hole], ..dash(3000.0) }, &[("Al", Input::COAST)]);
    let al = &Analysis::of(&replay).unwrap().journeys[0];
    assert_eq!(al.crashes.len(), replay.results[0].crashes as usize);
    assert!((al.crashes[0].position - hole.position).length() < 30.0);
    assert!(al.stretches.len() > 1 && al.passes[0].gain.is_none(), "{:?}", al.passes);
}

fn fetch(network: &mut Network, machine: usize) -> Replay {
    assert_eq!(network.machines[machine].session.news().replay, LastReplay::OnOffer);
    network.machines[machine].session.ask_for_replay();
    network.wait(0.2);
    match &network.machines[machine].session.news().replay {
        LastReplay::Here(bytes) => Replay::from_bytes(bytes).unwrap(),
        other => panic!("{other:?}"),
    }
}

/// Whether the server answers a request that the client's session wouldn't have made.
fn is_answered(network: &mut Network, machine: usize) -> bool {
    let (now, peer) = (network.now(), network.peer(machine));
    network.server.handle_message(now, peer, &codec::encode(&ToServer::WantReplay));
    network.server.poll_output().is_some()
}

#[test]
fn pilots_and_watchers_get_the_replay_when_they_ask_and_only_once() {
    for mode in [Mode::Race, Mode::TimeAttack { seconds: 6 }] {
        let mut settings = racing(dash(300.0), 1);
        settings.rules.spec.mode = mode;
        let mut network = Network::new(settings, 0);
        network.join(Profile { role: Role::Spectator, ..Profile::person("Cy") }, Weather::CLEAN);
        network.wait(0.2);
        network.join(Profile::bot("Al", Forward), Weather::CLEAN);
        network.until(30.0, |network| network.machines.iter().all(|it| !it.results.is_empty()));
        for machine in 0..2 {
            assert!(fetch(&mut network, machine) == network.replays[0]);
            assert!(!is_answered(&mut network, machine));
        }
    }
}

#[test]
fn a_tournament_keeps_a_replay_back_until_its_race_is_announced() {
    let mut network = Network::new(Settings::new(0), 0);
    let code = JoinCode::new(1, [1; 8]);
    let tickets = vec![Ticket { name: "Al".to_owned(), code }];
    network.server = Server::for_tournament("Cup".to_owned(), tickets, network.now());
    network.join(Profile::person("Al").knowing(None, Some(code)), Weather::CLEAN);
    network.wait(1.0);
    let (id, fleet) = (RaceId(1), Fleet::standard(course(dash(300.0)), 1));
    let spec =
        RaceSpec { id, fleet, people: vec![1], bots: vec![], assist: false, logs: "none".into() };
    network.server.handle_command(network.now(), HostCommand::Start(spec));
    network.until(10.0, |network| !network.unannounced.is_empty());
    network.wait(0.2);
    assert!(!is_answered(&mut network, 0));
    network.server.handle_command(network.now(), HostCommand::Announce(id));
    network.wait(0.2);
    assert_eq!(fetch(&mut network, 0).results, network.machines[0].results[0]);
    assert!(!is_answered(&mut network, 0));
}
