//! Stages with a course, a time or a hold of their own, and knockouts and brackets.

use std::fs;

use latehome_tests::process::eventually;
use serde_json::json;

use crate::event::{Event, RUN, bots, column, export, planned};

/// A `[[stage]]` on the two-second map.
fn stage(kind: &str, keys: &str) -> String {
    format!("[[stage]]\nkind = '{kind}'\nmap = 'map.toml'\n{keys}\n")
}

#[test]
fn each_stage_is_flown_in_its_own_mode_and_a_rehearsal_waits_for_no_time_or_hold() {
    let file = [
        "[course]\ncontact = true\n".to_owned(),
        bots("forward", &["Al", "Bo", "Cy", "Di", "Ed", "Flo"]),
        stage("qualifying", "mode = 'time-attack'\nminutes = 0.1\nadvance = 6\nhold = true"),
        stage("knockout", "drop = 4\nadvance = 5\nstarts = 2999-03-06T19:00:00+01:00"),
        stage("bracket", "advance = 2"),
        "[[stage]]\nkind = 'bracket'\nmode = 'deathmatch'\nminutes = 0.02\nlength = 'short'"
            .to_owned(),
    ];
    let scratch = planned(&[], &file.concat());
    scratch.run("tournament check cup.toml").assert(0, &[]);
    let rehearse = format!("{RUN} --rehearse");
    scratch.run(&rehearse).assert(0, &[]);
    let export = export(&scratch, "data");
    assert_eq!(column(&export["races"], "mode"), "time-attack race race race race deathmatch");
    assert_eq!(export["stages"][0]["course"]["minutes"], 0.1);
    assert_eq!(export["stages"][1]["starts"], "2999-03-06T19:00:00+01:00");
    assert_eq!(column(&export["stages"][2]["rounds"], "name"), "Quarter-final Semi-final");
    scratch.run("tournament verify --data data").assert(0, &[]);
    let csv = scratch.run("tournament export --data data --csv --table races").stdout;
    assert!(csv.lines().next().unwrap().ends_with(",mode,score,kills,deaths,team"), "{csv}");

    let original = fs::read_to_string(scratch.path("cup.toml")).unwrap();
    scratch.write("cup.toml", original.replace("2999", "2998"));
    scratch.run(&format!("{rehearse} --accept-changes")).assert(0, &["Going on with"]);
    scratch.write("cup.toml", original.replace("0.1\n", "2\n"));
    scratch.run(&rehearse).assert(2, &["stage 1: `minutes` was 0.1, and is now 2.0 (too late"]);
}

#[test]
fn people_fly_a_knockout_wait_through_a_restart_and_then_fly_a_bracket() {
    let stages =
        stage("knockout", "advance = 2") + &stage("bracket", "starts = 2999-01-01T00:00:00Z");
    let scratch = planned(&["Ann", "Bo", "Cy"], &format!("wait = 0\n{stages}"));
    let event = Event::open(&scratch);
    let pilots = ["Ann", "Bo"].map(|name| event.check_in(name, "forward"));
    event.admin("start");
    assert_eq!(event.server.event("results")["no_shows"], json!(["Cy"]));
    drop((event, pilots));

    let event = Event::open(&scratch);
    let status = event.admin("status");
    assert_eq!((&status["state"], &status["waiting"]["stage"]), (&json!("running"), &json!(2)));
    assert_eq!(status["next"][0]["pilots"], json!(["Ann", "Bo"]));
    eventually(|| {
        String::from_utf8(event.get("/api/now").1).unwrap().contains("2999").then_some(())
    });
    let _bo = event.check_in("Bo", "forward");
    event.admin("start --now");
    assert_eq!(column(&event.server.event("finished")["standings"], "name"), "Bo Ann Cy");
    scratch.run("tournament verify --data data").assert(0, &[]);
}

#[test]
fn a_stages_keys_that_make_no_sense_are_each_told_at_their_line() {
    let stages = [
        "kind = 'qualifying'\nadvance = 9\ndrop = 1\nstarts = 2027-03-06T19:00:00",
        "kind = 'knockout'\nadvance = 8\nraces = 2\nteams = true\nstarts = '2027-03-06 19:00Z'",
        "kind = 'bracket'\nadvance = 6\nthird_place = true\nminutes = 2\nstarts = 2027-03-06T19:00:00+01:00",
        "kind = 'bracket'\nbest_of = 2\nhold = 'yes'\nmode = 'flag'\nmap = 'map.toml'",
    ];
    let file = String::from_iter(stages.map(|keys| format!("[[stage]]\n{keys}\n")));
    let ended = planned(&["Ann"], &file).run("tournament check cup.toml");
    let faults = [
        "line 8: `drop` is only for a knockout",
        "line 9: `starts`: 2027-03-06T19:00:00 has no time zone",
        "line 11: a contest between teams has no last pilot",
        "line 13: `races` isn't for a knockout",
        "line 18: each round of a bracket halves the field",
        "line 19: `third_place` is only for the last stage",
        "line 20: a race has no set length",
        "line 21: `starts` is before an earlier stage's, 19:00 UTC on Saturday 6 March",
        "line 24: `best_of` must be odd",
        "line 25: `hold`",
        "line 27: mode flag needs a map that is an arena",
    ];
    ended.assert(2, &faults);
    assert_eq!(ended.stderr.lines().count(), faults.len(), "{ended:?}");
}
