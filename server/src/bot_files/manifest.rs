//! `bot.toml`: what a bot is called, and how it is built and run.

use std::path::Path;

use latehome_bots::BotCommand;
use latehome_formats::{FileError, Keys, TomlFile};
use latehome_shared::names;

use super::BotFiles;
use crate::tournament::fault_in_name;

pub(crate) const MANIFEST: &str = "bot.toml";
pub(super) const FORMAT: u32 = 1;
const LONGEST: usize = 64 << 10;
/// How many of a `bot.toml`'s faults are told at once.
const MOST_FAULTS: usize = 5;

#[derive(Debug)]
pub(crate) struct Manifest {
    pub(crate) name: String,
    pub(crate) command: BotCommand,
    /// A line for the shell, which is run once for each version.
    pub(crate) build: Option<String>,
}

impl BotFiles {
    /// What the `bot.toml` says. With a name `given`, the bot has that one, whatever the file calls it.
    pub(crate) fn manifest(&self, given: Option<&str>) -> Result<Manifest, String> {
        let bytes = self.file(MANIFEST).ok_or(format!("it has no {MANIFEST}"))?;
        if bytes.len() > LONGEST {
            return Err(format!("{MANIFEST}: it is over {} KiB", LONGEST >> 10));
        }
        let file = TomlFile::from_bytes(Path::new(MANIFEST), bytes).map_err(|it| it.to_string())?;
        let (manifest, faults) = file.survey(FORMAT, |keys| read(keys, given));
        manifest.flatten().filter(|_| faults.is_empty()).ok_or_else(|| {
            Vec::from_iter(faults.iter().take(MOST_FAULTS).map(FileError::to_string)).join(". ")
        })
    }
}

fn read(keys: &mut Keys<'_>, given: Option<&str>) -> Option<Manifest> {
    let name = match given {
        Some(name) => {
            keys.optional::<String>("name");
            Some(name.to_owned())
        }
        None => keys.required::<String>("name").map(|name| names::tidy(&name)),
    };
    if let Some(problem) = name.as_deref().and_then(fault_in_name) {
        keys.fault("name", problem);
    }
    let build = keys.optional::<String>("build").filter(|line| !line.trim().is_empty());
    if build.as_ref().is_some_and(|line| line.contains('\0')) {
        keys.fault("build", "`build` can't have a NUL in it");
    }
    let command = keys.required::<String>("command")?.parse();
    let command = command.map_err(|why| keys.fault("command", format!("`command`: {why}"))).ok()?;
    Some(Manifest { name: name?, command, build })
}
