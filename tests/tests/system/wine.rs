//! The Windows programs, under Wine. `scripts/test-extra` builds them, and names their folder in
//! `LATEHOME_WINDOWS`.

use std::path::Path;
use std::process::Command;

use latehome_shared::map::{Earth, Map};
use latehome_shared::vector::{Vec2, vec2};
use latehome_tests::maps::{dash, space};
use latehome_tests::process::{Ended, Process};

use crate::event::{bots, column, export, planned};
use crate::released::SECOND;
use crate::scratch::{Scratch, kept};
use crate::screen::Screen;

/// A bot that thrusts towards +x, and whose lines end as Windows ends them.
const BOT: &str = r#"
#include <stdio.h>
int main(void) {
    static char line[1 << 20];
    for (int tick; fgets(line, sizeof line, stdin); fflush(stdout))
        if (sscanf(line, "{\"type\":\"tick\",\"tick\":%d", &tick) == 1)
            printf("{\"tick\":%d,\"thrust\":[1,0]}\n", tick);
}"#;

fn windows(scratch: &Scratch, program: &str, arguments: &str) -> Command {
    let folder = std::env::var("LATEHOME_WINDOWS").expect("scripts/test-extra sets this");
    let mut command = scratch.command(kept("scripts/wine").to_str().unwrap(), "");
    command.arg(Path::new(&folder).join(program)).args(arguments.split_whitespace());
    command.env("LATEHOME_DIR", "home");
    command
}

fn run(scratch: &Scratch, arguments: &str) -> Ended {
    Process::start(&mut windows(scratch, "latehome-server.exe", arguments)).finish()
}

fn compile_bot(scratch: &Scratch) {
    scratch.write("bot.c", BOT);
    let mut compiler = scratch.command("x86_64-w64-mingw32-gcc", "-o bot.exe bot.c");
    Process::start(&mut compiler).finish().assert(0, &[]);
}

#[test]
#[ignore = "needs Wine: scripts/test-extra runs it"]
fn a_windows_program_flies_as_the_same_pilot_does_on_linux() {
    let scratch = Scratch::new();
    compile_bot(&scratch);
    let race = "simulate --json --seed 3 --length short --pilot rookie";
    let here = scratch.run(&format!("{race} --pilot forward")).json();
    let there = run(&scratch, &format!(r"{race} --command .\bot.exe --record races")).json();
    for key in ["status", "earth_seconds", "ship_seconds", "crashes"] {
        assert_eq!(column(&there[0]["results"], key), column(&here[0]["results"], key), "{key}");
    }
    assert_eq!(column(&there[0]["results"], "status"), "finished finished");
    scratch.run("verify races/0001.lhr").assert(0, &[]);
}

#[test]
#[ignore = "needs Wine: scripts/test-extra runs it"]
fn windows_verifies_a_replay_of_every_mode_with_the_same_results() {
    let names = "voyage.lhr time-attack.lhr deathmatch.lhr teams.lhr flag.lhr structures.lhr";
    let printed = run(&SECOND.copy("replays"), &format!("verify --json {names}")).json();
    SECOND.assert_printed(printed, "printed/verify.jsonl");
}

#[test]
#[ignore = "needs Wine: scripts/test-extra runs it"]
fn a_tournament_that_windows_rehearsed_verifies_on_linux() {
    let program = "[[bot]]\nname = 'Program'\ncommand = 'bot.exe'\n";
    let rest = "[[stage]]\nkind = 'final'\nraces = 2\nmap = 'map.toml'";
    let scratch = planned(&["Ann", "Zoë"], &format!("{program}{}{rest}", bots("forward", &["F"])));
    compile_bot(&scratch);
    run(&scratch, "tournament run cup.toml --data data --rehearse").assert(0, &[]);
    scratch.run("tournament verify --data data").assert(0, &[]);
    let record = export(&scratch, "data");
    assert_eq!(record["finished"], true);
    assert_eq!(column(&record["races"][1]["results"], "status"), ["finished"; 4].join(" "));
}

#[test]
#[ignore = "needs Wine: scripts/test-extra runs it"]
fn a_windows_server_races_a_windows_bot_against_a_linux_one() {
    let scratch = Scratch::with_map(&dash(450.0));
    let serve =
        "serve --bind 127.0.0.1:0 --no-discovery --json --map map.toml --players 2 --races 1";
    let server = Process::start(&mut windows(&scratch, "latehome-server.exe", serve));
    let address = server.event("listening")["address"].as_str().unwrap().to_owned();
    let bot = format!("bot {address} --pilot forward --name Windows");
    let _windows = Process::start(&mut windows(&scratch, "latehome.exe", &bot));
    let _linux = scratch.bot(&address, "--pilot forward --name Linux");
    assert_eq!(column(&server.event("results")["results"], "status"), "finished finished");
    server.finish().assert(0, &[]);
}

#[test]
#[ignore = "needs Wine: scripts/test-extra runs it"]
fn the_windows_window_joins_a_linux_server_and_flies_home_by_a_key() {
    // The ship starts at rest, so only the key can bring it home.
    let earth = Earth { position: vec2(600.0, 0.0), radius: 300.0, mass: 0.0 };
    let map = Map { earth: Some(earth), ..space(Vec2::ZERO, Vec2::ZERO) };
    let (scratch, screen) = (Scratch::with_map(&map), Screen::new());
    let (server, address) = scratch.serve("--players 1 --races 1");
    let join = format!("join {address} --name Ann --ready");
    let _game = screen.open(windows(&scratch, "latehome.exe", &join));
    screen.xdotool("keydown Right");
    assert_eq!(column(&server.event("results")["results"], "status"), "finished");
}
