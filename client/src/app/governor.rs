//! Chooses a resolution from the time between frames.
//!
//! A display gives frames at its own pace, so their times show when a device is overworked, but never how
//! much it has to spare. The governor finds that out by trial, and rests one step below the highest step
//! that has held.

use std::time::Duration;

/// The step of full resolution. Each step has √2 times the pixels of the one below.
const TOP: u8 = 12;
const FIRST_STEP: u8 = 8;
/// Resolution is given up for this many frames a second, and not for more.
const WANTED_RATE: u16 = 60;
/// Frames keep up if they take no more than this many times what they should.
const LEEWAY: f32 = 1.1;
/// A fall has helped if frames take less than this share of what they did.
const QUICKER: f32 = 0.95;
/// A limit on the frame rate has been lifted once frames take less than this share of what it allowed.
const LIFTED: f32 = 0.75;
/// Nothing higher is tried while frames take longer than this, as they do in a window that is covered.
const SLOWEST_TO_TRY: Duration = Duration::from_millis(40);
/// The rest after a setback. It doubles each time, so that the governor settles.
const FIRST_REST: Duration = Duration::from_secs(4);
const LONGEST_REST: Duration = Duration::from_secs(256);

/// Frames are judged in stretches of at least this long, and this many.
const STRETCH: Duration = Duration::from_millis(500);
const FEWEST_FRAMES: u32 = 6;

/// The frames since the last verdict.
#[derive(Debug, Default)]
struct Stretch {
    length: Duration,
    frames: u32,
    /// The two longest frames aren't counted, since a hitch says nothing about the load.
    longest: [Duration; 2],
}

impl Stretch {
    /// Counts a frame. It gives the stretch's usual frame time, once there are enough.
    fn add(&mut self, frame: Duration) -> Option<Duration> {
        let [first, second] = self.longest;
        self.longest = [first.max(frame), second.max(first.min(frame))];
        self.length += frame;
        self.frames += 1;
        let counted = self.length - self.longest.iter().sum::<Duration>();
        (counted >= STRETCH && self.frames >= FEWEST_FRAMES).then(|| counted / (self.frames - 2))
    }
}

#[derive(Clone, Copy, Debug)]
enum Phase {
    /// Frames keep up. The next trial is after `left`.
    Resting { left: Duration },
    /// Frames are drawn two steps up. If they keep up there, the governor climbs by one.
    Trying,
    /// Frames are late. They take `frame`, and no fall from the step `since` has helped.
    Falling { since: u8, frame: Duration },
}

/// The resolution of one kind of picture.
#[derive(Debug)]
pub(super) struct Governor {
    step: u8,
    phase: Phase,
    stretch: Stretch,
    next_rest: Duration,
    /// Whether the step above is known to hold.
    has_headroom: bool,
    /// What frames took on the lowest step, if they were late even there. Resolution can't mend that.
    limit: Option<Duration>,
    /// Whether effects stay low, because the device has needed the lowest step.
    is_weak: bool,
    /// A device that climbs from the lowest step to the highest is given its effects back, but only once.
    has_had_second_chance: bool,
}

impl Default for Governor {
    fn default() -> Self {
        Self {
            step: FIRST_STEP,
            phase: Phase::Resting { left: Duration::ZERO },
            stretch: Stretch::default(),
            next_rest: FIRST_REST,
            has_headroom: false,
            limit: None,
            is_weak: false,
            has_had_second_chance: false,
        }
    }
}

impl Governor {
    /// The share of full resolution's pixels to draw. It is over 1 during the trial of the top step.
    pub(super) fn share(&self) -> f32 {
        let step = if matches!(self.phase, Phase::Trying) { self.step + 2 } else { self.step };
        ((f32::from(step) - f32::from(TOP)) / 2.0).exp2()
    }

    /// Whether the device needs low effects as well.
    pub(super) fn wants_low_effects(&self) -> bool {
        self.is_weak || self.step == 0
    }

    /// Leaves the last few frames out of account.
    pub(super) fn interrupt(&mut self) {
        self.stretch = Stretch::default();
    }

    /// Counts a frame that took `elapsed`. `frame_cap` is the most frames a second, or 0 for no cap.
    pub(super) fn count(&mut self, elapsed: Duration, frame_cap: u16) {
        if let Some(frame) = self.stretch.add(elapsed) {
            let rate = if frame_cap == 0 { WANTED_RATE } else { frame_cap.min(WANTED_RATE) };
            self.stretch = Stretch::default();
            self.phase = self.judge(frame, Duration::from_secs(1) / u32::from(rate));
        }
    }

    /// Acts on a stretch whose frames took `frame` and were to take `wanted`.
    fn judge(&mut self, frame: Duration, wanted: Duration) -> Phase {
        if self.limit.take_if(|limit| frame < limit.mul_f32(LIFTED)).is_some() {
            // Some of this stretch was still under the limit.
            return self.phase;
        }
        let lateness = frame.div_duration_f32(self.limit.unwrap_or_default().max(wanted));
        match (self.phase, lateness <= LEEWAY) {
            (Phase::Resting { .. }, true) if self.step == TOP || frame > SLOWEST_TO_TRY => {
                self.phase
            }
            (Phase::Resting { left }, true) => {
                left.checked_sub(STRETCH).map_or(Phase::Trying, |left| Phase::Resting { left })
            }
            (Phase::Trying, true) => self.climb(),
            (Phase::Trying, false) => {
                if !std::mem::replace(&mut self.has_headroom, true) && self.step > 1 {
                    self.step -= 1;
                }
                self.rest()
            }
            (Phase::Falling { .. }, true) => self.rest(),
            (_, false) => self.fall(frame, lateness),
        }
    }

    fn climb(&mut self) -> Phase {
        (self.step, self.has_headroom) = (self.step + 1, true);
        if self.step < TOP {
            return Phase::Trying;
        }
        if self.is_weak && self.limit.is_none() && !self.has_had_second_chance {
            (self.step, self.has_headroom) = (FIRST_STEP, false);
            (self.is_weak, self.has_had_second_chance) = (false, true);
        }
        Phase::Resting { left: Duration::ZERO }
    }

    fn fall(&mut self, now: Duration, lateness: f32) -> Phase {
        let (since, frame) = match self.phase {
            Phase::Falling { since, frame } if now > frame.mul_f32(QUICKER) => {
                (since, frame.max(now))
            }
            _ => (self.step, now),
        };
        self.has_headroom = false;
        if self.step > 0 {
            // These are the steps that would mend it if pixels were the only cost, and one for headroom.
            self.step = self.step.saturating_sub((2.0 * lateness.log2()).ceil() as u8 + 1);
            return Phase::Falling { since, frame };
        }
        // What the last steps didn't help is the display's doing, as on a phone that is saving power.
        (self.step, self.limit) = (since, Some(frame));
        self.rest()
    }

    fn rest(&mut self) -> Phase {
        let left = self.next_rest;
        self.next_rest = (2 * left).min(LONGEST_REST);
        self.is_weak |= self.step == 0;
        Phase::Resting { left }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A device that shows each frame at the first tick of its display after the frame is ready.
    #[derive(Clone, Copy)]
    struct Device {
        hertz: f32,
        frame_cap: u16,
        /// The ms that a frame takes at any resolution, and those that full resolution adds.
        fixed: f32,
        pixels: f32,
    }

    const QUICK: Device = Device { hertz: 60.0, frame_cap: 144, fixed: 2.0, pixels: 3.0 };
    const PHONE: Device = Device { pixels: 70.0, ..QUICK };

    impl Device {
        fn work(self, governor: &Governor) -> f32 {
            self.fixed + self.pixels * governor.share()
        }

        /// Draws for `seconds`, and gives each frame's ms and share of the pixels.
        fn run(self, governor: &mut Governor, seconds: f32) -> Vec<(f32, f32)> {
            let (tick, gap) = (1000.0 / self.hertz, 1000.0 / f32::from(self.frame_cap));
            let (mut frames, mut time, mut owed) = (Vec::new(), 0.0, 0.0);
            while time < 1000.0 * seconds {
                let ms = (self.work(governor).max(gap + owed) / tick - 0.001).ceil() * tick;
                owed = (owed + gap - ms).max(-tick);
                time += ms;
                frames.push((ms, governor.share()));
                governor.count(Duration::from_secs_f32(ms / 1000.0), self.frame_cap);
            }
            frames
        }

        fn settled(self) -> Governor {
            let mut governor = Governor::default();
            self.run(&mut governor, 200.0);
            governor
        }
    }

    #[test]
    fn a_quick_device_is_soon_at_full_resolution_and_stays_there_on_any_display() {
        for (hertz, frame_cap) in [(60.0, 144), (90.0, 60), (120.0, 60), (144.0, 144), (60.0, 30)] {
            let (device, mut governor) =
                (Device { hertz, frame_cap, ..QUICK }, Governor::default());
            device.run(&mut governor, 4.0);
            assert!(device.run(&mut governor, 60.0).iter().all(|&(_, share)| share == 1.0));
            assert!(!governor.wants_low_effects());
        }
    }

    #[test]
    fn a_slower_device_holds_its_rate_with_headroom_and_settles() {
        for pixels in (12..300).step_by(7) {
            let device = Device { pixels: pixels as f32, ..QUICK };
            let mut governor = device.settled();
            let (step, load) = (governor.step, device.work(&governor) * 0.06);
            assert!((0.38..0.75).contains(&load), "with {pixels} ms it works {load} of the time");
            let frames = device.run(&mut governor, 600.0);
            let late = frames.iter().filter(|&&(ms, _)| ms > 17.0).count();
            let changes = frames.windows(2).filter(|pair| pair[0].1 != pair[1].1).count();
            assert!(late * 500 < frames.len() && changes <= 6, "{late} late, {changes} changes");
            assert!(governor.step == step && !governor.wants_low_effects());
        }
    }

    #[test]
    fn a_quicker_display_is_given_no_resolution_for_frames_over_sixty() {
        assert_eq!(Device { hertz: 120.0, ..PHONE }.settled().step, PHONE.settled().step);
    }

    #[test]
    fn the_resolution_falls_at_once_as_a_phone_heats_and_comes_back_when_it_cools() {
        let (mut governor, hot) = (PHONE.settled(), Device { pixels: 210.0, ..PHONE });
        let cool = governor.step;
        hot.run(&mut governor, 1.5);
        assert!(hot.run(&mut governor, 60.0).iter().all(|&(ms, _)| ms < 17.0));
        PHONE.run(&mut governor, 260.0);
        assert_eq!(governor.step, cool);
    }

    #[test]
    fn thirty_frames_a_second_to_save_power_cost_no_resolution_and_no_effects() {
        for device in [QUICK, PHONE] {
            let (saving, before) = (Device { hertz: 30.0, ..device }, device.settled().step);
            assert!(saving.settled().step >= before && !saving.settled().wants_low_effects());
            let mut governor = device.settled();
            saving.run(&mut governor, 4.0);
            assert!(governor.step == before && !governor.wants_low_effects());
            device.run(&mut governor, 1.5);
            assert_eq!(governor.limit, None);
        }
    }

    #[test]
    fn hitches_and_time_in_a_hidden_tab_change_nothing() {
        let mut governor = PHONE.settled();
        let share = governor.share();
        for ms in [100, 60_000, 250] {
            governor.count(Duration::from_millis(ms), 60);
            assert!(PHONE.run(&mut governor, 2.0).iter().all(|frame| frame.1 == share));
        }
    }

    #[test]
    fn a_covered_window_that_is_given_one_frame_a_second_comes_back_as_it_was() {
        let mut governor = PHONE.settled();
        let share = governor.share();
        Device { hertz: 1.0, ..PHONE }.run(&mut governor, 600.0);
        assert!(PHONE.run(&mut governor, 5.0).iter().all(|frame| frame.1 == share));
        assert!(!governor.wants_low_effects());
    }

    #[test]
    fn effects_go_low_on_a_weak_device_and_come_back_only_once() {
        let (weak, mut governor) = (Device { pixels: 800.0, ..QUICK }, Governor::default());
        for is_for_good in [false, true] {
            weak.run(&mut governor, 10.0);
            assert!(governor.wants_low_effects());
            QUICK.run(&mut governor, 300.0);
            assert_eq!((governor.step, governor.wants_low_effects()), (TOP, is_for_good));
        }
    }
}
