//! Feeds untrusted bytes to everything that reads them, and goes on to use whatever is accepted.
//! The property tests and the fuzzer both call these, and any panic is a fault.

use std::path::Path;

use latehome_formats::{FileError, TomlFile, map, ship, to_toml};
use latehome_shared::flight::{Direction, Input, Ship};
use latehome_shared::map::{Course, MapUse};
use latehome_shared::replay::Replay;
use latehome_shared::vector::vec2;

use crate::workshop;

/// The most ticks flown of anything accepted, which keeps each case quick.
const TICKS: usize = 120;

fn course() -> std::sync::Arc<Course> {
    latehome_formats::courses::generated(1, latehome_shared::generator::Options::default())
}

/// Reads the bytes as a map file, and says whether it was accepted.
pub fn map_file(bytes: &[u8]) -> bool {
    let parse = |bytes: &[u8]| {
        TomlFile::from_bytes(Path::new("map"), bytes).and_then(|file| {
            map::parse_with(&file, MapUse::Flying, |path| {
                Err(FileError::new(path, "no file is read here"))
            })
        })
    };
    let Ok(course) = parse(bytes) else { return false };
    assert_eq!(parse(to_toml(course.map()).as_bytes()).as_ref(), Ok(&course));
    let input = Input::thrusting(vec2(1.0, 0.3)).with_boost(Some(Direction::Up));
    crate::maps::flight(&course.into(), input).take(TICKS).for_each(|ship| assert_finite(&ship));
    true
}

/// Reads the bytes as a map's drawing, and says whether it was accepted.
pub fn drawing(bytes: &[u8]) -> bool {
    let Ok(course) = workshop::drawn(bytes) else { return false };
    crate::maps::flight(&course.into(), Input::thrusting(vec2(1.0, 1.0)))
        .take(TICKS)
        .for_each(|ship| assert_finite(&ship));
    true
}

/// Reads the bytes as a ship's picture, and says whether it was accepted.
pub fn picture(bytes: &[u8]) -> bool {
    let file = TomlFile::from_bytes(Path::new("ship"), b"format = 1\nname = 'S'\nimage = 's.png'")
        .unwrap();
    let Ok(ship) = ship::parse_with(&file, |_| Ok(bytes.to_vec())) else { return false };
    let course = course().for_craft(&ship.craft).into();
    crate::maps::flight(&course, Input::thrusting(vec2(0.3, 1.0)))
        .take(TICKS)
        .for_each(|ship| assert_finite(&ship));
    true
}

/// Reads the bytes as a replay, with its CRC put right, and says whether it was flown.
pub fn replay(bytes: &[u8]) -> bool {
    let Ok(mut replay) = Replay::from_bytes(&workshop::resealed(bytes)) else { return false };
    replay.end.0 = replay.end.0.min(TICKS as u32);
    replay.verify().ok();
    let Ok(mut playback) = replay.play() else { return false };
    (0..TICKS).for_each(|_| playback.step());
    playback.race().ships().iter().for_each(assert_finite);
    !playback.race().standings().is_empty()
}

fn assert_finite(ship: &Ship) {
    let Ship { position, velocity, fuel, clock, .. } = ship;
    assert!(
        [position.x, position.y, velocity.x, velocity.y, *fuel, clock.0]
            .iter()
            .all(|x| x.is_finite()),
        "{ship:?}"
    );
}
