//! Trying a bot before an event, so that a slip in its command doesn't cost it a race.

use std::sync::Arc;
use std::time::{Duration, Instant};

use latehome_shared::arena::Arena;
use latehome_shared::fleet::Fleet;
use latehome_shared::flight::ShipId;
use latehome_shared::map::Course;
use latehome_shared::pilot::Surroundings;
use latehome_shared::structure::Structures;
use latehome_shared::time::Tick;

use crate::fault::Cause;
use crate::files::FolderCopy;
use crate::pipes::Threaded;
use crate::program::Program;
use crate::{BotCommand, Limits, Shortage, StartError, protocol};

/// How long a trial waits for the first answer. A race waits much longer.
const WAIT: Duration = Duration::from_secs(3);

/// What a bot that started did with its first question. It may quote the bot, so it isn't for the public.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TrialResult {
    /// It answered.
    Passed,
    /// It was still thinking when the trial ended, which a race would allow.
    Unanswered,
    /// It exited without an answer. This is the last line of its standard error, which may be empty.
    Exited(String),
    /// It died, and this is known to be why.
    DiedOf(String),
    /// It gave a wrong answer or broke a limit, so that a race would retire it for this reason.
    Retired(String),
}

/// Starts `command`, asks it about the first tick of a race on `course`, and kills it.
pub fn trial(command: &BotCommand, course: &Arc<Course>) -> Result<TrialResult, StartError> {
    let verdict = ask_once(command, course)?;
    if !matches!(verdict, TrialResult::Exited(_) | TrialResult::Unanswered) {
        return Ok(verdict);
    }
    // Some programs exit or hang without a word when they are refused memory or a thread. So a bot that
    // fails under a cap below the default gets another try with the default.
    let (limits, usual) = (command.limits, Limits::CONTAINED);
    let raised = |own: Option<u64>, usual| own.and(own.max(usual));
    let memory = Limits { memory_mib: raised(limits.memory_mib, usual.memory_mib), ..limits };
    let processes = Limits { processes: raised(limits.processes, usual.processes), ..limits };
    for (key, looser) in [("memory_mib", memory), ("processes", processes)] {
        if looser != limits
            && ask_once(&command.clone().limited(looser), course)? == TrialResult::Passed
        {
            let hung =
                format!("it gave no answer in {} s, but did with a higher `{key}`", WAIT.as_secs());
            return Ok(match verdict {
                TrialResult::Unanswered => TrialResult::Retired(hung),
                _ => TrialResult::DiedOf(format!("`{key}` is too low for it")),
            });
        }
    }
    Ok(verdict)
}

/// As [`trial`], from a copy of its files, which is how a worker would run it.
pub fn trial_of_copy(
    command: &BotCommand,
    course: &Arc<Course>,
) -> Result<TrialResult, StartError> {
    let copy = FolderCopy::of(command).map_err(|error| Shortage::uncopied(command, &error))?;
    trial(&command.clone().at_home(copy.path()), course)
}

fn ask_once(command: &BotCommand, course: &Arc<Course>) -> Result<TrialResult, StartError> {
    let (mut program, id) = (Program::<Threaded>::start(command, true)?, ShipId(0));
    let fleet = Fleet::standard(course.clone(), 1);
    let (ship, arena) = (fleet.start_of(id), Arena::new(&fleet));
    let structures = Structures::at_start(course);
    let around = Surroundings { shots: &[], arena: arena.as_ref(), structures: Some(&structures) };
    program.tell(protocol::race(id, course));
    program.ask(Tick(0), protocol::tick(Tick(0), &[ship], around, course));
    let retired = match program.answer(Tick(0), Instant::now() + WAIT) {
        Ok(Some(_)) => return Ok(TrialResult::Passed),
        Ok(None) => return Ok(TrialResult::Unanswered),
        Err(retired) => retired,
    };
    Ok(match retired.cause {
        Cause::Exited { .. } => TrialResult::Exited(program.last_words()),
        Cause::DiedOf(cause) => TrialResult::DiedOf(cause),
        Cause::WrongLine { in_full, .. } => TrialResult::Retired(in_full),
        other => TrialResult::Retired(other.to_string()),
    })
}
