//! What a reading of the `bots` folder changes: who is new, updated, renamed, broken or gone.
//!
//! Nothing that one author puts in a folder can stop the others. A bot whose folder can't be used
//! goes on flying its last good version, and one that has none isn't entered.

use std::collections::{BTreeSet, HashMap};

use latehome_bots::{BotCommand, Driver};
use latehome_shared::names;
use serde::Serialize;

use super::folder::AUTHORS;
use super::{Contestant, Record, RecordChange, Submission};

/// One author's folder.
#[derive(Clone, Debug)]
pub(crate) struct BotFolder {
    /// The folder's name within the `bots` folder, or for a bot that is handed in, [`BotFolder::of_author`].
    pub(crate) name: String,
    /// The bot that the folder holds, or why it can't be used.
    pub(crate) contents: Result<FolderBot, FolderFault>,
}

impl BotFolder {
    /// The name that stands for the author whose place has this `number`. It is their folder's path within the
    /// data folder. No folder in `bots` can have it, since it has a slash.
    pub(crate) fn of_author(number: u32) -> String {
        format!("{AUTHORS}/{number}")
    }
}

impl Submission {
    /// Whether the bot comes from an author's page, and not from the `bots` folder.
    pub(crate) fn is_handed_in(&self) -> bool {
        self.folder.split_once('/').is_some_and(|(top, _)| top == AUTHORS)
    }
}

/// Why a folder can't be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum FolderFault {
    /// Its build isn't over yet. The bot goes on as it was.
    Building,
    /// Its author has to fix this.
    Broken(String),
}

/// What a sound folder holds.
#[derive(Clone, Debug)]
pub(crate) struct FolderBot {
    pub(crate) name: String,
    pub(crate) command: BotCommand,
    /// A hash of its files.
    pub(crate) version: String,
}

/// A folder that can't be used. The field names are those of the JSON.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct BrokenFolder {
    pub(crate) folder: String,
    pub(crate) problem: String,
}

#[derive(Debug, Default)]
pub(crate) struct Intake {
    /// The changes that bring the record's entrants into line with the folders.
    pub(crate) changes: Vec<RecordChange>,
    /// Those changes in words, for the log.
    pub(crate) news: Vec<String>,
    /// One for each new name that could be mistaken for another entrant's.
    pub(crate) warnings: Vec<String>,
    pub(crate) broken: Vec<BrokenFolder>,
}

/// The entrants, as they are being brought into line.
struct Roll {
    entrants: Vec<Contestant>,
    /// Who has had each name, by [`names::folded`]. A name is never handed on, since results go by it.
    owners: HashMap<String, usize>,
    /// The round that is to be drawn next.
    round: usize,
    news: Vec<String>,
}

impl Intake {
    /// `folders` are all that there are, in the order of their names.
    pub(crate) fn of(record: &Record, folders: &[BotFolder]) -> Self {
        let mut roll = Roll::of(record);
        let known = record.entrants.iter().enumerate();
        let known = HashMap::<_, _>::from_iter(known.filter_map(|(index, entrant)| {
            Some((entrant.submission.as_ref()?.folder.as_str(), index))
        }));
        let mut missing = BTreeSet::from_iter(known.values().copied());
        for index in folders.iter().filter_map(|folder| known.get(folder.name.as_str())) {
            missing.remove(index);
        }
        let mut broken = Vec::new();
        for BotFolder { name: folder, contents } in folders {
            // A new folder that has a missing bot's name is that bot's, moved.
            let moved =
                || roll.owner(&contents.as_ref().ok()?.name).filter(|it| missing.remove(it));
            let index = known.get(folder.as_str()).copied().or_else(moved);
            let accepted = match contents.clone() {
                Ok(bot) => roll.accept(index, folder, bot),
                Err(FolderFault::Building) => continue,
                Err(FolderFault::Broken(problem)) => Err(problem),
            };
            if let Err(problem) = accepted {
                if let Some(kept) = index.and_then(|it| roll.entrants[it].submission.as_mut()) {
                    (kept.problem, kept.is_missing) = (Some(problem.clone()), false);
                }
                broken.push(BrokenFolder { folder: folder.clone(), problem });
            }
        }
        missing.into_iter().for_each(|index| roll.miss(index));
        let warnings = look_alikes(&record.entrants, &roll.entrants);
        let changes = record.changes_to_entrants(roll.entrants);
        Self { changes, news: roll.news, warnings, broken }
    }
}

/// A warning for each name in `after` that is new since `before`, and looks like one that came first.
fn look_alikes(before: &[Contestant], after: &[Contestant]) -> Vec<String> {
    let names = after.iter().enumerate().map(|(index, entrant)| (index, &entrant.name));
    let (kept, new): (Vec<_>, Vec<_>) =
        names.partition(|(index, name)| before.get(*index).is_some_and(|old| old.name == **name));
    if new.is_empty() {
        return Vec::new();
    }
    let mut firsts: HashMap<_, _> = kept.iter().map(|&(_, it)| (names::looks(it), it)).collect();
    let warnings = new.into_iter().filter_map(|(_, name)| {
        let first = *firsts.entry(names::looks(name)).or_insert(name);
        (first != name).then(|| format!("the bot \"{name}\" looks much like \"{first}\""))
    });
    warnings.collect()
}

impl Roll {
    fn of(record: &Record) -> Self {
        let owners = record.entrants.iter().enumerate().flat_map(|(index, entrant)| {
            entrant.names().map(move |name| (names::folded(name), index))
        });
        let (entrants, round) = (record.entrants.clone(), record.rounds_drawn());
        Self { entrants, owners: owners.collect(), round, news: Vec::new() }
    }

    fn owner(&self, name: &str) -> Option<usize> {
        self.owners.get(&names::folded(name)).copied()
    }

    /// Makes `bot` the entrant at `index`, or a new one, unless its name is another's.
    fn accept(&mut self, index: Option<usize>, folder: &str, bot: FolderBot) -> Result<(), String> {
        let FolderBot { name, command, version } = bot;
        let index = index.unwrap_or(self.entrants.len());
        if *self.owners.entry(names::folded(&name)).or_insert(index) != index {
            return Err(format!("bot.toml: the name \"{name}\" is taken, so choose another"));
        }
        if index == self.entrants.len() {
            self.news.push(format!("{name} is entered, from the folder {folder}"));
            self.entrants.push(Contestant::person(&name));
        }
        let entrant = &mut self.entrants[index];
        let former_names = entrant.names().filter(|former| **former != name).cloned().collect();
        if let Some(old) = &entrant.submission {
            if old.is_missing {
                self.news.push(format!("{} is back", entrant.name));
            }
            if entrant.name != name {
                self.news.push(format!("{} is now called {name}", entrant.name));
            }
            if old.version != version && self.round > 0 {
                self.news.push(format!("{name} is updated"));
                entrant.update_in(self.round);
            }
        }
        let (folder, problem, is_missing) = (folder.to_owned(), None, false);
        entrant.submission =
            Some(Submission { folder, version, problem, is_missing, former_names });
        (entrant.name, entrant.driver) = (name, Some(Driver::Command(command)));
        Ok(())
    }

    fn miss(&mut self, index: usize) {
        let Contestant { name, submission, .. } = &mut self.entrants[index];
        if let Some(kept) = submission.as_mut().filter(|kept| !kept.is_missing) {
            self.news.push(format!("{name} sits out, since the folder {} has gone", kept.folder));
            (kept.problem, kept.is_missing) = (None, true);
        }
    }
}
