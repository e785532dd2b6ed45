//! Trying a tournament's bots before it begins.

use latehome_bots::{BotCommand, Driver, StartError, Trial};
use latehome_formats::map::BuiltIn;
use latehome_terminal::Failure;
use rayon::prelude::*;
use tracing::warn;

use super::file::TournamentFile;
use super::limits;
use crate::tournament::folder::Folder;

const ONLY_NAMED: &str = "a [[bot]] has only the files and folders that its command names";

/// Starts each command, and asks it about one tick. It fails, naming them all, if any can't be run
/// or exits without a word. A wrong answer gets a warning.
pub(crate) fn try_all(file: &TournamentFile, copies: &Folder) -> Result<(), Failure> {
    limits::check_hidden(file.limits, &file.folders())?;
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
    let commands = [commands(file), folder_commands(file, copies)].concat();
    conclude(commands.into_par_iter().filter_map(verdict).collect())
}

/// Fails if a `[[bot]]` runs here, but wouldn't with only the files that a worker is sent. In a
/// sandbox it has the same files wherever it runs.
pub(super) fn try_copies(file: &TournamentFile) -> Result<(), Failure> {
    let course = BuiltIn::TUTORIAL.course();
    let verdict = |(name, command): (&str, BotCommand)| {
        if file.limits.sandbox {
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

/// Each different command of a `[[bot]]`, with the name of a bot that has it.
fn commands(file: &TournamentFile) -> Vec<(&str, BotCommand)> {
    let mut seen = std::collections::BTreeSet::new();
    let commands = file.entrants.iter().filter_map(|entrant| match &entrant.driver {
        Some(Driver::Command(command))
            if entrant.submission.is_none() && seen.insert(command.line()) =>
        {
            Some((entrant.name.as_str(), command.clone().within(&file.folder)))
        }
        _ => None,
    });
    commands.collect()
}

/// The command of each bot that has a folder, to be run in its copy.
fn folder_commands<'a>(file: &'a TournamentFile, copies: &Folder) -> Vec<(&'a str, BotCommand)> {
    let commands = file.entrants.iter().filter_map(|entrant| {
        let Some(Driver::Command(command)) = &entrant.driver else { return None };
        let copy = copies.bot_copy(&entrant.submission.as_ref()?.version);
        Some((entrant.name.as_str(), command.clone().at_home(&copy)))
    });
    commands.collect()
}
