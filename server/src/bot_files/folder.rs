//! Reading a bot's folder. It is an author's, so nothing about it is taken on trust.

use std::ffi::OsStr;
use std::fs::Metadata;
use std::io::{self, Read};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::no_links::{self, Opened};
use super::{BotFiles, Content, Tally, fault, not_ordinary};

/// Names that are left out of a bot, since tools change them when the bot hasn't changed.
const CHURN: [&str; 3] = [".git", "__pycache__", ".DS_Store"];

/// A file as its folder lists it. While this stays the same, it is taken to be unchanged.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Listed {
    /// The file's path within the bot's folder.
    path: PathBuf,
    length: u64,
    modified: Option<SystemTime>,
    /// When its inode changed, which no tool can set back, in nanoseconds.
    touched: i128,
    is_executable: bool,
}

/// A folder that is open, and the files that it had then.
pub(crate) struct OpenFolder {
    folder: Opened,
    /// In the order of their paths.
    pub(crate) listing: Vec<Listed>,
}

pub(super) fn is_churn(name: &OsStr) -> bool {
    CHURN.iter().any(|churn| name == *churn)
}

impl OpenFolder {
    /// Lists the folder at `path`, or says why it can't be a bot's.
    pub(crate) fn at(path: &Path) -> Result<Self, String> {
        Self::without(path, is_churn)
    }

    /// As [`OpenFolder::at`], without whatever has a name that `is_left_out`.
    pub(super) fn without(path: &Path, is_left_out: fn(&OsStr) -> bool) -> Result<Self, String> {
        let folder = Opened::at(path).map_err(|error| unreadable(Path::new(""), &error))?;
        Ok(Self { listing: list(&folder, is_left_out)?, folder })
    }

    pub(crate) fn read(&self) -> Result<BotFiles, String> {
        let files = self.listing.iter().map(|file @ Listed { path, is_executable, .. }| {
            let bytes = file.read(&self.folder)?;
            Ok((path.clone(), Content { is_executable: *is_executable, bytes }))
        });
        files.collect::<Result<_, _>>().map(BotFiles)
    }
}

fn list(folder: &Opened, is_left_out: fn(&OsStr) -> bool) -> Result<Vec<Listed>, String> {
    let (mut files, mut unread, mut tally) = (Vec::new(), vec![PathBuf::new()], Tally::default());
    while let Some(inner) = unread.pop() {
        let unlisted = |error| unreadable(&inner, &error);
        let opened = folder.open(&inner).map_err(unlisted)?;
        for name in opened.names().map_err(unlisted)? {
            let name = name.map_err(unlisted)?;
            if is_left_out(&name) {
                continue;
            }
            let path = inner.join(&name);
            let about = opened.open(Path::new(&name)).and_then(|entry| entry.metadata());
            let about = about.map_err(|error| unreadable(&path, &error))?;
            tally.add(&path, if about.is_file() { about.len() } else { 0 })?;
            if about.is_dir() {
                unread.push(path);
            } else if about.is_file() {
                files.push(Listed::new(path, &about));
            } else {
                return Err(not_ordinary(&path));
            }
        }
    }
    files.sort();
    Ok(files)
}

fn unreadable(path: &Path, error: &io::Error) -> String {
    match no_links::is_refusal(error) {
        true => not_ordinary(path),
        false => fault(path, &format!("it can't be read: {}", error.kind())),
    }
}

impl Listed {
    fn new(path: PathBuf, about: &Metadata) -> Self {
        #[cfg(unix)]
        let (touched, is_executable) = {
            let touched =
                i128::from(about.ctime()) * 1_000_000_000 + i128::from(about.ctime_nsec());
            (touched, about.mode() & 0o111 != 0)
        };
        #[cfg(not(unix))]
        let (touched, is_executable) = (0, false);
        Self { path, length: about.len(), modified: about.modified().ok(), touched, is_executable }
    }

    /// The file's bytes. It fails if the file has changed or been replaced since it was listed.
    fn read(&self, folder: &Opened) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        let read = folder.open(&self.path).and_then(Opened::into_file).and_then(|file| {
            (&file).take(self.length).read_to_end(&mut bytes)?;
            Ok(Self::new(self.path.clone(), &file.metadata()?))
        });
        match read.map_err(|error| unreadable(&self.path, &error))? == *self {
            true => Ok(bytes),
            false => Err(fault(&self.path, "it changed while it was being read")),
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_folder_that_is_swapped_for_a_link_at_any_step_leads_to_nothing_outside() {
        let scratch = tempfile::tempdir().unwrap();
        let path = |name| scratch.path().join(name);
        for (folder, text) in [("bot/inner", "the bot's"), ("private/inner", "the organiser's")] {
            fs::create_dir_all(path(folder)).unwrap();
            fs::write(path(folder).join("file"), text).unwrap();
        }
        let swap = |folder, target, aside| {
            fs::rename(path(folder), path(aside)).unwrap();
            std::os::unix::fs::symlink(path(target), path(folder)).unwrap();
        };
        let mut bot = OpenFolder::at(&path("bot")).unwrap();
        swap("bot", "private", "moved");
        assert!(Opened::at(&path("bot")).is_err_and(|error| no_links::is_refusal(&error)));
        bot.listing = list(&bot.folder, is_churn).unwrap();
        assert_eq!(bot.read().unwrap().file("inner/file").unwrap(), b"the bot's");

        // This is the listing that a link would have given, had it been followed.
        bot.listing = OpenFolder::at(&path("private")).unwrap().listing;
        swap("moved/inner", "private/inner", "aside");
        assert!(list(&bot.folder, is_churn).unwrap_err().starts_with("inner: it is a link"));
        assert!(bot.read().is_err_and(|why| why.contains("it is a link")));
    }
}
