//! What can be pressed, and where, logged whenever that changes. A canvas has no elements for a
//! program that drives the game to find, so it reads this instead.

use macroquad::prelude::Vec2;
use tracing::{Level, debug, enabled};

const TARGET: &str = "latehome::targets";

/// Each target is logged as `label@x,y`, with its centre in CSS px, and `|` between them.
#[derive(Debug, Default)]
pub(super) struct TargetLog {
    this_frame: Vec<String>,
    logged: Vec<String>,
}

impl TargetLog {
    pub(super) fn add(&mut self, label: &str, centre: Vec2) {
        if enabled!(target: TARGET, Level::DEBUG) {
            self.this_frame.push(format!("{label}@{:.0},{:.0}", centre.x, centre.y));
        }
    }

    /// Forgets those so far, which a dialog has covered.
    pub(super) fn cover(&mut self) {
        self.this_frame.clear();
    }

    pub(super) fn end_frame(&mut self) {
        if self.this_frame != self.logged {
            debug!(target: TARGET, "{}", self.this_frame.join("|"));
        }
        self.logged = std::mem::take(&mut self.this_frame);
    }
}
