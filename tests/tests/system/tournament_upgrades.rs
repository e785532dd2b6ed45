//! Tournaments that the first release stored, against what that release exported for them.

use std::fs;

use crate::event::{Event, export, without};
use crate::released::{FIRST, copy_folder};
use crate::scratch::{Scratch, kept};

/// A copy of one of the fixtures, which has `cup.toml`, `data` and the exports.
fn released(name: &str) -> Scratch {
    FIRST.copy(&format!("tournaments/{name}"))
}

/// The JSON fields that today's export has, and the fixtures' don't.
const ADDED: &str = "assisted fault mode counted tie_break adjustment seeding state provisional \
    draw_stood made_by thinking_seconds";

/// Checks the export against the release's `file`, but for the fields that are `ignored`.
#[track_caller]
fn assert_exports(scratch: &Scratch, file: &str, ignored: &[&str]) {
    let expected = serde_json::from_slice(&fs::read(scratch.path(file)).unwrap()).unwrap();
    let ignored = Vec::from_iter(ADDED.split(' ').chain(ignored.iter().copied()));
    assert_eq!(without(&ignored, export(scratch, "data")), without(&ignored, expected));
}

#[test]
fn a_released_tournament_exports_the_same_and_verifies_and_is_not_changed_by_that() {
    for name in ["cut-off", "finished"] {
        let scratch = released(name);
        let database = fs::read(scratch.path("data/tournament.db")).unwrap();
        assert_exports(&scratch, "export.json", &[]);
        for table in ["standings", "races", "rulings"] {
            let now = scratch.run(&format!("tournament export --data data --csv --table {table}"));
            let then = fs::read_to_string(scratch.path(&format!("{table}.csv"))).unwrap();
            assert_eq!(now.stdout.lines().count(), then.lines().count());
            // Columns are only ever added at the end.
            for (now, then) in now.stdout.lines().zip(then.lines()) {
                assert!(format!("{now},").starts_with(&format!("{then},")), "{now}\nwas\n{then}");
            }
        }
        scratch.run("tournament verify --data data").assert(0, &[]);
        assert!(fs::read(scratch.path("data/tournament.db")).unwrap() == database);
    }
}

#[cfg(unix)]
#[test]
fn a_released_tournament_that_was_cut_off_goes_on_to_the_same_end() {
    let scratch = released("cut-off");
    let event = Event::open(&scratch);
    assert_exports(&scratch, "export.json", &[]);
    event.admin("start");
    event.server.event("finished");
    assert_exports(&scratch, "export-after-resuming.json", &["at"]);
}

#[test]
fn a_released_tournament_keeps_its_join_codes_and_the_points_that_it_gave_with_a_late_entry() {
    let scratch = released("finished");
    let event = Event::open(&scratch);
    event.server.event("finished");
    assert_eq!(event.code("Cy"), "4-YDR5-0B77");
    assert_exports(&scratch, "export.json", &[]);
}

#[test]
fn every_kind_of_released_ruling_opens_whole() {
    let scratch = Scratch::new();
    copy_folder(&kept("tests/fixtures/tournament-1"), &scratch.path("data"));
    assert_exports(&scratch, "data/export.json", &["replay"]);
}

#[test]
fn a_newer_or_damaged_database_is_refused() {
    let scratch = released("finished");
    let mut bytes = fs::read(scratch.path("data/tournament.db")).unwrap();
    // The schema's version is a big-endian number at byte 60.
    bytes[63] = 9;
    scratch.write("data/tournament.db", &bytes);
    scratch
        .run("tournament export --data data --csv")
        .assert(2, &["version 9", "use a newer Late Home"]);
    scratch.write("data/tournament.db", &bytes[1..]);
    scratch.run("tournament export --data data --csv").assert(2, &["it is damaged"]);
}
