//! A bot's files: read from a folder or an archive, built, and kept.
//!
//! Wherever they come from, they are held to the same limits, and are only ever ordinary files with
//! names inside the bot's folder. An error that is a `String` is the author's to fix.

mod archive;
mod build;
mod folder;
mod manifest;
mod no_links;
mod upload;

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, DirBuilder, File};
use std::io::ErrorKind::{AlreadyExists, InvalidFilename, InvalidInput};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use latehome_formats::FileError;
use latehome_shared::names;
use ring::digest::{Context, SHA256};
use tempfile::TempDir;

pub(crate) use build::{Refusal, abridged, in_background};
pub(crate) use folder::{Listed, OpenFolder};
pub(crate) use manifest::{MANIFEST, Manifest};

pub(crate) const MOST_BYTES: u64 = 64 << 20;
/// The most files in a bot's folder, counting its folders too.
pub(crate) const MOST_FILES: usize = 2000;
/// The most bytes in a path within the folder. That leaves room for wherever a copy is put.
const LONGEST_PATH: usize = 800;
const VERSION_BYTES: usize = 16;
/// How the name of a copy begins while it is being written.
pub(crate) const DRAFT: &str = ".draft-";

/// All of a bot's files, by their paths within its folder.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct BotFiles(BTreeMap<PathBuf, Content>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Content {
    is_executable: bool,
    bytes: Vec<u8>,
}

/// Why a bot's files can't be used.
#[derive(Debug)]
pub(crate) enum Unusable {
    Authors(Refusal),
    /// This machine is at fault, for this reason.
    Machines(String),
}

impl From<String> for Unusable {
    fn from(why: String) -> Self {
        Self::Authors(Refusal { why, output: String::new() })
    }
}

impl BotFiles {
    fn file(&self, name: &str) -> Option<&[u8]> {
        self.0.get(Path::new(name)).map(|file| &file.bytes[..])
    }

    /// A hash that only another name, mode or content of a file changes.
    pub(crate) fn version(&self) -> String {
        let mut hash = Context::new(&SHA256);
        for (path, Content { is_executable, bytes }) in &self.0 {
            for part in [path.as_os_str().as_encoded_bytes(), &[u8::from(*is_executable)], bytes] {
                hash.update(&(part.len() as u64).to_le_bytes());
                hash.update(part);
            }
        }
        hex::encode(&hash.finish().as_ref()[..VERSION_BYTES])
    }

    /// The folders that the files are in, unless they don't fit in a bot's folder together.
    fn folders(&self) -> Result<HashSet<&Path>, String> {
        let (mut tally, mut folders) = (Tally::default(), HashSet::new());
        for (path, Content { bytes, .. }) in &self.0 {
            tally.add(path, bytes.len() as u64)?;
            for folder in path.ancestors().skip(1).filter(|it| !it.as_os_str().is_empty()) {
                if self.0.contains_key(folder) {
                    return Err(fault(folder, "it is both a file and a folder"));
                }
                if folders.insert(folder) {
                    tally.add(folder, 0)?;
                }
            }
        }
        Ok(folders)
    }

    /// Writes the files as the new folder `to`, whole or not at all, and waits for the disk. Other users
    /// of the machine can't read them.
    pub(crate) fn keep_as(&self, to: &Path) -> Result<(), Unusable> {
        let (parent, folders) = (to.parent().unwrap_or(Path::new(".")), self.folders()?);
        let keep = || {
            create_private(parent)?;
            let draft = TempDir::with_prefix_in(DRAFT, parent)?;
            self.write(draft.path(), File::sync_all)?;
            let mut folders = folders.into_iter().chain([Path::new("")]);
            folders.try_for_each(|folder| sync_folder(&draft.path().join(folder)))?;
            fs::rename(draft.path(), to)?;
            sync_folder(parent)
        };
        keep().map_err(|error| unwritten(to, &error))
    }

    /// The files in a temporary folder, which other users of the machine can't read.
    pub(crate) fn laid_out(&self) -> Result<LaidOut, Unusable> {
        let lay_out = || {
            let scratch = TempDir::with_prefix("latehome-bot-")?;
            let path = scratch.path().join("bot");
            create_private(&path)?;
            self.write(&path, |_| Ok(()))?;
            Ok(LaidOut { path, _scratch: scratch })
        };
        lay_out().map_err(|error| unwritten(&std::env::temp_dir(), &error))
    }

    fn write(&self, folder: &Path, finish: fn(&File) -> io::Result<()>) -> io::Result<()> {
        for (name, content) in &self.0 {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            let mut options = File::options();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(
                &mut options,
                if content.is_executable { 0o755 } else { 0o644 },
            );
            let mut file = options.write(true).create_new(true).open(path)?;
            file.write_all(&content.bytes)?;
            finish(&file)?;
        }
        Ok(())
    }
}

/// A temporary folder of a bot's files. Dropping it deletes it.
pub(crate) struct LaidOut {
    pub(crate) path: PathBuf,
    _scratch: TempDir,
}

/// Whether `name` could have come from [`BotFiles::version`].
pub(crate) fn is_version(name: &str) -> bool {
    hex::decode(name).is_ok_and(|bytes| bytes.len() == VERSION_BYTES)
}

/// How much of a bot has been met so far.
#[derive(Default)]
struct Tally {
    entries: usize,
    bytes: u64,
}

impl Tally {
    /// Counts a file or a folder, unless that takes the bot over a limit.
    fn add(&mut self, path: &Path, bytes: u64) -> Result<(), String> {
        if path.as_os_str().len() > LONGEST_PATH {
            return Err(format!("a path in its folder is over {LONGEST_PATH} bytes long"));
        }
        (self.entries, self.bytes) = (self.entries + 1, self.bytes.saturating_add(bytes));
        match self.entries > MOST_FILES || self.bytes > MOST_BYTES {
            true => Err(format!("{}, and it reaches that at {}", too_much(), shown(path))),
            false => Ok(()),
        }
    }
}

fn too_much() -> String {
    format!("a bot's folder has at most {MOST_FILES} files and {} MiB", MOST_BYTES >> 20)
}

fn shown(path: &Path) -> String {
    names::printable(&path.to_string_lossy()).chars().take(LONGEST_PATH).collect()
}

fn fault(path: &Path, problem: &str) -> String {
    match path.as_os_str().is_empty() {
        true => problem.to_owned(),
        false => format!("{}: {problem}", shown(path)),
    }
}

fn not_ordinary(path: &Path) -> String {
    let why =
        "it is a link, a pipe or a device, and a bot may have only ordinary files and folders";
    fault(path, why)
}

fn unwritten(path: &Path, error: &io::Error) -> Unusable {
    match error.kind() {
        InvalidFilename | InvalidInput | AlreadyExists => {
            "a file in it has a name that the server's disk can't store".to_owned().into()
        }
        kind => Unusable::Machines(
            FileError::new(path, format!("it can't be written: {kind}")).to_string(),
        ),
    }
}

/// Makes `folder` and its parents, for this user alone.
pub(crate) fn create_private(folder: &Path) -> io::Result<()> {
    let mut private = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut private, 0o700);
    private.recursive(true).create(folder)
}

/// Makes the names in `folder` last. Windows can't open a folder as a file, and journals them by itself.
fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}
