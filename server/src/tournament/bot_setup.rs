//! Where a tournament's programs are, and what they run under.

use std::path::PathBuf;
use std::time::Duration;

use latehome_bots::{BotCommand, Driver, Limits};

use super::{Contestant, Folder};

#[derive(Clone, Debug, Default)]
pub(crate) struct BotSetup {
    /// The folder that the tournament file is in, which is where each `[[bot]]` runs.
    pub(crate) home: PathBuf,
    /// The limits of a `[[bot]]`, whose command the organiser wrote.
    pub(crate) listed: Limits,
    /// The `bots` folder, if the file names one.
    pub(crate) folders: Option<PathBuf>,
    /// The limits of a bot from that folder, which may be anyone's.
    pub(crate) from_folders: Limits,
    /// How long a bot's `build` may take.
    pub(crate) build_time: Duration,
}

impl BotSetup {
    /// `entrant`'s command as it is run, if they have one. A folder's bot runs from its copy in `data`.
    pub(crate) fn command_of(&self, entrant: &Contestant, data: &Folder) -> Option<BotCommand> {
        let Some(Driver::Command(command)) = entrant.driver.clone() else { return None };
        Some(match &entrant.submission {
            Some(own) => {
                let limits = if own.is_handed_in() { self.of_uploads() } else { self.from_folders };
                command.at_home(&data.bot_copies().join(&own.version)).limited(limits)
            }
            None => command.within(&self.home).limited(self.listed),
        })
    }

    /// The limits of a bot that is handed in. It is contained even where the organiser trusts the folders.
    pub(crate) fn of_uploads(&self) -> Limits {
        let (given, usual) = (self.from_folders, Limits::CONTAINED);
        Limits {
            sandbox: true,
            memory_mib: given.memory_mib.or(usual.memory_mib),
            processes: given.processes.or(usual.processes),
            ..given
        }
    }

    /// The limits that ask the most of a machine, of those that any bot has.
    pub(crate) fn strictest(&self) -> Limits {
        if self.folders.is_some() { self.from_folders } else { self.listed }
    }
}
