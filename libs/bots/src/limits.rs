//! What a bot may see and use.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::pipes::Threaded;
use crate::program::Program;
use crate::{BotCommand, StartError, sandbox};

/// What one bot may see and use in one race. By default, anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// Whether it sees only the system and its own files, and no network.
    pub sandbox: bool,
    /// For all its processes together.
    pub memory_mib: Option<u64>,
    /// Its processes and threads at any one time.
    pub processes: Option<u64>,
    /// For the whole race.
    pub thinking: Option<Duration>,
}

impl Limits {
    /// Starts a program under these limits, and says why if this machine can't impose them.
    pub fn check_machine(self) -> Result<(), String> {
        if !self.need_linux() {
            return Ok(());
        }
        let command = "true".parse::<BotCommand>()?.limited(self);
        Program::<Threaded>::start(&command, true).map(drop).map_err(|error| match error {
            StartError::Machine(shortage) => shortage.cause,
            other => other.to_string(),
        })
    }

    /// Fails if there is to be a sandbox, and `folder` would be in plain sight inside it.
    pub fn check_hides(self, folder: &Path) -> Result<(), String> {
        match sandbox::system_folder_of(folder).filter(|_| self.sandbox) {
            None => Ok(()),
            Some(system) => Err(format!(
                "the sandbox shows every bot {system}, and {} is inside that: move it elsewhere",
                folder.display()
            )),
        }
    }

    /// Whether there is any but the one on thinking, which every system can keep.
    pub(crate) fn need_linux(self) -> bool {
        self.sandbox || self.caps().is_some()
    }

    /// The caps on memory and processes in words, if there are any.
    pub(crate) fn caps(self) -> Option<String> {
        let memory = self.memory_mib.map(|mib| format!("{mib} MiB"));
        let processes = self.processes.map(|most| format!("{most} processes"));
        memory.into_iter().chain(processes).reduce(|first, second| format!("{first} and {second}"))
    }
}
