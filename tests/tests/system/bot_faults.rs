//! Bots that fail, and what stops when a command is told to.

use std::fs;

use latehome_tests::maps::dash;
use latehome_tests::process::{Process, eventually};
use serde_json::Value;

use crate::event::{Event, export, planned};
use crate::scratch::Scratch;

pub(crate) const FINAL: &str = "[[stage]]\nkind = 'final'\nmap = 'map.toml'\n";
/// It starts a process of its own, notes that one's id, and never answers.
const LINGERER: &str = "sleep 1000 & echo $! >child.new; mv child.new child; wait";

pub(crate) fn entered(name: &str, command: &str) -> String {
    format!("[[bot]]\nname = '{name}'\ncommand = '{command}'\n")
}

pub(crate) fn fault_of<'a>(race: &'a Value, name: &str) -> &'a Value {
    let row = race["results"].as_array().unwrap().iter().find(|row| row["name"] == name);
    row.unwrap().get("fault").expect("every row has the field")
}

#[test]
fn a_bot_that_crashes_and_coasts_home_has_its_fault_in_the_results_offline_and_live() {
    const FAULT: &str = "retired at tick 0: it exited or closed its output, after 0 lines";
    let scratch = planned(&["Ann"], &(entered("true", "true") + FINAL));
    let offline = scratch
        .run("simulate --map map.toml --json --pilot forward --command true")
        .json()
        .remove(0);
    assert_eq!(
        (fault_of(&offline, "true"), fault_of(&offline, "forward")),
        (&FAULT.into(), &Value::Null)
    );

    let event = Event::open(&scratch);
    let _ann = event.check_in("Ann", "forward");
    event.admin("start");
    let live = event.server.event("results");
    assert_eq!((fault_of(&live, "true"), fault_of(&live, "Ann")), (&FAULT.into(), &Value::Null));
    assert_eq!(export(&scratch, "data")["races"][0], live);
}

#[test]
fn check_says_why_each_command_cannot_start_and_a_race_goes_on_without_it() {
    let bots = [("A", "./bare"), ("B", "./dos"), ("C", "sh missing.sh"), ("D", "echo hello")];
    let scratch =
        planned(&[], &(String::from_iter(bots.map(|(name, line)| entered(name, line))) + FINAL));
    scratch.script("bare", "print('hello')\n");
    scratch.script("dos", "#!/bin/sh\r\ncat\r\n");
    let faults = [
        "error: the bot A: can't run `./bare`: it isn't a program for this system. A script needs a first line such as `#!",
        "error: the bot B: can't run `./dos`: its script has Windows line endings",
        "error: the bot C: `sh missing.sh` exits before its first answer, saying: ",
        "warning: the bot D would be retired: line 1 of its output is `hello`",
    ];
    scratch.run("tournament check cup.toml").assert(2, &faults);
    scratch.run("simulate --map map.toml --command ./bare").assert(2, &["`#!"]);
    let race =
        scratch.run("tournament run cup.toml --data data --rehearse --json").json().remove(0);
    assert!(fault_of(&race, "A").as_str().unwrap().contains("can't run `./bare`"));
}

#[test]
fn a_bot_that_answers_without_reading_flies_its_race() {
    let scratch = Scratch::with_map(&dash(40_000.0));
    scratch.write("deaf.sh", r#"seq 0 5 100000 | sed 's/.*/{"tick":&,"thrust":[0,0]}/'"#);
    let mut command = scratch.server("simulate --map map.toml --json --command");
    let race = Process::start(command.arg("sh deaf.sh")).finish().json().remove(0);
    assert_eq!(
        (&race["results"][0]["status"], fault_of(&race, "deaf.sh")),
        (&"finished".into(), &Value::Null)
    );
}

#[test]
fn each_ship_goes_to_the_pilot_in_the_same_position_on_the_command_line() {
    let scratch = Scratch::with_map(&dash(3000.0));
    let time = |arguments: &str| {
        let race =
            scratch.run(&format!("simulate --map map.toml --json {arguments}")).json().remove(0);
        let row = race["results"].as_array().unwrap().iter().find(|row| row["name"] == "forward");
        row.unwrap()["earth_seconds"].as_f64().unwrap()
    };
    let in_whale = time("--pilot forward --command true --ship whale --ship needle");
    assert_eq!(time("--command true --pilot forward --ship needle --ship whale"), in_whale);
    assert_ne!(time("--command true --pilot forward --ship whale --ship needle"), in_whale);
}

#[test]
fn a_closed_terminal_stops_every_command_cleanly_and_leaves_no_bot() {
    let scratch = planned(&[], &(entered("L", "./lingerer") + FINAL));
    scratch.script("lingerer", &format!("#!/bin/sh\n{LINGERER}"));
    let (server, address) = scratch.serve("--players 1");
    for (mut command, status) in [
        (scratch.server("simulate --map map.toml --command ./lingerer"), 1),
        (
            scratch.server("tournament run cup.toml --data data --bind 127.0.0.1:0 --no-discovery"),
            0,
        ),
        (scratch.game(&format!("bot {address} --command ./lingerer")), 0),
    ] {
        let process = Process::start(&mut command);
        let child = eventually(|| fs::read_to_string(scratch.path("child")).ok());
        process.signal("HUP");
        process.signal("HUP");
        process.finish().assert(status, &[]);
        let is_gone = |stat: String| stat.contains(") Z ");
        let stat = format!("/proc/{}/stat", child.trim());
        eventually(|| fs::read_to_string(&stat).map_or(true, is_gone).then_some(()));
        fs::remove_file(scratch.path("child")).unwrap();
    }
    server.signal("HUP");
    server.finish().assert(0, &["The server has closed"]);
}

#[test]
fn under_nohup_a_closed_terminal_stops_nothing() {
    let scratch = planned(&["Ann"], FINAL);
    let run = "tournament run cup.toml --data data --bind 127.0.0.1:0 --no-discovery --json";
    let server = Process::start(
        &mut scratch.command("nohup", &format!("{} {run}", env!("CARGO_BIN_EXE_server"))),
    );
    server.event("listening");
    server.signal("HUP");
    scratch.run("admin --data data start --now").assert(0, &[]);
    server.event("finished");
    scratch.run("admin --data data status").assert(0, &[]);
}
