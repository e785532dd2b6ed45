//! Why a command stops early.

use std::fmt::Display;

use latehome_formats::FileError;
use serde::{Deserialize, Serialize};

/// Why a command stopped early, or why a server didn't do what `admin` asked.
#[derive(Debug, Serialize, Deserialize, thiserror::Error)]
pub enum Failure {
    /// The command couldn't do what was asked: exit status 1.
    #[error("{0}")]
    Failed(String),
    /// The arguments or a file are at fault: exit status 2.
    #[error("{0}")]
    BadInput(String),
    /// Whoever was reading its output has had enough, as `head` does: exit status 0.
    #[error("nothing is reading the output")]
    Unread,
}

impl Failure {
    /// [`Failure::Failed`], for any reason that can be shown.
    pub fn failed(why: impl Display) -> Self {
        Self::Failed(why.to_string())
    }

    /// [`Failure::BadInput`], for any reason that can be shown.
    pub fn bad_input(why: impl Display) -> Self {
        Self::BadInput(why.to_string())
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Self::BadInput(error.to_string())
    }
}

impl From<Vec<FileError>> for Failure {
    fn from(errors: Vec<FileError>) -> Self {
        Self::BadInput(Vec::from_iter(errors.iter().map(FileError::to_string)).join("\nerror: "))
    }
}
