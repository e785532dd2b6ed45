//! The sole right to run the tournament in a data folder.

use std::fs::{self, File, TryLockError};
use std::io;
use std::time::Duration;

use latehome_formats::FileError;

use crate::tournament::folder::Folder;

/// A server that has just been killed, or an `admin` that is looking for one, lets go within this
/// many tries.
const TRIES: u32 = 20;
const BETWEEN_TRIES: Duration = Duration::from_millis(50);

/// The system takes it back if the process is killed.
#[derive(Debug)]
pub(super) struct FolderLock {
    _file: File,
}

/// Makes the folder if need be, and takes it.
pub(super) fn take(folder: &Folder) -> Result<FolderLock, FileError> {
    let unwritable = |error: io::Error| {
        FileError::new(folder.path(), format!("it can't be written: {}", error.kind()))
    };
    let file = fs::create_dir_all(folder.path())
        .and_then(|()| File::create(folder.lock_file()))
        .map_err(unwritable)?;
    for _ in 0..TRIES {
        match file.try_lock() {
            Ok(()) => return Ok(FolderLock { _file: file }),
            Err(TryLockError::WouldBlock) => std::thread::sleep(BETWEEN_TRIES),
            Err(TryLockError::Error(error)) => return Err(unwritable(error)),
        }
    }
    Err(FileError::new(folder.path(), "another server is already running in this folder")
        .advising("stop that one first"))
}

/// Whether a server is running in the folder.
pub(super) fn is_held(folder: &Folder) -> bool {
    File::open(folder.lock_file())
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
