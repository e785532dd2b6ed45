//! Tournaments of deathmatch and capture the flag.

use std::collections::BTreeSet;

use latehome_formats::read_replay;
use latehome_shared::limits::ReadLimits;
use latehome_shared::mode::Mode;
use latehome_tests::process::eventually;
use serde_json::Value;

use crate::event::{Event, bots, column, export, planned};

const REHEARSE: &str = "tournament run cup.toml --data data --rehearse --json";

fn rows(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// The sum of `name`'s `key` over each race's list called `list`.
fn total(export: &Value, list: &str, name: &Value, key: &str) -> u64 {
    let own = rows(&export["races"]).iter().flat_map(|race| rows(&race[list]));
    own.filter(|row| row["name"] == *name).map(|row| row[key].as_u64().unwrap()).sum()
}

#[test]
fn teams_are_drawn_afresh_for_each_match_and_score_three_for_a_win_and_then_by_kills() {
    let course =
        "seed = 3\n[course]\nmode = 'deathmatch'\nteams = true\nminutes = 0.5\nlength = 'short'\n";
    let entrants = bots("rookie", &["Ann", "Bob", "Cat", "Dan", "Eve", "Fay"]);
    let scratch = planned(&[], &format!("{course}{entrants}[[stage]]\nkind = 'final'\nraces = 3"));
    let events = scratch.run(REHEARSE).json();
    let export = export(&scratch, "data");
    assert_eq!(rows(&export["races"]), &events[..3]);

    let mut line_ups = BTreeSet::new();
    for race in rows(&export["races"]) {
        let results = rows(&race["results"]);
        let team_of_ann = &results.iter().find(|row| row["name"] == "Ann").unwrap()["team"];
        let mates = results.iter().filter(|row| row["team"] == *team_of_ann);
        line_ups.insert(BTreeSet::from_iter(mates.map(|row| row["name"].as_str())));
        let is_draw = results[0]["score"] == results[5]["score"];
        let points = if is_draw { "1 1 1 1 1 1" } else { "3 3 3 0 0 0" };
        assert_eq!(
            (column(&race["counted"], "points"), &race["mode"]),
            (points.into(), &"deathmatch".into())
        );
    }
    assert!(line_ups.len() > 1 && line_ups.iter().all(|team| team.len() == 3));
    let merits = Vec::from_iter(rows(&export["standings"]).iter().map(|row| {
        (
            total(&export, "counted", &row["name"], "points"),
            total(&export, "results", &row["name"], "kills"),
        )
    }));
    assert!(merits.iter().rev().is_sorted() && merits[0].1 > 0, "{merits:?}");

    let replay = read_replay(&scratch.path("data/replays/0001.lhr"), ReadLimits::Usual).unwrap();
    assert_eq!(replay.mode, Mode::Deathmatch { seconds: 30, teams: true });
    assert!(replay.map.arena.is_some() && replay.map.seed == export["races"][0]["seed"].as_u64());
    scratch.run("tournament verify --data data").assert(0, &[]);
    let csv = scratch.run("tournament export --data data --csv --table races").stdout;
    let best =
        ["score", "kills", "deaths", "team"].map(|key| events[0]["results"][0][key].to_string());
    let lines = Vec::from_iter(csv.lines());
    assert!(lines[0].ends_with(",mode,score,kills,deaths,team"));
    assert!(lines[1].ends_with(&best.join(",").replace('"', "")), "{csv}");
    let penalty = "admin --data data penalty Ann --race 1 --seconds 5 --reason test";
    scratch.run(penalty).assert(2, &["a match has no time"]);
}

#[test]
fn a_ladder_of_matches_rates_each_team_together() {
    let course =
        "seed = 1\n[course]\nmode = 'deathmatch'\nteams = true\nminutes = 0.5\nlength = 'short'\n";
    let entrants = bots("rookie", &["Ann", "Bob", "Cat", "Dan"]);
    let scratch = planned(&[], &format!("{course}{entrants}[[stage]]\nkind = 'ladder'"));
    let race = scratch.run(REHEARSE).json().remove(0);
    let ratings =
        Vec::from_iter(rows(&race["counted"]).iter().map(|row| row["rating"].as_f64().unwrap()));
    assert!(ratings[0] == ratings[1] && ratings[1] > 25.0 && ratings[2] == ratings[3], "{race}");
}

/// Bots whose programs end before they answer.
fn dead(names: &[&str]) -> String {
    names.iter().map(|name| format!("[[bot]]\nname = '{name}'\ncommand = 'false'\n")).collect()
}

#[test]
fn a_bot_that_never_starts_is_last_and_has_no_part_in_its_teams_wins() {
    for teams in [false, true] {
        let course = "seed = 1\n[course]\nmode = 'deathmatch'\nminutes = 0.4\nlength = 'short'";
        let entrants = dead(&["Dead"]) + &bots("forward", &["Al", "Bo"]) + &bots("ace", &["Ace"]);
        let stage = "[[stage]]\nkind = 'final'\nraces = 2";
        let scratch = planned(&[], &format!("{course}\nteams = {teams}\n{entrants}{stage}"));
        let events = scratch.run(REHEARSE).json();
        let export = export(&scratch, "data");
        assert_eq!(rows(&export["races"]), &events[..2]);
        let (last, result) = (&export["standings"][3], &events[0]["results"][3]);
        let points = if teams { 0 } else { 2 };
        assert_eq!((&last["name"], &last["points"]), (&"Dead".into(), &points.into()));
        assert_eq!((&result["place"], &result["left_seconds"]), (&4.into(), &0.0.into()));
        scratch.run("tournament verify --data data").assert(0, &[]);
    }
}

#[test]
fn bots_that_never_start_sink_to_the_foot_of_a_ladder_of_team_matches() {
    let course = "seed = 1\n[course]\nmode = 'flag'\nminutes = 0.05\nlength = 'short'\n";
    let entrants = dead(&["Dead 1", "Dead 2", "Dead 3"]) + &bots("forward", &["Al", "Bo", "Cy"]);
    let ladder = "[[stage]]\nkind = 'ladder'\nsize = 6\nraces = 3";
    let scratch = planned(&[], &format!("{course}{entrants}{ladder}"));
    scratch.run(REHEARSE).assert(0, &[]);
    for row in rows(&export(&scratch, "data")["standings"]) {
        let is_dead = row["name"].as_str().unwrap().starts_with("Dead");
        assert_eq!(row["rating"].as_f64().unwrap() < 25.0, is_dead, "{row}");
    }
}

#[test]
fn people_play_capture_the_flag_live_and_the_scoreboard_keeps_the_score() {
    let course = "[course]\nmode = 'flag'\nminutes = 5\n";
    let stage = "[[stage]]\nkind = 'final'\nmap = 'citadel'";
    let scratch = planned(&["Zoe"], &format!("{course}{}{stage}", bots("forward", &["Abe"])));
    let event = Event::open(&scratch);
    let _zoe = event.check_in("Zoe", "rookie");
    event.admin("start");
    let front = eventually(|| {
        Some(String::from_utf8(event.get("/part/front").1).unwrap())
            .filter(|it| it.contains(" left"))
    });
    assert!(front.contains("scoreline") && front.contains("☾") && !front.contains('%'), "{front}");
    assert_eq!(event.get("/race/1/course").0, 200);
    assert_eq!(event.admin("status")["flying"][0]["order"][0], "Zoe");
}

#[test]
fn a_map_or_a_key_that_does_not_suit_the_mode_is_a_fault() {
    let check = |course: &str, stage: &str| {
        planned(&["Ann"], &format!("[course]\n{course}\n[[stage]]\nkind = 'final'\n{stage}"))
            .run("tournament check cup.toml --json")
    };
    assert_eq!(check("mode = 'flag'\nweapons = true", "races = 2").json()[0]["minutes"], 6);
    check("mode = 'flag'", "map = 'map.toml'").assert(2, &["line 9", "has no [arena]"]);
    check("mode = 'time-attack'", "map = 'citadel'").assert(2, &["line 6", "is an arena"]);
    check("mode = 'time-attack'\nteams = true", "")
        .assert(2, &["teams need the mode race, deathmatch or flag"]);
    check("mode = 'flag'", "points = [9, 6, 4, 3]").assert(2, &["a win's, a draw's and a loss's"]);
}
