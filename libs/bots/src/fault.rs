//! What can go wrong with a bot, and whose fault it is.

use std::io;
use std::time::Duration;

use latehome_formats::open_files;
use latehome_shared::time::Tick;

use crate::{BotCommand, post_mortem};

/// This machine lacks the files, memory, processes or sandbox to start a bot. The bot isn't to blame, so a
/// race that lacks it mustn't count.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this machine can't start `{program}`: {cause}")]
pub struct Shortage {
    program: String,
    pub(crate) cause: String,
}

impl Shortage {
    pub(crate) fn new(bot: &BotCommand, cause: String) -> Self {
        Self { program: bot.program.clone(), cause }
    }

    pub(crate) fn uncopied(bot: &BotCommand, error: &io::Error) -> Self {
        let why = open_files::blame(error).unwrap_or_else(|| error.to_string());
        Self::new(bot, format!("its files can't be copied: {why}"))
    }
}

/// Why a bot's program didn't start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StartError {
    /// This machine is at fault, and the bot isn't.
    #[error(transparent)]
    Machine(#[from] Shortage),
    /// The bot's command is at fault. This has its first word, and what is wrong.
    #[error("can't run `{0}`: {1}")]
    Bot(String, &'static str),
}

impl StartError {
    /// Sorts an error from starting `bot`, whose program exists. An error that isn't known to be the
    /// bot's is put down to the machine, since that holds a race and doesn't decide it.
    pub(crate) fn of(bot: &BotCommand, error: &io::Error) -> Self {
        /// `ENOEXEC`, or `ERROR_BAD_EXE_FORMAT` and `ERROR_EXE_MACHINE_TYPE_MISMATCH`.
        const NOT_A_PROGRAM: &[i32] = if cfg!(windows) { &[193, 216] } else { &[8] };
        let cause = match error.kind() {
            _ if error.raw_os_error().is_some_and(|code| NOT_A_PROGRAM.contains(&code)) => {
                "it isn't a program for this system. A script needs a first line such as \
                 `#!/usr/bin/env python3`, or its interpreter's name before it in the command"
            }
            _ if has_unusable_interpreter(error) => {
                "the interpreter that it names is itself, or isn't a program"
            }
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => {
                post_mortem::broken_script(bot)
                    .unwrap_or("the interpreter or the loader that it names is missing")
            }
            io::ErrorKind::PermissionDenied => "this user isn't allowed to run it",
            io::ErrorKind::InvalidInput
            | io::ErrorKind::InvalidFilename
            | io::ErrorKind::ArgumentListTooLong => "the system refuses its arguments",
            _ => {
                let cause = open_files::blame(error).unwrap_or_else(|| error.to_string());
                return Self::Machine(Shortage::new(bot, cause));
            }
        };
        bot.unrunnable(cause)
    }
}

/// Whether `error` is one that `execve` gives for a script's or an ELF file's interpreter. If these
/// were put down to the machine, one author could hold up a league.
fn has_unusable_interpreter(error: &io::Error) -> bool {
    #[cfg(target_os = "linux")]
    const CODES: &[i32] =
        &[nix::libc::ELOOP, nix::libc::ELIBBAD, nix::libc::EISDIR, nix::libc::EIO];
    #[cfg(not(target_os = "linux"))]
    const CODES: &[i32] = &[];
    error.raw_os_error().is_some_and(|code| CODES.contains(&code))
}

/// A bot takes no further part in a race. Its ship coasts.
///
/// Its text is the `fault` in the results, which anyone may read. So it never quotes the bot, whose
/// output may hold its author's secrets, or whatever it has found.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("retired at tick {tick}: {cause}")]
pub(crate) struct Retired {
    pub(crate) tick: Tick,
    pub(crate) cause: Cause,
}

/// Why a bot is retired.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Cause {
    #[error("it exited or closed its output, after {lines} lines")]
    Exited { lines: u64 },
    /// What a post-mortem has found.
    #[error("{0}")]
    DiedOf(String),
    /// `in_full` quotes the line and says what is wrong with it, for the bot's author.
    #[error("line {number} of its output isn't the answer that was due: its log says why")]
    WrongLine { number: u64, in_full: String },
    #[error("{0}")]
    Other(String),
}

impl Retired {
    pub(crate) fn new(tick: Tick, cause: impl ToString) -> Self {
        Self { tick, cause: Cause::Other(cause.to_string()) }
    }

    pub(crate) fn hung(tick: Tick, waited: Duration) -> Self {
        Self::new(tick, format!("it gave no answer in {} s", waited.as_secs_f64()))
    }
}
