//! Reading what people write, and writing so that a crash leaves no half a file.

mod data;
mod disk;
pub mod map;
mod replay;
mod text;
mod toml_file;

use std::fmt;
use std::path::{Path, PathBuf};

pub use data::{cup_in, replays_in, unfinished_cup};
pub use disk::{create_secret, home_folder, replace};
pub use replay::{ReplayFolder, read_replay};
pub use toml_file::{TomlFile, to_toml};

/// What is wrong with a file, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct FileError {
    path: PathBuf,
    line: Option<usize>,
    problem: String,
}

impl FileError {
    /// A fault of the file as a whole.
    pub fn new(path: &Path, problem: impl fmt::Display) -> Self {
        Self { path: path.to_owned(), line: None, problem: problem.to_string() }
    }

    /// The same fault, followed by what to do about it.
    #[must_use]
    pub fn advising(self, advice: &str) -> Self {
        Self { problem: format!("{}; {advice}", self.problem), ..self }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}, line {line}: {}", self.path.display(), self.problem),
            None => write!(f, "{}: {}", self.path.display(), self.problem),
        }
    }
}
