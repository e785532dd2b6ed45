//! Who may see a club's page, and which names and records are on it.

use latehome_shared::replay::Replay;
use latehome_tests::http;
use latehome_tests::maps::dash;
use serde_json::json;

use super::{admin, page, stop};
use crate::released::SECOND;
use crate::scratch::Scratch;

#[test]
fn with_a_password_names_and_replays_are_only_for_those_who_were_told_the_code() {
    let scratch = SECOND.copy("club");
    scratch.write("map.toml", SECOND.text("club/dash.toml"));
    let open = |password: &str| {
        let line = "serve --bind 127.0.0.1:0 --no-discovery --json --data data --password";
        let server = latehome_tests::process::Process::start(scratch.server(line).arg(password));
        let listening = server.event("listening");
        let (url, code) = listening["members_page"].as_str().unwrap().split_once("?code=").unwrap();
        (server, url.to_owned(), code.to_owned())
    };
    let (server, url, code) = open("orbit");
    let typed = code.to_lowercase().replace('-', "%E2%80%93+");
    for (query, status, is_shown) in [
        ("".to_owned(), 200, false),
        ("?code=".to_owned(), 403, false),
        ("?code=orbit".to_owned(), 403, false),
        ("?code=1000-0000-0000".to_owned(), 403, false),
        (format!("?code={code}"), 200, true),
        (format!("?code={typed}"), 200, true),
    ] {
        let (given, body) = http::request("GET", &url, &format!("/{query}"));
        let body = String::from_utf8(body).unwrap();
        let link = format!("replays/0001.lhr?code={code}");
        let shown = [">Al<", "Kepler", &link, &code].map(|secret| body.contains(secret));
        assert_eq!((given, shown), (status, [is_shown; 4]), "{query}");
        let (given, _) = http::request("GET", &url, &format!("/replays/0001.lhr{query}"));
        assert_eq!(given, if is_shown { 200 } else { 403 });
    }
    stop(server);
    for (password, is_the_same) in [("orbit", true), ("apogee", false)] {
        let (server, _, later) = open(password);
        assert_eq!(later == code, is_the_same);
        stop(server);
    }
}

#[test]
fn each_ship_has_a_record_of_its_own_and_a_look_has_none() {
    let scratch = Scratch::with_map(&dash(100.0));
    for (rule, name) in [("own", "Al"), ("looks", "Bo")] {
        let (server, address) = scratch.serve(&format!("--data data --ships {rule} --races 1"));
        let _bot = scratch.bot(&address, &format!("--pilot forward --ship needle --name {name}"));
        server.finish().assert(0, &[]);
    }
    let (server, address) = scratch.serve("--data data");
    let page = page(&address);
    assert!(page.contains("<bdi>Test</bdi></span><bdi>Bo</bdi>"), "{page}");
    assert!(page.contains(", in <bdi>Needle</bdi></span></span><bdi>Al</bdi>"), "{page}");
    stop(server);
}

#[test]
fn a_forgotten_name_leaves_the_page_the_replays_and_the_cup_whether_or_not_the_server_runs() {
    for is_running in [true, false] {
        let scratch = SECOND.copy("club");
        scratch.write("map.toml", SECOND.text("club/dash.toml"));
        let server = is_running.then(|| scratch.serve("--data data --cup 3").0);
        scratch.run("admin --data data forget Cy").assert(2, &["nobody called Cy"]);
        assert_eq!(admin(&scratch, "forget al"), json!({ "forgotten": ["Al"] }));
        admin(&scratch, "forget Ann");
        drop(server.map(|server| server.kill()));

        let (server, address) = scratch.serve("--data data --cup 3");
        let page = page(&address);
        assert!(!page.contains(">Al<") && !page.contains(">Ann<"), "{page}");
        assert_eq!(admin(&scratch, "status")["lobbies"][0]["pilots"][0]["name"], "Zoë");
        stop(server);
    }
}

#[test]
fn a_record_passes_to_the_runner_up_whose_replay_no_longer_names_the_forgotten_and_verifies() {
    let scratch = Scratch::with_map(&dash(100.0));
    let (server, address) = scratch.serve("--data data --players 2 --races 1");
    let _bots =
        ["Boor", "Cy"].map(|name| scratch.bot(&address, &format!("--pilot forward --name {name}")));
    server.finish().assert(0, &[]);
    let (server, address) = scratch.serve("--data data");
    assert!(page(&address).contains(">Boor<"));
    admin(&scratch, "forget Boor");
    let page = page(&address);
    assert!(page.contains(">Cy<") && !page.contains("Boor"), "{page}");
    let replay =
        Replay::from_bytes(&http::request("GET", &address, "/replays/0001.lhr").1).unwrap();
    assert_eq!(Vec::from_iter(replay.results.iter().map(|line| &*line.name)), ["Cy", "Someone"]);
    assert_eq!(replay.verify(), Ok(()));
    stop(server);
}
