//! Tournaments of time attacks.

use latehome_formats::read_replay;
use latehome_shared::limits::ReadLimits;
use latehome_shared::mode::Mode;
use latehome_tests::process::eventually;

use crate::event::{Event, bots, column, export, planned};

const ATTACK: &str = "[course]\nmode = 'time-attack'\nminutes = 0.15\n";
const FINAL: &str = "[[stage]]\nkind = 'final'\nmap = 'map.toml'\n";

#[test]
fn people_fly_a_time_attack_live_and_its_best_times_are_the_running_order() {
    let scratch =
        planned(&["Zoe"], &format!("[[bot]]\nname = 'Abe'\ncommand = 'true'\n{ATTACK}{FINAL}"));
    let event = Event::open(&scratch);
    let _zoe = event.check_in("Zoe", "forward");
    event.admin("start");
    eventually(|| {
        let front = String::from_utf8(event.get("/part/front").1).unwrap();
        (front.contains(" left") && !front.contains("no time")).then_some(())
    });
    assert_eq!(event.admin("status")["flying"][0]["order"][0], "Zoe");
    let race = event.server.event("results");
    assert_eq!(race["mode"], "time-attack");
    assert_eq!(column(&race["results"], "name"), "Zoe Abe");
    assert_eq!(column(&race["results"], "status"), "finished finished");
    scratch.run("tournament verify --data data").assert(0, &[]);
}

#[test]
fn bots_fly_one_offline_and_the_mode_is_kept_and_exported() {
    let file = bots("forward", &["Ann", "Bo"]) + ATTACK + FINAL;
    let scratch = planned(&[], &file);
    let rehearse = "tournament run cup.toml --data data --rehearse";
    scratch.run(rehearse).assert(0, &[]);
    let replay = read_replay(&scratch.path("data/replays/0001.lhr"), ReadLimits::Usual).unwrap();
    assert_eq!(replay.mode, Mode::TimeAttack { seconds: 9 });
    assert_eq!(export(&scratch, "data")["races"][0]["mode"], "time-attack");
    let csv = scratch.run("tournament export --data data --csv --table races").stdout;
    assert!(csv.ends_with(",time-attack\n"), "{csv}");

    scratch.run(rehearse).assert(0, &["Going on with"]);
    let file = std::fs::read_to_string(scratch.path("cup.toml")).unwrap();
    scratch.write("cup.toml", file.replace("0.15", "2"));
    scratch.run(rehearse).assert(2, &["`minutes` was 0.15, and is now 2", "too late"]);
}

#[test]
fn the_plan_allows_for_the_minutes_and_a_mode_that_makes_no_sense_is_a_fault() {
    let check = |keys: &str| {
        planned(&["Ann"], &format!("[course]\n{keys}\n{FINAL}races = 3"))
            .run("tournament check cup.toml --json")
    };
    assert_eq!(check("mode = 'time-attack'\nminutes = 7").json()[0]["minutes"], 21);
    check("mode = 'sprint'").assert(2, &["line 6", "race, time-attack"]);
    check("minutes = 2").assert(2, &["minutes need the mode time-attack"]);
    check("mode = 'time-attack'\nminutes = nan").assert(2, &["more than 0"]);
    check("mode = 'time-attack'\nweapons = true").assert(2, &["can't have `weapons`"]);
}
