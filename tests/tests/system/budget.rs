//! What one client is sent, in virtual time: it keeps to a budget, whatever is going on.

use std::time::Duration;

use latehome::session::Profile;
use latehome_server::hosting::LinkReport;
use latehome_shared::flight::{Input, Weapon};
use latehome_shared::vector::vec2;
use latehome_tests::maps::{dash, racing};
use latehome_tests::network::Network;
use latehome_tests::weather::Weather;

/// Sixteen ships, which are all holding the beam.
fn fight() -> Network {
    let mut map = dash(1e5);
    (map.weapons.enabled, map.weapons.truce, map.ship.trickle) = (true, 0, 1.0);
    let mut network = Network::new(racing(map, 16), 1);
    for number in 0..16 {
        let profile = Profile { always_ready: true, ..Profile::person(&format!("P{number}")) };
        network.join(profile, Weather::CLEAN);
    }
    network.until(9.0, |network| network.tick() == Some(1));
    let firing = Input::COAST.with_aim(Some(vec2(1.0, 0.0))).with_trigger(Some(Weapon::Beam));
    network.machines.iter_mut().for_each(|machine| machine.session.steer(firing));
    network.wait(1.0);
    assert!(network.server.races().next().unwrap().barrage().shots.len() > 300);
    network
}

fn bytes_in_a_second(network: &mut Network) -> usize {
    let before = network.machines[0].bytes_down;
    network.wait(1.0);
    network.machines[0].bytes_down - before
}

#[test]
fn a_fight_keeps_to_its_budget_and_other_traffic_comes_out_of_it() {
    let mut network = fight();
    let usual = bytes_in_a_second(&mut network);
    // 25 snapshots of 225 bytes.
    assert!((4500..=5625).contains(&usual), "{usual}");

    let (peer, span) = (network.peer(0), Duration::from_secs(1));
    let report = |bytes_sent| LinkReport { ping: Duration::ZERO, bytes_sent, span };
    network.server.handle_link_report(peer, report(usual + 25 * 90 + 2500));
    assert!(bytes_in_a_second(&mut network) < usual - 900);
    network.server.handle_link_report(peer, report(0));
    assert!(bytes_in_a_second(&mut network) >= 4500);
}

#[test]
fn first_joins_get_through_a_slow_link_that_loses_a_fifth() {
    let weather = Weather { delay: Duration::from_millis(150), loss: 0.2, ..Weather::CLEAN };
    let mut network = Network::new(racing(dash(1e5), 400), 1);
    network.step = Duration::from_millis(10);
    for number in 0..400 {
        let profile = Profile::person(&format!("P{number}"));
        network.join(profile, weather);
        network.wait(0.03);
    }
    network.until(40.0, |network| {
        assert!(network.machines.iter().all(|machine| machine.session.ending().is_none()));
        network.machines.iter().all(|machine| machine.session.welcome().is_some())
    });
}
