//! Any file is served or refused within 400 MiB. The programs run under that cap, and would abort.

use std::sync::Arc;

use latehome_shared::contest::local::simulate;
use latehome_shared::fleet::{Entrant, Fleet};
use latehome_shared::flight::{Input, ShipId};
use latehome_shared::map::{BodyKind, Map};
use latehome_shared::pilot::PilotKind;
use latehome_shared::random::Random;
use latehome_shared::replay::{InputChange, InputLog, Replay};
use latehome_shared::terrain::{Terrain, Triangle};
use latehome_shared::vector::vec2;
use latehome_tests::maps::{body, course, dash};
use latehome_tests::process::{Ended, Process};
use latehome_tests::workshop::{block, gorge, resealed, svg};

use crate::scratch::{Scratch, kept};

const FLAG: &str = "--allow-large";
const DRAWN: &str = "format = 1\nname = 'M'\nstart.position = [-99, 0]\n\
    earth = { position = [2e5, 0], radius = 9 }\n[[terrain]]\nsvg = 'd.svg'";

/// Starts `program` with at most 400 MiB of writable memory, whether it touches that or not.
fn start_capped(scratch: &Scratch, program: &str, arguments: &str) -> Process {
    let mut shell = scratch.command("sh", "-c");
    shell.args(["ulimit -d 409600 && exec \"$@\"", "sh", program]);
    Process::start(shell.args(arguments.split(' ')))
}

fn capped(scratch: &Scratch, arguments: &str) -> Ended {
    start_capped(scratch, env!("CARGO_BIN_EXE_server"), arguments).finish()
}

/// A short race, with `count` triangles of 1 px scattered over the whole allowed area.
fn scattered(count: usize) -> Map {
    let mut random = Random::new(1);
    let speck = |_| {
        let at = vec2(random.between(-9.9e5, 9.9e5), random.between(-9.9e5, 9.9e5));
        Triangle::from([at, at + vec2(1.0, 0.0), at + vec2(0.0, 1.0)])
    };
    let triangles: Arc<[Triangle]> = (0..count).map(speck).collect();
    Map {
        terrain: vec![Terrain { density: 0.02, softening: 10.0, colour: [99; 3], triangles }],
        ..dash(50.0)
    }
}

fn short_replay() -> Replay {
    simulate(&course(dash(50.0)), &[("Al".to_owned(), PilotKind::Forward)])
}

#[test]
fn a_course_of_ten_times_the_usual_size_loads_as_a_drawing_and_as_printed() {
    let scratch = Scratch::new();
    scratch.write("map.toml", DRAWN);
    scratch.write("d.svg", gorge(180_000.0, 52_000));
    let printed = capped(&scratch, "map --map map.toml");
    assert_eq!(printed.status, Some(0), "{}", printed.stderr);
    scratch.write("printed.toml", printed.stdout);
    capped(&scratch, "trace printed.toml --ticks 1").assert(0, &[]);
}

#[test]
fn scattered_specks_are_refused_in_a_map_and_in_a_replay() {
    let map = scattered(20_000);
    let scratch = Scratch::with_map(&map);
    scratch.write("r.lhr", Replay { map, ..short_replay() }.to_bytes());
    for command in ["trace map.toml --ticks 1", "verify r.lhr"] {
        capped(&scratch, command).assert(2, &["`terrain` would take too much memory", FLAG]);
    }
}

#[test]
fn the_flag_opens_such_a_map_and_a_client_without_it_is_told_so() {
    let scratch = Scratch::with_map(&scattered(6000));
    let (_server, address) = scratch.serve(FLAG);
    let bot = format!("bot {address} --pilot forward");
    start_capped(&scratch, env!("CARGO_BIN_EXE_game"), &bot).finish().assert(1, &[FLAG]);
}

#[test]
fn the_flag_reaches_a_tournaments_map_its_workers_and_its_replays() {
    let scratch = Scratch::with_map(&scattered(6000));
    let stage = "[[bot]]\nname = 'A'\npilot = 'forward'\n[[stage]]\nkind = 'final'\nraces = 1";
    scratch.write("cup.toml", format!("format = 1\nname = 'Cup'\n{stage}\nmap = 'map.toml'"));
    let run = "tournament run cup.toml --data d --until-done --launcher env --bind 127.0.0.1:0 --no-discovery";
    scratch.run(&format!("{run} {FLAG}")).assert(0, &[]);
    scratch.run(&format!("tournament verify --data d {FLAG}")).assert(0, &[]);
}

/// Each kind of list is tried at sizes on both sides of the limit.
#[test]
fn no_toml_takes_more() {
    let scratch = Scratch::new();
    for (item, most) in
        [("[0],", 15 << 20), ("0,", 6 << 20), ("{a.b=0},", 2 << 20), ("\n", 15 << 20)]
    {
        for bytes in [most, most / 3, most / 7] {
            scratch
                .write("f.toml", format!("format = 1\nx = [{}]", item.repeat(bytes / item.len())));
            capped(&scratch, "trace f.toml --ticks 1")
                .assert(2, if bytes == most { &[FLAG] } else { &[] });
        }
    }
    scratch.write("f.toml", format!("format = 1\nx = [{}]", "[0],".repeat(3 << 20)));
    capped(&scratch, "tournament check f.toml").assert(2, &["too much memory", FLAG]);
    capped(&scratch, "ship f.toml").assert(2, &["too much memory"]);
}

#[test]
fn no_replay_takes_more() {
    let (scratch, honest) = (Scratch::new(), short_replay());
    let refused = |replay: Replay, status, words| {
        scratch.write("r.lhr", replay.to_bytes());
        capped(&scratch, "verify r.lhr").assert(status, &[words]);
    };
    refused(Replay { checksums: vec![u64::MAX; 3 << 20], ..honest.clone() }, 2, FLAG);
    refused(Replay { checksums: vec![0; 5 << 20], ..honest.clone() }, 2, "not a valid replay");
    let logs = vec![InputLog::from_iter([]); 1 << 19];
    refused(Replay { inputs: logs, ..honest.clone() }, 2, "not a valid replay");
    let crowd = vec![Entrant { name: "x".to_owned(), filler: false }; 1 << 19];
    refused(Replay { entrants: crowd, ..honest.clone() }, 1, "1 to 1024 entrants");

    let bodies = vec![body(BodyKind::Planet, vec2(0.0, 999.0), 1.0, 1.0); 2000];
    let mut many_ships =
        simulate(&course(Map { bodies, ..dash(50.0) }), &[("Al".to_owned(), PilotKind::Forward)]);
    many_ships.lineup.designs = vec![block(1, 1).design().clone(); 200];
    refused(many_ships, 2, FLAG);
    scratch.run(&format!("verify r.lhr {FLAG}")).assert(0, &["1 of 1"]);
}

/// The inputs are twice the memory that the program may have. They aren't those that were flown, and
/// only a program that has opened the file and flown it can say so.
#[test]
fn inputs_of_any_size_take_no_memory() {
    let (scratch, honest) = (Scratch::new(), short_replay());
    let thrusts = (0..1 << 19).map(|tick| Input::thrusting(vec2(f64::from(tick % 2), 0.0)));
    let log = InputLog::from_iter(thrusts.map(|input| InputChange { after: 1, input }));
    let crowd = (0..64).map(|number| Entrant { name: format!("{number}"), filler: false });
    scratch.write(
        "r.lhr",
        Replay { inputs: vec![log; 64], entrants: crowd.collect(), ..honest }.to_bytes(),
    );
    assert!(scratch.path("r.lhr").metadata().unwrap().len() > 60 << 20);
    let mut shell = scratch.command("sh", "-c");
    shell.args(["ulimit -d 32768 && exec \"$0\" verify r.lhr", env!("CARGO_BIN_EXE_server")]);
    Process::start(&mut shell).finish().assert(1, &["the flight first differs from the record"]);
}

/// Format 1 keeps its inputs among the rest of the race, at four bytes or more to a change.
#[test]
fn an_hour_of_inputs_in_an_earlier_format_opens_and_more_than_fits_is_refused() {
    let scratch = Scratch::new();
    let released = std::fs::read(kept("shared/tests/fixtures/format-1.lhr")).unwrap();
    let honest = Replay::from_bytes(&released).unwrap();
    // The lists of inputs follow the last entrant's name, a flag and an empty lineup.
    let last = honest.entrants.last().unwrap().name.as_bytes();
    let (before, after) = released
        .split_at(released.windows(last.len()).position(|it| it == last).unwrap() + last.len() + 5);
    let with_changes = |count: u32| {
        let log = [&[252][..], &count.to_le_bytes(), &[1, 0, 0, 0].repeat(count as usize)].concat();
        resealed(&[before, &[after[0] + 1], &log, &after[1..]].concat())
    };
    assert_eq!(
        Replay::from_bytes(&with_changes(3 << 20)).unwrap().inputs[0].changes().count(),
        3 << 20
    );
    scratch.write("r.lhr", with_changes(7 << 20));
    capped(&scratch, "verify r.lhr").assert(2, &["too much memory", FLAG]);
}

#[test]
fn a_race_takes_no_more_different_ships_than_its_replay_may_have() {
    let bodies = vec![body(BodyKind::Planet, vec2(0.0, 999.0), 1.0, 1.0); 2000];
    let crafts = Vec::from_iter((1..=101).map(|width| block(width, 1)));
    let fleet = Fleet::of(course(Map { bodies, ..dash(50.0) }), crafts.iter().map(Some), false, 0);
    assert!(fleet.craft_of(ShipId(99)).is_some() && fleet.craft_of(ShipId(100)).is_none());
    assert!(Fleet::new(fleet.course().clone(), fleet.lineup().clone(), 101).is_ok());
}

#[test]
fn no_roster_takes_more() {
    let scratch = Scratch::new();
    scratch.write(
        "cup.toml",
        "format = 1\nname = 'Cup'\nroster = 'r'\n[[stage]]\nkind = 'qualifying'",
    );
    let workbook =
        |name| std::fs::read(kept(&format!("tests/fixtures/rosters/{name}.xlsx"))).unwrap();
    for roster in [
        workbook("far-corners"),
        workbook("unpacks-large"),
        "a\n".repeat(3 << 20).into(),
        format!("name,club\n{}", ",".repeat(7 << 20)).into(),
        format!("name,{}\n{}", "x".repeat(1 << 20), "a,b\n".repeat(9000)).into(),
    ] {
        scratch.write("r", roster);
        capped(&scratch, "tournament check cup.toml").assert(2, &[FLAG]);
    }
}

#[test]
fn no_drawing_takes_more() {
    let scratch = Scratch::new();
    scratch.write("map.toml", DRAWN);
    let attributes = String::from_iter((0..100).map(|n| format!(" a{n}=''")));
    let long_rule = format!("<style>g {{ fill: {} }}</style>", "x".repeat(1 << 20));
    let squares = r#"<rect width="1" height="1"/>"#.repeat(9000);
    let pattern = format!(r#"<pattern id="p" width="1" height="1">{squares}</pattern>"#);
    for shapes in [
        format!("<g{attributes}/>").repeat(40_000),
        long_rule + &"<g/>".repeat(9000),
        format!("<style>{} {{ {} }}</style>", "g,".repeat(50_000), "a:b;".repeat(50_000)),
        format!(r#"{pattern}<g fill="url(#p)">{squares}</g>"#),
    ] {
        scratch.write("d.svg", svg(&shapes));
        capped(&scratch, "trace map.toml --ticks 1").assert(2, &["d.svg", FLAG]);
    }
}

#[test]
fn the_largest_picture_takes_less() {
    let (scratch, mut picture) = (Scratch::new(), Vec::new());
    let mut encoder = png::Encoder::new(&mut picture, 2048, 2048);
    encoder.set_depth(png::BitDepth::One);
    encoder.write_header().unwrap().write_image_data(&vec![0; 2048 * 256]).unwrap();
    scratch.write("s.png", picture);
    scratch.write("s.toml", "format = 1\nname = 'S'\nimage = 's.png'");
    capped(&scratch, "ship s.toml").assert(2, &["it is 2048 by 2048"]);
}
