//! The two programs, as processes, over real QUIC on loopback.

use std::net::UdpSocket;

use latehome::platform::native::link;
use latehome_net::wire::{Farewell, Greeting, ToClient};
use latehome_shared::codec;
use latehome_tests::maps::dash;
use latehome_tests::process::{PATIENCE, Process};
use latehome_tests::raw_quic;
use latehome_tests::relay::Relay;
use latehome_tests::weather::Weather;
use serde_json::Value;

use crate::event::without;
use crate::scratch::{Scratch, own_loopback};

fn names(event: &Value) -> Vec<&str> {
    let mut names = Vec::from_iter(
        event["results"].as_array().unwrap().iter().map(|line| line["name"].as_str().unwrap()),
    );
    names.sort_unstable();
    names
}

#[test]
fn several_clients_race_and_every_one_gets_the_servers_results() {
    let scratch = Scratch::with_map(&dash(1200.0));
    let (server, address) =
        scratch.serve("--players 5 --bots 5 --races 1 --data data --password orbit");
    let bots = ["forward --count 2", "rookie --name Zoë", "careful", "ace"]
        .map(|who| scratch.bot(&address, &format!("--password orbit --pilot {who}")));
    assert_eq!(server.event("started")["pilots"].as_array().unwrap().len(), 6);
    let results = server.event("results");
    assert_eq!(
        names(&results),
        ["Kepler (bot)", "Zoë", "ace", "careful", "forward 1", "forward 2"]
    );
    assert!(results["results"].as_array().unwrap().iter().all(|line| line["status"] == "finished"));
    for bot in bots {
        assert_eq!(bot.finish().json()[0]["results"], results["results"]);
    }
    server.finish().assert(0, &[]);
    let verified = scratch.run(&format!("verify --json {}", results["replay"].as_str().unwrap()));
    assert_eq!(without(&["wrecks"], verified.json().remove(0)), results);
}

#[test]
fn two_hundred_and_fifty_six_bots_get_in_and_race() {
    let scratch = Scratch::with_map(&dash(500.0));
    let (server, address) = scratch.serve("--players 256 --max-players 256 --races 1");
    let bots = scratch.bot(&address, "--pilot forward --count 256");
    assert_eq!(names(&server.event("results")).len(), 256);
    bots.finish().assert(0, &[]);
}

#[cfg(unix)]
#[test]
fn a_signal_makes_the_server_tell_its_clients_and_exit_cleanly() {
    for signal in ["TERM", "INT"] {
        let scratch = Scratch::with_map(&dash(9000.0));
        let (server, address) = scratch.serve("--players 1");
        let bot = scratch.bot(&address, "--pilot forward");
        bot.log("Joined");
        server.signal(signal);
        server.finish().assert(0, &[]);
        bot.finish().assert(0, &[]);
    }
}

#[test]
fn each_way_of_failing_to_join_has_its_own_message_and_status_1() {
    let scratch = Scratch::with_map(&dash(9000.0));
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let unanswered = scratch.bot(&silent.local_addr().unwrap().to_string(), "--pilot forward");

    let (server, address) = scratch.serve("--max-players 1 --password orbit");
    let _seated = scratch.bot(&address, "--pilot forward --password orbit");
    server.event("joined");
    scratch
        .bot(&address, "--pilot forward --password orbit")
        .finish()
        .assert(1, &[&address, "the server is full"]);
    scratch
        .bot(&address, "--pilot forward --password no")
        .finish()
        .assert(1, &["the password is wrong"]);
    scratch.bot(&address, "--pilot forward").finish().assert(1, &["needs a password"]);
    scratch
        .bot(&format!("{address}#{}", "0".repeat(32)), "--pilot forward")
        .finish()
        .assert(1, &["not the one in the invitation"]);
    scratch.run(&format!("serve --no-discovery --bind {address}")).assert(1, &["already in use"]);
    unanswered.finish().assert(1, &["no server answered", "firewall"]);
}

#[test]
fn a_restarted_server_keeps_its_identity_and_a_changed_one_must_be_accepted() {
    let scratch = Scratch::with_map(&dash(9000.0));
    let (server, address) = scratch.serve_at(&own_loopback(), "--data one --players 9");
    let bot = scratch.bot(&address, "--pilot forward");
    bot.log("Joined");
    drop(server);
    let (server, _) = scratch.serve_at(&address, "--data one --players 9");
    bot.log("Joined");
    drop((server, bot));

    let (server, _) = scratch.serve_at(&address, "--data two --players 9");
    scratch
        .bot(&address, "--pilot forward")
        .finish()
        .assert(1, &["not the server that was at this address", "--accept-new-key"]);
    let _accepted = scratch.bot(&address, "--pilot forward --accept-new-key");
    server.event("joined");
}

#[test]
fn a_restarted_server_resets_old_connections_rather_than_leaving_them_to_time_out() {
    let scratch = Scratch::with_map(&dash(9000.0));
    let (server, address) = scratch.serve_at(&own_loopback(), "--data one");
    connected(&address, async |connection| {
        let (mut send, mut receive) = connection.open_bi().await.unwrap();
        send.write_all(&raw_quic::framed(&Greeting::ours().to_bytes())).await.unwrap();
        raw_quic::read(&mut receive).await;
        drop(server);
        let _restarted = scratch.serve_at(&address, "--data one");
        connection.send_datagram(vec![0].into()).unwrap();
        assert_eq!(connection.closed().await, quinn::ConnectionError::Reset);
    });
}

#[test]
fn a_killed_client_gets_its_own_ship_back_and_its_twin_is_not_evicted() {
    let scratch = Scratch::with_map(&dash(2500.0));
    let (server, address) = scratch.serve("--players 2 --max-players 2 --races 1");
    let first = scratch.bot(&address, "--pilot forward --name Al");
    first.log("as Al");
    let twin = scratch.bot(&address, "--pilot forward --name Al");
    server.event("started");
    drop(first);
    let again = scratch.bot(&address, "--pilot forward --name Al");
    assert!(again.log("Joined").ends_with("as Al"));
    let results = server.event("results");
    assert_eq!(names(&results), ["Al", "Al 2"]);
    for bot in [again, twin] {
        assert_eq!(bot.finish().json()[0]["results"], results["results"]);
    }
}

#[test]
fn a_race_survives_bad_wifi_an_outage_and_a_change_of_address() {
    let scratch = Scratch::with_map(&dash(7000.0));
    let (server, address) = scratch.serve("--players 1 --races 1");
    let relay = Relay::start(address.parse().unwrap(), Weather::CLEAN, 1);
    let bot = scratch.bot(&relay.address().to_string(), "--pilot forward");
    server.event("started");
    relay.set_weather(Weather::DOWN);
    bot.log("gone quiet");
    relay.change_addresses();
    relay.set_weather(Weather::BAD);
    assert!(bot.log("Joined").ends_with("as forward"));
    relay.set_weather(Weather::CLEAN);
    relay.change_addresses();
    let results = server.event("results");
    assert_eq!(bot.finish().json()[0]["results"], results["results"]);
}

fn connected(address: &str, talk: impl AsyncFnOnce(quinn::Connection)) {
    link::runtime().unwrap().block_on(async {
        let connection = raw_quic::connect(address.parse().unwrap()).await;
        tokio::time::timeout(PATIENCE, talk(connection)).await.unwrap();
    });
}

#[test]
fn an_oversized_message_is_refused_unread_and_a_second_stream_is_not_allowed() {
    let scratch = Scratch::with_map(&dash(9000.0));
    let (_server, address) = scratch.serve("");
    connected(&address, async |connection| {
        let (mut send, mut receive) = connection.open_bi().await.unwrap();
        tokio::select! {
            biased;
            _ = connection.open_bi() => panic!("a second stream opened"),
            _ = connection.open_uni() => panic!("a one-way stream opened"),
            written = send.write_all(&[0xff; 4]) => written.unwrap(),
        }
        raw_quic::read(&mut receive).await;
        let reply = raw_quic::read(&mut receive).await;
        assert_eq!(codec::decode(&reply), Ok(ToClient::Farewell(Farewell::Nonsense)));
    });
}

/// The default bind listens on every address, so it is tried in a network namespace of its own.
#[cfg(target_os = "linux")]
#[test]
fn the_default_bind_takes_ipv4_and_ipv6() {
    let scratch = Scratch::with_map(&dash(100.0));
    let script = r#"ip link set lo up || exit
        "$0" serve --no-discovery --map map.toml --players 2 --races 1 --json &
        "$1" bot 127.0.0.1 --pilot forward --name four >/dev/null &
        "$1" bot ::1 --pilot forward --name six >/dev/null; wait"#;
    let mut command = scratch.isolated(script);
    let events =
        Process::start(command.args([env!("CARGO_BIN_EXE_server"), env!("CARGO_BIN_EXE_game")]))
            .finish()
            .json();
    assert_eq!(events[0]["address"], "[::]:27412");
    assert_eq!(
        names(events.iter().find(|event| event["event"] == "results").unwrap()),
        ["four", "six"]
    );
}
