//! Who races and when, in virtual time.

use latehome::session::{Ending, Profile};
use latehome_net::wire::{Command, Farewell, Role};
use latehome_server::hosting::{Event, Settings};
use latehome_shared::contest::{Rules, Spec};
use latehome_shared::generator::{Length, Options};
use latehome_shared::livery::Livery;
use latehome_shared::outcome::Outcome;
use latehome_shared::pilot::PilotKind::{Forward, Rookie};
use latehome_tests::maps::{dash, racing};
use latehome_tests::network::Network;
use latehome_tests::weather::Weather;

const LAN: Weather = Weather::CLEAN;

fn open_lobby() -> Settings {
    Settings { quorum: None, ..racing(dash(1000.0), 1) }
}

fn with_bots(bots: u16, settings: Settings) -> Settings {
    Settings { rules: Rules { bots, ..settings.rules }, ..settings }
}

fn spectator() -> Profile {
    Profile { role: Role::Spectator, ..Profile::person("Eye") }
}

fn entrants(network: &Network, race: usize) -> Vec<&str> {
    network.replays[race].entrants.iter().map(|entrant| entrant.name.as_str()).collect()
}

fn farewell(network: &Network, machine: usize) -> Option<Farewell> {
    if let Some(&Ending::Farewell(farewell)) = network.machines[machine].session.ending() {
        Some(farewell)
    } else {
        None
    }
}

#[test]
fn races_follow_one_another_on_new_courses_and_everyone_gets_the_results() {
    let options = Options { length: Length::Short, ..Options::default() };
    let rules = Rules { bots: 3, ..Spec { options, ..Spec::default() }.into() };
    let mut network = Network::new(Settings { races: Some(2), rules, ..Settings::new(7) }, 0);
    network.join(Profile::bot("Al", Rookie), LAN);
    network.join(Profile::bot("Al", Forward), Weather::BAD);
    network.join(spectator(), LAN);
    network.until(400.0, |network| {
        network.machines.iter().all(|machine| machine.session.ending().is_some())
    });

    assert_eq!(
        Vec::from_iter(network.replays.iter().map(|replay| replay.map.seed)),
        [Some(7), Some(8)]
    );
    assert_eq!(entrants(&network, 1), ["Al", "Al 2", "Kepler (bot)", "Noether (bot)"]);
    for (index, machine) in network.machines.iter().enumerate() {
        assert_eq!(
            machine.results,
            Vec::from_iter(network.replays.iter().map(|replay| replay.results.clone()))
        );
        assert_eq!(farewell(&network, index), Some(Farewell::Closed));
    }
    network.replays.iter().for_each(|replay| replay.verify().unwrap());
}

#[test]
fn a_late_arrival_watches_and_then_joins_the_next_race() {
    let mut network = Network::new(open_lobby(), 0);
    network.join(Profile::bot("Al", Forward), LAN);
    network.until(10.0, |network| network.tick() > Some(20));
    let late = network.join(Profile::bot("Bo", Forward), LAN);
    network.wait(0.5);
    let flight = network.machines[late].session.flight().unwrap();
    assert!(flight.own_ship().is_none() && flight.reading() > Some(20.0));
    network.until(30.0, |network| network.replays.len() == 2);
    assert_eq!((entrants(&network, 0), entrants(&network, 1)), (vec!["Al"], vec!["Al", "Bo"]));
}

#[test]
fn a_pilot_who_never_gets_ready_holds_nobody_up_for_more_than_30_seconds() {
    let mut network = Network::new(open_lobby(), 0);
    network.join(Profile::person("Idle"), LAN);
    network.join(Profile::bot("Al", Forward), LAN);
    assert!(network.until(31.0, |network| network.tick().is_some()) > 29.0);
    network.until(10.0, |network| network.replays.len() == 1);
    assert_eq!(entrants(&network, 0), ["Al"]);
}

#[test]
fn spectators_take_no_seat_and_have_a_limit_of_their_own() {
    let mut network =
        Network::new(Settings { max_players: 1, max_spectators: 1, ..open_lobby() }, 0);
    for profile in [spectator(), Profile::person("Al"), Profile::person("Bo"), spectator()] {
        network.join(profile, LAN);
    }
    network.wait(1.0);
    let farewells = [0, 1, 2, 3].map(|machine| farewell(&network, machine));
    assert_eq!(farewells, [None, None, Some(Farewell::Full(1)), Some(Farewell::NoRoomToWatch(1))]);
}

#[test]
fn many_spectators_get_fewer_snapshots_and_pilots_do_not() {
    for (spectators, expected) in [(8, 25), (40, 5)] {
        let mut network = Network::new(racing(dash(9000.0), 1), 0);
        network.join(Profile::bot("Al", Forward), LAN);
        (0..spectators).for_each(|_| _ = network.join(spectator(), LAN));
        network.wait(4.0);
        network.machines.iter_mut().for_each(|machine| machine.datagrams.0 = 0);
        network.wait(1.0);
        assert_eq!([0, 1].map(|machine| network.machines[machine].datagrams.0), [25, expected]);
    }
}

#[test]
fn only_the_host_can_start_kick_or_change_settings() {
    let mut network =
        Network::new(Settings { host: Some(Network::seat(0).id()), ..open_lobby() }, 0);
    let [host, guest, third] =
        ["Host", "Guest", "Third"].map(|name| network.join(Profile::person(name), LAN));
    network.wait(0.5);
    let orders = [
        Command::SetRules(with_bots(2, open_lobby()).rules),
        Command::Kick("Third".to_owned()),
        Command::Start,
    ];
    orders.iter().for_each(|order| network.machines[guest].session.command(order.clone()));
    network.wait(2.0);
    assert_eq!(
        (
            network.tick(),
            farewell(&network, third),
            network.machines[guest].session.lobby().unwrap().rules.bots
        ),
        (None, None, 0)
    );

    orders.iter().for_each(|order| network.machines[host].session.command(order.clone()));
    network.until(20.0, |network| network.replays.len() == 1);
    assert_eq!(
        (entrants(&network, 0), farewell(&network, third)),
        (vec!["Host", "Guest", "Kepler (bot)"], Some(Farewell::Kicked))
    );
}

#[test]
fn bots_give_up_their_seats_to_people() {
    let mut network =
        Network::new(Settings { max_players: 3, ..with_bots(3, racing(dash(500.0), 2)) }, 0);
    network.join(Profile::bot("Al", Forward), LAN);
    network.join(Profile::bot("rookie", Forward), LAN);
    network.until(20.0, |network| network.replays.len() == 1);
    assert_eq!(entrants(&network, 0), ["Al", "rookie", "Kepler (bot)"]);
}

#[test]
fn nobody_waits_for_filler_bots_and_they_still_get_their_true_times() {
    // A person who boosts along beats by many seconds a filler that can only thrust feebly.
    let mut map = dash(9000.0);
    (map.ship.burn_rate, map.ship.boost, map.ship.exhaust_speed) = (0.0, 3.0, 1000.0);
    let mut network = Network::new(with_bots(1, racing(map, 1)), 0);
    network.join(Profile { always_ready: true, ..Profile::person("Al") }, LAN);
    let boost = latehome_shared::flight::Input::COAST
        .with_boost(Some(latehome_shared::flight::Direction::Right));
    let took = network.until(60.0, |network| {
        network.machines[0].session.steer(boost);
        network.replays.len() == 1
    });
    let times = network.replays[0].results.iter().map(|line| match line.outcome {
        Outcome::Finished { earth, .. } => earth.seconds(),
        _ => f64::INFINITY,
    });
    let [person, _] = Vec::from_iter(times)[..] else { panic!() };
    assert!(took < 3.0 + person + 3.0, "{took} s");
    assert!(network.replays[0].end.0 as f64 / 50.0 > person + 10.0);
    network.replays[0].verify().unwrap();
}

#[test]
fn one_server_runs_several_races_at_once() {
    let mut network =
        Network::new(Settings { lobbies: 3, max_players: 2, ..racing(dash(1000.0), 2) }, 0);
    (0..6).for_each(|number| _ = network.join(Profile::bot(&format!("P{number}"), Forward), LAN));
    network.wait(4.0);
    assert_eq!(network.server.races().count(), 3);
    network.wait(5.0);
    for (index, machine) in network.machines.iter().enumerate() {
        let names = Vec::from_iter(machine.results[0].iter().map(|line| line.name.clone()));
        assert_eq!(names, [index & !1, index | 1].map(|number| format!("P{number}")));
    }
    assert_eq!(
        network.events.iter().filter(|event| matches!(event, Event::Started(..))).count(),
        3
    );
}

#[test]
fn chat_reaches_everyone_cleaned_and_a_flood_of_it_is_dropped() {
    let mut network = Network::new(open_lobby(), 0);
    let [al, bo] = ["Al", "Bo"].map(|name| network.join(Profile::person(name), LAN));
    network.wait(0.2);
    (0..9).for_each(|_| network.machines[al].session.remark(" good\n\x1b[2Jluck "));
    network.wait(0.2);
    let heard = &network.machines[bo].session.news().chat;
    assert_eq!(
        (heard.len(), heard[0].name.as_str(), heard[0].words.as_str()),
        (5, "Al", "good [2Jluck")
    );
}

#[test]
fn everyone_gets_a_livery_of_their_own_and_may_change_it() {
    let mut network = Network::new(with_bots(31, racing(dash(1000.0), 24)), 0);
    let chosen = Livery { colour: 2, shape: 5 };
    (0..23).for_each(|_| _ = network.join(Profile::bot("P", Forward), LAN));
    network.wait(0.2);
    let last = network.join(Profile { livery: Some(chosen), ..Profile::bot("Al", Forward) }, LAN);
    network.wait(1.0);
    let liveries = network.machines[last].session.flight().unwrap().liveries();
    let different = std::collections::BTreeSet::from_iter(
        liveries[..23].iter().chain(&liveries[24..]).map(|each| (each.colour, each.shape)),
    );
    assert_eq!((liveries[23], different.len()), (chosen, 31));
}

#[test]
fn people_fly_together_while_they_wait_and_it_counts_for_nothing() {
    let mut network = Network::new(open_lobby(), 0);
    let [al, bo] = ["Al", "Bo"].map(|name| network.join(Profile::person(name), LAN));
    network.wait(0.2);
    network.machines.iter_mut().for_each(|machine| machine.session.warm_up());
    network.wait(0.5);
    let down = latehome_shared::flight::Input::thrusting(latehome_shared::vector::vec2(0.0, -1.0));
    network.machines[al].session.steer(down);
    network.wait(0.5);
    let session = &network.machines[bo].session;
    let ship = session.lobby().unwrap().pilots[al].warm_up.unwrap();
    assert_eq!(session.flight().unwrap().sighting(ship).unwrap().1.input(), down);

    network.machines.iter_mut().for_each(|machine| machine.session.set_ready(true));
    network.until(20.0, |network| !network.machines[al].results.is_empty());
    assert_eq!(
        network.events.iter().filter(|event| matches!(event, Event::Started(..))).count(),
        1
    );
    assert_eq!((entrants(&network, 0), network.replays.len()), (vec!["Al", "Bo"], 1));
}
