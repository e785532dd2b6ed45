//! The player's choices about drawing.

use serde::{Deserialize, Serialize};

use crate::platform;

/// Where a race is seen from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(target_family = "wasm"), derive(clap::ValueEnum))]
pub enum Viewpoint {
    /// From above the course
    #[default]
    Overhead,
    /// From inside the ship
    Cockpit,
}

impl Viewpoint {
    pub(crate) fn other(self) -> Self {
        match self {
            Self::Overhead => Self::Cockpit,
            Self::Cockpit => Self::Overhead,
        }
    }
}

/// What to draw, and how often.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Graphics {
    /// Whether the window fills the screen.
    pub fullscreen: bool,
    /// The most frames a second, or 0 for as many as the display takes.
    pub frame_cap: u16,
    /// For slow machines: a plainer nebula, little dust, and in the cockpit fewer rays and no glare.
    pub low_effects: bool,
    /// Whether black holes bend the stars behind them.
    pub lensing: bool,
    /// Whether they have a disc.
    pub accretion_disc: bool,
    /// Whether their horizons are dotted in.
    pub horizon: bool,
    /// Whether streaks, swirls and the sway of the cockpit are left out.
    pub reduced_motion: bool,
}

impl Default for Graphics {
    fn default() -> Self {
        Self {
            fullscreen: false,
            // A phone that drew every frame of a 120 Hz screen would run hot.
            frame_cap: if platform::is_touch_screen() { 60 } else { 144 },
            low_effects: false,
            lensing: true,
            accretion_disc: true,
            horizon: true,
            reduced_motion: false,
        }
    }
}
