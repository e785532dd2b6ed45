//! `admin`: the organiser's word to a running tournament.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use latehome_terminal::{Failure, print};

use crate::runtime::admin_socket::{self, Request};
use crate::tournament::folder::Folder;
use crate::tournament::record::Action;

#[derive(Debug, Args)]
pub(super) struct Admin {
    /// The tournament's folder
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Why. It is stored and published, and any ruling that changes a result needs one
    #[arg(long, global = true, value_name = "WORDS")]
    reason: Option<String>,
    /// Print the answer as JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    order: Order,
}

#[derive(Debug, Subcommand)]
enum Order {
    /// Show what is flying, what is next, who is away and who leads
    Status,
    /// List the entrants, with their join codes and notes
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
        /// Start the next race at once. Whoever isn't there is a no-show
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
    /// Give an entrant a new join code, and cancel the old
    Reissue { name: String },
    /// Tell everyone something, in the game and on the scoreboard. "" takes it down
    Announce { words: String },
    /// Take back a ruling
    Undo { ruling: u32 },
}

impl Admin {
    pub(super) fn run(self) -> Result<(), Failure> {
        let reason = self.reason.unwrap_or_default();
        let changes_results = matches!(
            self.order,
            Order::Void { .. }
                | Order::Penalty { .. }
                | Order::Disqualify { .. }
                | Order::Undo { .. }
        );
        if changes_results && reason.trim().is_empty() {
            return Err(Failure::BadInput(
                "this changes results, so say why with --reason".to_owned(),
            ));
        }
        let at_once = matches!(self.order, Order::Start { now: true });
        let rule = |action| Request::Rule { action, reason, at_once };
        let request = match self.order {
            Order::Status => Request::Status,
            Order::Entrants => Request::Entrants,
            Order::Race { race } => Request::Race(race),
            Order::Rulings => Request::Rulings,
            Order::Hold => rule(Action::Hold),
            Order::Pause => rule(Action::Pause),
            Order::Start { .. } => rule(Action::Start),
            Order::Void { race } => rule(Action::Void { race }),
            Order::Penalty { seconds, .. } if !seconds.is_finite() => {
                return Err(Failure::BadInput("--seconds must be a number".to_owned()));
            }
            Order::Penalty { name, race, seconds } => rule(Action::Penalty { name, race, seconds }),
            Order::Disqualify { name, race } => rule(Action::Disqualify { name, race }),
            Order::Withdraw { name } => rule(Action::Withdraw { name }),
            Order::Enter { name } => rule(Action::Enter { name }),
            Order::Substitute { name, by } => rule(Action::Substitute { name, by }),
            Order::Reissue { name } => rule(Action::Reissue { name }),
            Order::Announce { words } => rule(Action::Announce { words }),
            Order::Undo { ruling } => rule(Action::Undo { ruling }),
        };
        let answer = admin_socket::ask(&Folder(self.data), &request)?;
        print(if self.json { answer.json.to_string() } else { answer.text })
    }
}
