//! Trying a bot before an event, so that a slip in its command doesn't cost it a race.

use std::sync::Arc;
use std::time::{Duration, Instant};

use latehome_shared::map::Course;
use latehome_shared::race::{Fleet, ShipId};
use latehome_shared::time::Tick;

use crate::program::{Program, excerpt};
use crate::{BotCommand, StartError, protocol};

/// How long a trial waits for the first answer. A race waits much longer.
const WAIT: Duration = Duration::from_secs(3);

/// What a bot that started did with its first question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trial {
    /// It answered, or was still thinking.
    Passed,
    /// It exited without a word. This is the last line of its standard error, which may be empty.
    Exited(String),
    /// It gave an answer for which a race would retire it, for this reason.
    Misspoke(String),
}

/// Starts `command`, asks it about the first tick of a race on `course`, and kills it.
pub fn trial(command: &BotCommand, course: &Arc<Course>) -> Result<Trial, StartError> {
    let (mut program, id) = (Program::start(command, true)?, ShipId(0));
    let ship = Fleet::standard(course.clone(), 1).start_of(id);
    program.tell(protocol::race(id, course.map()));
    program.tell(protocol::tick(Tick(0), &[ship], course));
    Ok(match program.answer(Tick(0), Instant::now() + WAIT) {
        Ok(_) => Trial::Passed,
        Err(retired) if program.has_spoken() => Trial::Misspoke(retired.why),
        Err(_) => {
            let log = program.finish(false);
            let log = String::from_utf8_lossy(&log);
            Trial::Exited(excerpt(log.trim_end().lines().last().unwrap_or(""), 200))
        }
    })
}
