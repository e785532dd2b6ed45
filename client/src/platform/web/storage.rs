//! The player's own files, in the browser's `localStorage`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use latehome_formats::FileError;

use super::js::{self, Slice};
use crate::platform::{Revision, StoredFile};

pub(crate) struct Files;

fn read(name: &str) -> Option<Vec<u8>> {
    js::storage_read(&Slice::text(name)).bytes()
}

fn write(name: &str, bytes: &[u8]) -> Result<(), String> {
    js::storage_write(&Slice::text(name), &Slice::of(bytes)).text().map_or(Ok(()), Err)
}

impl Files {
    pub(crate) fn open() -> Self {
        Self
    }

    pub(crate) fn path(&self, _name: &str) -> Option<PathBuf> {
        None
    }

    pub(crate) fn read(&self, name: &str) -> Result<Option<Vec<u8>>, FileError> {
        Ok(read(name))
    }

    pub(crate) fn revise(
        &self,
        name: &str,
        revise: impl FnOnce(Option<&[u8]>) -> Revision,
    ) -> Result<(), FileError> {
        let Some(bytes) = revise(read(name).as_deref())? else { return Ok(()) };
        write(name, &bytes).map_err(|why| FileError::new(Path::new(name), why))
    }

    pub(crate) fn list(&self, folder: &str) -> Vec<StoredFile> {
        let all: Vec<(String, u64)> = js::storage_list().json().unwrap_or_default();
        all.into_iter()
            .filter(|(name, _)| Path::new(name).parent() == Some(Path::new(folder)))
            .map(|(name, millis)| StoredFile { age: Duration::from_millis(millis), name })
            .collect()
    }

    pub(crate) fn rename(&self, name: &str, new_name: &str) -> Result<(), String> {
        write(new_name, &read(name).unwrap_or_default())?;
        js::storage_remove(&Slice::text(name));
        Ok(())
    }
}

/// Runs its job at once, since `localStorage` is quick and a tab may be closed at any moment.
pub(crate) struct Writer(Box<dyn Fn()>);

impl Writer {
    pub(crate) fn new(job: impl Fn() + Send + 'static) -> Self {
        Self(Box::new(job))
    }

    pub(crate) fn wake(&self) {
        (self.0)();
    }
}
