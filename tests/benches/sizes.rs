//! How many bytes the game downloads, stores and sends. The figures are the same on any machine.
//!
//! `LATEHOME_WEB=$(scripts/build-page) cargo bench -p latehome-tests --bench sizes -- [PART]...`

use std::collections::HashMap;
use std::io::Read;
use std::process::ExitCode;

use flate2::Compression;
use flate2::read::GzEncoder;
use latehome_formats::courses::generated;
use latehome_shared::codec;
use latehome_shared::contest::local::{LocalContest, simulate, start_line};
use latehome_shared::fleet::Fleet;
use latehome_shared::flight::{Input, ShipId, Weapon};
use latehome_shared::generator::Options;
use latehome_shared::pilot::PilotKind;
use latehome_shared::sighting::{Subjects, Told};
use latehome_shared::time::Tick;
use latehome_tests::figures::{HEADERS, Verdicts, quantile, run_parts};
use latehome_tests::maps::racing;
use latehome_tests::structures::{Seen, brawling};
use latehome_tests::weather::Weather;

/// The most bytes a second that one client may be sent, in a race of so many ships.
struct Budget {
    ships: u16,
    racing: f64,
    firing: f64,
}

const BUDGETS: [Budget; 3] = [
    Budget { ships: 16, racing: 6000.0, firing: 9000.0 },
    Budget { ships: 64, racing: 9000.0, firing: 14_000.0 },
    Budget { ships: 256, racing: 10_000.0, firing: 14_000.0 },
];
/// How long each of those races is watched, in virtual time.
const SECONDS: u32 = 3;
/// About the bytes that a snapshot has for rivals among 256 ships.
const SNAPSHOT_ROOM: usize = 280;

/// The page's download should be this many megabytes. It is more.
const PAGE_TARGET: f64 = 1.0;
/// Until it meets that target, the page mustn't grow past this many megabytes.
const PAGE_CEILING: f64 = 1.3;

/// Every file of the page, compressed as the server sends it.
fn page(verdicts: &mut Verdicts, most: f64) {
    let folder = std::env::var_os("LATEHOME_WEB");
    let folder = folder.expect("LATEHOME_WEB names the folder that scripts/build-page wrote");
    let gzipped = std::fs::read_dir(folder).unwrap().map(|entry| {
        let (file, mut bytes) = (std::fs::File::open(entry.unwrap().path()).unwrap(), Vec::new());
        GzEncoder::new(file, Compression::best()).read_to_end(&mut bytes).unwrap()
    });
    verdicts.at_most("MB in the page's download", gzipped.sum::<usize>() as f64 / 1e6, most);
}

fn replays(verdicts: &mut Verdicts) {
    let field = Vec::from_iter((0..16).map(|ship| (format!("rookie {ship}"), PilotKind::Rookie)));
    let kilobytes = |seed| {
        simulate(&generated(seed, Options::default()), &field).to_bytes().len() as f64 / 1000.0
    };
    let largest = quantile((0..5).map(kilobytes), 1.0);
    verdicts.at_most("kB in the largest replay of five races of 16 rookies", largest, 100.0);
}

/// The `netcode` benchmark measures the same over real QUIC, where the headers needn't be allowed for.
fn wire(verdicts: &mut Verdicts) {
    for Budget { ships, racing: in_peace, firing } in BUDGETS {
        for (doing, trigger, most) in
            [("racing", None, in_peace), ("firing", Some(Weapon::Beam), firing)]
        {
            let mut map = generated(1, Options::default()).map().clone();
            (map.weapons.enabled, map.weapons.truce) = (trigger.is_some(), 0);
            let steer = |id, tick| brawling(id, tick).with_trigger(trigger);
            let seen = Seen::of(racing(map, ships), (ships, Weather::CLEAN), SECONDS, steer);
            let what = format!("{ships} ships {doing}: bytes to a client in the worst second");
            verdicts.at_most(&what, quantile(seen.bytes, 1.0) + HEADERS, most);
        }
    }
}

/// The bits that it takes to tell one of `values`, if each has as short a code as its frequency allows.
fn entropy(values: impl Iterator<Item = i64>) -> f64 {
    let mut counts = HashMap::<_, f64>::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1.0);
    let total: f64 = counts.values().sum();
    counts.values().map(|count| count / total * (total / count).log2()).sum()
}

/// The bits in a sighting among 256 rookies, beside the entropy of what it tells. That is the limit for a
/// sighting that can be read without an earlier one, with each of its fields coded by itself.
fn sightings(_: &mut Verdicts) {
    let (course, ships) = (generated(1, Options::default()), 256);
    let names = Vec::from_iter((0..ships).map(|ship| format!("rookie {ship}")));
    let race =
        start_line(&Fleet::standard(course.clone(), ships), names.iter().map(String::as_str));
    let pilot = |(id, name): (_, &String)| (id, PilotKind::Rookie.pilot(race.fleet(), name, id));
    let pilots = Vec::from_iter(ShipId::all().zip(&names).map(pilot));
    let (mut told, changed) = (Told::nothing(&race), vec![Tick(0); ships]);
    let (mut contest, mut rows, mut bytes) = (LocalContest::new(race, pilots), Vec::new(), 0);
    while contest.race().ships().iter().all(|ship| !ship.is_done(&course)) {
        contest.step(|_, _| Input::COAST);
        let (race, inputs) = (contest.race(), contest.inputs());
        let packed = Subjects::new(race, inputs, &changed).choose(None, &mut told, SNAPSHOT_ROOM);
        bytes += codec::encoded_len(&packed);
        let mut last = 0;
        rows.extend(packed.unpack().unwrap().into_iter().map(|sighting| {
            let (ship, thrust) = (sighting.ship(race.tick(), &course), sighting.input().thrust());
            let gap = sighting.id.0 - std::mem::replace(&mut last, sighting.id.0);
            let position = ship.position * 16.0;
            let pace =
                ship.velocity * (32767.0 / (course.map().physics.c + ship.velocity.length()));
            let (thrust, fuel) = (thrust.x * 1e6 + thrust.y * 1e3, ship.fuel * 1e3);
            [gap.into(), position.x, position.y, pace.x, pace.y, thrust, fuel]
                .map(|it| it.round() as i64)
        }));
    }
    let limit: f64 = (0..7).map(|field| entropy(rows.iter().map(|row| row[field]))).sum();
    let bits = 8.0 * bytes as f64 / rows.len() as f64;
    println!("       a sighting takes {bits:.0} bits, and its fields hold {limit:.0}");
}

fn main() -> ExitCode {
    run_parts(&[
        ("page", &|verdicts| page(verdicts, PAGE_TARGET)),
        ("page-ceiling", &|verdicts| page(verdicts, PAGE_CEILING)),
        ("replays", &replays),
        ("sightings", &sightings),
        ("wire", &wire),
    ])
}
