//! Replay files, and a folder of them.

use std::fs;
use std::path::{Path, PathBuf};

use latehome_shared::replay::Replay;

use crate::FileError;
use crate::disk::{self, Readers, SizeLimit};

/// The most bytes in a replay's file, which is room for two million changes of input.
pub const LARGEST_REPLAY: u32 = 8 << 20;
/// The lifted limit holds more than 1,024 ships can make in five minutes.
const LARGEST_FILE: SizeLimit = SizeLimit { usual: LARGEST_REPLAY as u64, lifted: 96 << 20 };

/// Reads a replay. It may yet fail to verify.
pub fn read_replay(path: &Path) -> Result<Replay, FileError> {
    Replay::from_bytes(&disk::read(path, LARGEST_FILE)?)
        .map_err(|error| FileError::new(path, error))
}

/// A folder of replays named `0001.lhr`, `0002.lhr` and so on. Nothing in it is ever overwritten.
#[derive(Debug)]
pub struct ReplayFolder {
    folder: PathBuf,
    last: u64,
}

impl ReplayFolder {
    /// Opens or makes `folder`, and checks that it can be written to.
    pub fn open(folder: &Path) -> Result<Self, FileError> {
        let entries = fs::create_dir_all(folder)
            .and_then(|()| tempfile::tempfile_in(folder))
            .and_then(|_| fs::read_dir(folder))
            .map_err(|error| disk::unwritable(folder, &error))?;
        let numbers = entries.filter_map(|entry| {
            entry.ok()?.file_name().to_str()?.strip_suffix(".lhr")?.parse::<u32>().ok()
        });
        Ok(Self { folder: folder.to_owned(), last: numbers.max().unwrap_or(0).into() })
    }

    /// Saves `replay` under the next free number. It is on the disk when this returns.
    pub fn save(&mut self, replay: &Replay) -> Result<PathBuf, FileError> {
        let bytes = replay.to_bytes();
        loop {
            let path = self.folder.join(format!("{:04}.lhr", self.last + 1));
            let created = disk::create(&path, &bytes, Readers::Anyone)?;
            self.last += 1;
            if created {
                return Ok(path);
            }
        }
    }
}
