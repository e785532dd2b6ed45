//! The player's own files, in the system's config folder. A thread does the writing.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::{fs, thread};

use latehome_formats::{FileError, TomlFile, disk, read_replay};
use latehome_shared::limits::ReadLimits;
use latehome_shared::replay::Replay;

use crate::platform::StoredFile;

/// The latest contents of each file that hasn't reached the disk yet.
#[derive(Clone, Default)]
struct Unwritten(Arc<Mutex<BTreeMap<PathBuf, Arc<[u8]>>>>);

impl Unwritten {
    fn lock(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Arc<[u8]>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write_out(&self, path: &PathBuf) -> Result<(), FileError> {
        let Some(bytes) = self.lock().get(path).cloned() else { return Ok(()) };
        let outcome = disk::replace(path, &bytes);
        self.lock().retain(|_, latest| !Arc::ptr_eq(latest, &bytes));
        outcome
    }
}

/// Files by name, such as `settings.toml` or `best/0123.lhr`. Dropping it waits for the last writes.
pub(crate) struct Storage {
    /// With no home folder, nothing is kept.
    home: Option<PathBuf>,
    unwritten: Unwritten,
    writer: Option<(Sender<PathBuf>, JoinHandle<()>)>,
    failures: Receiver<FileError>,
}

impl Storage {
    pub(crate) fn open() -> Self {
        Self::at(disk::home_folder())
    }

    pub(crate) fn at(home: Option<PathBuf>) -> Self {
        let unwritten = Unwritten::default();
        let (queue, paths) = mpsc::channel();
        let (report, failures) = mpsc::channel();
        let files = unwritten.clone();
        let writer = thread::spawn(move || {
            for error in paths.into_iter().filter_map(|path| files.write_out(&path).err()) {
                report.send(error).ok();
            }
        });
        Self { home, unwritten, writer: Some((queue, writer)), failures }
    }

    /// Where a file is, if files have paths on this platform.
    pub(crate) fn path(&self, name: &str) -> Option<PathBuf> {
        Some(self.home.as_ref()?.join(name))
    }

    /// A TOML file, unless there is none of that name.
    pub(crate) fn toml(&self, name: &str) -> Option<Result<TomlFile, FileError>> {
        let path = self.path(name)?;
        let unwritten = self.unwritten.lock().get(&path).cloned();
        match unwritten {
            Some(bytes) => Some(TomlFile::from_bytes(&path, &bytes)),
            None => path.exists().then(|| TomlFile::read(&path)),
        }
    }

    /// A replay, unless there is none of that name.
    pub(crate) fn replay(&self, name: &str) -> Option<Result<Replay, FileError>> {
        let path = self.path(name)?;
        let unwritten = self.unwritten.lock().get(&path).cloned();
        match unwritten {
            Some(bytes) => {
                Some(Replay::from_bytes(&bytes).map_err(|why| FileError::new(&path, why)))
            }
            None => path.exists().then(|| read_replay(&path, ReadLimits::Usual)),
        }
    }

    /// The files in `folder` whose names end with `ending`, in no order.
    pub(crate) fn list(&self, folder: &str, ending: &str) -> Vec<StoredFile> {
        let entries = self.path(folder).and_then(|path| path.read_dir().ok());
        let files = entries.into_iter().flatten().flatten().filter_map(|entry| {
            let name =
                entry.file_name().into_string().ok().filter(|name| name.ends_with(ending))?;
            let age = entry.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
            Some(StoredFile { age, name: format!("{folder}/{name}") })
        });
        files.collect()
    }

    /// Replaces a file, without waiting. If that fails, [`Storage::poll_failure`] says why.
    pub(crate) fn write(&mut self, name: &str, bytes: &[u8]) {
        if let (Some(path), Some((queue, _))) = (self.path(name), &self.writer) {
            self.unwritten.lock().insert(path.clone(), bytes.into());
            queue.send(path).ok();
        }
    }

    /// Gives a file another name.
    pub(crate) fn rename(&mut self, name: &str, new_name: &str) -> Result<(), String> {
        let (old, new) =
            self.path(name).zip(self.path(new_name)).ok_or("there is no home folder")?;
        fs::rename(old, new).map_err(|error| error.to_string())
    }

    /// A write that has failed since this was last asked.
    pub(crate) fn poll_failure(&mut self) -> Option<FileError> {
        self.failures.try_recv().ok()
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        if let Some((queue, writer)) = self.writer.take() {
            drop(queue);
            writer.join().ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_of_many_writes_is_read_at_once_and_is_on_the_disk_after_closing() {
        let home = tempfile::tempdir().unwrap();
        let mut storage = Storage::at(Some(home.path().to_owned()));
        for count in 0..200 {
            storage.write("a/b.toml", format!("format = 1\ncount = {count}").as_bytes());
            let read: BTreeMap<String, u32> =
                storage.toml("a/b.toml").unwrap().unwrap().parse(1).unwrap();
            assert_eq!(read["count"], count);
        }
        drop(storage);
        assert!(fs::read_to_string(home.path().join("a/b.toml")).unwrap().ends_with("count = 199"));
    }

    #[test]
    fn a_write_that_fails_is_reported_with_its_file() {
        let home = tempfile::NamedTempFile::new().unwrap();
        let mut storage = Storage::at(Some(home.path().to_owned()));
        storage.write("settings.toml", b"");
        let failure = storage.failures.recv().unwrap().to_string();
        assert!(failure.contains("settings.toml: it can't be written"), "{failure}");
    }
}
