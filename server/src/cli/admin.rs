//! `admin`: questions and orders, for a tournament or a club.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use latehome_terminal::{Failure, print};

use crate::answer::Reply;
use crate::club::admin::ClubRequest;
use crate::runtime::club::orders;
use crate::runtime::data_folder::{CLUB, CLUB_ADMIN, CLUB_LOCK};
use crate::runtime::tournament::stopped;
use crate::runtime::{admin_socket, folder_lock};
use crate::tournament::{Action, Folder, TournamentRequest};

#[derive(Debug, Args)]
pub(super) struct Admin {
    /// The folder of a tournament, or of a club: a server that was started by `serve --data`
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Why. It is stored and published, and any ruling that changes a result needs one
    #[arg(long, global = true, value_name = "WORDS")]
    reason: Option<String>,
    /// Print the answer as JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: AdminCommand,
}

#[derive(Debug, Subcommand)]
enum AdminCommand {
    #[command(flatten)]
    Tournament(TournamentRequest),
    #[command(flatten)]
    Club(ClubRequest),
}

impl AdminCommand {
    /// What the command asks of a club, if it means anything to one.
    fn for_club(self) -> Option<ClubRequest> {
        Some(match self {
            Self::Club(request) => request,
            Self::Tournament(TournamentRequest::Status) => ClubRequest::Status,
            Self::Tournament(TournamentRequest::Start { .. }) => ClubRequest::Start,
            Self::Tournament(TournamentRequest::Rule(Action::Announce { words })) => {
                ClubRequest::Announce(words)
            }
            Self::Tournament(_) => return None,
        })
    }
}

impl Admin {
    pub(super) fn run(self) -> Result<(), Failure> {
        let (data, folder) = (&self.data, Folder::new(&self.data));
        let has_club = folder_lock::is_held(&data.join(CLUB_LOCK));
        let answer = match self.command {
            AdminCommand::Tournament(request)
                if !has_club || folder_lock::is_held(&folder.lock_file()) =>
            {
                ask_tournament(&folder, request, self.reason.unwrap_or_default())
            }
            command if has_club => {
                let why =
                    "that command is for a tournament, and the server in this folder is a club's";
                let request = command.for_club().ok_or(Failure::bad_input(why))?;
                admin_socket::ask(&data.join(CLUB_ADMIN), &request)
            }
            AdminCommand::Club(ClubRequest::Forget { name }) if data.join(CLUB).exists() => {
                orders::forget_while_stopped(data, &name)
            }
            _ => Err(Failure::Failed(format!(
                "no club is running in {}: start one with `serve --data`",
                data.display()
            ))),
        }?;
        print(if self.json { answer.json.to_string() } else { answer.text })
    }
}

fn ask_tournament(folder: &Folder, request: TournamentRequest, reason: String) -> Reply {
    match &request {
        TournamentRequest::Rule(action) if action.changes_results() && reason.trim().is_empty() => {
            Err(Failure::bad_input("this changes results, so say why with --reason"))
        }
        TournamentRequest::Rule(Action::Penalty { seconds, .. }) if !seconds.is_finite() => {
            Err(Failure::bad_input("--seconds must be a number"))
        }
        _ if folder_lock::is_held(&folder.lock_file()) => {
            admin_socket::ask(&folder.admin_file(), &(request, reason))
        }
        _ if folder.database().exists() && !request.needs_a_server() => {
            stopped::ask(folder, request, &reason)
        }
        _ => Err(Failure::Failed(format!(
            "no tournament is running in {}, and no club: start one with `tournament run` or `serve --data`",
            folder.path.display()
        ))),
    }
}
