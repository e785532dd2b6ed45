//! What the second release wrote and printed, which every later one must open and print the same.
//! The files were made by that release's own programs: never regenerate them.

use latehome_formats::read_replay;
use latehome_shared::limits::ReadLimits;
use latehome_shared::replay::Replay;
use latehome_tests::process::Process;

use crate::event::export;
use crate::released::SECOND;
use crate::scratch::Scratch;

const REPLAYS: &str = "voyage.lhr time-attack.lhr deathmatch.lhr teams.lhr flag.lhr structures.lhr";

#[test]
fn a_replay_of_every_mode_verifies_with_the_same_results() {
    let scratch = Scratch::new();
    let mut verify = scratch.server(&format!("verify --json {REPLAYS}"));
    let printed = Process::start(verify.current_dir(SECOND.path("replays"))).finish().json();
    SECOND.assert_printed(printed, "printed/verify.jsonl");
}

#[test]
fn every_replay_loses_nothing_in_the_current_format() {
    for name in REPLAYS.split(' ') {
        let replay = read_replay(&SECOND.path("replays").join(name), ReadLimits::Usual).unwrap();
        assert_eq!(Replay::from_bytes(&replay.to_bytes()), Ok(replay));
    }
}

#[test]
fn a_seed_names_the_same_voyage_and_the_same_arena() {
    for (options, name) in [("--preset voyage", "voyage"), ("--mode flag", "arena")] {
        let printed = Scratch::new().run(&format!("map --seed 7 --length short {options}")).stdout;
        assert_eq!(printed, SECOND.text(&format!("printed/map-7-{name}.toml")));
    }
}

#[test]
fn the_pilots_fly_a_voyage_a_match_and_a_time_attack_the_same() {
    for (name, options, pilots) in [
        ("voyage", "--preset voyage --seeds 1..3", "forward rookie careful ace"),
        ("flag", "--mode flag --minutes 1 --seed 2", "rookie rookie careful ace"),
        ("time-attack", "--mode time-attack --minutes 1 --seed 2", "rookie forward"),
    ] {
        let pilots = pilots.replace(' ', " --pilot ");
        let command = format!("simulate --json --length short {options} --pilot {pilots}");
        let printed = Scratch::new().run(&command).json();
        SECOND.assert_printed(printed, &format!("printed/simulate-{name}.jsonl"));
    }
}

#[test]
fn a_ladder_and_a_tournament_of_matches_export_the_same_and_verify() {
    for name in ["ladder", "flag"] {
        let folder = format!("tournaments/{name}");
        let scratch = SECOND.copy(&folder);
        SECOND.assert_printed(vec![export(&scratch, "data")], &format!("{folder}/export.json"));
        scratch.run("tournament verify --data data").assert(0, &[]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_ladder_that_is_given_more_rounds_ends_with_the_same_ratings() {
    let scratch = SECOND.copy("tournaments/ladder");
    let file = SECOND.text("tournaments/ladder/cup.toml");
    scratch.write("cup.toml", file.replace("races = 3", "races = 5"));
    scratch.run(&format!("{} --bind 127.0.0.1:0 --until-done", crate::event::RUN)).assert(0, &[]);
    let then = SECOND.text("tournaments/ladder/export-after-five-rounds.json");
    let then: serde_json::Value = then.parse().unwrap();
    assert_eq!(export(&scratch, "data")["standings"], then["standings"]);
}
