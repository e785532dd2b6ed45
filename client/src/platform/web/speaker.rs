//! Sound output, through Web Audio. A browser keeps it silent until the first tap or key.

use super::js::{self, Slice};
use crate::platform::SAMPLE_RATE;

pub(crate) struct Speaker {
    is_present: bool,
}

impl Speaker {
    pub(crate) fn open(clips: Vec<Vec<f32>>, drone: Vec<f32>) -> Self {
        for samples in &clips {
            js::speaker_add_clip(&Slice::of(samples));
        }
        Self { is_present: js::speaker_open(&Slice::of(&drone), SAMPLE_RATE) }
    }

    pub(crate) fn is_present(&self) -> bool {
        self.is_present
    }

    pub(crate) fn play(&self, clip: usize, loudness: f32) {
        js::speaker_play(clip, loudness);
    }

    pub(crate) fn set_drone(&self, loudness: f32) {
        js::speaker_set_drone(loudness);
    }
}
