//! The player's choices about drawing.

use serde::{Deserialize, Serialize};

/// What to draw, and how often.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Graphics {
    /// Whether the window fills the screen.
    pub fullscreen: bool,
    /// The most frames a second, or 0 for as many as the display takes.
    pub frame_cap: u16,
    /// For slow machines: no nebula, and so no lensing, and little dust.
    pub low_effects: bool,
    /// Whether black holes bend the stars behind them.
    pub lensing: bool,
    /// Whether they have a disc.
    pub accretion_disc: bool,
    /// Whether their horizons are dotted in.
    pub horizon: bool,
}

impl Default for Graphics {
    fn default() -> Self {
        Self {
            fullscreen: false,
            frame_cap: 144,
            low_effects: false,
            lensing: true,
            accretion_disc: true,
            horizon: true,
        }
    }
}
