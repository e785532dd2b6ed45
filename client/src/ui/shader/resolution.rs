//! How finely the costliest pictures are drawn. Text and ships always have the screen's own pixels.

use std::cell::Cell;

use crate::ui::canvas::Canvas;

/// The resolution of the pictures that are traced in every frame.
#[derive(Debug)]
pub(crate) struct Resolution {
    share: f32,
    was_used: Cell<bool>,
}

impl Default for Resolution {
    fn default() -> Self {
        Self { share: 1.0, was_used: Cell::new(false) }
    }
}

impl Canvas {
    /// Has pictures traced with `share` of full resolution's pixels, or with the fewest that will do.
    pub fn set_resolution(&mut self, share: f32) {
        self.shaders.resolution = Resolution { share, ..Resolution::default() };
    }
}

impl Resolution {
    /// The share of its pixels that a picture is to have.
    pub(crate) fn share(&self) -> f32 {
        self.was_used.set(true);
        self.share
    }

    /// Whether anything has been traced since the resolution was set.
    pub(crate) fn was_used(&self) -> bool {
        self.was_used.get()
    }
}
