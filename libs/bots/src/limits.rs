//! What a bot may see and use.

use std::path::Path;
use std::time::Duration;

use latehome_shared::time::{TICKS_PER_SECOND, Tick};
use serde::{Deserialize, Serialize};

use crate::pipes::Threaded;
use crate::program::Program;
use crate::{BotCommand, StartError, sandbox};

const TICKS_PER_MINUTE: u32 = 60 * TICKS_PER_SECOND;
const MOST_SECONDS: f64 = 86_400.0;

/// What one bot may see and use in one race. By default, anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// Whether the bot sees only the system and its own files, and no network.
    pub sandbox: bool,
    /// The most memory that its processes may hold together.
    pub memory_mib: Option<u64>,
    /// The most processes and threads that it may have at one time.
    pub processes: Option<u64>,
    /// The time that it has for thinking, however long the race.
    pub thinking: Option<Duration>,
    /// The time for thinking that it gains as each minute of the race begins.
    pub thinking_per_minute: Option<Duration>,
}

impl Limits {
    /// What other people's bots get, unless the organiser says otherwise.
    pub const CONTAINED: Self = Self {
        sandbox: true,
        memory_mib: Some(1024),
        processes: Some(256),
        thinking: None,
        thinking_per_minute: None,
    };
    /// What `memory_mib` may be.
    pub const MEMORY_MIB: std::ops::RangeInclusive<u64> = 16..=1 << 20;

    /// A time for thinking, from the number that someone gave for it, or what that number must be.
    pub fn thinking_of(seconds: f64) -> Result<Duration, String> {
        match seconds > 0.0 && seconds <= MOST_SECONDS {
            true => Ok(Duration::from_secs_f64(seconds)),
            false => Err(format!("must be over 0, and at most {MOST_SECONDS}")),
        }
    }

    /// All the thinking that a bot may have done by the time that it answers `tick`, if that is limited.
    pub(crate) fn thinking_by(self, tick: Tick) -> Option<Duration> {
        let gained = self.thinking_per_minute.map(|each| each * (1 + tick.0 / TICKS_PER_MINUTE));
        self.thinking.into_iter().chain(gained).reduce(Duration::saturating_add)
    }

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
                "the sandbox shows every bot {}, and {} is inside that: move it elsewhere, such as \
                 into /srv or your home folder",
                system.display(),
                folder.display()
            )),
        }
    }

    /// Whether there is any limit but those on thinking, which every system can keep.
    pub(crate) fn need_linux(self) -> bool {
        self.sandbox || self.memory_mib.is_some() || self.processes.is_some()
    }

    /// The most processes and threads that the kernel allows the bot. Only a sandbox has such a cap.
    pub(crate) fn kernel_processes(self) -> Option<u64> {
        self.processes.or(Self::CONTAINED.processes).filter(|_| self.sandbox)
    }
}
