//! The words of an order.
//!
//! Anyone with an organiser's link can send these words, so none of them may name a file or a command.

use std::sync::LazyLock;

use clap::{Args, Command, FromArgMatches, Subcommand};
use latehome_terminal::Failure;
use serde::{Deserialize, Serialize};

use super::LinkRequest;
use crate::club::admin::ClubRequest;
use crate::tournament::{Action, Terms, TournamentRequest};

static GRAMMAR: LazyLock<Command> =
    LazyLock::new(|| AdminOrder::augment_args(Command::new("admin").no_binary_name(true)));

#[derive(Clone, Debug, Args, Serialize, Deserialize)]
pub(crate) struct AdminOrder {
    #[command(flatten)]
    pub(crate) terms: Terms,
    /// Print the answer as JSON
    #[arg(long, global = true)]
    pub(crate) json: bool,
    #[command(subcommand)]
    pub(crate) command: AdminCommand,
}

#[derive(Clone, Debug, Subcommand, Serialize, Deserialize)]
pub(crate) enum AdminCommand {
    #[command(flatten)]
    Tournament(TournamentRequest),
    #[command(flatten)]
    Club(ClubRequest),
    #[command(flatten)]
    Links(LinkRequest),
}

impl AdminOrder {
    /// Every order, with its arguments and its help.
    pub(crate) fn grammar() -> &'static Command {
        &GRAMMAR
    }

    /// The order that `words` give, as they would after `admin --data DIR`.
    pub(crate) fn parse(words: &[impl AsRef<str>]) -> Result<Self, Failure> {
        let matches = GRAMMAR.clone().try_get_matches_from(words.iter().map(AsRef::as_ref));
        matches.and_then(|matches| Self::from_arg_matches(&matches)).map_err(|error| {
            let whole = error.to_string();
            let complaint = whole.split("\n\n").next().unwrap_or_default();
            Failure::bad_input(complaint.trim_start_matches("error: "))
        })
    }

    /// Refuses an order that no server could take.
    pub(crate) fn check(&self) -> Result<(), Failure> {
        use TournamentRequest::Rule;
        let Self { terms, command, .. } = self;
        let why = match command {
            AdminCommand::Tournament(Rule(action))
                if action.changes_results() && terms.reason().is_empty() && !terms.dry_run =>
            {
                "this changes results, so say why with --reason"
            }
            AdminCommand::Tournament(Rule(Action::Penalty { seconds, .. }))
                if !seconds.is_finite() =>
            {
                "--seconds must be a number"
            }
            AdminCommand::Tournament(Rule(_)) => return Ok(()),
            _ if terms.is_conditional() => Terms::ONLY_FOR_RULINGS,
            _ => return Ok(()),
        };
        Err(Failure::bad_input(why))
    }
}

impl AdminCommand {
    /// What the command asks of a club, if it means anything to one.
    pub(super) fn for_club(self) -> Option<ClubRequest> {
        Some(match self {
            Self::Club(request) => request,
            Self::Tournament(TournamentRequest::Status) => ClubRequest::Status,
            Self::Tournament(TournamentRequest::Start { .. }) => ClubRequest::Start,
            Self::Tournament(TournamentRequest::Rule(Action::Announce { words })) => {
                ClubRequest::Announce(words)
            }
            Self::Tournament(_) | Self::Links(_) => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use std::any::TypeId;
    use std::ffi::OsString;
    use std::path::PathBuf;

    use latehome_bots::BotCommand;

    use super::*;

    #[test]
    fn no_order_takes_a_path_or_a_command() {
        let forbidden =
            [TypeId::of::<PathBuf>(), TypeId::of::<OsString>(), TypeId::of::<BotCommand>()];
        for order in GRAMMAR.get_subcommands().chain([&*GRAMMAR]) {
            for argument in order.get_arguments() {
                let kind = argument.get_value_parser().type_id();
                assert!(forbidden.iter().all(|it| kind != *it), "{order} {}", argument.get_id());
            }
        }
        assert!(AdminOrder::parse(&["--data", "elsewhere", "status"]).is_err());
    }
}
