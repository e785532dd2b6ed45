//! What the first release wrote and printed, which every later one must open and print the same.
//! The files were made by that release's own programs: never regenerate them.

use latehome_formats::map::BuiltIn;
use latehome_formats::{read_replay, ship, to_toml};
use latehome_server::runtime::unfinished_cup;
use latehome_shared::contest::{Rules, ShipRule, Spec, Venue};
use latehome_shared::fleet::Fleet;
use latehome_shared::limits::ReadLimits;
use latehome_shared::map::Surface;
use latehome_shared::pilot::PilotKind;
use latehome_shared::replay::Replay;
use latehome_tests::process::Process;

use crate::released::FIRST;
use crate::scratch::Scratch;

const REPLAYS: &str =
    "bounce.lhr classic.lhr contact.lhr live.lhr moon.lhr own-ships.lhr weapons.lhr";

#[test]
fn every_replay_verifies_with_the_same_results() {
    let scratch = Scratch::new();
    let mut verify = scratch.server(&format!("verify --json {REPLAYS}"));
    let printed = Process::start(verify.current_dir(FIRST.path("replays"))).finish().json();
    FIRST.assert_printed(printed, "printed/verify.jsonl");
}

#[test]
fn every_replay_keeps_its_feature_and_loses_nothing_in_the_current_format() {
    let replays =
        Vec::from_iter(REPLAYS.split(' ').map(|name| {
            read_replay(&FIRST.path("replays").join(name), ReadLimits::Usual).unwrap()
        }));
    for replay in &replays {
        assert_eq!(Replay::from_bytes(&replay.to_bytes()).as_ref(), Ok(replay));
    }
    let [bounce, classic, contact, live, moon, own_ships, weapons] = &replays[..] else { panic!() };
    assert!(bounce.map.surfaces.terrain == Surface::Bounce && !classic.map.respawn.enabled);
    assert!(contact.map.contact.enabled && weapons.map.weapons.enabled && live.entrants[1].filler);
    assert_eq!(moon.map, *BuiltIn::called("moon").unwrap().course().map());
    assert_eq!(own_ships.lineup.designs[0].name, "Needle");
}

#[test]
fn a_seed_names_the_same_course() {
    for (options, name) in [
        ("--seed 1 --length short", "map-1"),
        ("--seed 7 --length short --preset classic --difficulty hard", "map-7-classic"),
        ("--seed 9007199254740991 --difficulty easy", "map-largest-seed"),
    ] {
        let printed = Scratch::new().run(&format!("map {options}")).stdout;
        assert_eq!(printed, FIRST.text(&format!("printed/{name}.toml")));
    }
}

#[test]
fn the_pilots_fly_a_seed_the_same() {
    let simulate =
        |options| Scratch::new().run(&format!("simulate --length short --json {options}")).json();
    let everyone = "--seeds 1..3 --pilot forward --pilot rookie --pilot careful --pilot ace";
    FIRST.assert_printed(simulate(everyone), "printed/simulate.jsonl");
    let fight =
        "--seed 2 --contact --weapons --pilot rookie --pilot rookie --ship whale --ship manta";
    FIRST.assert_printed(simulate(fight), "printed/simulate-fight.jsonl");
}

#[test]
fn best_runs_are_found_under_the_same_names() {
    let needle = ship::BuiltIn::ALL[0].ship().craft;
    let among_terrain =
        read_replay(&FIRST.path("home/best/e89eaa865b7a9d23.lhr"), ReadLimits::Usual).unwrap();
    let among_terrain = among_terrain.play().unwrap().race().course().clone();
    for (course, craft) in [(BuiltIn::TUTORIAL.course(), None), (among_terrain, Some(&needle))] {
        let fleet = Fleet::of(course, [craft].into_iter(), false, 0);
        let best = read_replay(
            &FIRST.path(&format!("home/best/{:016x}.lhr", fleet.key())),
            ReadLimits::Usual,
        )
        .unwrap();
        assert_eq!((best.verify(), &best.map), (Ok(()), fleet.course().map()));
    }
}

#[test]
fn a_cup_opens_whole() {
    let cup = unfinished_cup(&FIRST.path("data")).unwrap().unwrap();
    let spec =
        Spec { venue: Venue::File, contact: true, ships: ShipRule::Looks, ..Spec::default() };
    let rules = Rules { bots: 1, bot_pilot: PilotKind::Forward, cup: 3, ..spec.into() };
    assert_eq!((cup.flown, cup.rules), (1, rules));
    let saved_again = to_toml(&cup);
    assert!(
        FIRST.text("data/cup.toml").lines().all(|line| saved_again.contains(line)),
        "{saved_again}"
    );
}

#[test]
fn a_damaged_identity_stops_a_server_even_without_a_data_folder() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("home")).unwrap();
    scratch.write("home/identity.toml", "format = 1\nkey = '00'\ncertificate = '00'");
    scratch.run("serve --bind 127.0.0.1:0 --no-discovery").assert(2, &["identity.toml", "damaged"]);
}
