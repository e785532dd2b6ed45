//! Reads a map again whenever its files change.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use latehome_formats::{FileError, map};
use latehome_shared::limits::ReadLimits;
use latehome_shared::map::{Course, MapUse};

/// The files are looked at this often. Editors save in so many ways that asking is surer than being told.
const LOOK_EVERY: Duration = Duration::from_millis(200);

/// Watches a map's files from a thread of its own, until it is dropped.
#[derive(Debug)]
pub struct Reloader {
    loaded: Receiver<Result<Arc<Course>, FileError>>,
    _alive: Sender<()>,
}

fn stamps(paths: &[PathBuf]) -> Vec<Option<(SystemTime, u64)>> {
    let stamp = |path| fs::metadata(path).and_then(|file| Ok((file.modified()?, file.len()))).ok();
    paths.iter().map(stamp).collect()
}

impl Reloader {
    /// Starts to watch the map at `path` and its drawings, for changes from how they are now.
    pub fn watching(path: &Path, limits: ReadLimits) -> Self {
        let ((post, loaded), (alive, dropped), path) =
            (mpsc::channel(), mpsc::channel(), path.to_owned());
        let mut sources = map::sources(&path, limits);
        let mut read = stamps(&sources);
        thread::spawn(move || {
            let mut last = read.clone();
            while dropped.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
                // A file that is still being written is left until it has settled.
                let now = stamps(&sources);
                if now == std::mem::replace(&mut last, now.clone()) && now != read {
                    sources = map::sources(&path, limits);
                    read = stamps(&sources);
                    post.send(map::load(&path, MapUse::Racing, limits).map(Arc::new)).ok();
                }
            }
        });
        Self { loaded, _alive: alive }
    }

    /// The course, or what is wrong with it, if it has changed since this was last asked.
    pub fn poll(&self) -> Option<Result<Arc<Course>, FileError>> {
        self.loaded.try_iter().last()
    }
}
