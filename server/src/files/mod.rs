//! Reading what people write, and writing so that a crash leaves no half a file.

mod data;
mod disk;
pub mod map;
mod replay;
pub mod roster;
pub mod ship;
mod survey;
mod svg;
mod text;
mod toml_file;

use std::fmt;
use std::path::{Path, PathBuf};

pub use data::{cup_in, replays_in, unfinished_cup};
pub use disk::{create_secret, home_folder, replace, replace_secret, sweep_drafts};
pub use replay::{ReplayFolder, read_replay};
pub use survey::Keys;
pub use toml_file::{TomlFile, to_toml};

/// Where the file is that the file at `path` calls `name`. One written on Windows may have backslashes.
pub fn beside(path: &Path, name: &str) -> PathBuf {
    path.parent().unwrap_or(Path::new("")).join(name.replace('\\', "/"))
}

/// What is wrong with a file, and where.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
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

    /// A fault in one line, counting from 1.
    pub fn in_line(path: &Path, line: usize, problem: impl fmt::Display) -> Self {
        Self { line: Some(line), ..Self::new(path, problem) }
    }

    /// The file, and the line if there is one.
    pub fn place(&self) -> String {
        let line = self.line.map(|line| format!(", line {line}"));
        format!("{}{}", self.path.display(), line.unwrap_or_default())
    }

    /// The same fault, followed by what to do about it.
    #[must_use]
    pub fn advising(self, advice: &str) -> Self {
        Self { problem: format!("{}; {advice}", self.problem), ..self }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place(), self.problem)
    }
}
