//! Outages and restarts, in virtual time.

use latehome::session::{Ending, Health, Profile};
use latehome_shared::flight::ShipId;
use latehome_shared::pilot::PilotKind::Forward;
use latehome_tests::maps::{dash, racing};
use latehome_tests::network::Network;
use latehome_tests::weather::Weather;

/// Al and Bo, a second into their second race, with points from the first. They have fuel to spare.
fn second_race() -> Network {
    let mut map = dash(14_000.0);
    map.ship.burn_rate = 0.01;
    let mut network =
        Network::new(latehome_server::hosting::Settings { max_players: 2, ..racing(map, 2) }, 0);
    network.join(Profile::bot("Al", Forward), Weather::CLEAN);
    network.join(Profile::bot("Bo", Forward), Weather::CLEAN);
    network.until(100.0, |network| network.replays.len() == 1 && network.tick() > Some(50));
    network
}

fn fuel(network: &Network) -> f64 {
    network.server.races().next().unwrap().ships()[1].fuel
}

/// Waits until Bo is flying again, and checks that nothing has been lost. Gives the seconds it took.
fn bo_returns(network: &mut Network) -> f64 {
    let took = network.until(6.0, |network| {
        let session = &network.machines[1].session;
        session.health(network.now()) == Health::Good
            && session.flight().is_some_and(|flight| flight.reading().is_some())
    });
    let session = &network.machines[1].session;
    assert_eq!(
        (
            session.welcome().unwrap().name.as_str(),
            session.flight().unwrap().own_ship().unwrap().id()
        ),
        ("Bo", ShipId(1))
    );
    assert_eq!(session.lobby().unwrap().pilots[1].points, 2);
    let before = fuel(network);
    network.wait(1.0);
    assert!(fuel(network) < before - 0.3, "Bo should be thrusting again");
    took
}

#[test]
fn after_an_outage_of_30_seconds_a_pilot_has_the_same_ship_name_and_points() {
    let mut network = second_race();
    network.machines[1].weather = Weather::DOWN;
    network
        .until(5.0, |network| network.machines[1].session.health(network.now()) == Health::Quiet);
    let coasting = fuel(&network);
    network.wait(15.0);
    let thief = network.join(Profile::bot("Bo", Forward), Weather::CLEAN);
    network.wait(14.0);
    assert_eq!(fuel(&network), coasting);
    assert!(network.machines[thief].session.welcome().is_none(), "Bo's seat should be kept");

    network.machines[1].weather = Weather::CLEAN;
    network.machines[1].address = [10, 9, 9, 9].into();
    bo_returns(&mut network);
}

#[test]
fn outages_of_every_length_are_survived() {
    for seconds in [0.3, 1.0, 2.9, 3.1, 7.9, 8.1] {
        let mut network = second_race();
        network.machines[1].weather = Weather::DOWN;
        network.wait(seconds);
        network.machines[1].weather = Weather::BAD;
        network.wait(0.5);
        bo_returns(&mut network);
    }
}

#[test]
fn a_restarted_client_is_back_without_waiting_for_its_old_connection_to_time_out() {
    let mut network = second_race();
    network.restart(1);
    assert!(bo_returns(&mut network) < 0.2);
}

#[test]
fn a_client_that_stops_reading_holds_nobody_up() {
    let mut network = second_race();
    network.machines[1].stalled = true;
    network.until(60.0, |network| network.machines[0].results.len() == 2);
    assert_eq!(network.machines[0].results[1][0].name, "Al");
    assert_eq!(network.replays[1].results[0].outcome, network.replays[0].results[0].outcome);
}

#[test]
fn a_client_gives_up_on_a_server_that_never_answers_and_later_on_one_that_did() {
    let mut network = second_race();
    let stranger = network.join(Profile::person("Cy"), Weather::DOWN);
    network.server_stalled = true;
    network.wait(14.0);
    assert_eq!(network.machines[stranger].session.ending(), Some(&Ending::Unreachable));
    assert_eq!(network.machines[0].session.health(network.now()), Health::Reconnecting);
    network.wait(62.0);
    assert_eq!(network.machines[0].session.ending(), Some(&Ending::Lost));
}
