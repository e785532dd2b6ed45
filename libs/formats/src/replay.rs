//! Replay files, the bots' notes beside them, and a folder of them.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use latehome_shared::limits::ReadLimits;
use latehome_shared::replay::{ByteSource, Replay};

use crate::FileError;
use crate::disk::{self, Readers};

/// The most bytes in a replay that has to be held in memory, as one in a browser or from a pipe does.
pub const LARGEST_REPLAY: u32 = 32 << 20;
const LARGEST_LIFTED: u64 = 96 << 20;
/// A file of more bytes than this stays open, and its inputs are read as they are flown.
const LARGEST_READ_WHOLE: u64 = 1 << 20;

/// Reads a replay. It may yet fail to verify.
pub fn read_replay(path: &Path, limits: ReadLimits) -> Result<Replay, FileError> {
    let source: Arc<dyn ByteSource> = match OpenFile::if_over(path, LARGEST_READ_WHOLE) {
        Some(file) => Arc::new(file),
        None => Arc::new(disk::read_within(path, LARGEST_REPLAY.into(), LARGEST_LIFTED, limits)?),
    };
    Replay::read(source, limits).map_err(|error| FileError::new(path, error))
}

/// Where the bots' notes on the race at `replay` are kept.
pub fn notes_beside(replay: &Path) -> PathBuf {
    replay.with_extension("notes")
}

/// The bytes of the bots' notes on the race at `replay`, if there are any.
pub fn open_notes(replay: &Path) -> Option<impl ByteSource + use<>> {
    OpenFile::if_over(&notes_beside(replay), 0)
}

struct OpenFile {
    file: Mutex<File>,
    size: u64,
}

impl OpenFile {
    /// Opens `path` if it is a plain file of more than `bytes`.
    fn if_over(path: &Path, bytes: u64) -> Option<Self> {
        let about = fs::metadata(path).ok()?;
        let size = Some(about.len()).filter(|&size| about.is_file() && size > bytes)?;
        Some(Self { file: Mutex::new(File::open(path).ok()?), size })
    }
}

impl ByteSource for OpenFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, piece: &mut [u8]) -> io::Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(piece)
    }
}

/// The name of the file of replay `number` in a folder of replays.
pub fn replay_name(number: impl Into<u64>) -> String {
    format!("{:04}.lhr", number.into())
}

/// The highest number of any replay in `folder`.
pub fn last_replay_in(folder: &Path) -> io::Result<Option<u32>> {
    let names = fs::read_dir(folder)?.flatten().map(|entry| entry.file_name());
    Ok(names.filter_map(|name| name.to_str()?.strip_suffix(".lhr")?.parse().ok()).max())
}

/// A folder of replays named `0001.lhr`, `0002.lhr` and so on. Nothing in it is ever overwritten.
#[derive(Debug)]
pub struct ReplayFolder {
    folder: PathBuf,
    /// The number of the latest replay.
    pub last: u64,
}

impl ReplayFolder {
    /// Opens or makes `folder`, and checks that it can be written to.
    pub fn open(folder: &Path) -> Result<Self, FileError> {
        let last = fs::create_dir_all(folder)
            .and_then(|()| tempfile::tempfile_in(folder))
            .and_then(|_| last_replay_in(folder))
            .map_err(|error| disk::unwritable(folder, &error))?;
        Ok(Self { folder: folder.to_owned(), last: last.unwrap_or(0).into() })
    }

    /// Saves `replay` under the next free number. It is on the disk when this returns.
    pub fn save(&mut self, replay: &Replay) -> Result<PathBuf, FileError> {
        let bytes = replay.to_bytes();
        loop {
            let path = self.folder.join(replay_name(self.last + 1));
            let created = disk::create(&path, &bytes, Readers::Anyone)?;
            self.last += 1;
            if created {
                return Ok(path);
            }
        }
    }
}
