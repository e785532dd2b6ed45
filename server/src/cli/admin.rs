//! `admin`: questions and orders, for a tournament or a club.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use latehome_terminal::{Failure, print};

use crate::answer::Answer;
use crate::club;
use crate::runtime::club::orders;
use crate::runtime::tournament::stopped;
use crate::runtime::{admin_socket, data_folder, folder_lock};
use crate::tournament::admin::TournamentRequest;
use crate::tournament::folder::Folder;
use crate::tournament::ruling::Action;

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
    /// Show what is flying, what is next, who is away and who leads
    Status,
    /// List the entrants, with their join codes and notes, or the addresses of their logs
    Entrants,
    /// Show a race, with each pilot's disconnects and late inputs, and what they came through
    Race { race: u32 },
    /// List the rulings
    Rulings,
    /// Start no more races. Those under way go on
    Hold,
    /// Hold, and freeze the races under way
    Pause,
    /// Go ahead, after a hold or a pause
    Start {
        /// Start the next race, or a ladder's next round, at once. Whoever isn't there is a no-show
        #[arg(long)]
        now: bool,
    },
    /// Strike out a race, or stop one under way, and fly it again on a fresh course
    #[command(visible_alias = "rerun")]
    Void { race: u32 },
    /// Add seconds to a pilot's time in one race
    Penalty {
        name: String,
        #[arg(long, value_name = "N")]
        race: u32,
        #[arg(long, value_name = "S", allow_negative_numbers = true)]
        seconds: f64,
    },
    /// Give an entrant points, or take some away
    Adjust {
        name: String,
        /// How many to give; a negative number takes them
        #[arg(long, value_name = "N", allow_negative_numbers = true)]
        points: i32,
        /// In which stage, counting from 1 [default: the latest that they have flown in]
        #[arg(long, value_name = "N")]
        stage: Option<usize>,
    },
    /// Strike out an entrant's results, and take them out of the tournament
    Disqualify {
        name: String,
        /// Strike out only this race's
        #[arg(long, value_name = "N")]
        race: Option<u32>,
    },
    /// Take an entrant out. Their results stand
    Withdraw { name: String },
    /// Enter someone late, while the first stage lasts
    Enter { name: String },
    /// Give an entrant's place and points to someone new
    Substitute { name: String, by: String },
    /// Give an entrant a new join code, or a league's bot a new address for its logs, and cancel the old
    Reissue { name: String },
    /// Tell everyone something, in the game and on the scoreboard. "" takes it down
    Announce { words: String },
    /// Take back a ruling
    Undo { ruling: u32 },
    #[command(flatten)]
    Club(club::admin::Request),
}

impl AdminCommand {
    /// What it asks of a club, if it means anything to one.
    fn for_club(&self) -> Option<club::admin::Request> {
        match self {
            Self::Status => Some(club::admin::Request::Status),
            Self::Start { .. } => Some(club::admin::Request::Start),
            Self::Announce { words } => Some(club::admin::Request::Announce(words.clone())),
            Self::Club(request) => Some(request.clone()),
            _ => None,
        }
    }
}

impl Admin {
    pub(super) fn run(self) -> Result<(), Failure> {
        let (json, folder) = (self.json, Folder::new(&self.data));
        let has_club = folder_lock::is_held(&data_folder::club_lock_in(&self.data));
        let is_for_club = has_club
            && (matches!(self.command, AdminCommand::Club(_))
                || !folder_lock::is_held(&folder.lock_file()));
        let answer = match (is_for_club, self.command.for_club()) {
            (true, Some(request)) => {
                admin_socket::ask(&data_folder::club_admin_in(&self.data), &request)?
            }
            (true, None) => {
                let why =
                    "that command is for a tournament, and the server in this folder is a club's";
                return Err(Failure::BadInput(why.to_owned()));
            }
            (false, Some(club::admin::Request::Forget { name }))
                if data_folder::club_in(&self.data).exists() =>
            {
                orders::forget_while_stopped(&self.data, &name)?
            }
            (false, _) => self.ask_tournament(&folder)?,
        };
        print(if json { answer.json.to_string() } else { answer.text })
    }

    fn ask_tournament(self, folder: &Folder) -> Result<Answer, Failure> {
        let reason = self.reason.unwrap_or_default();
        let changes_results = matches!(
            self.command,
            AdminCommand::Void { .. }
                | AdminCommand::Penalty { .. }
                | AdminCommand::Adjust { .. }
                | AdminCommand::Disqualify { .. }
                | AdminCommand::Undo { .. }
        );
        if changes_results && reason.trim().is_empty() {
            return Err(Failure::BadInput(
                "this changes results, so say why with --reason".to_owned(),
            ));
        }
        let at_once = matches!(self.command, AdminCommand::Start { now: true });
        let rule = |action| TournamentRequest::Rule { action, reason, at_once };
        let request = match self.command {
            AdminCommand::Status => TournamentRequest::Status,
            AdminCommand::Entrants => TournamentRequest::Entrants,
            AdminCommand::Race { race } => TournamentRequest::Race(race),
            AdminCommand::Rulings => TournamentRequest::Rulings,
            AdminCommand::Hold => rule(Action::Hold),
            AdminCommand::Pause => rule(Action::Pause),
            AdminCommand::Start { .. } => rule(Action::Start),
            AdminCommand::Void { race } => rule(Action::Void { race }),
            AdminCommand::Penalty { seconds, .. } if !seconds.is_finite() => {
                return Err(Failure::BadInput("--seconds must be a number".to_owned()));
            }
            AdminCommand::Penalty { name, race, seconds } => {
                rule(Action::Penalty { name, race, seconds })
            }
            AdminCommand::Adjust { name, points, stage } => {
                rule(Action::Adjust { name, stage, points })
            }
            AdminCommand::Disqualify { name, race } => rule(Action::Disqualify { name, race }),
            AdminCommand::Withdraw { name } => rule(Action::Withdraw { name }),
            AdminCommand::Enter { name } => rule(Action::Enter { name }),
            AdminCommand::Substitute { name, by } => rule(Action::Substitute { name, by }),
            AdminCommand::Reissue { name } => rule(Action::Reissue { name }),
            AdminCommand::Announce { words } => rule(Action::Announce { words }),
            AdminCommand::Undo { ruling } => rule(Action::Undo { ruling }),
            AdminCommand::Club(_) => {
                let folder = folder.path().display();
                return Err(Failure::Failed(format!(
                    "no club is running in {folder}: start one with `serve --data`"
                )));
            }
        };
        if folder_lock::is_held(&folder.lock_file()) {
            admin_socket::ask(&folder.admin_file(), &request)
        } else if folder.database().exists() && !request.needs_a_server() {
            stopped::ask(folder, request)
        } else {
            Err(Failure::Failed(format!(
                "no tournament is running in {}, and no club: start one with `tournament run` or `serve --data`",
                folder.path().display()
            )))
        }
    }
}
