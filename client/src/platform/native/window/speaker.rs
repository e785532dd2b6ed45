//! Sound output, through rodio. With no audio device, the game is silent until one appears.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use rodio::buffer::SamplesBuffer;
use rodio::cpal::ErrorKind;
use rodio::{DeviceSinkBuilder, MixerDeviceSink, Source};

use crate::platform::SAMPLE_RATE;

const RATE: NonZero<u32> = NonZero::new(SAMPLE_RATE).unwrap();
const MONO: NonZero<u16> = NonZero::<u16>::MIN;
/// How often to look for a device while there is none.
const RETRY: Duration = Duration::from_secs(1);
/// Sounds that may wait while a device is being opened. Later ones are dropped.
const BACKLOG: usize = 16;
/// The share of the way to its new level that the drone goes in each sample. A jump would click.
const EASING: f32 = 0.001;

/// What the game, the thread that keeps the device open and the device's own thread all see.
#[derive(Default)]
struct Shared {
    /// The bits of the drone's level.
    drone_level: AtomicU32,
    is_open: AtomicBool,
}

/// Plays short clips, over a drone that loops for ever.
pub(crate) struct Speaker {
    shared: Arc<Shared>,
    /// Which clip to play, and how loudly.
    requests: SyncSender<(usize, f32)>,
}

impl Speaker {
    /// Opening a device can take a while, so a thread does it.
    pub(crate) fn open(clips: Vec<Vec<f32>>, drone: Vec<f32>) -> Self {
        let (requests, receiver) = mpsc::sync_channel(BACKLOG);
        let shared = Arc::<Shared>::default();
        let drone = Drone { samples: drone.into(), next: 0, level: 0.0, shared: shared.clone() };
        let clips = clips.into_iter().map(|samples| SamplesBuffer::new(MONO, RATE, samples));
        let clips = Vec::from_iter(clips);
        std::thread::spawn(move || keep_playing(&receiver, &clips, &drone));
        Self { shared, requests }
    }

    /// Whether there is a device to play on.
    pub(crate) fn is_present(&self) -> bool {
        self.shared.is_open.load(Ordering::Relaxed)
    }

    /// Plays the clip with this index, at a loudness from 0 to 1.
    pub(crate) fn play(&self, clip: usize, loudness: f32) {
        self.requests.try_send((clip, loudness)).ok();
    }

    pub(crate) fn set_drone(&self, loudness: f32) {
        self.shared.drone_level.store(loudness.to_bits(), Ordering::Relaxed);
    }
}

/// Plays what is asked for until the speaker is dropped. Whenever the device is unplugged or another
/// becomes the default, it opens the default again.
fn keep_playing(requests: &Receiver<(usize, f32)>, clips: &[SamplesBuffer], drone: &Drone) {
    let (mut sink, mut next_try) = (None, Instant::now());
    loop {
        if !drone.shared.is_open.load(Ordering::Relaxed) && Instant::now() >= next_try {
            drop(sink.take());
            sink = open_default(drone);
            next_try = Instant::now() + RETRY;
        }
        match (requests.recv_timeout(RETRY), &sink) {
            (Ok((clip, loudness)), Some(sink)) => {
                sink.mixer().add(clips[clip].clone().amplify(loudness));
            }
            (Err(RecvTimeoutError::Disconnected), _) => return,
            _ => {}
        }
    }
}

fn open_default(drone: &Drone) -> Option<MixerDeviceSink> {
    // ALSA writes its complaints to standard error unless it is given somewhere else to put them.
    #[cfg(target_os = "linux")]
    let _complaints = alsa::Output::local_error_handler();
    let shared = drone.shared.clone();
    let builder =
        DeviceSinkBuilder::from_default_device().ok()?.with_error_callback(move |error| {
            if ends_the_stream(error.kind()) {
                shared.is_open.store(false, Ordering::Relaxed);
            }
        });
    let mut sink = builder.open_sink_or_fallback().ok()?;
    drone.shared.is_open.store(true, Ordering::Relaxed);
    sink.log_on_drop(false);
    sink.mixer().add(drone.clone());
    Some(sink)
}

/// Windows reports a new default device as `StreamInvalidated`. macOS moves the stream itself.
fn ends_the_stream(error: ErrorKind) -> bool {
    !matches!(error, ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied)
}

#[derive(Clone)]
struct Drone {
    samples: Arc<[f32]>,
    next: usize,
    level: f32,
    shared: Arc<Shared>,
}

impl Iterator for Drone {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        let wanted = f32::from_bits(self.shared.drone_level.load(Ordering::Relaxed));
        self.level += (wanted - self.level) * EASING;
        // Arithmetic on the tiniest floats is very slow.
        self.level = if self.level < 1e-7 { 0.0 } else { self.level };
        self.next = (self.next + 1) % self.samples.len();
        Some(self.level * self.samples[self.next])
    }
}

impl Source for Drone {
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
