//! The player's own files, in the system's config folder, and the thread that writes them.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::PathBuf;
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

use latehome_formats::{FileError, LARGEST_REPLAY, disk};

use crate::platform::{Revision, StoredFile};

const NO_HOME: &str = "there is no home folder";

/// What a [`crate::platform::Storage`] keeps its files in.
pub(crate) struct Files {
    pub(crate) home: Option<PathBuf>,
}

impl Files {
    pub(crate) fn open() -> Self {
        Self { home: disk::home_folder() }
    }

    /// Where a file is, if files have paths on this platform.
    pub(crate) fn path(&self, name: &str) -> Option<PathBuf> {
        Some(self.home.as_ref()?.join(name))
    }

    /// What a file holds, unless there is none of that name. Replays are the largest of these files.
    pub(crate) fn read(&self, name: &str) -> Result<Option<Vec<u8>>, FileError> {
        let Some(path) = self.path(name) else { return Ok(None) };
        let (most, mut bytes) = (u64::from(LARGEST_REPLAY), Vec::new());
        match File::open(&path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes)) {
            Ok(length) if length as u64 <= most => Ok(Some(bytes)),
            Ok(_) => Err(format!("it is too large: the limit is {} MiB", most >> 20)),
            Err(why) if matches!(why.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                Ok(None)
            }
            Err(why) => Err(format!("it can't be read: {why}")),
        }
        .map_err(|problem| FileError::new(&path, problem))
    }

    /// Replaces a file with what `revise` makes of it. No other game revises a file meanwhile.
    pub(crate) fn revise(
        &self,
        name: &str,
        revise: impl FnOnce(Option<&[u8]>) -> Revision,
    ) -> Result<(), FileError> {
        let home = self.home.as_ref().ok_or_else(|| FileError::new(name.as_ref(), NO_HOME))?;
        // A folder that can't be locked may still be written to. If it can't, the write says why.
        let _lock = fs::create_dir_all(home)
            .and_then(|()| File::create(home.join("files.lock")))
            .and_then(|file| file.lock().map(|()| file));
        let revised = revise(self.read(name)?.as_deref())?;
        revised.map_or(Ok(()), |bytes| disk::replace(&home.join(name), &bytes))
    }

    /// The files in `folder`, in no order.
    pub(crate) fn list(&self, folder: &str) -> Vec<StoredFile> {
        let entries = self.path(folder).and_then(|path| path.read_dir().ok());
        let files = entries.into_iter().flatten().flatten().filter_map(|entry| {
            let name = entry.file_name().into_string().ok()?;
            let age = entry.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
            Some(StoredFile { age, name: format!("{folder}/{name}") })
        });
        files.collect()
    }

    /// Gives a file another name.
    pub(crate) fn rename(&self, name: &str, new_name: &str) -> Result<(), String> {
        let (old, new) = self.path(name).zip(self.path(new_name)).ok_or(NO_HOME)?;
        fs::rename(old, new).map_err(|error| error.to_string())
    }
}

/// Runs a job that writes files, where it holds up no frame. Dropping it runs the job a last time,
/// and waits for that.
pub(crate) struct Writer(Option<(SyncSender<()>, JoinHandle<()>)>);

impl Writer {
    pub(crate) fn new(job: impl Fn() + Send + 'static) -> Self {
        let (waker, wakes) = mpsc::sync_channel(1);
        let thread = thread::spawn(move || {
            while wakes.recv().is_ok() {
                job();
            }
            job();
        });
        Self(Some((waker, thread)))
    }

    /// Has the job run again soon.
    pub(crate) fn wake(&self) {
        if let Some((waker, _)) = &self.0 {
            // If the channel is full, another run is already due.
            waker.try_send(()).ok();
        }
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if let Some((waker, thread)) = self.0.take() {
            drop(waker);
            thread.join().ok();
        }
    }
}
