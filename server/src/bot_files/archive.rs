//! Archives of a bot's files. They are unpacked into memory, so no name in one ever reaches the disk
//! unchecked.

use std::ffi::OsStr;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use latehome_shared::names;
use tar::{EntryType, Header};
use zip::ZipArchive;
use zip::result::ZipError;

use super::{BotFiles, Content, MOST_BYTES, Tally, fault, not_ordinary, too_much};

/// The most bytes in a tar archive, with its headers and whatever is left out of the bot.
pub(super) const LONGEST_TAR: u64 = MOST_BYTES + (16 << 20);

/// An archive's files so far.
struct Unpacking {
    files: BotFiles,
    tally: Tally,
    is_left_out: fn(&OsStr) -> bool,
}

/// One thing in an archive, as the archive describes it.
struct Entry {
    name: String,
    is_ordinary: bool,
    mode: u32,
    length: u64,
}

impl Unpacking {
    fn new(is_left_out: fn(&OsStr) -> bool) -> Self {
        Self { files: BotFiles::default(), tally: Tally::default(), is_left_out }
    }

    /// Takes in a file. No more of its `contents` is read than the length that was counted.
    fn add(&mut self, entry: Entry, contents: impl Read) -> Result<(), String> {
        let path = path_of(&entry.name)?;
        if path.iter().any(self.is_left_out) {
            return Ok(());
        }
        if !entry.is_ordinary {
            return Err(not_ordinary(&path));
        }
        self.tally.add(&path, entry.length)?;
        let mut bytes = Vec::new();
        contents.take(entry.length + 1).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() as u64 != entry.length {
            return Err(fault(&path, "it isn't as long as the archive says, so that is damaged"));
        }
        self.files.0.insert(path, Content { is_executable: entry.mode & 0o111 != 0, bytes });
        Ok(())
    }
}

/// The path that an archive calls `name`. Some tools on Windows write backslashes.
pub(super) fn path_of(name: &str) -> Result<PathBuf, String> {
    let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    let is_outside = |part: &str| part == ".." || part.as_bytes().get(1) == Some(&b':');
    let leads_out = name.starts_with(['/', '\\']) || parts.clone().any(is_outside);
    match PathBuf::from_iter(parts) {
        _ if leads_out => Err(fault(Path::new(name), "its path leads out of the bot's folder")),
        path if path.as_os_str().is_empty() => Err("a file in it has no name".to_owned()),
        path => Ok(path),
    }
}

fn damaged(error: impl ToString) -> String {
    let cause = String::from_iter(names::printable(&error.to_string()).chars().take(200));
    format!("the archive is damaged, or was cut short: {cause}")
}

/// The files in a tar archive, without whatever has a name that `is_left_out`.
pub(super) fn untar(tar: impl Read, is_left_out: fn(&OsStr) -> bool) -> Result<BotFiles, String> {
    let mut tar = tar.take(LONGEST_TAR);
    let unpacked = read_tar(&mut tar, Unpacking::new(is_left_out));
    // Gzip's checksum comes after the last file.
    let rest = unpacked.is_ok().then(|| io::copy(&mut tar, &mut io::sink()));
    if tar.limit() == 0 {
        return Err(too_much());
    }
    rest.transpose().map_err(damaged)?;
    unpacked
}

fn read_tar(tar: impl Read, mut unpacking: Unpacking) -> Result<BotFiles, String> {
    for file in tar::Archive::new(tar).entries().map_err(damaged)? {
        let file = file.map_err(damaged)?;
        let kind = file.header().entry_type();
        // `git archive` begins with a global header.
        if !matches!(kind, EntryType::Directory | EntryType::XGlobalHeader) {
            let name = String::from_utf8_lossy(&file.path_bytes()).into_owned();
            let (mode, length) = (file.header().mode().unwrap_or(0), file.size());
            unpacking.add(Entry { name, is_ordinary: kind.is_file(), mode, length }, file)?;
        }
    }
    Ok(unpacking.files)
}

/// The files in a zip archive, without whatever has a name that `is_left_out`.
pub(super) fn unzip(
    zip: impl Read + Seek,
    is_left_out: fn(&OsStr) -> bool,
) -> Result<BotFiles, String> {
    let explain = |error| match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            "the zip file has a password, or an unusual kind of compression: make a plain one"
                .into()
        }
        other => damaged(other),
    };
    let mut archive = ZipArchive::new(zip).map_err(explain)?;
    let mut unpacking = Unpacking::new(is_left_out);
    for index in 0..archive.len() {
        let file = archive.by_index(index).map_err(explain)?;
        if !file.is_dir() {
            let (name, length) = (file.name().map_err(explain)?.into_owned(), file.size());
            let (is_ordinary, mode) = (!file.is_symlink(), file.unix_mode().unwrap_or(0));
            unpacking.add(Entry { name, is_ordinary, mode, length }, file)?;
        }
    }
    Ok(unpacking.files)
}

impl BotFiles {
    pub(crate) fn to_tar_gz(&self) -> Result<Vec<u8>, String> {
        let pack = || {
            let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
            for (path, Content { is_executable, bytes }) in &self.0 {
                let mut header = Header::new_gnu();
                header.set_size(bytes.len() as u64);
                header.set_mode(if *is_executable { 0o755 } else { 0o644 });
                tar.append_data(&mut header, path, &bytes[..])?;
            }
            tar.into_inner()?.finish()
        };
        pack().map_err(|error| format!("it can't be packed: {error}"))
    }
}
