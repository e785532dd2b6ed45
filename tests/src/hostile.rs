//! Feeds untrusted bytes to everything that reads them, and goes on to use whatever is accepted.
//! The property tests and the fuzzer both call these, and any panic is a fault.

use std::io::{Cursor, Write};
use std::path::Path;

use latehome_formats::{FileError, TomlFile, map, ship, to_toml};
use latehome_server::untrusted;
use latehome_shared::flight::{Direction, Input, Ship, ShipId};
use latehome_shared::map::{Course, MapUse};
use latehome_shared::replay::Replay;
use latehome_shared::replay::notes::{BotNotes, RaceNotes};
use latehome_shared::time::Tick;
use latehome_shared::vector::vec2;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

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

/// Reads the bytes as each thing that a league's authors, a volunteer or a proxy can send, and as the notes that
/// are kept of a bot. It says whether they were accepted as an upload, an answer, notes, an order and headers.
pub fn request(bytes: &[u8]) -> [bool; 5] {
    let notes = RaceNotes::read_only(&bytes.to_vec(), &|_| true);
    for (_, bot) in notes.iter().flat_map(|notes| &notes.bots) {
        for tick in [0, 7, u32::MAX].map(Tick) {
            std::hint::black_box((
                bot.said_by(tick),
                bot.drawn_at(tick),
                bot.logged_by(tick).count(),
            ));
        }
    }
    let text = String::from_utf8_lossy(bytes);
    let (upload, answer) = (untrusted::upload(bytes), latehome_bots::is_first_answer(bytes));
    [upload, answer, notes.is_ok(), untrusted::order(&text), untrusted::forwarded(&text)]
}

/// An honest sample for each reader of [`request`], in the same order.
pub fn honest_requests() -> [Vec<u8>; 5] {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in
        [("ann/bot.toml", "format = 1\r\ncommand = 'sh bot.sh'"), ("ann/bot.sh", "cat\r\n")]
    {
        zip.start_file(name, SimpleFileOptions::DEFAULT).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let answer = r##"{"tick":0,"thrust":[1,0],"say":"go","draw":[{"line":[0,0,9,9],"colour":"#ff0000"},{"text":[1,2,"a"]}]}"##;
    let (said, log_starts) = (vec![(Tick(5), "go".to_owned())], vec![(Tick(0), 0), (Tick(5), 4)]);
    let bot = BotNotes { said, log: b"one\ntwo\n".into(), log_starts, ..BotNotes::default() };
    [
        zip.finish().unwrap().into_inner(),
        answer.into(),
        RaceNotes::new(&workshop::brawl(), Vec::new(), vec![(ShipId(0), bot)]).to_bytes(),
        "penalty\n--race=3\n--seconds\n2.5\n--reason=cut\n--\nAnn".into(),
        "https://race.example.org/cup/\n192.0.2.1, [2001:db8::1]:80\nhttps://race.example.org\nlocalhost".into(),
    ]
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
