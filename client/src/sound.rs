//! Sound, all of it made by formula.

use std::f32::consts::TAU;

use latehome_shared::random::Random;

use crate::platform::{SAMPLE_RATE, Speaker};

/// The length of every cue, and of the engine's loop, in samples.
const CUE_LENGTH: u32 = SAMPLE_RATE * 3 / 2;
const ENGINE_LENGTH: usize = 3 * SAMPLE_RATE as usize;

/// A short sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cue {
    Count,
    Go,
    Boost,
    Crash,
    /// The mass driver.
    Shot,
    /// A bump, a bounce or a hit.
    Knock,
    Flyby,
    /// Getting home, or a capture by one's own team.
    Arrival,
    Kill,
    /// The enemy has the flag, or overtime has begun.
    Alarm,
    /// The enemy has captured it.
    Setback,
}

impl Cue {
    /// In the order of their discriminants.
    const ALL: [Self; 11] = [
        Self::Count,
        Self::Go,
        Self::Boost,
        Self::Crash,
        Self::Shot,
        Self::Knock,
        Self::Flyby,
        Self::Arrival,
        Self::Kill,
        Self::Alarm,
        Self::Setback,
    ];

    fn samples(self) -> Vec<f32> {
        let bell = |pitch: f32, t: f32, fade: f32| {
            let tone = (TAU * pitch * t).sin() + 0.3 * (2.0 * TAU * pitch * t).sin();
            if t < 0.0 { 0.0 } else { 0.22 * tone * (-fade * t).exp() * (t * 300.0).min(1.0) }
        };
        let tune = |pitches: &[f32], t: f32, fade: f32| {
            (0..).zip(pitches).map(|(n, &pitch)| bell(pitch, t - 0.11 * n as f32, fade)).sum()
        };
        let mut rumble = Rumble::default();
        let times = (0..CUE_LENGTH).map(|sample| sample as f32 / SAMPLE_RATE as f32);
        let sample = |t: f32| match self {
            Self::Count => bell(440.0, t, 14.0),
            Self::Go => bell(880.0, t, 5.0),
            Self::Boost => {
                0.9 * rumble.next(0.05 + t.min(0.3)) * (t * 40.0).min(1.0) * (-8.0 * t).exp()
            }
            Self::Crash => {
                (1.3 * rumble.next(0.02 + 0.3 * (-8.0 * t).exp()) + bell(55.0, t, 1.0))
                    * (-4.5 * t).exp()
            }
            Self::Shot => {
                (rumble.next(0.4 * (-20.0 * t).exp()) + bell(180.0 * (-3.0 * t).exp(), t, 6.0))
                    * (-10.0 * t).exp()
            }
            Self::Knock => bell(140.0, t, 22.0) + 0.4 * bell(391.0, t, 30.0),
            Self::Flyby => bell(659.3, t, 9.0) + bell(987.8, t - 0.08, 7.0),
            Self::Arrival => tune(&[523.3, 659.3, 784.0, 1046.5], t, 5.0),
            Self::Kill => bell(784.0, t, 12.0) + bell(1174.7, t - 0.05, 6.0),
            Self::Alarm => tune(&[740.0, 523.3, 740.0, 523.3], t, 16.0),
            Self::Setback => tune(&[392.0, 311.1, 261.6], t, 5.0),
        };
        times.map(sample).map(|sample| sample.clamp(-1.0, 1.0)).collect()
    }
}

/// Noise with its top taken off.
struct Rumble {
    noise: Random,
    level: f32,
}

impl Default for Rumble {
    fn default() -> Self {
        Self { noise: Random::new(0), level: 0.0 }
    }
}

impl Rumble {
    /// `brightness` runs from 0, for a distant thud, to 1, for a hiss.
    fn next(&mut self, brightness: f32) -> f32 {
        self.level += (self.noise.between(-1.0, 1.0) as f32 - self.level) * brightness;
        self.level
    }
}

/// The engine's roar, to be looped.
fn engine() -> Vec<f32> {
    let mut rumble = Rumble::default();
    let mut lap = || {
        rumble.noise = Random::new(0);
        Vec::from_iter((0..ENGINE_LENGTH).map(|_| 1.4 * rumble.next(0.035)))
    };
    // A second lap over the same noise begins where it ends, so the loop has no click.
    lap();
    lap()
}

pub(crate) struct Sound {
    speaker: Speaker,
    /// What this frame has asked for so far.
    pub(crate) thrust: f32,
    pub(crate) cues: Vec<Cue>,
}

impl Sound {
    pub(crate) fn open() -> Self {
        let speaker = Speaker::open(Cue::ALL.map(Cue::samples).into(), engine());
        Self { speaker, thrust: 0.0, cues: Vec::new() }
    }

    pub(crate) fn has_speaker(&self) -> bool {
        self.speaker.is_present()
    }

    /// Plays what this frame asked for. A frame that asks for no thrust stops the engine.
    pub(crate) fn finish_frame(&mut self, loudness: f32) {
        self.speaker.set_drone(std::mem::take(&mut self.thrust) * loudness);
        for cue in self.cues.drain(..).filter(|_| loudness > 0.0) {
            self.speaker.play(cue as usize, loudness);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cue_can_be_heard_and_dies_away_without_a_click() {
        for (index, cue) in Cue::ALL.into_iter().enumerate() {
            assert_eq!(cue as usize, index);
            let samples = cue.samples();
            let peak = |samples: &[f32]| {
                samples.iter().fold(0.0f32, |peak, sample| peak.max(sample.abs()))
            };
            assert!(
                peak(&samples) > 0.1 && peak(&samples[samples.len() - 100..]) < 0.003,
                "{cue:?}"
            );
        }
    }
}
