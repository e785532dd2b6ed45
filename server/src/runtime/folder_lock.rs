//! The sole right to run the tournament, or the club, in a data folder.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

use latehome_formats::FileError;

/// A server that has just been killed, or an `admin` that is looking for one, lets go within this
/// many tries.
const TRIES: u32 = 20;
const BETWEEN_TRIES: Duration = Duration::from_millis(50);

/// Takes the lock that is the file at `path`, and makes its folder if need be. The lock is held until
/// the file is dropped, and the system takes it back if the process is killed.
pub(crate) fn take(path: &Path) -> Result<File, FileError> {
    let folder = path.parent().unwrap_or(path);
    let unwritable =
        |error: io::Error| FileError::new(folder, format!("it can't be written: {}", error.kind()));
    let file = fs::create_dir_all(folder).and_then(|()| File::create(path)).map_err(unwritable)?;
    for _ in 0..TRIES {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => std::thread::sleep(BETWEEN_TRIES),
            Err(TryLockError::Error(error)) => return Err(unwritable(error)),
        }
    }
    Err(FileError::new(folder, "another server is already running in this folder")
        .advising("stop that one first"))
}

/// Whether a server has the lock at `path`.
pub(crate) fn is_held(path: &Path) -> bool {
    File::open(path)
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
