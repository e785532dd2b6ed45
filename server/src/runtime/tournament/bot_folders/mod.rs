//! Reading a tournament's `bots` folder, and keeping a copy of each bot in it.
//!
//! A bot is run from its copy. So a round is flown by the versions that it was drawn with, even
//! after a crash, and an author who breaks a folder loses nothing.

mod contents;
mod no_links;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::fs::{self, DirBuilder};
use std::io;
use std::io::ErrorKind::{AlreadyExists, InvalidFilename, InvalidInput};
use std::path::{Path, PathBuf};

use latehome_bots::{BotCommand, Limits};
use latehome_formats::{FileError, Keys, TomlFile};
use latehome_shared::names;

use contents::{FolderContents, Listed};
use no_links::Opened;

use crate::tournament::{BotFolder, FolderBot};

const MANIFEST: &str = "bot.toml";
/// How the name of a copy begins while it is being written.
const DRAFT: &str = ".draft-";
const FORMAT: u32 = 1;
const LONGEST_MANIFEST: usize = 64 << 10;
/// How many of a `bot.toml`'s faults are told at once.
const MOST_FAULTS: usize = 5;

pub(crate) struct BotFolders {
    source: PathBuf,
    /// Where the copies are kept, each in a folder that is named for its version.
    copies: PathBuf,
    /// What the bots will run under, which decides what programs they can find.
    limits: Limits,
    /// Each sound folder as it was last read, so that one that is unchanged isn't read again.
    known: HashMap<String, (Vec<Listed>, FolderBot)>,
}

/// Why a folder isn't used.
enum Unusable {
    Authors(String),
    Machines(FileError),
}

impl From<String> for Unusable {
    fn from(problem: String) -> Self {
        Self::Authors(problem)
    }
}

impl BotFolders {
    pub(crate) fn new(source: PathBuf, copies: PathBuf, limits: Limits) -> Self {
        Self { source, copies, limits, known: HashMap::new() }
    }

    /// Every bot's folder, in the order of their names. Afterwards there is a copy of each that is
    /// sound, and of no other version but those `in_use`. An error is this machine's.
    pub(crate) fn read(&mut self, in_use: &BTreeSet<String>) -> Result<Vec<BotFolder>, FileError> {
        let mut folders = Vec::new();
        for path in self.folders()? {
            let name = spelled_out(path.file_name().unwrap_or_default());
            let contents = match self.read_one(&name, &path) {
                Ok(bot) => Ok(bot),
                Err(Unusable::Authors(problem)) => Err(problem),
                Err(Unusable::Machines(error)) => return Err(error),
            };
            folders.push(BotFolder { name, contents });
        }
        let found = folders.iter().flat_map(|folder| &folder.contents).map(|bot| &bot.version);
        let wanted = HashSet::<_>::from_iter(found.chain(in_use).map(|it| self.copies.join(it)));
        for copy in fs::read_dir(&self.copies).into_iter().flatten().flatten() {
            let name = copy.file_name().to_string_lossy().into_owned();
            let is_ours = name.starts_with(DRAFT) || contents::is_version(&name);
            if is_ours && !wanted.contains(&copy.path()) {
                fs::remove_dir_all(copy.path()).ok();
            }
        }
        Ok(folders)
    }

    /// The bots' folders, without hidden ones. A link to a folder is listed, so that it can be refused.
    fn folders(&self) -> Result<Vec<PathBuf>, FileError> {
        let list = || fs::read_dir(&self.source)?.collect::<io::Result<Vec<_>>>();
        let entries = list().map_err(|error| {
            FileError::new(&self.source, format!("it can't be read: {}", error.kind()))
        })?;
        let shown = entries.into_iter().filter(|entry| {
            let name = entry.file_name();
            !name.as_encoded_bytes().starts_with(b".") && name != "__MACOSX"
        });
        let mut paths = Vec::from_iter(shown.map(|it| it.path()).filter(|path| path.is_dir()));
        paths.sort_unstable();
        Ok(paths)
    }

    fn read_one(&mut self, name: &str, path: &Path) -> Result<FolderBot, Unusable> {
        let folder =
            Opened::at(path).map_err(|error| contents::unreadable(Path::new(""), &error))?;
        let listing = contents::list(&folder)?;
        if let Some((_, bot)) = self.known.get(name).filter(|(known, _)| *known == listing)
            && self.copies.join(&bot.version).exists()
        {
            return Ok(bot.clone());
        }
        let contents = FolderContents::read(&folder, &listing)?;
        let (bot, command) = manifest(contents.file(MANIFEST))?;
        let version = contents.version();
        let copy = self.copies.join(&version);
        if !copy.exists() {
            self.copy(&contents, &copy).map_err(|error| match error.kind() {
                InvalidFilename | InvalidInput | AlreadyExists => {
                    let why = "a file in it has a name that the server's disk can't store";
                    Unusable::Authors(why.to_owned())
                }
                kind => Unusable::Machines(FileError::new(
                    &copy,
                    format!("it can't be written: {kind}"),
                )),
            })?;
        }
        let as_run = command.clone().at_home(&copy).limited(self.limits);
        as_run.locate().map_err(|why| format!("{MANIFEST}: {why}"))?;
        let bot = FolderBot { name: bot, command, version };
        self.known.insert(name.to_owned(), (listing, bot.clone()));
        Ok(bot)
    }

    /// Writes a copy whole or not at all, where other users of the machine can't read it.
    fn copy(&self, contents: &FolderContents, to: &Path) -> io::Result<()> {
        let mut private = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut private, 0o700);
        private.recursive(true).create(&self.copies)?;
        let draft = tempfile::TempDir::with_prefix_in(DRAFT, &self.copies)?;
        contents.write(draft.path())?;
        fs::rename(draft.path(), to)
    }
}

/// A folder's name as text that can be printed, and that no other name gives. A bot is known by it.
fn spelled_out(name: &OsStr) -> String {
    match name.to_str() {
        Some(plain) if names::printable(plain) == plain && !plain.starts_with('"') => plain.into(),
        _ => format!("\"{}\"", name.as_encoded_bytes().escape_ascii()),
    }
}

/// The name and the command in a `bot.toml`, or what is wrong with it.
fn manifest(bytes: Option<&[u8]>) -> Result<(String, BotCommand), String> {
    let bytes = bytes.ok_or(format!("it has no {MANIFEST}"))?;
    if bytes.len() > LONGEST_MANIFEST {
        return Err(format!("{MANIFEST}: it is over {} KiB", LONGEST_MANIFEST >> 10));
    }
    let file = TomlFile::from_bytes(Path::new(MANIFEST), bytes).map_err(|it| it.to_string())?;
    let (bot, faults) = file.survey(FORMAT, name_and_command);
    bot.flatten().filter(|_| faults.is_empty()).ok_or_else(|| {
        Vec::from_iter(faults.iter().take(MOST_FAULTS).map(FileError::to_string)).join(". ")
    })
}

fn name_and_command(keys: &mut Keys<'_>) -> Option<(String, BotCommand)> {
    let name = super::plan_keys::name(keys);
    let command = keys.required::<String>("command")?.parse();
    name.zip(command.map_err(|why| keys.fault("command", format!("`command`: {why}"))).ok())
}
