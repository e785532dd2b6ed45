//! Noticing that a device can't keep up, and drawing less on it.

use std::time::Duration;

use super::Context;
use super::settings::Settings;
use crate::platform::Window;

/// A frame that takes longer than this is slow. A phone that is saving power draws one in 33 ms.
const SLOW: Duration = Duration::from_millis(40);
/// Frames are judged in stretches of this long.
const STRETCH: Duration = Duration::from_secs(2);

/// The frames of the present stretch.
#[derive(Default)]
pub(super) struct SlowFrames {
    time: Duration,
    frames: u32,
    slow: u32,
}

impl SlowFrames {
    /// Counts the frame just drawn. A slow stretch lowers the effects, unless the player has chosen them.
    /// This runs between frames, so the change lasts only for this visit and is never stored.
    pub(super) fn watch(&mut self, cx: &mut Context) {
        let Settings { chose_effects, graphics, .. } = &mut cx.settings;
        let may_lower = Window::ADAPTS_TO_SLOW_FRAMES && !*chose_effects && !graphics.low_effects;
        if may_lower && self.ends_slow_stretch(cx.elapsed) {
            graphics.low_effects = true;
            tracing::info!("Frames are slow, so effects are now low");
        }
    }

    /// Whether a stretch ends with this frame, and most of its frames were slow.
    fn ends_slow_stretch(&mut self, frame: Duration) -> bool {
        self.time += frame;
        self.frames += 1;
        self.slow += u32::from(frame > SLOW);
        if self.time < STRETCH {
            return false;
        }
        let was_slow = 2 * self.slow > self.frames;
        *self = Self::default();
        was_slow
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steady_slowness_counts_and_hitches_and_power_saving_do_not() {
        let is_slow = |millis: &[u64]| {
            let mut frames = SlowFrames::default();
            let mut times = millis.iter().cycle().take(1000).copied().map(Duration::from_millis);
            times.any(|time| frames.ends_slow_stretch(time))
        };
        assert!(is_slow(&[50]) && is_slow(&[67, 33, 50]));
        assert!(!is_slow(&[34]) && !is_slow(&[17, 17, 17, 100]));
    }
}
