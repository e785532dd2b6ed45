//! A bot's folder that is named on the command line, to be raced on this machine.

use std::path::Path;
use std::time::Duration;

use latehome_bots::{BotCommand, BuildRules};
use latehome_shared::names;
use latehome_terminal::Failure;
use tracing::info;

use crate::bot_files::{BotFiles, LaidOut, Manifest, Unusable};

/// An author's own build has no sandbox, and they can interrupt it.
const RULES: BuildRules = BuildRules { sandbox: false, patience: Duration::MAX };

/// A bot that has been built in a temporary copy of its folder, and runs from there while this lasts.
pub(super) struct ReadyBot {
    pub(super) name: String,
    pub(super) command: BotCommand,
    _copy: LaidOut,
}

impl ReadyBot {
    pub(super) fn build(folder: &Path) -> Result<Self, Failure> {
        Self::prepare(folder).map_err(|unusable| match unusable {
            Unusable::Authors(refusal) => {
                Failure::BadInput(format!("{}: {}", folder.display(), refusal.in_brief(usize::MAX)))
            }
            Unusable::Machines(why) => Failure::Failed(why),
        })
    }

    fn prepare(folder: &Path) -> Result<Self, Unusable> {
        let mut files = BotFiles::of_own_folder(folder)?;
        let unnamed = names::clean(&folder.file_name().unwrap_or("bot".as_ref()).to_string_lossy());
        let Manifest { name, command, build } =
            files.manifest(None).or_else(|_| files.manifest(Some(&unnamed)))?;
        if let Some(line) = build {
            info!("Building {name}");
            let (built, output) = files.built(&line, RULES)?;
            output.lines().for_each(|line| info!("{line}"));
            files = built;
        }
        let copy = files.laid_out()?;
        Ok(Self { name, command: command.at_home(&copy.path), _copy: copy })
    }
}
