//! A tournament's server, in virtual time, with the test as its director.

use latehome::session::Profile;
use latehome_net::join_code::JoinCode;
use latehome_net::wire::RaceId;
use latehome_server::hosting::{HostCommand, RaceSpec, Server, Settings, Ticket};
use latehome_shared::contest::Conduct;
use latehome_shared::fleet::Fleet;
use latehome_shared::flight::Input;
use latehome_shared::pilot::PilotKind;
use latehome_shared::vector::vec2;
use latehome_tests::maps::{course, dash};
use latehome_tests::network::Network;
use latehome_tests::weather::Weather;

fn direct(network: &mut Network, command: HostCommand) {
    network.server.handle_command(network.now(), command);
}

fn ticket(number: u32) -> Ticket {
    Ticket { name: format!("P{number}"), code: JoinCode::new(number, [number as u8; 8]) }
}

/// A race for the holder of ticket `number` alone. Only the second allows steering help.
fn solo(number: u32, distance: f64) -> RaceSpec {
    RaceSpec {
        id: RaceId(number),
        fleet: Fleet::standard(course(dash(distance)), 1),
        people: vec![number],
        bots: vec![],
        assist: number == 2,
        logs: "none".into(),
    }
}

/// Three entrants, the second of them a bot. The first two race side by side, over these `distances`.
fn racing(distances: [f64; 2]) -> Network {
    let mut network = Network::new(Settings::new(0), 1);
    let tickets = [1, 2, 3].map(ticket);
    network.server = Server::for_tournament("Cup".to_owned(), tickets.to_vec(), network.now());
    for (ticket, profile) in tickets.iter().zip([
        Profile::person("x"),
        Profile::bot("y", PilotKind::Forward),
        Profile::person("z"),
    ]) {
        network.join(profile.knowing(None, Some(ticket.code)), Weather::CLEAN);
    }
    network.wait(1.0);
    for (number, distance) in (1..).zip(distances) {
        direct(&mut network, HostCommand::Start(solo(number, distance)));
    }
    network
}

/// Whose race each machine has, and whether it is at the controls.
fn views(network: &Network) -> Vec<(&str, bool)> {
    let flights = network.machines.iter().map(|machine| machine.session.flight().unwrap());
    flights.map(|flight| (&*flight.entrants()[0].name, flight.own_ship().is_some())).collect()
}

#[test]
fn entrants_fly_their_own_heats_hear_results_only_once_stored_and_then_watch_another() {
    let mut network = racing([300.0, 9000.0]);
    network.wait(1.0);
    assert_eq!(views(&network), [("P1", true), ("P2", true), ("P1", false)]);
    network.until(10.0, |network| !network.unannounced.is_empty());
    network.wait(10.0);
    assert!(
        network
            .machines
            .iter()
            .all(|machine| machine.results.is_empty() && machine.session.ending().is_none())
    );
    direct(&mut network, HostCommand::Announce(RaceId(1)));
    network.wait(8.0);
    assert_eq!(
        Vec::from_iter(network.machines.iter().map(|machine| machine.results.len())),
        [1, 0, 1]
    );
    assert_eq!(views(&network), [("P2", false), ("P2", true), ("P2", false)]);
}

#[test]
fn a_crowd_practises_through_the_races_of_others_and_each_is_taken_to_their_own() {
    let mut network = Network::new(Settings::new(0), 1);
    let tickets = Vec::from_iter((1..=40).map(ticket));
    network.server = Server::for_tournament("Cup".to_owned(), tickets.clone(), network.now());
    for ticket in tickets {
        network.join(Profile::person("x").knowing(None, Some(ticket.code)), Weather::CLEAN);
    }
    network.wait(0.5);
    network.machines.iter_mut().for_each(|machine| machine.session.practise());
    network.wait(0.5);
    // The last pilot is in a second warm-up, and its server hears their controls.
    network.machines[39].session.steer(Input::thrusting(vec2(1.0, 0.0)));
    network.wait(0.3);
    let last = &network.machines[39].session;
    assert_eq!(last.news().warm_up_pilots.len(), 8);
    let own = last.flight().unwrap().own_ship().unwrap().prediction();
    assert!(
        own.confirmed().fuel
            < network.machines[38]
                .session
                .flight()
                .unwrap()
                .own_ship()
                .unwrap()
                .prediction()
                .confirmed()
                .fuel
    );

    direct(&mut network, HostCommand::Start(solo(1, 9000.0)));
    network.wait(0.5);
    // A pilot can't leave their own race to practise.
    network.machines[0].session.practise();
    network.machines[1].session.stop_practising();
    network.wait(0.5);
    assert_eq!(views(&network)[..3], [("P1", true), ("P1", false), ("", true)]);
    assert_eq!(network.machines[2].session.news().warm_up_pilots.len(), 30);
    network.machines[1].session.practise();
    network.wait(0.5);
    assert_eq!(views(&network)[1], ("", true));
}

#[test]
fn a_pause_costs_no_pilot_any_time_or_input() {
    let time = |pause: f64| {
        let mut network = racing([9000.0, 1500.0]);
        network.wait(4.0);
        direct(&mut network, HostCommand::Pause(true));
        let tick = network.tick();
        network.wait(pause);
        assert_eq!(network.tick(), tick);
        direct(&mut network, HostCommand::Pause(false));
        network.until(20.0, |network| !network.unannounced.is_empty());
        (network.replays[0].results.clone(), network.unannounced.remove(0).1)
    };
    assert_eq!(time(30.0), time(0.0));
}

#[test]
fn each_pilots_disconnects_and_late_inputs_are_counted() {
    let mut network = racing([3000.0, 3000.0]);
    network.wait(4.0);
    network.restart(0);
    network.wait(2.0);
    network.machines[0].weather.delay = std::time::Duration::from_millis(300);
    let thrust = Input::thrusting(vec2(1.0, 0.0));
    network.machines[0].session.steer(thrust);
    network.until(30.0, |network| network.unannounced.len() == 2);
    network.unannounced.sort_by_key(|(race, _)| *race);
    let conduct = Vec::from_iter(network.unannounced.iter().map(|(_, pilots)| pilots[0]));
    assert_eq!(
        conduct,
        [
            Conduct { disconnects: 1, late_inputs: 1, through_bot: false },
            Conduct { through_bot: true, ..Conduct::default() }
        ]
    );
}

#[test]
fn steering_help_is_given_and_marked_only_in_a_race_that_allows_it() {
    let mut network = racing([900.0, 900.0]);
    network.wait(1.0);
    network.machines.iter_mut().for_each(|machine| machine.session.set_assisted(true));
    assert_eq!([0, 1].map(|pilot| network.machines[pilot].session.is_assisted()), [false, true]);
    network.until(10.0, |network| network.unannounced.len() == 2);
    (1..=2).for_each(|race| direct(&mut network, HostCommand::Announce(RaceId(race))));
    network.wait(0.5);
    let is_marked = |pilot: usize, name| network.machines[pilot].session.news().was_assisted(name);
    assert_eq!([is_marked(0, "P1"), is_marked(1, "P2")], [false, true]);
}
