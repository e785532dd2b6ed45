//! What is where in a tournament's data folder, and who has it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use latehome_formats::{FileError, disk};

use crate::runtime::data_folder;
use crate::runtime::database::Store;

/// A server that has just been killed, or an `admin` that is looking for one, lets go within this many tries.
const LOCK_TRIES: (u32, Duration) = (20, Duration::from_millis(50));

#[derive(Clone, Debug)]
pub(crate) struct Folder(pub(crate) PathBuf);

/// The sole right to run the folder's tournament. The system takes it back if the process is killed.
#[derive(Debug)]
pub(crate) struct Lock {
    _file: File,
}

impl Folder {
    pub(crate) fn database(&self) -> PathBuf {
        self.0.join("tournament.db")
    }

    pub(crate) fn replay(&self, race: u32) -> PathBuf {
        data_folder::replays_in(&self.0).join(format!("{race:04}.lhr"))
    }

    pub(crate) fn slips(&self) -> PathBuf {
        self.0.join("slips.html")
    }

    pub(crate) fn hotline(&self) -> PathBuf {
        self.0.join("admin.toml")
    }

    fn lock_file(&self) -> PathBuf {
        self.0.join("lock")
    }

    /// Its tournament, to read.
    pub(crate) fn store(&self) -> Result<Store, FileError> {
        Store::open(&self.database())?
            .ok_or_else(|| FileError::new(&self.0, "no tournament has been run in this folder"))
    }

    /// Makes the folder if need be, and takes it.
    pub(crate) fn lock(&self) -> Result<Lock, FileError> {
        let unwritable = |error: std::io::Error| {
            FileError::new(&self.0, format!("it can't be written: {}", error.kind()))
        };
        let file = fs::create_dir_all(&self.0)
            .and_then(|()| File::create(self.lock_file()))
            .map_err(unwritable)?;
        for _ in 0..LOCK_TRIES.0 {
            match file.try_lock() {
                Ok(()) => {
                    [&self.0, &data_folder::replays_in(&self.0)]
                        .map(PathBuf::as_path)
                        .into_iter()
                        .for_each(disk::sweep_drafts);
                    return Ok(Lock { _file: file });
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_TRIES.1),
                Err(TryLockError::Error(error)) => return Err(unwritable(error)),
            }
        }
        Err(FileError::new(&self.0, "another server is already running in this folder")
            .advising("stop that one first"))
    }

    pub(crate) fn is_in_use(&self) -> bool {
        File::open(self.lock_file())
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }
}
