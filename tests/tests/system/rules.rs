//! The rules mean the same on the command line, in `admin rules` and in a tournament file.

use latehome_formats::map::BuiltIn;
use latehome_tests::process::Process;
use serde_json::{Value, json};

use crate::event::{bots, planned};
use crate::scratch::Scratch;

fn club(scratch: &Scratch, flags: &str) -> Process {
    let line = format!("serve --bind 127.0.0.1:0 --no-discovery --no-web --json --data d {flags}");
    let server = Process::start(&mut scratch.server(&line));
    server.event("listening");
    server
}

fn rules(scratch: &Scratch, flags: &str) -> Value {
    scratch.run(&format!("admin --data d --json rules {flags}")).json().remove(0)
}

#[test]
fn a_host_who_names_no_seed_and_no_preset_races_voyages() {
    for (flags, preset) in
        [("", "voyage"), ("--seed 7", "standard"), ("--preset classic", "classic")]
    {
        let scratch = planned(&[], "");
        let _server = club(&scratch, flags);
        assert_eq!(rules(&scratch, "")["preset"], preset, "{flags}");
    }
}

#[test]
fn a_club_reports_every_rule_that_it_was_given_and_changes_only_those_that_are_named() {
    let scratch = planned(&[], "");
    let _server = club(
        &scratch,
        "--seed 1 --length short --difficulty hard --contact --cup 4 --bots 2 --bot-pilot ace \
         --ships own --mix --nightmare --no-assist",
    );
    let given = json!({
        "mode": "race", "teams": false, "minutes": null, "length": "short", "difficulty": "hard",
        "preset": "standard", "contact": true, "weapons": false, "cup": 4, "bots": 2,
        "bot_pilot": "ace", "ships": "own", "vote": false, "mix": true, "nightmare": true,
        "knockout": false, "lessons": false, "assist": false,
    });
    assert_eq!(rules(&scratch, ""), given);
    let attack = rules(&scratch, "--mode time-attack");
    assert_eq!((&attack["minutes"], &attack["contact"]), (&json!(5.0), &json!(false)));
    scratch.run("admin --data d rules --weapons on").assert(2, &["--weapons", "flies alone"]);
    assert_eq!(rules(&scratch, "--mode race"), given);
}

#[test]
fn asking_for_the_rules_sets_none_for_the_next_start() {
    let scratch = planned(&[], "");
    for flags in ["--bots 1", "--bots 2"] {
        let server = club(&scratch, flags);
        rules(&scratch, "");
        server.signal("TERM");
        let log = server.finish().stderr;
        assert!(!log.contains("`admin rules`"), "{log}");
    }
}

#[test]
fn an_arena_with_no_mode_has_a_deathmatch_on_the_command_line_and_in_a_tournament() {
    let course = "[course]\nteams = true\nminutes = 0.02\n";
    let stage = "[[stage]]\nkind = 'final'\nmap = 'citadel'";
    let scratch = planned(&[], &format!("{course}{}{stage}", bots("forward", &["Al", "Bo"])));
    let simulate = "simulate --map citadel --teams --minutes 0.02 --pilot forward --pilot forward";
    for line in [simulate, "tournament run cup.toml --data data --rehearse"] {
        let events = scratch.run(&format!("{line} --json")).json();
        let race = events.iter().find(|event| event["event"] == "results").unwrap();
        assert_eq!(race["mode"], "deathmatch", "{line}");
        assert!(race["results"][0]["team"].is_string(), "{line}");
    }
    scratch.run("tournament verify --data data").assert(0, &[]);

    planned(&["Ann"], &format!("[[stage]]\nkind = 'qualifying'\nadvance = 1\n{stage}"))
        .run("tournament check cup.toml")
        .assert(2, &["line 10", "is an arena", "Give the stage a `mode`"]);
}

#[test]
fn each_bad_key_of_a_course_is_reported_at_its_line() {
    let course = "[course]\nmode = 'sprint'\nminutes = 2\nlength = 3\ncontact = 'yes'\nbots = 2\n";
    let run = planned(&["Ann"], &format!("{course}[[stage]]\nkind = 'final'"))
        .run("tournament check cup.toml");
    run.assert(2, &["line 6", "line 8", "short, normal, long", "true or false", "key `bots`"]);
    assert!(!run.stderr.contains("line 7"), "{}", run.stderr);
}

#[test]
fn each_built_in_map_is_found_by_its_venue_and_is_an_arena_only_if_its_row_says_so() {
    for map in BuiltIn::named() {
        assert_eq!(BuiltIn::at(map.venue()).map(|found| found.name), Some(map.name));
        assert_eq!(map.course().map().arena.is_some(), map.is_arena, "{}", map.name);
    }
}
