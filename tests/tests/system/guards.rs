//! Passwords, versions and limits, in virtual time.

use std::time::Duration;

use latehome::session::{Ending, Output as Said, Profile, Session};
use latehome_net::Timestamp;
use latehome_net::password::Challenge;
use latehome_net::wire::{Farewell, Greeting, ToClient, ToServer, Up, Welcome};
use latehome_server::hosting::{MOST_HANDSHAKES, Output, Peer, Server, Settings};
use latehome_shared::codec;
use latehome_shared::pilot::PilotKind::Forward;
use latehome_tests::maps::{dash, racing};
use latehome_tests::network::{Network, binding};
use latehome_tests::weather::Weather;

fn locked() -> Settings {
    Settings { password: Some("orbit".to_owned()), ..racing(dash(1000.0), 9) }
}

fn guessing(password: &str) -> Profile {
    Profile { password: Some(password.to_owned()), ..Profile::person("Al") }
}

/// How a guess from the address ending in `host` ends, if it does.
fn guess(network: &mut Network, host: u8, profile: Profile) -> Option<Ending> {
    let machine = network.join(profile, Weather::CLEAN);
    network.machines[machine].address = [10, 1, 1, host].into();
    network.wait(0.1);
    network.machines[machine].session.ending().cloned()
}

/// A session that has just connected to something.
fn knocking(profile: Profile) -> Session {
    let (now, mut session) = (Timestamp::now(), Session::new(profile, Timestamp::now()));
    session.handle_timeout(Timestamp::now());
    session.handle_connected(now, binding(Peer(1)), &Network::seat(0));
    session
}

fn closes(server: &mut Server) -> Vec<(Peer, Farewell)> {
    let outputs = std::iter::from_fn(|| server.poll_output());
    outputs
        .filter_map(
            |output| if let Output::Close(peer, why) = output { Some((peer, why)) } else { None },
        )
        .collect()
}

#[test]
fn a_password_lets_in_only_those_who_know_it() {
    let mut network = Network::new(locked(), 0);
    assert_eq!(guess(&mut network, 1, Profile::person("Al")), Some(Ending::PasswordNeeded));
    assert_eq!(
        guess(&mut network, 1, guessing("orbits")),
        Some(Ending::Farewell(Farewell::WrongPassword))
    );
    assert_eq!(guess(&mut network, 1, guessing("orbit")), None);
    assert_eq!(network.machines[2].session.lobby().unwrap().pilots.len(), 1);
}

#[test]
fn wrong_guesses_slow_their_own_address_even_when_made_all_at_once() {
    let mut network = Network::new(locked(), 0);
    for _ in 0..20 {
        let machine = network.join(guessing("no"), Weather::CLEAN);
        network.machines[machine].address = [10, 1, 1, 1].into();
    }
    network.wait(0.1);
    let judged = |machine: &&latehome_tests::network::Machine| {
        machine.session.ending() == Some(&Ending::Farewell(Farewell::WrongPassword))
    };
    assert_eq!(network.machines.iter().filter(judged).count(), 3);
    assert_eq!(
        guess(&mut network, 1, guessing("orbit")),
        Some(Ending::Farewell(Farewell::SlowDown(10)))
    );
    assert_eq!(guess(&mut network, 2, guessing("orbit")), None);
    network.wait(10.0);
    assert_eq!(guess(&mut network, 1, guessing("orbit")), None);
}

#[test]
fn an_impostor_neither_sees_the_password_nor_passes_for_the_server() {
    let (now, mut session) = (Timestamp::now(), knocking(guessing("orbit")));
    let (_, question) = Challenge::new("a guess", binding(Peer(1)));
    let welcome = Welcome {
        proof: Some([0; 32]),
        server: "Fake".to_owned(),
        name: "Al".to_owned(),
        host: false,
        web: None,
    };
    session.handle_message(now, &Greeting::ours().to_bytes());
    session.handle_message(now, &codec::encode(&ToClient::Challenge(question)));
    session.handle_message(now, &codec::encode(&ToClient::Welcome(welcome)));
    assert_eq!(session.ending(), Some(&Ending::Unproven));
    let said = std::iter::from_fn(|| session.poll_output())
        .filter_map(|said| if let Said::Message(bytes) = said { Some(bytes) } else { None });
    let said = Vec::from_iter(said);
    assert!(said.len() == 3 && !said.concat().windows(5).any(|bytes| bytes == b"orbit"));
}

#[test]
fn different_versions_refuse_each_other_and_name_both() {
    let (now, future) = (Timestamp::now(), Greeting { protocol: 999, version: "9.0.0".to_owned() });
    let mut session = knocking(Profile::person("Al"));
    session.handle_message(now, &future.to_bytes());
    let words = session.ending().unwrap().to_string();
    assert!(
        words.contains("9.0.0 (protocol 999)") && words.contains(&Greeting::ours().to_string()),
        "{words}"
    );

    let mut server = Server::new(locked(), now);
    server.handle_connected(now, Peer(1), [10, 0, 0, 1].into(), binding(Peer(1)));
    server.handle_message(now, Peer(1), &future.to_bytes());
    assert_eq!(closes(&mut server), [(Peer(1), Farewell::Version)]);
}

#[test]
fn callers_beyond_the_limit_are_refused_at_once_and_loiterers_give_way_to_a_newcomer() {
    let mut network = Network::new(locked(), 0);
    let (now, peers) = (network.now(), (1000..).map(Peer).take(MOST_HANDSHAKES + 1));
    peers.clone().for_each(|peer| {
        network.server.handle_connected(now, peer, [10, 0, 0, 9].into(), binding(peer))
    });
    assert_eq!(closes(&mut network.server), [(peers.last().unwrap(), Farewell::Busy)]);

    let patient = network.join(guessing("orbit"), Weather::CLEAN);
    network.until(1.5, |network| network.machines[patient].session.welcome().is_some());

    network.wait(3.0);
    let later = network.now() + Duration::from_secs(2);
    let mut dismissed = Vec::new();
    while network.server.poll_timeout() < later {
        network.server.handle_timeout(network.server.poll_timeout());
        dismissed.extend(closes(&mut network.server));
    }
    let silent = dismissed.iter().filter(|(_, why)| *why == Farewell::Silent);
    assert_eq!(silent.count(), MOST_HANDSHAKES - 1, "the rest go after five seconds");
}

#[test]
fn a_client_that_floods_or_sends_nonsense_is_thrown_out_and_the_race_goes_on() {
    type Abuse = fn(&mut Server, Timestamp, Peer);
    let abuses: [(Abuse, Farewell); 4] = [
        (|server, now, peer| server.handle_message(now, peer, b"\xffnonsense"), Farewell::Nonsense),
        (
            |server, now, peer| server.handle_datagram(now, peer, b"\xffnonsense"),
            Farewell::Nonsense,
        ),
        (
            |server, now, peer| {
                (0..50).for_each(|_| {
                    server.handle_message(now, peer, &codec::encode(&ToServer::Ready(true)))
                })
            },
            Farewell::Flooding,
        ),
        (
            |server, now, peer| {
                (0..600).for_each(|_| server.handle_datagram(now, peer, &codec::encode(&Up::Pulse)))
            },
            Farewell::Flooding,
        ),
    ];
    let mut outcomes = Vec::new();
    for (abuse, farewell) in abuses {
        let mut network = Network::new(racing(dash(1000.0), 2), 0);
        let [honest, rogue] =
            ["Al", "Rogue"].map(|name| network.join(Profile::bot(name, Forward), Weather::CLEAN));
        network.until(10.0, |network| network.tick() > Some(10));
        let (now, peer) = (network.now(), network.peer(rogue));
        abuse(&mut network.server, now, peer);
        network.until(10.0, |network| !network.machines[honest].results.is_empty());
        assert_eq!(network.machines[rogue].session.ending(), Some(&Ending::Farewell(farewell)));
        outcomes.push(network.machines[honest].results[0][0].outcome);
    }
    let alone = latehome_shared::contest::local::simulate(
        &latehome_tests::maps::course(dash(1000.0)),
        &[("Al".to_owned(), Forward)],
    );
    assert_eq!(outcomes, [alone.results[0].outcome; 4]);
}
