//! Where the next course comes from.

use std::sync::Arc;

use latehome_shared::contest::{Spec, Venue};
use latehome_shared::generator::Options;
use latehome_shared::map::Course;

use crate::map::BuiltIn;

/// Seeds picked at random stay below this, so that they are easy to read out and type again.
const RANDOM_SEEDS: u32 = 1_000_000;

/// The course that belongs to `seed`, which must be below [`latehome_shared::map::SEED_LIMIT`].
pub fn generated(seed: u64, options: Options) -> Arc<Course> {
    Spec { options, ..Spec::default() }.course(seed, None)
}

/// [`Spec::course`], on the map that the spec's venue names: a built-in map, or a playlist's `entry`.
pub fn at_venue(spec: &Spec, seed: u64, entry: Option<&Course>) -> Arc<Course> {
    let built_in = BuiltIn::at(spec.venue).map(BuiltIn::course);
    spec.course(seed, if spec.venue == Venue::File { entry } else { built_in.as_deref() })
}

/// A seed for someone who hasn't named one.
pub fn random_seed() -> u64 {
    let mut bytes = [0; 4];
    getrandom::getrandom(&mut bytes).expect("the operating system gives random bytes");
    (u32::from_le_bytes(bytes) % RANDOM_SEEDS).into()
}
