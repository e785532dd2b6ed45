//! Trying a bot before an event, so that a slip in its command doesn't cost it a race.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;
use std::time::{Duration, Instant};

use latehome_shared::arena::Arena;
use latehome_shared::fleet::Fleet;
use latehome_shared::flight::ShipId;
use latehome_shared::map::Course;
use latehome_shared::outcome::Standing;
use latehome_shared::pilot::{PilotKind, Surroundings};
use latehome_shared::structure::Structures;
use latehome_shared::time::{TICKS_PER_SECOND, Tick};

use crate::fault::Cause;
use crate::files::FolderCopy;
use crate::pipes::Threaded;
use crate::program::Program;
use crate::{BotCommand, Driver, Limits, PATIENCE, Shortage, StartError, offline, protocol};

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

/// What came of a [`trial_race`]. It may quote the bot, so it isn't for the public.
#[derive(Debug)]
pub struct TrialRace {
    /// Why the bot was retired, if it was.
    pub fault: Option<String>,
    /// The end of its standard error.
    pub log: Vec<u8>,
    /// How long the race lasted, on Earth's clock.
    pub seconds: f64,
    /// How the bot did, unless the race was cut short.
    pub result: Option<Standing>,
}

/// Races `command` against the rookie on `course`, for no more than `longest` after its first answer.
pub fn trial_race(
    command: &BotCommand,
    course: Arc<Course>,
    longest: Duration,
) -> Result<TrialRace, StartError> {
    // The bot has the second ship, so that one which takes the first for its own does as badly as it would.
    let (rookie, bot) = (Driver::BuiltIn(PilotKind::Rookie), Driver::Command(command.clone()));
    let field = [("Rookie".to_owned(), rookie), ("Bot".to_owned(), bot)];
    let (answered, was_cut_short) = (OnceCell::new(), Cell::new(false));
    let goes_on = |tick| {
        was_cut_short.set(tick > Tick(0) && answered.get_or_init(Instant::now).elapsed() > longest);
        !was_cut_short.get()
    };
    let fleet = Fleet::standard(course, field.len());
    let (mut flown, mut unstarted) = offline::fly_once(&fleet, &field, goes_on, PATIENCE, false)?;
    unstarted.pop().map_or(Ok(()), Err)?;
    let result = flown.replay.results.into_iter().find(|it| it.name == field[1].0);
    Ok(TrialRace {
        fault: flown.faults.into_values().next(),
        log: flown.notes.pop().map(|(_, notes)| notes.log).unwrap_or_default(),
        seconds: f64::from(flown.replay.end.0) / f64::from(TICKS_PER_SECOND),
        result: result.filter(|_| !was_cut_short.get()),
    })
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
