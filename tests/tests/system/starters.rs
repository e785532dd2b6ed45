//! The starters in `examples`, built and raced as their own `bot.toml` says.

use latehome_shared::map::BodyKind;
use latehome_shared::vector::vec2;
use latehome_tests::maps::{body, dash};
use latehome_tests::process::Process;
use serde_json::Value;

use crate::scratch::{Scratch, kept};

const FOLDERS: [&str; 4] = ["starter", "starter-javascript", "starter-rust", "starter-c"];

/// The rows of each race between `forward` and `folders`, with `forward`'s apart.
fn race(scratch: &Scratch, courses: &str, folders: &[&str]) -> Vec<(Value, Vec<Value>)> {
    let mut command = scratch.server(&format!("simulate --json --pilot forward {courses}"));
    for folder in folders {
        command.arg("--bot").arg(kept("examples").join(folder));
    }
    let races = Process::start(&mut command).finish().json().into_iter().map(|race| {
        let mut rows = race["results"].as_array().unwrap().clone();
        let forward = rows.remove(rows.iter().position(|row| row["name"] == "forward").unwrap());
        assert_eq!(rows.len(), folders.len());
        (forward, rows)
    });
    races.collect()
}

fn is_home_unharmed(row: &Value) -> bool {
    row["status"] == "finished" && row["crashes"] == 0 && row["fault"].is_null()
}

#[test]
fn every_starter_steers_round_a_planet_in_its_way() {
    let mut map = dash(1500.0);
    // The name would mislead a reader of JSON that took no care over strings.
    map.name = r#"\"body":[{"},:\"#.to_owned();
    map.bodies.push(body(BodyKind::Planet, vec2(1000.0, 5.0), 20.0, 40.0));
    let [(forward, starters)] = &race(&Scratch::with_map(&map), "--map map.toml", &FOLDERS)[..]
    else {
        panic!("a map is one race");
    };
    assert_ne!(forward["crashes"], 0);
    assert!(starters.iter().all(is_home_unharmed), "{starters:?}");
}

#[test]
fn the_small_starters_dodge_the_moving_bodies_of_a_generated_course() {
    for (forward, starters) in race(&Scratch::new(), "--seed 1 --length short", &FOLDERS[1..]) {
        assert_ne!(forward["crashes"], 0);
        assert!(starters.iter().all(is_home_unharmed), "{starters:?}");
    }
}
