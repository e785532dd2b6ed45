//! A fault in a file.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::printable_lines;

/// In bytes. A message may quote a cell or a value of any length.
const LONGEST_PROBLEM: usize = 2000;

/// What is wrong with a file, and where.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub struct FileError {
    pub(crate) path: PathBuf,
    pub(crate) line: Option<usize>,
    pub(crate) problem: String,
}

impl FileError {
    /// A fault of the file as a whole.
    pub fn new(path: &Path, problem: impl fmt::Display) -> Self {
        let mut problem = problem.to_string();
        if problem.len() > LONGEST_PROBLEM {
            // What is cut is the middle, since the advice comes last.
            let head = problem.floor_char_boundary(LONGEST_PROBLEM / 2);
            let tail = problem.floor_char_boundary(problem.len() - LONGEST_PROBLEM / 2);
            problem = format!("{}…{}", &problem[..head], &problem[tail..]);
        }
        Self { path: path.to_owned(), line: None, problem }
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

    /// What is wrong, without the file's name.
    pub fn problem(&self) -> String {
        printable_lines(&self.problem).to_string()
    }

    /// The same fault, followed by what to do about it.
    #[must_use]
    pub fn advising(self, advice: &str) -> Self {
        Self { problem: format!("{}; {advice}", self.problem), ..self }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable_lines(&format!("{}: {}", self.place(), self.problem)))
    }
}
