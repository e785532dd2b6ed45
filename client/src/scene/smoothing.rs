//! Exponential smoothing of a ship's error, and of nothing else.

use std::time::Duration;

use latehome_shared::vector::Vec2;

/// T: the time in which an error shrinks by a factor of e.
pub const TIME_CONSTANT: Duration = Duration::from_millis(60);

/// The k in `drawn += k × (target − drawn)`, for a frame that took `elapsed`. Two frames give the
/// same as one of twice the length, so the result doesn't depend on the frame rate.
pub fn share(elapsed: Duration, time_constant: Duration) -> f64 {
    1.0 - (-elapsed.div_duration_f64(time_constant)).exp()
}

/// Where to draw a ship that was drawn at `drawn`, has since moved by `motion`, and is now believed
/// to be at `target`. The drawing moves with the ship first, so it never trails.
pub fn follow(drawn: Vec2, motion: Vec2, target: Vec2, elapsed: Duration) -> Vec2 {
    (drawn + motion).lerp(target, share(elapsed, TIME_CONSTANT))
}

#[cfg(test)]
mod tests {
    use latehome_shared::vector::vec2;

    use super::*;

    /// The gap after `seconds`, for a ship at 400 px a second that starts drawn `error` px off.
    fn gap_after(seconds: f64, frames_a_second: u32, error: f64) -> f64 {
        let frame = Duration::from_secs(1) / frames_a_second;
        let motion = vec2(400.0, 0.0) * frame.as_secs_f64();
        let (mut drawn, mut target) = (vec2(0.0, error), Vec2::ZERO);
        for _ in 0..(seconds * f64::from(frames_a_second)).round() as u32 {
            target += motion;
            drawn = follow(drawn, motion, target, frame);
        }
        (drawn - target).length()
    }

    #[test]
    fn an_error_shrinks_by_e_in_each_time_constant() {
        for (seconds, expected) in [(0.06, 36.787_944), (0.12, 13.533_528), (0.3, 0.673_795)] {
            assert!((gap_after(seconds, 100, 100.0) - expected).abs() < 1e-5);
        }
    }

    #[test]
    fn an_error_shrinks_equally_at_30_and_240_frames_a_second() {
        for seconds in [0.1, 0.2, 0.5] {
            let (slow, fast) = (gap_after(seconds, 30, 100.0), gap_after(seconds, 240, 100.0));
            assert!(slow > 0.01 && (slow / fast - 1.0).abs() < 1e-5, "{slow} and {fast}");
        }
    }

    #[test]
    fn a_coasting_ship_does_not_trail() {
        assert!(gap_after(10.0, 30, 0.0) < 1e-9);
        assert!(gap_after(10.0, 240, 0.0) < 1e-9);
    }
}
