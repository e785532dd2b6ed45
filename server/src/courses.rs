//! Where the next course comes from.

use std::sync::Arc;

use latehome_shared::generator::{self, Options};
use latehome_shared::map::{Course, SEED_LIMIT};

/// An endless run of courses.
#[derive(Clone, Debug)]
pub enum Courses {
    /// One for each seed, counting up.
    Generated {
        /// The seed of the current course.
        seed: u64,
        /// What kind.
        options: Options,
    },
    /// The same one every time.
    Fixed(Arc<Course>),
}

impl Courses {
    /// The course whose turn it is.
    pub fn current(&self) -> Arc<Course> {
        match self {
            Self::Generated { seed, options } => generated(*seed, *options),
            Self::Fixed(course) => course.clone(),
        }
    }

    /// Moves on to the next.
    pub fn advance(&mut self) {
        if let Self::Generated { seed, .. } = self {
            *seed = (*seed + 1) % SEED_LIMIT;
        }
    }
}

/// The course that belongs to `seed`, which must be below [`SEED_LIMIT`].
pub fn generated(seed: u64, options: Options) -> Arc<Course> {
    let map = generator::generate(seed, options);
    Arc::new(Course::for_racing(map).expect("the generator makes only valid maps"))
}
