//! The player's own files, in the browser's `localStorage`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use latehome_formats::{FileError, TomlFile};
use latehome_shared::replay::Replay;

use super::js::{self, Slice};
use crate::platform::StoredFile;

pub(crate) struct Storage {
    failure: Option<FileError>,
}

fn read(name: &str) -> Option<Vec<u8>> {
    js::storage_read(&Slice::text(name)).bytes()
}

fn write(name: &str, bytes: &[u8]) -> Result<(), String> {
    js::storage_write(&Slice::text(name), &Slice::of(bytes)).text().map_or(Ok(()), Err)
}

impl Storage {
    pub(crate) fn open() -> Self {
        Self { failure: None }
    }

    pub(crate) fn path(&self, _name: &str) -> Option<PathBuf> {
        None
    }

    pub(crate) fn toml(&self, name: &str) -> Option<Result<TomlFile, FileError>> {
        Some(TomlFile::from_bytes(Path::new(name), &read(name)?))
    }

    pub(crate) fn replay(&self, name: &str) -> Option<Result<Replay, FileError>> {
        Some(Replay::from_bytes(&read(name)?).map_err(|why| FileError::new(Path::new(name), why)))
    }

    pub(crate) fn list(&self, folder: &str, ending: &str) -> Vec<StoredFile> {
        let all: Vec<(String, u64)> = js::storage_list().json().unwrap_or_default();
        let wanted = all.into_iter().filter(|(name, _)| {
            name.ends_with(ending) && Path::new(name).parent() == Some(Path::new(folder))
        });
        wanted
            .map(|(name, millis)| StoredFile { age: Duration::from_millis(millis), name })
            .collect()
    }

    pub(crate) fn write(&mut self, name: &str, bytes: &[u8]) {
        if let Err(why) = write(name, bytes) {
            self.failure = Some(FileError::new(Path::new(name), why));
        }
    }

    pub(crate) fn rename(&mut self, name: &str, new_name: &str) -> Result<(), String> {
        write(new_name, &read(name).unwrap_or_default())?;
        js::storage_remove(&Slice::text(name));
        Ok(())
    }

    pub(crate) fn poll_failure(&mut self) -> Option<FileError> {
        self.failure.take()
    }
}
