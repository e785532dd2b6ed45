//! Clubs and cups that releases stored.

use std::fs;

use latehome_formats::to_toml;
use latehome_server::runtime::{Club, unfinished_cup};
use latehome_tests::maps::dash;
use serde_json::json;

use super::{admin, page, query, query_file, stop};
use crate::released::{FIRST, SECOND};
use crate::scratch::Scratch;

#[test]
fn each_releases_cup_moves_whole_into_the_database_and_its_file_is_kept() {
    for (release, folder) in [(FIRST, ""), (SECOND, "club/")] {
        let (scratch, text) = (Scratch::new(), release.text(&format!("{folder}data/cup.toml")));
        scratch.write("cup.toml", &text);
        let before = unfinished_cup(&scratch.path("")).unwrap().unwrap();
        Club::open(&scratch.path("")).unwrap();
        assert!(!scratch.path("cup.toml").exists());
        assert_eq!(fs::read_to_string(scratch.path("cup.toml.version-1")).unwrap(), text);
        let after = unfinished_cup(&scratch.path("")).unwrap().unwrap();
        assert_eq!(after, before);
        assert!(text.lines().all(|line| to_toml(&after).contains(line)));
    }
}

#[test]
fn a_released_club_opens_whole_and_a_copy_of_it_is_kept() {
    let scratch = SECOND.copy("club");
    scratch.write("map.toml", SECOND.text("club/dash.toml"));
    let (server, address) = scratch.serve("--data data --cup 3");
    server.log("club.db.version-1 is a copy");
    let records = "SELECT holder || ' ' || millis FROM records";
    assert_eq!(query_file(&scratch, "data/club.db.version-1", records), ["Al 2916"]);

    let page = page(&address);
    assert!(page.contains("<bdi>Al</bdi><b>2.916 s</b>") && page.contains("Cup 1"), "{page}");
    assert!(!page.contains("Most cups won"), "only filler bots have won one: {page}");
    let status = admin(&scratch, "status");
    assert_eq!(status["kept_out"], json!([{ "name": "Rude", "banned": true }]));
    let lobby = &status["lobbies"][0];
    assert_eq!((&lobby["races_flown"], &lobby["pilots"][1]["points"]), (&json!(1), &json!(2)));

    // A new time is measured against the old record.
    let _bot = scratch.bot(&address, "--pilot forward --name Cy");
    server.event("results");
    assert_eq!(query(&scratch, "SELECT name || ' ' || races FROM courses"), ["Dash 3"]);
    stop(server);
}

#[test]
fn a_released_record_goes_to_the_ship_that_its_replay_shows() {
    let scratch = Scratch::with_map(&dash(100.0));
    let (server, address) = scratch.serve("--data new --ship needle --races 1");
    let _bot = scratch.bot(&address, "--pilot forward --name Al");
    server.finish().assert(0, &[]);
    let released = SECOND.copy("club");
    fs::copy(scratch.path("new/replays/0001.lhr"), released.path("data/replays/0001.lhr")).unwrap();
    Club::open(&released.path("data")).unwrap();
    assert_eq!(query(&released, "SELECT holder || ' ' || ship_name FROM times"), ["Al Needle"]);
}

#[test]
fn a_damaged_cup_file_stops_a_cup_until_a_new_one_is_asked_for() {
    let scratch = Scratch::with_map(&dash(100.0));
    scratch.write("cup.toml", "format = 1\nflown = 'many'");
    let refused = scratch.run("serve --bind 127.0.0.1:0 --no-discovery --data . --cup 3");
    refused.assert(2, &["cup.toml", "mend it, or start a new cup"]);
    for arguments in ["--cup 3 --new-cup", "--cup 3"] {
        stop(scratch.serve(&format!("--data . {arguments}")).0);
    }
}

#[test]
fn a_copy_of_a_released_tournament_is_kept_before_it_is_migrated() {
    let scratch = FIRST.copy("tournaments/finished");
    let export = || scratch.run("tournament export --data data --csv").stdout;
    let before = export();
    scratch.run("admin --data data adjust Cy --points 50 --reason test").assert(0, &["a copy"]);
    assert_ne!(export(), before);
    let copy = scratch.path("data/tournament.db.version-1");
    assert_eq!(fs::read(&copy).unwrap()[63], 1, "its schema's version ends at byte 63");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&copy.metadata().unwrap()) & 0o077, 0);
    fs::rename(copy, scratch.path("data/tournament.db")).unwrap();
    assert_eq!(export(), before);
}
