//! Where the next course comes from.

use std::sync::Arc;

use latehome_net::wire::{Rules, Venue};
use latehome_net::{names, secret};
use latehome_shared::generator::{self, Options};
use latehome_shared::map::{Course, Map};
use latehome_shared::race::Mode;

use crate::map::BuiltIn;

/// Seeds picked at random stay below this, so that they are easy to read out and type again.
const RANDOM_SEEDS: u32 = 1_000_000;

/// The course that belongs to `seed`, which must be below [`latehome_shared::map::SEED_LIMIT`].
pub fn generated(seed: u64, options: Options) -> Arc<Course> {
    checked(generator::generate(seed, options))
}

/// The arena that belongs to `seed`. Of the `options`, only the length bears on it.
pub fn generated_arena(seed: u64, options: Options) -> Arc<Course> {
    checked(generator::generate_arena(seed, options.length))
}

fn checked(map: Map) -> Arc<Course> {
    Arc::new(Course::for_racing(map).expect("the generator makes only valid maps"))
}

/// The course at `venue`. With no `file` to race, that venue is generated too.
pub fn at(venue: Venue, seed: u64, options: Options, file: Option<&Arc<Course>>) -> Arc<Course> {
    match (venue, file) {
        (Venue::File, Some(file)) => file.clone(),
        (Venue::Tutorial, _) => BuiltIn::TUTORIAL.course(),
        (Venue::Moon, _) => BuiltIn::MOON.course(),
        (Venue::Canyon, _) => BuiltIn::CANYON.course(),
        (Venue::Scrapyard, _) => BuiltIn::SCRAPYARD.course(),
        (Venue::Pinball, _) => BuiltIn::PINBALL.course(),
        (Venue::Maelstrom, _) => BuiltIn::MAELSTROM.course(),
        (Venue::Citadel, _) => BuiltIn::CITADEL.course(),
        (Venue::Hourglass, _) => BuiltIn::HOURGLASS.course(),
        (Venue::Generated | Venue::File, _) => generated(seed, options),
    }
}

/// The course that `rules` call for, with their options turned on.
pub fn under(rules: &Rules, seed: u64, file: Option<&Arc<Course>>) -> Arc<Course> {
    let course = match rules.venue {
        Venue::Generated if rules.mode.is_match() => generated_arena(seed, rules.options),
        venue => at(venue, seed, rules.options, file),
    };
    Arc::new(course.with_options(rules.contact, rules.weapons).for_mode(rules.mode))
}

/// Refuses a `mode` that would never be played on these `maps`. A race is what nobody has to ask for,
/// so it goes with any.
pub fn check_mode<'a>(mode: Mode, maps: impl Iterator<Item = &'a Map>) -> Result<(), String> {
    let maps = Vec::from_iter(maps);
    match maps.first() {
        Some(first) if mode != Mode::Race && maps.iter().all(|map| mode.on(map) != mode) => {
            let needed = if mode.is_match() { "[arena]" } else { "[earth]" };
            let (mode, name) = (mode.name(), names::printable(&first.name));
            Err(format!("--mode {mode} needs a map with an {needed}, and {name} has none"))
        }
        _ => Ok(()),
    }
}

/// A seed for someone who hasn't named one.
pub fn random_seed() -> u64 {
    (u32::from_le_bytes(secret::random()) % RANDOM_SEEDS).into()
}
