//! Whose a seat is, and what it does and doesn't let its holder do. These run in virtual time.

use std::cell::RefCell;
use std::rc::Rc;

use latehome::session::{Ending, Profile, Session};
use latehome_net::Fingerprint;
use latehome_net::seat::SeatId;
use latehome_net::wire::{Command, Farewell};
use latehome_server::hosting::{Output, Peer, Settings};
use latehome_shared::pilot::PilotKind::Forward;
use latehome_tests::maps::{dash, racing};
use latehome_tests::network::{Channel, Network, binding};
use latehome_tests::weather::Weather;

/// Starts another game with the seat key of `device`, as a new tab would.
fn open_again(network: &mut Network, device: usize, profile: Profile) -> usize {
    let tab = network.join(profile, Weather::CLEAN);
    network.machines[tab].seat = network.machines[device].seat.clone();
    network.wait(0.2);
    tab
}

/// Everyone's names and points, as `machine` sees them.
fn points(network: &Network, machine: usize) -> String {
    let table = network.machines[machine].session.lobby().unwrap().standings();
    Vec::from_iter(table.iter().map(|(_, name, points)| format!("{name} {points}"))).join(", ")
}

fn ending(network: &Network, machine: usize) -> Option<Ending> {
    network.machines[machine].session.ending().cloned()
}

fn knowing(name: &str, password: &str) -> Profile {
    Profile::person(name).knowing(Some(password.to_owned()), None)
}

/// A lobby in which Ann, on machine 0, has lost a race to Bo.
fn after_a_race() -> Network {
    let mut network = Network::new(racing(dash(300.0), 2), 0);
    let ann = network.join(Profile::person("Ann"), Weather::CLEAN);
    network.machines[ann].session.set_ready(true);
    network.join(Profile::bot("Bo", Forward), Weather::CLEAN);
    network.until(60.0, |network| network.machines[ann].results.len() == 1);
    network.wait(0.5);
    assert_eq!(points(&network, ann), "Bo 2, Ann 1");
    network
}

#[test]
fn the_newest_game_takes_the_seat_and_its_points_under_any_name() {
    let mut network = after_a_race();
    let tab = open_again(&mut network, 0, Profile::person("Annie"));
    assert_eq!(ending(&network, 0), Some(Ending::Farewell(Farewell::Replaced)));
    assert_eq!(network.machines[tab].session.welcome().unwrap().name, "Annie");
    assert_eq!(points(&network, tab), "Bo 2, Annie 1");
}

#[test]
fn a_new_name_and_its_points_last_through_an_outage() {
    let mut network = after_a_race();
    network.machines[0].session.rename("Annie");
    network.wait(0.2);
    network.machines[0].stalled = true;
    network.wait(60.0);
    network.machines[0].stalled = false;
    network.wait(5.0);
    assert_eq!(points(&network, 0), "Bo 2, Annie 1");
}

#[test]
fn a_cup_that_holds_a_hashed_seat_gives_its_points_back_and_keeps_them_through_a_renaming() {
    let server = Fingerprint([0; 16]);
    let hashed = SeatId::hashed(b"Ann's secret", server, "Ann");
    let mut settings = racing(dash(300.0), 2);
    settings.rules.cup = 3;
    let mut network = Network::new(settings.clone(), 0);
    network.join(Profile::bot("Ann", Forward), Weather::CLEAN);
    network.join(Profile::bot("Bo", Forward), Weather::CLEAN);
    network.until(60.0, |network| network.machines[0].results.len() == 1);
    let stored = serde_json::to_string(network.cup.as_ref().unwrap()).unwrap();
    let stored = stored.replace(&Network::seat(0).id().to_string(), &hashed.to_string());
    let resume = Some(serde_json::from_str(&stored).unwrap());

    let mut network = Network::new(Settings { resume, ..settings }, 0);
    let ann = network.join(Profile::person("Ann"), Weather::CLEAN);
    network.machines[ann].seat = Network::seat(9).inheriting([hashed]);
    network.wait(0.5);
    assert_eq!(network.machines[ann].session.welcome().unwrap().name, "Ann");
    network.machines[ann].seat = Network::seat(9);
    let tab = open_again(&mut network, ann, Profile::person("Annie"));
    assert!(points(&network, tab).contains("Annie 2"), "{}", points(&network, tab));
}

#[test]
fn what_a_client_sent_on_one_connection_gets_no_seat_on_another() {
    let mut network = Network::new(racing(dash(300.0), 2), 0);
    let sent = Rc::new(RefCell::new(Vec::new()));
    let record = sent.clone();
    network.tamper = Box::new(move |channel, bytes| {
        record.borrow_mut().extend((channel == Channel::Stream).then(|| bytes.clone()));
    });
    let ann = network.join(Profile::person("Ann"), Weather::CLEAN);
    network.wait(0.2);

    let (now, other) = (network.now(), Peer(77));
    network.server.handle_connected(now, other, [10, 0, 0, 9].into(), binding(other));
    // A client speaks first, with its greeting and its request to join.
    for message in &sent.borrow()[..2] {
        network.server.handle_message(now, other, message);
    }
    let closed = std::iter::from_fn(|| network.server.poll_output()).filter_map(|output| {
        if let Output::Close(peer, why) = output { Some((peer, why)) } else { None }
    });
    assert_eq!(Vec::from_iter(closed), [(other, Farewell::Nonsense)]);
    assert_eq!(ending(&network, ann), None);
}

#[test]
fn a_new_password_leaves_those_inside_alone_and_is_asked_of_all_but_the_host_when_they_return() {
    let settings = Settings { host: Some(Network::seat(0).id()), ..racing(dash(300.0), 9) };
    let mut network = Network::new(settings, 0);
    let [host, guest] =
        ["Hal", "Ann"].map(|name| network.join(Profile::person(name), Weather::CLEAN));
    network.wait(0.2);
    network.machines[host].session.command(Command::SetPassword(Some("orbit".to_owned())));
    network.wait(0.5);
    network.restart(host);
    let stranger = network.join(Profile::person("Cy"), Weather::CLEAN);
    let without = open_again(&mut network, guest, Profile::person("Ann"));
    assert!(network.machines[host].session.lobby().unwrap().locked);
    assert_eq!(
        [host, guest, stranger, without].map(|machine| ending(&network, machine)),
        [None, None, Some(Ending::PasswordNeeded), Some(Ending::PasswordNeeded)]
    );
    let with = open_again(&mut network, guest, knowing("Ann", "orbit"));
    assert_eq!(network.machines[with].session.welcome().unwrap().name, "Ann");
}

#[test]
fn a_member_is_slowed_by_their_own_wrong_guesses_and_not_by_a_neighbours() {
    let password = Some("orbit".to_owned());
    let mut network = Network::new(Settings { password, ..racing(dash(300.0), 9) }, 0);
    let ann = network.join(knowing("Ann", "orbit"), Weather::CLEAN);
    for _ in 0..3 {
        let neighbour = network.join(knowing("Cy", "a guess"), Weather::CLEAN);
        network.machines[neighbour].address = network.machines[ann].address;
    }
    network.wait(0.2);
    let mut come_back = |password| {
        network.machines[ann].session = Session::new(knowing("Ann", password), network.now());
        network.wait(0.1);
        ending(&network, ann)
    };
    assert_eq!(come_back("orbit"), None);
    let wrong = Some(Ending::Farewell(Farewell::WrongPassword));
    assert!(["a", "b", "c"].into_iter().all(|guess| come_back(guess) == wrong));
    assert_eq!(come_back("orbit"), Some(Ending::Farewell(Farewell::SlowDown(10))));
}
