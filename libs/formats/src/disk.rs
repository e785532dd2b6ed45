//! Whole files, in and out.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use latehome_shared::limits::{ADVICE, ReadLimits};
use tempfile::NamedTempFile;

use crate::FileError;

/// How the name of a file begins while it is being written.
const DRAFT: &str = ".latehome-draft-";

/// Where this user's identity and seats are kept: `LATEHOME_DIR`, or the platform's config folder.
pub fn home_folder() -> Option<PathBuf> {
    let platform =
        || Some(directories::ProjectDirs::from("", "", "latehome")?.config_dir().to_owned());
    std::env::var_os("LATEHOME_DIR")
        .filter(|dir| !dir.is_empty())
        .map(PathBuf::from)
        .or_else(platform)
}

/// All of a file, unless it has over `most` bytes.
pub(crate) fn read(path: &Path, most: u64) -> Result<Vec<u8>, FileError> {
    read_within(path, most, most, ReadLimits::Usual)
}

/// All of a file, unless it has over the `usual` number of bytes, or with `limits` lifted, over `lifted`.
pub(crate) fn read_within(
    path: &Path,
    usual: u64,
    lifted: u64,
    limits: ReadLimits,
) -> Result<Vec<u8>, FileError> {
    let most = limits.choose(usual, lifted);
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 > most => {
            let error =
                FileError::new(path, format!("it is too large: the limit is {} MiB", most >> 20));
            Err(if most < lifted { error.advising(ADVICE) } else { error })
        }
        Ok(_) => Ok(bytes),
        Err(_) if path.is_dir() => Err(FileError::new(path, "it is a folder, not a file")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Err(FileError::new(path, "there is no such file"))
        }
        Err(error) => Err(FileError::new(path, format!("it can't be read: {error}"))),
    }
}

/// As [`read`], for a file that another file names. That mustn't be a pipe or a device, which may never end.
pub(crate) fn read_named(path: &Path, most: u64) -> Result<Vec<u8>, FileError> {
    if path.exists() && !path.is_file() {
        return Err(FileError::new(path, "it is not an ordinary file"));
    }
    read(path, most)
}

/// Who may read a new file, as its mode on Unix.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Readers {
    Owner = 0o600,
    Anyone = 0o666,
}

/// Writes `path` whole or not at all, and says whether it did: a file already there is left alone.
pub(crate) fn create(path: &Path, bytes: &[u8], readers: Readers) -> Result<bool, FileError> {
    let created =
        draft(path, bytes, readers).and_then(|draft| match draft.persist_noclobber(path) {
            Ok(_) => sync_folder(path).map(|()| true),
            Err(refusal) if refusal.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
            Err(refusal) => Err(refusal.error),
        });
    created.map_err(|error| unwritable(path, &error))
}

/// Writes a file unless it is already there, and says whether it did.
pub fn create_new(path: &Path, bytes: &[u8]) -> Result<bool, FileError> {
    create(path, bytes, Readers::Anyone)
}

/// Writes a file that only its owner can read, unless it is already there.
pub fn create_secret(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    create(path, bytes, Readers::Owner).map(drop)
}

/// Writes `path` whole or not at all, in place of what was there.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    replace_for(path, bytes, Readers::Anyone)
}

/// As [`replace`], for a file that only its owner can read.
pub fn replace_secret(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    replace_for(path, bytes, Readers::Owner)
}

/// Writes a new file that only its owner can read, without waiting for the disk. A power cut may
/// leave it short.
pub fn jot_secret(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let written = fs::create_dir_all(folder_of(path))
        .and_then(|()| creating_for(Readers::Owner).open(path)?.write_all(bytes));
    written.map_err(|error| unwritable(path, &error))
}

/// Removes the drafts that a killed process left in `folder`. Nothing else may be writing there.
pub fn sweep_drafts(folder: &Path) {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    for draft in files.filter(|file| file.file_name().to_string_lossy().starts_with(DRAFT)) {
        fs::remove_file(draft.path()).ok();
    }
}

fn replace_for(path: &Path, bytes: &[u8], readers: Readers) -> Result<(), FileError> {
    let replaced = draft(path, bytes, readers).and_then(|draft| {
        draft.persist(path)?;
        sync_folder(path)
    });
    replaced.map_err(|error| unwritable(path, &error))
}

pub(crate) fn unwritable(path: &Path, error: &io::Error) -> FileError {
    let cause = crate::open_files::blame(error).unwrap_or_else(|| error.kind().to_string());
    FileError::new(path, format!("it can't be written: {cause}"))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Options that make a new file.
fn creating_for(readers: Readers) -> fs::OpenOptions {
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, readers as u32);
    #[cfg(not(unix))]
    let _ = readers;
    options
}

/// `bytes`, safely on disk beside `path`.
fn draft(path: &Path, bytes: &[u8], readers: Readers) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder_of(path))?;
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT)
        .make_in(folder_of(path), |path| creating_for(readers).open(path))?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// Makes a rename last. Windows can't open a folder as a file, and journals renames by itself.
fn sync_folder(path: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder_of(path))?.sync_all() } else { Ok(()) }
}
