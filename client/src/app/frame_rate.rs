//! Keeping frames on time: the resolution follows how long they take, and shaders are prepared early.

use std::time::Duration;

use tracing::debug;

use super::Context;
use super::governor::Governor;
use crate::view::{SHADERS, Viewpoint};

/// No shader is prepared for this long after the start, by when a guest is in the lobby.
const HEAD_START: Duration = Duration::from_secs(2);

/// What the game has found that this device can draw. It lasts for one visit, and is never stored.
#[derive(Debug, Default)]
pub(crate) struct FrameRate {
    cockpit: Governor,
    /// Nothing is traced from overhead or in the menus, so this one has only the effects to lower.
    overhead: Governor,
    age: Duration,
    /// How many shaders had been prepared as the last frame began.
    prepared: usize,
}

impl FrameRate {
    pub(super) fn wants_low_effects(&self, viewpoint: Viewpoint) -> bool {
        match viewpoint {
            Viewpoint::Overhead => self.overhead.wants_low_effects(),
            Viewpoint::Cockpit => self.cockpit.wants_low_effects(),
        }
    }
}

/// Counts the frame before, sets this one's resolution, and prepares a shader if any is left.
pub(super) fn begin_frame(cx: &mut Context) {
    let Some(rate) = &mut cx.frame_rate else { return };
    let (shaders, before) = (&cx.canvas.shaders, rate.cockpit.share());
    let governor =
        if shaders.resolution.was_used() { &mut rate.cockpit } else { &mut rate.overhead };
    if std::mem::replace(&mut rate.prepared, shaders.prepared()) == shaders.prepared() {
        let was_low = governor.wants_low_effects();
        governor.count(cx.elapsed, cx.settings.graphics.frame_cap);
        if governor.wants_low_effects() && !was_low {
            debug!("Frames are slow, so effects are now low, unless the player has set them");
        }
    } else {
        // Frames in which the driver compiles say nothing about the load.
        governor.interrupt();
    }
    let share = rate.cockpit.share();
    if share != before {
        debug!("The cockpit has {:.0}% of its rays", 100.0 * share);
    }
    cx.canvas.set_resolution(share);
    rate.age += cx.elapsed;
    if rate.age > HEAD_START {
        cx.canvas.shaders.prepare_next(SHADERS);
    }
}
