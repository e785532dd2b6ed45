//! Why a command stops early.

use std::fmt::Display;

use latehome_formats::FileError;

/// Why a command stopped early.
#[derive(Debug)]
pub enum Failure {
    /// The command couldn't do what was asked: exit status 1.
    Failed(String),
    /// The arguments or a file are at fault: exit status 2.
    BadInput(String),
    /// Whoever was reading its output has had enough, as `head` does: exit status 0.
    Unread,
}

impl Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Failed(message) | Self::BadInput(message) => f.write_str(message),
            Self::Unread => f.write_str("nothing is reading the output"),
        }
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
