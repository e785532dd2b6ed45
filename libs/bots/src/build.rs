//! Running a bot's `build` command.
//!
//! In the sandbox a build writes only to memory, of which it has a fixed amount. What it has made comes
//! back as a tar archive, which deserves no more trust than the bot does.

use std::path::Path;
use std::time::{Duration, Instant};

use latehome_formats::printable_lines;

use crate::pipes::{Heard, Pipes, Threaded};
use crate::process::Process;
use crate::program::{POLL, excerpt};
use crate::usage::Usage;
use crate::{BotCommand, Limits, StartError, are_stopped, sandbox};

/// Compilers need more than most bots do.
const MEMORY_MIB: u64 = 2048;
/// How often the memory that a build holds is added up.
const WEIGH_EVERY: Duration = Duration::from_millis(250);
/// The exit status with which a shell says that it found no such program.
const NOT_FOUND: i32 = 127;
/// Builds a copy of the files, and archives the result with copies in place of any links.
const IN_SANDBOX: &str =
    r#"cp -R "$1/." . && sh -c "$2" >&2 </dev/null && exec tar -ch --hard-dereference -f - ."#;

/// How a build is run.
#[derive(Clone, Copy, Debug)]
pub struct BuildRules {
    /// Without the sandbox, a build changes its folder in place, and can do all that this user can.
    pub sandbox: bool,
    /// How long it may take.
    pub patience: Duration,
}

/// What a build that succeeded has left.
#[derive(Debug)]
pub struct Built {
    /// What it printed.
    pub output: String,
    /// Its folder afterwards, as a tar archive, if it ran in the sandbox.
    pub archive: Option<Vec<u8>>,
}

/// Why there is no [`Built`].
#[derive(Debug)]
pub enum BuildError {
    /// This machine is at fault, and the bot isn't.
    Machine(String),
    /// The bot is at fault.
    Failed {
        /// What went wrong, in this program's words.
        why: String,
        /// What the build printed.
        output: String,
    },
}

/// Has a shell run `line` on the files in `folder`. An archive may have `most_bytes`.
pub fn build(
    line: &str,
    folder: &Path,
    rules: BuildRules,
    most_bytes: usize,
) -> Result<Built, BuildError> {
    let unstarted = |error| match error {
        StartError::Machine(shortage) => BuildError::Machine(shortage.cause),
        other => BuildError::Failed { why: other.to_string(), output: String::new() },
    };
    let command = command(line, rules.sandbox).at_home(folder);
    let (process, streams) = Process::start(&command, true).map_err(unstarted)?;
    let mut pipes =
        Threaded::open(streams).map_err(|it| unstarted(StartError::of(&command, &it)))?;
    pipes.close_input();
    let mut written = Vec::new();
    let ended = follow(&process, &mut pipes, rules, most_bytes, &mut written);
    drop(process);
    if are_stopped() {
        return Err(BuildError::Machine("the build was interrupted".to_owned()));
    }
    let text =
        |bytes: &[u8]| printable_lines(&String::from_utf8_lossy(bytes).replace('\t', "    "));
    let errors = text(&pipes.take_last_of_log());
    let (output, archive) = match written.strip_prefix(b"\n") {
        _ if !rules.sandbox => (text(&written) + &errors, None),
        // A sandbox writes an empty line to say that it stands.
        Some(archive) => (errors, Some(archive.to_vec())),
        None => {
            let last_words = excerpt(errors.lines().last().unwrap_or_default(), 200);
            return Err(BuildError::Machine(sandbox::explain_failure(&last_words)));
        }
    };
    let why = match ended {
        Ok(Some(0)) => return Ok(Built { output, archive }),
        Ok(Some(NOT_FOUND)) if rules.sandbox => missing_program(line),
        Ok(_) if rules.sandbox && output.contains("No space left on device") => {
            format!("its build wrote more than {} MiB", sandbox::BUILD_BYTES >> 20)
        }
        Ok(Some(status)) => format!("its build failed, with exit status {status}"),
        Ok(None) => "its build was killed".to_owned(),
        Err(limit) => limit,
    };
    Err(BuildError::Failed { why, output })
}

fn command(line: &str, sandbox: bool) -> BotCommand {
    let (program, words, limits) = match sandbox {
        true => {
            let limits = Limits { memory_mib: Some(MEMORY_MIB), ..Limits::CONTAINED };
            ("sh", vec!["-c", IN_SANDBOX, "sh", sandbox::SOURCE, line], limits)
        }
        false if cfg!(windows) => ("cmd", vec!["/C", line], Limits::default()),
        false => ("sh", vec!["-c", line], Limits::default()),
    };
    let shell: BotCommand = program.parse().expect("it is one word");
    let arguments = words.into_iter().map(str::to_owned).collect();
    BotCommand { arguments, is_build: true, ..shell.limited(limits) }
}

/// Collects the standard output in `written` until the build exits, and gives its exit status, if it has
/// one. It fails as soon as the build breaks a limit.
fn follow(
    process: &Process,
    pipes: &mut Threaded,
    rules: BuildRules,
    most_bytes: usize,
    written: &mut Vec<u8>,
) -> Result<Option<i32>, String> {
    let (began, mut weighed) = (Instant::now(), Instant::now());
    let mut is_silent = false;
    while !are_stopped() {
        match is_silent {
            true => std::thread::sleep(POLL / 10),
            false => Threaded::wait(&mut [&mut *pipes], POLL),
        }
        match pipes.receive() {
            Heard::Line(bytes) => written.extend(bytes),
            Heard::End => is_silent = true,
            Heard::Nothing => {}
        }
        if is_silent && let Some(status) = process.exit_status() {
            return Ok(status.code());
        }
        if written.len() > most_bytes {
            return Err("its build left more than a bot may have: have it delete the rest".into());
        }
        if began.elapsed() > rules.patience {
            return Err(format!("its build took over {} s", rules.patience.as_secs_f64()));
        }
        if rules.sandbox && weighed.elapsed() > WEIGH_EVERY {
            weighed = Instant::now();
            if Usage::of(process.id()).holds_more_than(MEMORY_MIB) {
                return Err(format!("its build used more than {MEMORY_MIB} MiB of memory"));
            }
        }
    }
    Ok(None)
}

/// Says that `line` needs a program that the sandbox lacks, and why if that is known.
fn missing_program(line: &str) -> String {
    let program = line.split_whitespace().next().unwrap_or_default();
    let is_hidden = !program.contains('/')
        && which::which(program).is_ok()
        && which::which_in(program, Some(sandbox::search_path()), "/").is_err();
    match is_hidden {
        true => format!(
            "its build needs `{program}`, which the server has only where the sandbox can't see it: \
             the organiser must install it in /usr or /opt"
        ),
        false => "its build needs a program that the server doesn't have".to_owned(),
    }
}
