//! Trying a tournament's bots before it begins.

use std::collections::HashSet;

use latehome_bots::{BotCommand, Limits, StartError, TrialResult};
use latehome_formats::map::BuiltIn;
use latehome_terminal::Failure;
use rayon::prelude::*;
use tracing::warn;

use super::file::TournamentFile;
use super::limits;
use crate::tournament::Folder;

const ONLY_NAMED: &str = "a [[bot]] has only the files and folders that its command names";

/// Starts each command, and asks it about one tick. It fails, naming them all, if any can't be run
/// or dies before it answers. A wrong answer gets a warning.
pub(crate) fn try_all(file: &TournamentFile, copies: &Folder) -> Result<(), Failure> {
    limits::check_hidden(&file.bots, None)?;
    limits::check_machine(&file.bots)?;
    let course = BuiltIn::TUTORIAL.course();
    let fault = |(name, command): (&str, BotCommand)| {
        let exits = format!("the bot {name}: `{}` exits before its first answer", command.line);
        match latehome_bots::trial(&command, &course) {
            Ok(TrialResult::Passed | TrialResult::Unanswered) => None,
            Ok(TrialResult::Retired(why)) => {
                warn!("the bot {name} would be retired: {why}");
                None
            }
            Ok(TrialResult::DiedOf(cause)) => Some(format!("{exits}, because {cause}")),
            Ok(TrialResult::Exited(last_words)) => {
                let saying = if last_words.is_empty() { "" } else { ", saying: " };
                Some(format!("{exits}{saying}{last_words}{}", how_sandbox_differs(&command)))
            }
            Err(StartError::Machine(shortage)) => {
                warn!("the bot {name} wasn't tried: {shortage}");
                None
            }
            Err(error) => Some(format!("the bot {name}: {error}")),
        }
    };
    conclude(commands(file, copies).into_par_iter().filter_map(fault).collect())
}

/// Remarks in brackets on why `command` might fail in its sandbox, and yet run in the organiser's shell.
fn how_sandbox_differs(command: &BotCommand) -> String {
    let mut remarks = String::new();
    if command.limits.sandbox && !command.owns_folder {
        remarks += &format!(" (in the sandbox, {ONLY_NAMED})");
    }
    let outside = command.clone().limited(Limits::default()).locate();
    if let (Ok(inside), Ok(outside)) = (command.locate(), outside)
        && inside != outside
    {
        let (inside, outside) = (inside.display(), outside.display());
        remarks += &format!(" (the sandbox runs {inside}, as it doesn't show {outside})");
    }
    remarks
}

/// Fails if a `[[bot]]` runs here, but wouldn't with only the files that a worker is sent. In a
/// sandbox it has the same files wherever it runs.
pub(super) fn try_copies(file: &TournamentFile) -> Result<(), Failure> {
    if file.bots.listed.sandbox {
        return Ok(());
    }
    let course = BuiltIn::TUTORIAL.course();
    let fault = |(name, command): (&str, BotCommand)| {
        let why = match latehome_bots::trial_of_copy(&command, &course) {
            Ok(TrialResult::Exited(why) | TrialResult::DiedOf(why)) => why,
            Err(error @ StartError::Bot(..)) => error.to_string(),
            _ => return None,
        };
        let here = latehome_bots::trial(&command, &course);
        matches!(here, Ok(TrialResult::Passed | TrialResult::Unanswered)).then(|| {
            format!("the bot {name} runs here, but wouldn't on a worker, where {ONLY_NAMED}: {why}")
        })
    };
    conclude(commands(file, &Folder::default()).into_par_iter().filter_map(fault).collect())
}

fn conclude(faults: Vec<String>) -> Result<(), Failure> {
    if latehome_bots::are_stopped() {
        return Err(Failure::Failed("interrupted".to_owned()));
    }
    if faults.is_empty() { Ok(()) } else { Err(Failure::BadInput(faults.join("\nerror: "))) }
}

/// Each different command as it is run, with the name of a bot that has it.
fn commands<'a>(file: &'a TournamentFile, copies: &Folder) -> Vec<(&'a str, BotCommand)> {
    let mut seen = HashSet::new();
    let commands = file.entrants.iter().filter_map(|entrant| {
        let command = file.bots.command_of(entrant, copies)?;
        (command.owns_folder || seen.insert(command.line.clone()))
            .then_some((&*entrant.name, command))
    });
    commands.collect()
}
