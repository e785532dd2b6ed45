//! A bot's own files, and the copies of them that sandboxes and workers run.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::{BotCommand, process};

/// One of a bot's files.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct BotFile {
    /// Its path within the bot's folder. A `PathBuf` would be sent only if it were UTF-8.
    name: OsString,
    is_executable: bool,
    #[serde(with = "crate::worker::in_base64")]
    bytes: Vec<u8>,
}

impl BotCommand {
    /// The bot's files, read one at a time: all of a folder that is its own, and otherwise those that
    /// its command names. No link inside a folder is followed.
    pub(crate) fn files(&self) -> impl Iterator<Item = io::Result<BotFile>> {
        let words = [&self.program].into_iter().chain(&self.arguments);
        let named = words.filter(|word| is_inside(word)).map(|word| self.folder.join(word));
        let roots = match self.owns_folder {
            true => vec![self.folder.clone()],
            false => named.filter(|path| path.exists()).collect(),
        };
        roots.into_iter().flat_map(WalkDir::new).filter_map(|entry| {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => return Some(Err(error.into())),
            };
            let path = entry.path();
            let is_file = entry.file_type().is_file() || (entry.depth() == 0 && path.is_file());
            let name = path.strip_prefix(&self.folder).ok()?;
            is_file.then(|| BotFile::read(name, path))
        })
    }
}

/// Whether `name` leads to something within a folder, and not to the folder itself or out of it.
pub(crate) fn is_inside(name: impl AsRef<Path>) -> bool {
    let mut parts = name.as_ref().components().filter(|part| *part != Component::CurDir).peekable();
    parts.peek().is_some() && parts.all(|part| matches!(part, Component::Normal(_)))
}

impl BotFile {
    fn read(name: &Path, path: &Path) -> io::Result<Self> {
        let named = |error: io::Error| io::Error::other(format!("{}: {error}", path.display()));
        let bytes = fs::read(path).map_err(named)?;
        #[cfg(unix)]
        let is_executable = std::os::unix::fs::MetadataExt::mode(&path.metadata()?) & 0o100 != 0;
        // On Windows any file may be run.
        #[cfg(not(unix))]
        let is_executable = true;
        Ok(Self { name: name.into(), is_executable, bytes })
    }
}

/// A temporary folder that only its owner can enter. Dropping it deletes it.
#[derive(Debug)]
pub(crate) struct FolderCopy(TempDir);

impl FolderCopy {
    pub(crate) fn empty() -> io::Result<Self> {
        let folder = TempDir::with_prefix("latehome-bot-")?;
        set_mode(folder.path(), 0o700)?;
        Ok(Self(folder))
    }

    pub(crate) fn of(bot: &BotCommand) -> io::Result<Self> {
        let copy = Self::empty()?;
        bot.files().try_for_each(|file| copy.add(&file?))?;
        Ok(copy)
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    /// The path for a file called `name`, whose folders are made here.
    pub(crate) fn place_for(&self, name: &Path) -> io::Result<PathBuf> {
        if !is_inside(name) {
            return Err(io::Error::other(format!("{name:?} is outside the bot's folder")));
        }
        let path = self.path().join(name);
        for folder in path.ancestors().skip(1).take_while(|folder| *folder != self.path()) {
            fs::create_dir_all(folder)?;
            set_mode(folder, 0o755)?;
        }
        Ok(path)
    }

    /// Writes `file` so that whoever is given the folder can read it, whatever this process's umask.
    pub(crate) fn add(&self, file: &BotFile) -> io::Result<()> {
        let path = self.place_for(Path::new(&file.name))?;
        fs::write(&path, &file.bytes)?;
        if file.is_executable {
            process::wait_for_spawns();
        }
        set_mode(&path, if file.is_executable { 0o755 } else { 0o644 })
    }
}

#[cfg(unix)]
fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
fn set_mode(_: &Path, _: u32) -> io::Result<()> {
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn names(bot: &BotCommand) -> Vec<OsString> {
        let mut names = Vec::from_iter(bot.files().map(|file| file.unwrap().name));
        names.sort();
        names
    }

    fn file(name: &str) -> BotFile {
        BotFile { name: name.into(), is_executable: false, bytes: Vec::new() }
    }

    #[test]
    fn a_bot_has_its_own_folder_or_what_its_command_names_and_nothing_through_a_link() {
        let folder = FolderCopy::empty().unwrap();
        for name in ["roster.csv", "run", "ann/bot.py", "ann/deep/weights", "bob/bot.py"] {
            folder.add(&file(name)).unwrap();
        }
        std::os::unix::fs::symlink("../roster.csv", folder.path().join("ann/link")).unwrap();
        let bot: BotCommand = "./run . .. ann/../bob ann --fast".parse().unwrap();
        let in_shared = bot.clone().within(folder.path());
        assert_eq!(names(&in_shared), ["ann/bot.py", "ann/deep/weights", "run"]);
        assert_eq!(names(&bot.at_home(&folder.path().join("ann"))), ["bot.py", "deep/weights"]);
    }

    #[test]
    fn no_file_is_written_outside_a_copy() {
        let (copy, other) = (FolderCopy::empty().unwrap(), FolderCopy::empty().unwrap());
        let outside = other.path().join("file");
        let by_parent = format!("../{}/file", other.path().file_name().unwrap().display());
        for name in [outside.to_str().unwrap(), &by_parent] {
            assert!(copy.add(&file(name)).is_err() && !outside.exists());
        }
    }
}
