//! Sound, all of it made by formula. With no audio device, the game is simply silent.

use std::f32::consts::TAU;
use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use latehome_shared::random::Random;
use rodio::buffer::SamplesBuffer;
use rodio::{DeviceSinkBuilder, MixerDeviceSink, Source};

const RATE: NonZero<u32> = NonZero::new(44_100).unwrap();
const MONO: NonZero<u16> = NonZero::<u16>::MIN;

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
    Arrival,
}

impl Cue {
    fn samples(self) -> Vec<f32> {
        let bell = |pitch: f32, t: f32, fade: f32| {
            let tone = (TAU * pitch * t).sin() + 0.3 * (2.0 * TAU * pitch * t).sin();
            if t < 0.0 { 0.0 } else { 0.22 * tone * (-fade * t).exp() * (t * 300.0).min(1.0) }
        };
        let mut rumble = Rumble::default();
        let times = (0..RATE.get() * 3 / 2).map(|sample| sample as f32 / RATE.get() as f32);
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
            Self::Arrival => (0..)
                .zip([523.3, 659.3, 784.0, 1046.5])
                .map(|(n, pitch)| bell(pitch, t - 0.11 * n as f32, 5.0))
                .sum(),
        };
        times.map(sample).map(|sample| sample.clamp(-1.0, 1.0)).collect()
    }
}

/// Noise with its top taken off.
struct Rumble(Random, f32);

impl Default for Rumble {
    fn default() -> Self {
        Self(Random::new(0), 0.0)
    }
}

impl Rumble {
    /// `brightness` runs from 0, for a distant thud, to 1, for a hiss.
    fn next(&mut self, brightness: f32) -> f32 {
        self.1 += (self.0.between(-1.0, 1.0) as f32 - self.1) * brightness;
        self.1
    }
}

/// The engine, which never stops: it only falls silent.
struct Engine {
    /// The bits of the level wanted.
    wanted: Arc<AtomicU32>,
    level: f32,
    rumble: Rumble,
}

impl Iterator for Engine {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        // Eased, or every change would click.
        self.level += (f32::from_bits(self.wanted.load(Ordering::Relaxed)) - self.level) * 0.001;
        self.level = if self.level < 1e-7 { 0.0 } else { self.level };
        Some(1.4 * self.level * self.rumble.next(0.035))
    }
}

impl Source for Engine {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> NonZero<u16> {
        MONO
    }

    fn sample_rate(&self) -> NonZero<u32> {
        RATE
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

pub(crate) struct Sound {
    speaker: Option<MixerDeviceSink>,
    engine: Arc<AtomicU32>,
    /// What this frame has asked for so far.
    pub(crate) thrust: f32,
    pub(crate) cues: Vec<Cue>,
}

impl Sound {
    pub(crate) fn open() -> Self {
        // ALSA writes its complaints to standard error unless it is given somewhere else to put them.
        #[cfg(target_os = "linux")]
        let _complaints = alsa::Output::local_error_handler();
        let builder = DeviceSinkBuilder::from_default_device().ok();
        let mut speaker = builder
            .and_then(|builder| builder.with_error_callback(|_| ()).open_sink_or_fallback().ok());
        let engine = Arc::new(AtomicU32::new(0));
        if let Some(speaker) = &mut speaker {
            speaker.log_on_drop(false);
            speaker.mixer().add(Engine {
                wanted: engine.clone(),
                level: 0.0,
                rumble: Rumble::default(),
            });
        }
        Self { speaker, engine, thrust: 0.0, cues: Vec::new() }
    }

    pub(crate) fn has_speaker(&self) -> bool {
        self.speaker.is_some()
    }

    /// Plays what this frame asked for. A frame that asks for no thrust stops the engine.
    pub(crate) fn finish_frame(&mut self, loudness: f32) {
        self.engine
            .store((std::mem::take(&mut self.thrust) * loudness).to_bits(), Ordering::Relaxed);
        for cue in self.cues.drain(..).filter(|_| loudness > 0.0) {
            if let Some(speaker) = &self.speaker {
                speaker
                    .mixer()
                    .add(SamplesBuffer::new(MONO, RATE, cue.samples()).amplify(loudness));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cue_can_be_heard_and_dies_away_without_a_click() {
        for cue in [Cue::Count, Cue::Go, Cue::Boost, Cue::Crash, Cue::Flyby, Cue::Arrival] {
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
