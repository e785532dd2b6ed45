//! The native half of the Python package `latehome`, which `docs/python.md` describes.
//!
//! This library exists for that package and makes no promise to other programs.
//!
//! A [`heat::TrainingHeat`] is one race with learners in it, and a [`batch::Batch`] is the heats behind one
//! environment object. [`bot::Bot`] sees and acts as they do, through the bot protocol.

pub mod action;
pub mod batch;
#[cfg(feature = "extension")]
mod bindings;
pub mod bot;
pub mod heat;
pub mod observation;
#[cfg(feature = "extension")]
mod picture;
mod protocol;
pub mod settings;

/// What a caller did wrong.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An argument can't be used.
    #[error("{0}")]
    Argument(String),
    /// A file can't be read or written.
    #[error(transparent)]
    File(#[from] latehome_formats::FileError),
    /// No episode has begun.
    #[error("call reset() first")]
    NeedsReset,
}
