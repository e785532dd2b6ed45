//! The files that each release wrote and printed, which are kept in `tests/fixtures`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::scratch::{Scratch, kept};

/// A release, by the name of its folder.
pub(crate) struct Release(&'static str);

pub(crate) const FIRST: Release = Release("release-1");
pub(crate) const SECOND: Release = Release("release-2");

impl Release {
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        kept("tests/fixtures").join(self.0).join(name)
    }

    pub(crate) fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A scratch folder with a copy of what is in `folder`.
    pub(crate) fn copy(&self, folder: &str) -> Scratch {
        let scratch = Scratch::new();
        copy_folder(&self.path(folder), &scratch.path(""));
        scratch
    }

    /// Checks lines of JSON against those in the file `name`. Fields may have been added since.
    #[track_caller]
    pub(crate) fn assert_printed(&self, now: Vec<Value>, name: &str) {
        let then = self.text(name).lines().map(|line| line.parse::<Value>().unwrap()).collect();
        let now = Value::Array(now);
        assert!(includes(&now, &then), "{now}\nwas\n{then}");
    }
}

/// Whether `now` has everything that `then` had.
fn includes(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(key, then)| now.get(key).is_some_and(|now| includes(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| includes(now, then))
        }
        // Windows writes a replay's path with the other slash.
        (Value::String(now), Value::String(then)) => now.replace('\\', "/") == *then,
        _ => now == then,
    }
}

pub(crate) fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for file in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match file.path().is_dir() {
            true => copy_folder(&file.path(), &to.join(file.file_name())),
            false => drop(fs::copy(file.path(), to.join(file.file_name())).unwrap()),
        }
    }
}
