//! The two clocks: Earth's, which every ship shares, and each ship's own.

use std::fmt;
use std::ops::Add;
use std::time::Duration;

use bincode::{Decode, Encode};

/// Ticks to a second of Earth's clock.
pub const TICKS_PER_SECOND: u32 = 50;

/// How long a tick lasts in a live race.
pub const TICK: Duration = Duration::from_millis(1000 / TICKS_PER_SECOND as u64);

/// A span of real time, in ticks.
pub fn in_ticks(span: Duration) -> f64 {
    span.as_secs_f64() * f64::from(TICKS_PER_SECOND)
}

/// Whole ticks of Earth's clock since the start. The input of tick N takes a ship from N to N + 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub struct Tick(pub u32);

impl Tick {
    /// Ticks from `earlier` to this one, or none if it isn't earlier.
    pub fn since(self, earlier: Self) -> u32 {
        self.0.saturating_sub(earlier.0)
    }

    /// The moment `share` of the way through this tick.
    pub fn at(self, share: f64) -> EarthTime {
        EarthTime(f64::from(self.0) + share)
    }
}

impl Add<u32> for Tick {
    type Output = Self;
    fn add(self, ticks: u32) -> Self {
        Self(self.0.saturating_add(ticks))
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A reading of Earth's clock, in ticks since the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Encode, Decode)]
pub struct EarthTime(pub f64);

/// A reading of a ship's own clock (its proper time τ), in ticks since the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Encode, Decode)]
pub struct ShipTime(pub f64);

/// A time as results publish and compare it: rounded to a thousandth of a second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub struct Millis(pub u32);

impl Millis {
    /// Rounds a reading of either clock.
    pub fn from_ticks(ticks: f64) -> Self {
        Self(libm::round(ticks * f64::from(1000 / TICKS_PER_SECOND)) as u32)
    }

    /// The same time in seconds.
    pub fn seconds(self) -> f64 {
        f64::from(self.0) / 1000.0
    }
}

impl fmt::Display for Millis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}.{:03}", self.0 / 1000, self.0 % 1000))
    }
}
