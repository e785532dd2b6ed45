//! Reading a tournament's `bots` folder and what its authors have handed in, and keeping a copy of each bot.
//!
//! A bot is run from its copy. So a round is flown by the versions that it was drawn with, even
//! after a crash, and an author who breaks a folder loses nothing.

mod builds;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use latehome_bots::BuildRules;
use latehome_formats::FileError;
use latehome_shared::names;

use builds::Builds;

use crate::authors::{Authors, Entry};
use crate::bot_files::{self, DRAFT, Listed, MANIFEST, Manifest, OpenFolder, Unusable};
use crate::tournament::{BotFolder, BotSetup, FolderBot, FolderFault};

pub(crate) struct BotFolders {
    setup: BotSetup,
    /// A league's authors.
    authors: Option<Arc<Authors>>,
    /// Where the copies are kept, each in a folder that is named for its version.
    copies: PathBuf,
    /// Each folder as it was last read, so that one that is unchanged isn't read again.
    known: HashMap<String, Known>,
    /// The versions that were in use at the last reading, and those that it found.
    promised: BTreeSet<String>,
    builds: Builds,
}

struct Known {
    listing: Vec<Listed>,
    bot: FolderBot,
    /// Whether the bot's program has been found, in its copy.
    is_located: bool,
}

/// Why a folder isn't used.
enum Unread {
    Authors(FolderFault),
    /// This machine is at fault, for this reason.
    Machines(String),
}

impl From<String> for Unread {
    fn from(problem: String) -> Self {
        Self::Authors(FolderFault::Broken(problem))
    }
}

impl From<Unusable> for Unread {
    fn from(unusable: Unusable) -> Self {
        match unusable {
            Unusable::Authors(refusal) => refusal.why.into(),
            Unusable::Machines(why) => Self::Machines(why),
        }
    }
}

impl BotFolders {
    pub(crate) fn new(setup: BotSetup, authors: Option<Arc<Authors>>, copies: PathBuf) -> Self {
        let (known, promised, builds) = Default::default();
        Self { setup, authors, copies, known, promised, builds }
    }

    /// Every bot's folder in the order of their names, and then each author's. Afterwards there is a copy of each that is
    /// sound, and of no other version but those `in_use`. It waits for no build. An error is this machine's.
    pub(crate) fn read(&mut self, in_use: &BTreeSet<String>) -> Result<Vec<BotFolder>, String> {
        let folders = self.read_all()?;
        let found = folders.iter().flat_map(|folder| &folder.contents).map(|bot| &bot.version);
        self.promised = found.chain(in_use).cloned().collect();
        self.sweep();
        Ok(folders)
    }

    /// As [`BotFolders::read`], once the build of each version that `is_needed` is over.
    pub(crate) fn read_built(
        &mut self,
        in_use: &BTreeSet<String>,
        is_needed: impl Fn(&String) -> bool,
    ) -> Result<Vec<BotFolder>, String> {
        self.read_all()?;
        self.builds.wait_for(is_needed);
        self.read(in_use)
    }

    /// Starts the builds that the next reading would, so that they are over by then.
    pub(crate) fn look_ahead(&mut self) {
        if self.read_all().is_ok() {
            self.sweep();
        }
    }

    fn read_all(&mut self) -> Result<Vec<BotFolder>, String> {
        let (mut folders, mut known) = (Vec::new(), std::mem::take(&mut self.known));
        let entries = self.authors.as_deref().map(Authors::entries).unwrap_or_default();
        let reserved = HashSet::<_>::from_iter(entries.iter().map(|it| names::folded(&it.name)));
        let in_bots = self.folders().map_err(|error| error.to_string())?.into_iter();
        let in_bots =
            in_bots.map(|path| (spelled_out(path.file_name().unwrap_or_default()), path, None));
        let handed_in = entries.into_iter().filter_map(|Entry { number, name, flying }| {
            Some((BotFolder::of_author(number), flying?, Some(name)))
        });
        for (name, path, author) in in_bots.chain(handed_in) {
            let mut this = known.remove(&name);
            let contents = match self.read_one(&path, author.as_deref(), &mut this) {
                Ok(bot) if author.is_none() && reserved.contains(&names::folded(&bot.name)) => {
                    let taken = format!("{MANIFEST}: the name \"{}\" is an author's", bot.name);
                    Err(FolderFault::Broken(taken))
                }
                Ok(bot) => Ok(bot),
                Err(Unread::Authors(fault)) => Err(fault),
                Err(Unread::Machines(why)) => return Err(why),
            };
            self.known.extend(this.map(|this| (name.clone(), this)));
            folders.push(BotFolder { name, contents });
        }
        Ok(folders)
    }

    /// Deletes the copies that no round has been promised, and that no folder now holds.
    fn sweep(&self) {
        let present = self.known.values().map(|known| &known.bot.version);
        let wanted = BTreeSet::from_iter(present.chain(&self.promised).cloned());
        self.builds.tidy(&wanted, || {
            for copy in fs::read_dir(&self.copies).into_iter().flatten().flatten() {
                let name = copy.file_name().to_string_lossy().into_owned();
                let is_ours = name.starts_with(DRAFT) || bot_files::is_version(&name);
                if is_ours && !wanted.contains(&name) {
                    fs::remove_dir_all(copy.path()).ok();
                }
            }
        });
    }

    /// The bots' folders, without hidden ones. A link to a folder is listed, so that it can be refused.
    fn folders(&self) -> Result<Vec<PathBuf>, FileError> {
        let Some(source) = &self.setup.folders else { return Ok(Vec::new()) };
        let list = || fs::read_dir(source)?.collect::<io::Result<Vec<_>>>();
        let entries = list().map_err(|error| {
            FileError::new(source, format!("it can't be read: {}", error.kind()))
        })?;
        let shown = entries.into_iter().filter(|entry| {
            let name = entry.file_name();
            !name.as_encoded_bytes().starts_with(b".") && name != "__MACOSX"
        });
        let mut paths = Vec::from_iter(shown.map(|it| it.path()).filter(|path| path.is_dir()));
        paths.sort_unstable();
        Ok(paths)
    }

    /// Reads the folder at `path`, unless it is as `known`, which is brought up to date. What an `author` has
    /// handed in races under their name, and has been built already.
    fn read_one(
        &self,
        path: &Path,
        author: Option<&str>,
        known: &mut Option<Known>,
    ) -> Result<FolderBot, Unread> {
        let folder = OpenFolder::at(path)?;
        let limits =
            if author.is_some() { self.setup.of_uploads() } else { self.setup.from_folders };
        let has_copy = |version: &str| {
            self.builds.check(version).map_err(Unread::Authors)?;
            Ok::<_, Unread>(self.copies.join(version).exists())
        };
        let known = match known {
            Some(same) if same.listing == folder.listing && has_copy(&same.bot.version)? => same,
            _ => {
                let files = folder.read()?;
                let Manifest { name, command, build } = files.manifest(author)?;
                let bot = FolderBot { name, command, version: files.version() };
                let copy = self.copies.join(&bot.version);
                let known = known.insert(Known { listing: folder.listing, bot, is_located: false });
                match build.filter(|_| author.is_none()) {
                    _ if has_copy(&known.bot.version)? => {}
                    None => files.keep_as(&copy)?,
                    Some(line) => {
                        let patience = self.setup.build_time;
                        let rules = BuildRules { sandbox: limits.sandbox, patience };
                        self.builds.start(files, line, rules, copy);
                        return Err(Unread::Authors(FolderFault::Building));
                    }
                }
                known
            }
        };
        if !known.is_located {
            let copy = self.copies.join(&known.bot.version);
            let as_run = known.bot.command.clone().at_home(&copy).limited(limits);
            as_run.locate().map_err(|why| format!("{MANIFEST}: {why}"))?;
            known.is_located = true;
        }
        Ok(known.bot.clone())
    }
}

/// A folder's name as text that can be printed, and that no other name gives. A bot is known by it.
fn spelled_out(name: &OsStr) -> String {
    match name.to_str() {
        Some(plain) if names::printable(plain) == plain && !plain.starts_with('"') => plain.into(),
        _ => format!("\"{}\"", name.as_encoded_bytes().escape_ascii()),
    }
}
