//! Rulings on a tournament that no server is running.

use latehome_formats::to_toml;
use latehome_tests::maps::dash;

use crate::event::{Event, bots, column, export, planned};

const FINAL: &str = "[[stage]]\nkind = 'final'\nmap = 'map.toml'\n";

#[test]
fn a_finished_tournament_takes_rulings_and_the_next_run_flies_what_they_leave() {
    let scratch = planned(&[], &(bots("forward", &["Ann", "Bo"]) + FINAL));
    let run = "tournament run cup.toml --data data --bind 127.0.0.1:0 --no-discovery --until-done";
    scratch.run(run).assert(0, &[]);
    let admin = |order: &str| scratch.run(&format!("admin --data data {order}"));
    let points = || column(&export(&scratch, "data")["standings"], "points");
    assert_eq!(points(), "2 2");
    admin("adjust Bo --points -1").assert(2, &["--reason"]);
    admin("adjust Cy --points 1 --reason x").assert(2, &["nobody in the tournament"]);
    assert!(admin("adjust bo --points 5 --reason fair").stdout.contains("Bo gains 5 points"));
    assert_eq!(points(), "7 2");
    admin("undo 1 --reason appeal").assert(0, &[]);
    assert_eq!(points(), "2 2");
    admin("start").assert(1, &["no tournament is running"]);

    assert!(admin("void 1 --reason lag").stdout.contains("`tournament run` flies what is left"));
    scratch.run(run).assert(0, &[]);
    assert_eq!(column(&export(&scratch, "data")["races"], "counts"), "false true");
    assert_eq!(column(&admin("rulings --json").json()[0]["rulings"], "reason"), "fair appeal lag");
}

#[test]
fn after_a_crash_in_mid_race_that_race_can_be_made_void_and_someone_entered() {
    let scratch = planned(&["Ann"], FINAL);
    scratch.write("map.toml", to_toml(&dash(50_000.0)));
    let event = Event::open(&scratch);
    let _ann = event.check_in("Ann", "forward");
    event.admin("start");
    event.server.log("Race 1 is starting");
    scratch.run("tournament show --data data").assert(1, &["open its scoreboard instead"]);
    drop(event);

    let admin = |order: &str| scratch.run(&format!("admin --data data {order} --json")).json();
    admin("void 1 --reason crash");
    let code = admin("enter Bo").remove(0)["code"].take();
    assert_eq!(export(&scratch, "data")["races"][0]["stopped"][0], "Ann");
    let event = Event::open(&scratch);
    assert_eq!(event.code("Bo"), code);
    let slips = std::fs::read_to_string(scratch.path("data/slips.html")).unwrap();
    assert!(slips.contains(code.as_str().unwrap()));
}

#[test]
fn a_folder_without_a_tournament_is_left_as_it_is() {
    let scratch = planned(&["Ann"], FINAL);
    scratch.run("admin --data typo withdraw Ann").assert(1, &["no tournament is running"]);
    scratch.run("tournament show --data typo").assert(2, &["no tournament has been run"]);
    assert!(!scratch.path("typo").exists());
}
