//! The native half of the Python package `latehome`, which `docs/python.md` describes.
//!
//! This library exists for that package and makes no promise to other programs.
//!
//! A [`heat::TrainingHeat`] is one race with learners in it, and a [`batch::Batch`] is the heats behind one
//! environment object. [`bot::PolicyBot`] sees and acts as they do, through the bot protocol.

// Only the bindings call the rest, which is checked with the workspace even without them.
#![cfg_attr(not(feature = "extension"), allow(dead_code))]

mod action;
mod batch;
#[cfg(feature = "extension")]
mod bindings;
mod bot;
mod heat;
mod observation;
#[cfg(feature = "extension")]
mod picture;
mod protocol;
mod settings;

/// What a caller did wrong.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("{0}")]
    Argument(String),
    #[error(transparent)]
    File(#[from] latehome_formats::FileError),
    #[error("call reset() first")]
    NeedsReset,
}
