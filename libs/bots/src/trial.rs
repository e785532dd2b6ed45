//! Trying a bot before an event, so that a slip in its command doesn't cost it a race.

use std::sync::Arc;
use std::time::{Duration, Instant};

use latehome_shared::arena::Arena;
use latehome_shared::map::Course;
use latehome_shared::pilot::Surroundings;
use latehome_shared::race::{Fleet, ShipId};
use latehome_shared::structure::Structures;
use latehome_shared::time::Tick;

use crate::files::FolderCopy;
use crate::pipes::Threaded;
use crate::program::Program;
use crate::{BotCommand, Shortage, StartError, protocol};

/// How long a trial waits for the first answer. A race waits much longer.
const WAIT: Duration = Duration::from_secs(3);

/// What a bot that started did with its first question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trial {
    /// It answered, or was still thinking.
    Passed,
    /// It exited without a word. This is the last line of its standard error, which may be empty.
    Exited(String),
    /// It gave an answer or broke a limit, so that a race would retire it for this reason.
    Misspoke(String),
}

/// Starts `command`, asks it about the first tick of a race on `course`, and kills it.
pub fn trial(command: &BotCommand, course: &Arc<Course>) -> Result<Trial, StartError> {
    let (mut program, id) = (Program::<Threaded>::start(command, true)?, ShipId(0));
    let fleet = Fleet::standard(course.clone(), 1);
    let (ship, arena) = (fleet.start_of(id), Arena::new(&fleet));
    let structures = Structures::at_start(course);
    let around = Surroundings { shots: &[], arena: arena.as_ref(), structures: Some(&structures) };
    program.tell(protocol::race(id, course));
    program.tell(protocol::tick(Tick(0), &[ship], around, course));
    Ok(match program.answer(Tick(0), Instant::now() + WAIT) {
        Ok(_) => Trial::Passed,
        Err(_) if program.has_left_in_silence() => Trial::Exited(program.last_words()),
        Err(retired) => Trial::Misspoke(retired.why),
    })
}

/// As [`trial`], from a copy of its files, which is how a worker would run it.
pub fn trial_of_copy(command: &BotCommand, course: &Arc<Course>) -> Result<Trial, StartError> {
    let copy = FolderCopy::of(command).map_err(|error| Shortage::uncopied(command, &error))?;
    trial(&command.clone().at_home(copy.path()), course)
}
