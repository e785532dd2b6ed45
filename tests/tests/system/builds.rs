//! A bot's `build`: in a `bots` folder, and under `simulate`.

use std::fs;

use latehome_tests::process::eventually;

use crate::event::{Event, bots, column, planned};
use crate::scratch::Scratch;

/// A bot in C that thrusts towards Earth.
pub(crate) const IN_C: &str = r#"#include <stdio.h>
    int main(void) {
        static char line[1 << 20];
        int tick;
        while (fgets(line, sizeof line, stdin))
            if (sscanf(line, "{\"type\":\"tick\",\"tick\":%d", &tick) == 1)
                printf("{\"tick\":%d,\"thrust\":[1,0]}\n", tick), fflush(stdout);
    }"#;

fn league(limits: &str) -> Scratch {
    let stage = "[[stage]]\nkind = 'ladder'\nmap = 'map.toml'\nraces = 1";
    let house = bots("forward", &["House"]);
    planned(&[], &format!("bots = 'bots'\n[limits]\n{limits}\n{house}{stage}"))
}

fn with_build(scratch: &Scratch, name: &str, build: &str) {
    fs::create_dir_all(scratch.path(&format!("bots/{name}"))).unwrap();
    scratch.write(&format!("bots/{name}/bot.c"), IN_C);
    let manifest = format!("format = 1\nname = '{name}'\nbuild = '{build}'\ncommand = './bot'");
    scratch.write(&format!("bots/{name}/bot.toml"), manifest);
}

#[test]
fn a_folder_is_built_before_the_first_round_and_no_later_round_waits_for_a_build() {
    let scratch = league("build_seconds = 3600");
    with_build(&scratch, "Ann", "cc -o bot *.c");
    let event = Event::open(&scratch);
    let next_round = |from: u32| {
        let file = fs::read_to_string(scratch.path("cup.toml")).unwrap();
        scratch.write(
            "cup.toml",
            file.replace(&format!("races = {from}"), &format!("races = {}", from + 1)),
        );
        event.server.event("results")["results"].take()
    };
    assert_eq!(column(&event.server.event("results")["results"], "status"), "finished finished");
    assert!(!scratch.path("bots/Ann/bot").exists());

    with_build(&scratch, "Ann", "sleep 3600");
    assert_eq!(column(&next_round(1), "status"), "finished finished");
    with_build(&scratch, "Ann", "echo a semicolon is missing; false");
    let mut rounds = 2..;
    eventually(|| {
        assert_eq!(column(&next_round(rounds.next()?), "status"), "finished finished");
        event.try_to("status").stdout.contains("status 1\na semicolon is missing").then_some(())
    });
}

#[test]
fn a_build_is_kept_to_its_limits_and_its_sandbox_even_where_bots_have_none() {
    let scratch = league("sandbox = false");
    with_build(&scratch, "Fat", "head -c 300M /dev/zero >big");
    with_build(&scratch, "Many", "seq 2001 | xargs touch");
    with_build(&scratch, "Nosy", &format!("cat {}", scratch.path("cup.toml").display()));
    with_build(&scratch, "Odd", "no-such-compiler bot.c");
    let faults = [
        "Fat: its build wrote more than 256 MiB",
        "Many: what its build leaves can't be kept: a bot's folder has at most 2000 files",
        "cup.toml: No such file",
        "Odd: its build needs a program that the server doesn't have",
    ];
    scratch.run("tournament check cup.toml").assert(2, &faults);

    let scratch = league("build_seconds = 2");
    with_build(&scratch, "Slow", "sleep 3600");
    scratch.run("tournament check cup.toml").assert(2, &["Slow: its build took over 2 s"]);
}

#[test]
fn simulate_builds_a_copy_of_a_folder_and_shows_why_a_build_fails() {
    let scratch = league("");
    with_build(&scratch, "Ann", "cc -o bot *.c");
    let simulate = || scratch.run("simulate --map map.toml --bot bots/Ann --json");
    let results = simulate().json()[0]["results"].take();
    assert_eq!([column(&results, "name"), column(&results, "status")], ["Ann", "finished"]);
    assert_eq!(fs::read_dir(scratch.path("bots/Ann")).unwrap().count(), 2);
    scratch.write("bots/Ann/bot.c", "int main(void) { return nothing; }");
    simulate().assert(2, &["bots/Ann: its build failed", "nothing"]);
}
