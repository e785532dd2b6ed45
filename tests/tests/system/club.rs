//! `serve --data`, run with nobody at it.

use latehome_formats::to_toml;
use latehome_tests::http;
use latehome_tests::maps::dash;
use latehome_tests::process::Process;
use serde_json::{Value, json};

use crate::scratch::Scratch;

fn admin(scratch: &Scratch, command: &str) -> Value {
    let ended = scratch.run(&format!("admin --data data --json {command}"));
    ended.assert(0, &[]);
    ended.json().remove(0)
}

fn stop(server: Process) {
    server.signal("TERM");
    server.finish().assert(0, &[]);
}

#[test]
fn a_cup_and_a_record_outlast_a_restart_and_are_on_the_page_as_text() {
    let scratch = Scratch::with_map(&dash(300.0));
    let (server, address) = scratch.serve("--data data --cup 1 --races 1 --bots 1 --bot-pilot ace");
    let bot = scratch.bot(&address, "--pilot rookie --name <b>Al&");
    let results = server.event("results");
    let standings = server.event("cup_finished")["standings"].take();
    let al = results["results"]
        .as_array()
        .unwrap()
        .iter()
        .find(|line| line["name"] == "<b>Al&")
        .unwrap();
    let line = json!({ "place": al["place"], "name": "<b>Al&", "points": if al["place"] == 1 { 2 } else { 1 } });
    assert!(standings.as_array().unwrap().contains(&line), "{standings}");
    server.finish().assert(0, &[]);
    bot.finish();

    let (server, address) = scratch.serve("--data data");
    let get = |path: &str| http::request("GET", &address, path);
    let page = String::from_utf8(get("/").1).unwrap();
    let record =
        format!("<bdi>&lt;b&gt;Al&amp;</bdi><b>{:.3} s</b>", al["earth_seconds"].as_f64().unwrap());
    assert!(page.contains(&record) && page.contains("Cup 1") && !page.contains("<b>Al"), "{page}");
    let replay = std::path::Path::new(results["replay"].as_str().unwrap());
    let (_, served) = get(&format!("/replays/{}", replay.file_name().unwrap().display()));
    assert_eq!(served, std::fs::read(scratch.path("").join(replay)).unwrap());
    assert_eq!(get("/replays/..%2Fidentity.toml").0, 404);
    stop(server);
}

#[test]
fn a_kick_lasts_until_a_restart_and_a_ban_until_it_is_lifted() {
    let scratch = Scratch::with_map(&dash(300.0));
    let (server, address) = scratch.serve("--data data --players 3");
    let join = |address: &str, name| scratch.bot(address, &format!("--pilot ace --name {name}"));
    let (al, bo) = (join(&address, "Al"), join(&address, "Bo"));
    let _both = [(); 2].map(|()| server.event("joined"));
    scratch.run("admin --data data kick Cy").assert(2, &["Cy"]);
    admin(&scratch, "kick Al");
    let kept_out = json!([{ "name": "Al", "banned": false }, { "name": "Bo", "banned": true }]);
    assert_eq!(admin(&scratch, "ban Bo")["kept_out"], kept_out);
    for thrown_out in [al, bo, join(&address, "Al")] {
        thrown_out.finish().assert(1, &[]);
    }
    stop(server);

    let (server, address) = scratch.serve("--data data --players 3");
    join(&address, "Bo").finish().assert(1, &[]);
    let _al = join(&address, "Al");
    assert_eq!(server.event("joined")["name"], "Al");
    assert_eq!(admin(&scratch, "unban Bo")["kept_out"], json!([]));
    let _bo = join(&address, "Bo");
    assert_eq!(server.event("joined")["name"], "Bo");
    stop(server);
}

#[test]
fn admin_skips_through_the_rotation_changes_the_rules_and_starts_a_race() {
    let scratch = Scratch::with_map(&dash(300.0));
    scratch.write(
        "other.toml",
        to_toml(&latehome_shared::map::Map { name: "Other".into(), ..dash(200.0) }),
    );
    let (server, address) = scratch.serve("--data data --map other.toml --players 2");
    let _al = scratch.bot(&address, "--pilot ace --name Al");
    server.event("joined");
    admin(&scratch, "skip");
    let rules = admin(&scratch, "rules --bots 2 --nightmare on");
    assert_eq!(
        (&rules["bots"], &rules["nightmare"], &rules["mode"]),
        (&json!(2), &json!(true), &json!("race"))
    );
    scratch.run("admin --data data rules --minutes 3").assert(2, &["time-attack"]);
    scratch.run("admin --data data entrants").assert(2, &["is for a tournament"]);
    assert_eq!(admin(&scratch, "announce Hello")["lobbies"][0]["pilots"][0]["name"], "Al");
    admin(&scratch, "start");
    let started = server.event("started");
    assert_eq!(
        (&started["map"], started["pilots"].as_array().unwrap().len()),
        (&json!("Other"), 3)
    );
    stop(server);
    scratch.run("admin --data data skip").assert(1, &["no club is running"]);
}

#[test]
fn a_damaged_history_is_refused_and_left_as_it_is() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("data")).unwrap();
    scratch.write("data/club.db", "not a database, but long enough to be taken for one");
    scratch
        .run("serve --bind 127.0.0.1:0 --no-discovery --data data")
        .assert(2, &["club.db", "damaged"]);
    assert!(std::fs::read(scratch.path("data/club.db")).unwrap().starts_with(b"not a database"));
}
