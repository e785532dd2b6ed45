//! Recording, verifying, and refusing what has been tampered with.

use latehome_formats::courses::generated;
use latehome_formats::read_replay;
use latehome_shared::contest::local::simulate;
use latehome_shared::flight::Input;
use latehome_shared::generator::{Length, Options};
use latehome_shared::limits::ReadLimits;
use latehome_shared::livery::Livery;
use latehome_shared::outcome::Outcome;
use latehome_shared::pilot::PilotKind;
use latehome_shared::replay::{ReadError, Replay, VerifyError};
use latehome_shared::time::{Millis, Tick};
use latehome_tests::maps::dash;
use latehome_tests::process::Process;
use latehome_tests::workshop::resealed;

use crate::scratch::{Scratch, kept};

const FIXTURE: &str = "shared/tests/fixtures/format-1.lhr";

fn replay() -> Replay {
    let course = generated(1, Options { length: Length::Short, ..Options::default() });
    simulate(
        &course,
        &[("Al".to_owned(), PilotKind::Rookie), ("Bo".to_owned(), PilotKind::Forward)],
    )
}

#[test]
fn verify_prints_the_results_that_simulate_recorded() {
    let scratch = Scratch::new();
    let flown = scratch.run("simulate --seeds 4..6 --length short --pilot rookie --pilot rookie --record out --json").json();
    assert_eq!((&flown[0]["seed"], &flown[1]["seed"]), (&4.into(), &5.into()));
    let [first, second] = [0, 1].map(|race| flown[race]["replay"].as_str().unwrap());
    assert_eq!(scratch.run(&format!("verify --json {first} {second}")).json(), flown);
}

#[test]
fn a_live_race_records_its_liveries() {
    let scratch = Scratch::with_map(&dash(100.0));
    let (server, address) = scratch.serve("--players 1 --races 1 --bots 1 --data data");
    let _bot = scratch.bot(&address, "--pilot forward");
    server.event("results");
    let replay = read_replay(&scratch.path("data/replays/0001.lhr"), ReadLimits::Usual).unwrap();
    assert_eq!(replay.liveries, [Livery { colour: 0, shape: 0 }, Livery { colour: 12, shape: 0 }]);
}

#[test]
fn a_replay_of_format_1_still_verifies() {
    let scratch = Scratch::new();
    let results = &Process::start(scratch.server("verify --json").arg(kept(FIXTURE)))
        .finish()
        .json()[0]["results"];
    assert_eq!(results.as_array().unwrap().len(), 4);
    assert_eq!(results[0]["name"], "ace");
}

#[test]
fn a_changed_input_is_caught_at_the_next_checksum() {
    let mut forged = replay();
    // The rookie's inputs are left alone, and the other pilot lets go at tick 60.
    let letting_go = latehome_shared::replay::InputChange { after: 60, input: Input::COAST };
    forged.inputs[1] = forged.inputs[1].changes().chain([letting_go]).collect();
    assert_eq!(forged.verify(), Err(VerifyError::Diverged { at: Tick(75), agreed: Tick(50) }));

    let scratch = Scratch::new();
    scratch.write("forged.lhr", forged.to_bytes());
    scratch.run("verify forged.lhr").assert(1, &["forged.lhr", "tick 75"]);
    scratch.run("export forged.lhr").assert(1, &["forged.lhr", "tick 75"]);
}

#[test]
fn changed_results_constants_and_lengths_are_caught() {
    let honest = replay();
    let verdict = |forge: fn(&mut Replay)| {
        let mut forged = honest.clone();
        forge(&mut forged);
        forged.verify().unwrap_err()
    };
    let quicker = verdict(|replay| {
        replay.results[1].outcome = Outcome::Finished { earth: Millis(1), ship: Millis(1) }
    });
    assert_eq!(quicker, VerifyError::Results { at: honest.end, line: 2 });
    assert!(matches!(
        verdict(|replay| replay.map.ship.tank += 1e-9),
        VerifyError::Diverged { at: Tick(25), .. }
    ));
    assert_eq!(verdict(|replay| replay.end = Tick(10)), VerifyError::Length(Tick(10)));
    assert_eq!(verdict(|replay| replay.checksums.push(0)), VerifyError::Length(honest.end));
    assert_eq!(verdict(|replay| replay.inputs.clear()), VerifyError::Entrants);
    assert!(matches!(verdict(|replay| replay.map.physics.c = f64::NAN), VerifyError::Map(_)));
}

#[test]
fn every_cut_and_every_changed_byte_is_refused() {
    let released = std::fs::read(kept(FIXTURE)).unwrap();
    for bytes in [read_replay(&kept(FIXTURE), ReadLimits::Usual).unwrap().to_bytes(), released] {
        for index in 0..bytes.len() {
            assert_eq!(Replay::from_bytes(&bytes[..index]), Err(ReadError::CutShort));
            let mut altered = bytes.clone();
            altered[index] ^= 0x10;
            assert!(Replay::from_bytes(&altered).is_err(), "byte {index}");
        }
    }
}

#[test]
fn liveries_have_a_section_only_when_there_are_some_and_a_file_without_it_reads() {
    let plain = replay();
    let chosen = vec![Livery { colour: 5, shape: 2 }, Livery { colour: 3, shape: 4 }];
    let dressed = Replay { liveries: chosen.clone(), ..plain.clone() };
    let has_section = |replay: &Replay| replay.to_bytes().windows(8).any(|tag| tag == b"liveries");
    assert!(has_section(&dressed) && !has_section(&plain));
    let shown = |replay: &Replay| {
        let read = Replay::from_bytes(&replay.to_bytes()).unwrap();
        assert_eq!(read, *replay);
        Vec::from_iter(read.liveries())
    };
    assert_eq!(shown(&dressed), chosen);
    assert_eq!(shown(&plain), [Livery { colour: 0, shape: 0 }, Livery { colour: 1, shape: 1 }]);
}

#[test]
fn an_unknown_section_or_rules_version_is_put_down_to_a_newer_version() {
    let (scratch, bytes) = (Scratch::new(), replay().to_bytes());
    let mut section = bytes.clone();
    let tag = bytes.windows(6).position(|tag| tag == b"inputs").unwrap();
    section[tag..tag + 6].copy_from_slice(b"warped");
    let rules = [&bytes[..12], &[3], &bytes[13..]].concat();
    for newer in [section, rules] {
        scratch.write("newer.lhr", resealed(&newer));
        let ended = scratch.run("verify newer.lhr");
        ended.assert(2, &["newer.lhr: it was made by a newer version"]);
        assert!(!ended.stderr.contains("damaged"));
    }
}

#[test]
fn names_from_a_file_cannot_reorder_a_table_or_a_log() {
    let (scratch, mut replay) = (Scratch::new(), replay());
    replay.map.name = "Ro\u{202e}cks".to_owned();
    replay.entrants.iter_mut().for_each(|entrant| entrant.name.push('\u{202e}'));
    replay.results.iter_mut().for_each(|standing| standing.name.push('\u{202e}'));
    scratch.write("r.lhr", replay.to_bytes());
    for command in ["verify r.lhr", "map --replay r.lhr --svg", "map --replay r.lhr --seed 9"] {
        let ended = scratch.run(command);
        let said = ended.stdout + &ended.stderr;
        assert!(said.contains("Rocks") && !said.contains('\u{202e}'), "{said}");
    }
}

#[test]
fn verify_says_what_is_wrong_with_each_file_and_checks_the_rest() {
    let (scratch, bytes) = (Scratch::new(), replay().to_bytes());
    scratch.write("good.lhr", &bytes);
    scratch.write("cut.lhr", &bytes[..100]);
    scratch.write("text.lhr", "format = 1");
    scratch.write("newer.lhr", [&bytes[..8], &[4], &bytes[9..]].concat());
    scratch.write("altered.lhr", [&bytes[..99], &[!bytes[99]], &bytes[100..]].concat());
    let ended = scratch.run("verify cut.lhr text.lhr newer.lhr altered.lhr none.lhr good.lhr");
    ended.assert(
        2,
        &[
            "cut.lhr: it is cut short",
            "text.lhr: it is not a",
            "newer Late Home",
            "altered since",
            "no such file",
            "1 of 6",
        ],
    );
    assert!(ended.stdout.contains("good.lhr"));
}
