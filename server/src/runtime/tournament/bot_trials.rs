//! Trying a tournament's bots before it begins.

use latehome_bots::{BotCommand, Driver, StartError, Trial};
use latehome_formats::map::BuiltIn;
use latehome_terminal::Failure;
use rayon::prelude::*;
use tracing::warn;

use super::file::TournamentFile;
use super::limits;

const ONLY_NAMED: &str = "a [[bot]] has only the files and folders that its command names";

/// Starts each command, and asks it about one tick. It fails, naming them all, if any can't be run
/// or exits without a word. A wrong answer gets a warning.
pub(crate) fn try_all(file: &TournamentFile) -> Result<(), Failure> {
    limits::check_hidden(file.limits, &[&file.folder])?;
    limits::check_machine(file.limits)?;
    let course = BuiltIn::TUTORIAL.course();
    let verdict = |(name, command): (&str, BotCommand)| match latehome_bots::trial(
        &command.clone().limited(file.limits),
        &course,
    ) {
        Ok(Trial::Passed) => None,
        Ok(Trial::Misspoke(why)) => {
            warn!("the bot {name} would be retired: {why}");
            None
        }
        Ok(Trial::Exited(last_words)) => {
            let said = if last_words.is_empty() {
                String::new()
            } else {
                format!(", saying: {last_words}")
            };
            let hint = match file.limits.sandbox && !command.owns_folder() {
                true => format!(" (in the sandbox, {ONLY_NAMED})"),
                false => String::new(),
            };
            Some(format!(
                "the bot {name}: `{}` exits before its first answer{said}{hint}",
                command.line()
            ))
        }
        Err(StartError::Machine(shortage)) => {
            warn!("the bot {name} wasn't tried: {shortage}");
            None
        }
        Err(error) => Some(format!("the bot {name}: {error}")),
    };
    conclude(commands(file).into_par_iter().filter_map(verdict).collect())
}

/// Fails if a `[[bot]]` runs here, but wouldn't with only the files that a worker is sent. In a
/// sandbox it has the same files wherever it runs.
pub(super) fn try_copies(file: &TournamentFile) -> Result<(), Failure> {
    let course = BuiltIn::TUTORIAL.course();
    let verdict = |(name, command): (&str, BotCommand)| {
        if file.limits.sandbox || command.owns_folder() {
            return None;
        }
        let command = command.limited(file.limits);
        let why = match latehome_bots::trial_of_copy(&command, &course) {
            Ok(Trial::Exited(last_words)) => last_words,
            Err(error @ StartError::Bot { .. }) => error.to_string(),
            _ => return None,
        };
        (latehome_bots::trial(&command, &course) == Ok(Trial::Passed)).then(|| {
            format!("the bot {name} runs here, but wouldn't on a worker, where {ONLY_NAMED}: {why}")
        })
    };
    conclude(commands(file).into_par_iter().filter_map(verdict).collect())
}

fn conclude(faults: Vec<String>) -> Result<(), Failure> {
    if latehome_bots::are_stopped() {
        return Err(Failure::Failed("interrupted".to_owned()));
    }
    if faults.is_empty() { Ok(()) } else { Err(Failure::BadInput(faults.join("\nerror: "))) }
}

/// Each different command, with the name of a bot that has it.
fn commands(file: &TournamentFile) -> Vec<(&str, BotCommand)> {
    let mut seen = std::collections::BTreeSet::new();
    let commands = file.entrants.iter().filter_map(|entrant| match &entrant.driver {
        Some(Driver::Command(command)) if seen.insert(command.line()) => {
            Some((entrant.name.as_str(), command.clone().within(&file.folder)))
        }
        _ => None,
    });
    commands.collect()
}
