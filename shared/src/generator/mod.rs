//! Composes a course from a seed: a straight corridor of set pieces, a [voyage](Preset::Voyage), or
//! an [arena](generate_arena).

mod arena;
mod names;
mod order;
mod pieces;
mod voyage;

use std::f64::consts::TAU;

use bincode::{Decode, Encode};
use serde::{Deserialize, Serialize};

use crate::map::{Bounds, Earth, Map, Orbit, Start, Walls};
use crate::random::Random;
use crate::time::{EarthTime, TICKS_PER_SECOND};
use crate::vector::{Vec2, vec2};
pub use arena::generate_arena;
use pieces::Layout;

/// From the middle of the course to each wall, in px.
const HALF_HEIGHT: f64 = 600.0;
/// Empty space behind the start, ahead of it, and before Earth, in px.
const RUN_BACK: f64 = 400.0;
const RUN_UP: f64 = 600.0;
const RUN_IN: f64 = 300.0;
/// Earth is wider than the corridor, so it fills the end of the course and can't be missed.
const EARTH_RADIUS: f64 = 700.0;
/// The speed at the start, in px a tick. A respawn is never slower.
const START_SPEED: f64 = 3.0;
/// Fuel trickles in half as fast again as by default, so that a pilot with none can still dodge.
const TRICKLE: f64 = 0.06;

/// What kind of course to make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// How far it is to Earth.
    pub length: Length,
    /// How crowded the way is.
    pub difficulty: Difficulty,
    /// Which kind of course.
    pub preset: Preset,
}

/// How far it is to Earth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Length {
    /// A corridor of 9,000 px, or a voyage of four legs.
    Short,
    /// A corridor of 18,000 px, or a voyage of six legs.
    #[default]
    Normal,
    /// A corridor of 36,000 px, or a voyage of eight legs.
    Long,
}

/// How crowded the way is.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Encode,
    Decode,
    Serialize,
    Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Difficulty {
    /// Fewer planets, and lighter holes.
    Easy,
    /// What the rules are tuned for.
    #[default]
    Normal,
    /// More planets, and heavier holes.
    Hard,
}

/// A kind of course, with its rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Preset {
    /// Moving bodies, a weak engine, refuelling and respawns.
    #[default]
    Standard,
    /// Resting bodies and one tank. A crash, or leaving the map, ends your race.
    Classic,
    /// A named course that bends round spinning holes, with a star on every leg.
    Voyage,
}

impl Options {
    /// What the menus start from, and `serve` with no seed. A seed that is named has
    /// [`Options::default`], under which it was released.
    pub fn voyage() -> Self {
        Self { preset: Preset::Voyage, ..Self::default() }
    }
}

impl Difficulty {
    /// Every difficulty, easiest first.
    pub const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];

    /// The name on the command line and in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Normal => "normal",
            Self::Hard => "hard",
        }
    }
}

impl Preset {
    /// Every preset, in the order of the menus.
    pub const ALL: [Self; 3] = [Self::Voyage, Self::Standard, Self::Classic];

    /// The name on the command line and in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Classic => "classic",
            Self::Voyage => "voyage",
        }
    }
}

impl Length {
    /// Every length, shortest first.
    pub const ALL: [Self; 3] = [Self::Short, Self::Normal, Self::Long];

    /// The name on the command line and in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Short => "short",
            Self::Normal => "normal",
            Self::Long => "long",
        }
    }

    fn px(self) -> f64 {
        match self {
            Self::Short => 9_000.0,
            Self::Normal => 18_000.0,
            Self::Long => 36_000.0,
        }
    }
}

/// The map that belongs to `seed`. With released options it must stay the same for ever, so a new
/// kind of course is a new [`Preset`].
pub fn generate(seed: u64, options: Options) -> Map {
    match options.preset {
        Preset::Standard => corridor(seed, options),
        Preset::Classic => classic(corridor(seed, options)),
        Preset::Voyage => voyage::generate(seed, options),
    }
}

fn corridor(seed: u64, options: Options) -> Map {
    let mut random = Random::new(seed);
    let length = options.length.px();
    let pieces = order::choose_pieces(&mut random, length - RUN_UP - RUN_IN);
    let spans: f64 = pieces.iter().map(|piece| piece.span()).sum();
    let gap = (length - RUN_UP - RUN_IN - spans) / pieces.len() as f64;

    let mut layout = Layout::new(random, options.difficulty, RUN_UP);
    for piece in pieces {
        layout.add(piece, gap);
    }

    let start = Start { position: vec2(0.0, 0.0), velocity: vec2(START_SPEED, 0.0) };
    let centre = length + EARTH_RADIUS;
    let (min, max) = (vec2(-RUN_BACK, -HALF_HEIGHT), vec2(centre, HALF_HEIGHT));
    let mut map = Map {
        seed: Some(seed),
        earth: Some(Earth { position: vec2(centre, 0.0), radius: EARTH_RADIUS, mass: 0.0 }),
        bounds: Some(Bounds::new(min, max, Walls::Bounce)),
        bodies: layout.into_bodies(),
        ..Map::empty(format!("Seed {seed}"), start)
    };
    map.ship.trickle = TRICKLE;
    map.respawn.least_speed = START_SPEED;
    // Time enough to drift there at the starting speed, and a minute over.
    map.race.time_limit = (length / START_SPEED) as u32 + 60 * TICKS_PER_SECOND;
    map
}

fn classic(mut map: Map) -> Map {
    for body in &mut map.bodies {
        if let Some(orbit) = body.orbit.take() {
            body.position += orbit.offset(EarthTime(0.0));
        }
    }
    if let Some(bounds) = &mut map.bounds {
        bounds.walls = Walls::Lost;
    }
    map.respawn.enabled = false;
    // The one tank has to last, so the engine gets twice as much from it.
    map.ship.exhaust_speed *= 2.0;
    (map.ship.trickle, map.ship.star_refuel) = (0.0, 0.0);
    map
}

/// An orbit at about `speed` px a tick, either way round, with a whole radius and a whole period.
fn orbit(random: &mut Random, (tightest, widest): (f64, f64), speed: f64) -> Orbit {
    let radius = libm::round(random.between(tightest, widest));
    let period = libm::round(TAU * radius / speed) * random.sign();
    Orbit { radius, period, phase: random.between(0.0, TAU) }
}

/// `point` in whole px, which keeps a map file easy to read and to edit. Adding zero turns −0 into 0.
fn rounded(point: Vec2) -> Vec2 {
    vec2(libm::round(point.x) + 0.0, libm::round(point.y) + 0.0)
}
