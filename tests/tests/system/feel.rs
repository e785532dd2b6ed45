//! How the game feels over a network, in virtual time.

use latehome::scene::Scene;
use latehome::session::{Health, Profile};
use latehome_formats::courses::generated;
use latehome_shared::contest::local::simulate;
use latehome_shared::flight::Input;
use latehome_shared::generator::{Length, Options};
use latehome_shared::pilot::PilotKind;
use latehome_shared::vector::{Vec2, vec2};
use latehome_tests::feel::{Feel, Platform, Probe};
use latehome_tests::maps::{dash, racing};
use latehome_tests::network::Network;
use latehome_tests::weather::Weather;

fn person(name: &str) -> Profile {
    Profile { always_ready: true, ..Profile::person(name) }
}

/// One person, a second into a long race.
fn under_way(weather: Weather) -> Network {
    under_way_as(person("Al"), weather)
}

fn under_way_as(profile: Profile, weather: Weather) -> Network {
    let mut map = dash(1e7);
    map.race.time_limit = 180_000;
    let mut network = Network::new(racing(map, 1), 0);
    network.join(profile, weather);
    network.until(10.0, |network| network.tick() > Some(50));
    network
}

/// How many ticks the client is ahead of the server.
fn lead(network: &Network) -> f64 {
    network.machines[0].session.flight().unwrap().reading().unwrap()
        - f64::from(network.tick().unwrap())
}

fn corrections(network: &Network) -> Vec2 {
    network.machines[0].session.flight().unwrap().own_ship().unwrap().corrections()
}

/// Presses up and down in turn for `seconds`.
fn weave(network: &mut Network, seconds: u32) {
    for second in 0..seconds {
        let way = if second % 2 == 0 { 0.01 } else { -0.01 };
        network.machines[0].session.steer(Input::thrusting(vec2(0.0, way)));
        network.wait(1.0);
    }
}

#[test]
fn on_a_clean_lan_nothing_is_corrected_and_rivals_are_within_2_px() {
    for platform in [Platform::Desktop, Platform::Browser] {
        let feel = Feel::in_virtual_time(platform, Weather::CLEAN, 1);
        assert!(
            feel.on_time == 1.0 && feel.corrections.1 == 0.0 && feel.rival_error < 2.0,
            "{feel:?}"
        );
    }
}

#[test]
fn a_remote_browsers_inputs_land_on_their_tick_and_its_rivals_are_within_15_px() {
    let feel = Feel::in_virtual_time(Platform::Browser, Weather::REMOTE, 1);
    assert!(feel.on_time >= 0.99 && feel.rival_error < 15.0, "{feel:?}");
}

#[test]
fn a_browser_keeps_more_in_hand_only_while_its_link_stalls() {
    let mut network = under_way_as(person("Al").over_tcp(), Weather::CLEAN);
    let mut lead_on = |weather| {
        network.machines[0].weather = weather;
        weave(&mut network, 80);
        lead(&network)
    };
    // The trip is 2.5 ticks, and a lost packet is sent again after 9.
    let steady = Weather { loss: 0.0, ..Weather::REMOTE };
    let leads = [Weather::CLEAN, Weather::REMOTE, steady].map(&mut lead_on);
    assert!(leads[0] < 3.0 && leads[1] > 10.5 && leads[2] < 6.0, "{leads:?}");
}

#[test]
fn on_bad_wifi_inputs_land_on_their_tick_and_rivals_are_within_15_px() {
    let feel = Feel::in_virtual_time(Platform::Desktop, Weather::BAD, 1);
    assert!(
        feel.on_time >= 0.99 && feel.corrections.0 < 1.0 && feel.rival_error < 15.0,
        "{feel:?}"
    );
}

#[test]
fn thrust_shows_on_the_next_frame_and_a_tap_shorter_than_a_tick_counts() {
    let mut network = under_way(Weather::BAD);
    let (now, down) = (network.now(), Input::thrusting(vec2(0.0, 1.0)));
    let session = &mut network.machines[0].session;
    let mut scene = Scene::new(session.flight().unwrap());
    session.steer(down);
    session.steer(Input::COAST);
    scene.update(session.flight().unwrap(), now);
    assert_eq!(scene.figures()[0].input, down);

    network.wait(1.0);
    // One tick's burn is 0.6 fuel a ship tick, and the ship's clock runs at 12/13.
    let burnt = 60.0 - network.server.races().next().unwrap().ships()[0].fuel;
    assert!((burnt - 0.6 * 12.0 / 13.0).abs() < 1e-4, "{burnt}");
}

#[test]
fn ping_is_no_handicap_even_at_the_start() {
    let course = generated(2, Options { length: Length::Short, ..Options::default() });
    let offline = simulate(&course, &[("Al".to_owned(), PilotKind::Rookie)]);
    for weather in [Weather::CLEAN, Weather::BAD] {
        let (mut network, mut probe) =
            (Network::new(racing(course.map().clone(), 1), 0), Probe::default());
        network.join(person("Al"), weather);
        network.until(200.0, |network| {
            let now = network.now();
            probe.attend(&mut network.machines[0].session, now);
            !network.replays.is_empty()
        });
        assert_eq!(network.replays[0].results, offline.results);
    }
    // The rookie is slow off the line. This pilot has its key down before the start.
    let mut network = Network::new(racing(dash(1000.0), 2), 0);
    network.join(person("Near"), Weather::CLEAN);
    network.join(person("Far"), Weather::BAD);
    network.until(20.0, |network| {
        network
            .machines
            .iter_mut()
            .for_each(|machine| machine.session.steer(Input::thrusting(vec2(1.0, 0.0))));
        !network.replays.is_empty()
    });
    let replay = &network.replays[0];
    let first_change = |ship: usize| replay.inputs[ship].changes().next().unwrap().after;
    assert_eq!((first_change(0), first_change(1), replay.results[1].place), (0, 0, 1));
}

#[test]
fn a_coasting_rival_is_drawn_where_it_is_at_any_frame_rate() {
    for frame in [1.0 / 30.0, 1.0 / 240.0] {
        let mut network = Network::new(racing(dash(9000.0), 2), 0);
        network.join(person("Al"), Weather::BAD);
        network.join(person("Bo"), Weather::CLEAN);
        network.until(10.0, |network| network.tick() > Some(0));
        let mut scene = Scene::new(network.machines[0].session.flight().unwrap());
        while network.tick() < Some(250) {
            network.wait(frame);
            let (now, session) = (network.now(), &mut network.machines[0].session);
            session.handle_timeout(now);
            scene.update(session.flight().unwrap(), now);
            for figure in scene.figures() {
                assert!(
                    (figure.position - vec2(scene.time().0 * 60.0 / 13.0, 0.0)).length() < 0.1,
                    "{figure:?}"
                );
            }
        }
    }
}

#[test]
fn a_player_whose_inputs_run_late_is_told_and_the_clock_adapts() {
    let mut network = under_way(Weather::CLEAN);
    network.machines[0].weather.delay = std::time::Duration::from_millis(200);
    network.machines[0].session.steer(Input::thrusting(vec2(0.0, 1.0)));
    network.until(1.0, |network| network.machines[0].session.health(network.now()) == Health::Late);
    assert_ne!(corrections(&network), Vec2::ZERO);

    network.wait(3.0);
    let before = corrections(&network);
    weave(&mut network, 5);
    assert_eq!(
        (corrections(&network), network.machines[0].session.health(network.now())),
        (before, Health::Good)
    );
}

#[test]
fn clocks_stay_locked_for_an_hour_with_a_tenth_of_a_percent_of_drift() {
    for drift in [0.001, -0.001] {
        let mut network = under_way(Weather::CLEAN);
        network.machines[0].drift = drift;
        for _ in 0..359 {
            weave(&mut network, 10);
            assert!(
                (0.5..4.0).contains(&lead(&network)),
                "{} at {:?}",
                lead(&network),
                network.tick()
            );
        }
        assert_eq!(corrections(&network), Vec2::ZERO);
    }
}

#[test]
fn a_stall_of_either_side_ends_without_a_burst_of_catching_up() {
    for server_stalls in [true, false] {
        let mut network = under_way(Weather::CLEAN);
        let (peer, stall) = (network.peer(0), |network: &mut Network, stalled| {
            *if server_stalls {
                &mut network.server_stalled
            } else {
                &mut network.machines[0].stalled
            } = stalled;
        });
        stall(&mut network, true);
        network.wait(2.0);
        stall(&mut network, false);
        let resumed = network.tick().unwrap();
        network.wait(0.1);
        assert!(network.tick().unwrap() - resumed <= 6);

        network.wait(1.5);
        let before = corrections(&network);
        weave(&mut network, 4);
        assert!((0.5..5.0).contains(&lead(&network)), "{}", lead(&network));
        assert_eq!((corrections(&network), network.peer(0)), (before, peer));
    }
}

#[test]
fn a_snapshot_of_256_ships_keeps_to_its_budget_and_every_rival_gets_its_turn() {
    let mut network = Network::new(racing(dash(9000.0), 256), 0);
    (0..256).for_each(|_| _ = network.join(Profile::bot("P", PilotKind::Forward), Weather::CLEAN));
    network.until(10.0, |network| network.tick() > Some(100));
    let machine = &network.machines[0];
    let flight = machine.session.flight().unwrap();
    let seen = latehome_shared::flight::ShipId::all()
        .filter_map(|id| flight.sighting(id))
        .filter(|(tick, _)| tick.0 > 75);
    assert_eq!(seen.count(), 255);
    assert!((320..=343).contains(&machine.datagrams.1), "{}", machine.datagrams.1);
}
