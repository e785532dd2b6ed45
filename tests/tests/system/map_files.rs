//! Map files: what they mean, and what is said when they are wrong.

use std::path::Path;

use latehome_formats::courses::generated;
use latehome_formats::{TomlFile, map};
use latehome_shared::generator::Options;
use latehome_shared::limits::ReadLimits;
use latehome_shared::map::{BodyKind, MapUse, Orbit, Walls};

use crate::scratch::{Scratch, kept};

const FIXTURE: &str = "tests/fixtures/format-1.toml";

fn fixture() -> String {
    std::fs::read_to_string(kept(FIXTURE)).unwrap()
}

#[test]
fn a_printed_map_reads_back_as_exactly_the_generated_one() {
    let scratch = Scratch::new();
    scratch.write("seven.toml", scratch.run("map --seed 7").stdout);
    assert_eq!(
        map::load(&scratch.path("seven.toml"), MapUse::Racing, ReadLimits::Usual).unwrap(),
        *generated(7, Options::default())
    );
}

#[test]
fn a_map_of_format_1_still_means_the_same_with_the_same_defaults() {
    let course = map::load(&kept(FIXTURE), MapUse::Racing, ReadLimits::Usual).unwrap();
    let spelt_out =
        map::load(&kept("tests/fixtures/format-1-in-full.toml"), MapUse::Racing, ReadLimits::Usual)
            .unwrap();
    assert_eq!(course, spelt_out);
    let map = course.map();
    assert_eq!(
        (map.physics.c, map.ship.tank, map.ship.trickle, map.bounds.unwrap().walls),
        (12.0, 60.0, 0.04, Walls::Bounce)
    );
    assert_eq!(
        (map.bodies[0].kind, map.bodies[0].orbit),
        (BodyKind::Star, Some(Orbit { radius: 150.0, period: -240.0, phase: 0.0 }))
    );
}

#[test]
fn each_fault_is_reported_with_its_file_line_and_key() {
    for (right, wrong, message) in [
        ("mass = 900", "mass = -900", "line 27: `body.mass` can't be negative"),
        ("mass = 900", "mass = nan", "line 27: `body.mass` must be a number, not NaN"),
        ("mass = 900", "mass = inf", "line 27: `body.mass` must be at most"),
        (
            "mass = 900",
            "mass = \"900\"",
            "line 27: `body.mass`: found string \"900\", expected a number",
        ),
        ("mass = 900", "mas = 900", "line 27: `body.mas`: unknown key `mas`, expected one of"),
        ("mass = 900", "", "line 24: `body`: missing key `mass`"),
        ("mass = 900", "mass = 9,5", "line 27: "),
        (
            "mass = 900",
            "mass = 900\nradius = 5",
            "line 28: `body.radius` must be left out of a black hole",
        ),
        ("radius = 30.0\n", "", "line 17: `body.radius` is missing"),
        ("\"star\"", "\"Comet\"", "line 18: `body.kind`: unknown value `Comet`"),
        ("\"star\"", "“star”", "a word processor"),
        ("-240.0", "0", "line 22: `body.orbit.period` must be at least 1"),
        ("-240.0", "20", "line 22: `body.orbit.period` is too short"),
        ("[0.0, 0.0]", "[2000.0, -190.0]", "line 6: `start.position` is inside body number 2"),
        ("[0.0, 0.0]", "[2900.0, 0.0]", "line 6: `start.position` is inside Earth"),
        ("[0.0, 0.0]", "[0.0, 700.0]", "line 6: `start.position` is outside `bounds`"),
        ("[0.0, 0.0]", "[0.0, 0.0, 0.0]", "line 6: `start.position`: expected two numbers"),
        ("[3000.0, 0.0]", "[9000.0, 0.0]", "line 10: `earth.position` is out of reach"),
        ("[3400.0, 600.0]", "[3400.0, -700.0]", "line 15: `bounds.max` must be greater"),
        (
            "format = 1",
            "format = 2\nwarp = true",
            "line 2: `format` is 2, but this version reads 1",
        ),
        ("format = 1", "", "`format` is missing"),
        ("[start]", "[strat]", "line 5: `strat`: unknown key"),
    ] {
        assert!(fixture().contains(right), "{right}");
        let file = TomlFile::from_bytes(
            Path::new("m.toml"),
            fixture().replacen(right, wrong, 1).as_bytes(),
        )
        .unwrap();
        let error = map::parse(&file, MapUse::Racing).unwrap_err().to_string();
        assert!(error.starts_with("m.toml") && error.contains(message), "{wrong}: {error}");
    }
}

#[test]
fn every_command_that_takes_a_map_refuses_a_bad_one_with_status_2() {
    let scratch = Scratch::new();
    scratch.write("bad.toml", fixture().replace("mass = 900", "mass = -1"));
    for command in [
        "trace --ticks 1",
        "simulate --pilot ace --map",
        "map --map",
        "serve --bind 127.0.0.1:0 --no-discovery --map",
    ] {
        scratch.run(&format!("{command} bad.toml")).assert(2, &["bad.toml, line 27", "body.mass"]);
        scratch
            .run(&format!("{command} none.toml"))
            .assert(2, &["none.toml: there is no such file"]);
    }
    scratch
        .run("trace --ticks 1 mooon")
        .assert(2, &["the built-in maps are tutorial, moon, canyon"]);
}

#[test]
fn a_map_without_an_earth_can_be_traced_but_not_raced() {
    let scratch = Scratch::new();
    scratch.write("open.toml", "format = 1\nname = \"Open\"\n[start]\nposition = [0, 0]");
    scratch.run("trace open.toml --ticks 1").assert(0, &[]);
    scratch
        .run("simulate --pilot ace --map open.toml")
        .assert(2, &["open.toml: `earth` is missing"]);
}
