//! What the organiser can ask of a tournament.

use clap::{Args, Subcommand};
use latehome_shared::names;
use serde::{Deserialize, Serialize};

use super::Action;

#[derive(Clone, Debug, Subcommand, Serialize, Deserialize)]
pub(crate) enum TournamentRequest {
    /// Show what is flying, what is next, who is away and who leads
    Status,
    /// List the entrants, with their join codes and notes, or the addresses of their logs
    Entrants {
        /// Print each person's name, code and link, and the roster's other columns, for a mail merge
        #[arg(long)]
        csv: bool,
    },
    /// Show a race, with each pilot's disconnects and late inputs, and what they came through
    Race { race: u32 },
    /// List the rulings
    Rulings,
    /// Go ahead, after a hold or a pause
    Start {
        /// Start the next race, or a ladder's next round, at once. Whoever isn't there is a no-show
        #[arg(long)]
        now: bool,
    },
    #[command(flatten)]
    Authors(AuthorRequest),
    #[command(flatten)]
    Rule(Action),
}

// What comes with a request besides its own arguments. Only a ruling takes notice of it.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize)]
pub(crate) struct Terms {
    /// Why. It is stored and published, and any ruling that changes a result needs one
    #[arg(long, global = true, value_name = "WORDS")]
    pub(crate) reason: Option<String>,
    /// Show what a ruling would change, and don't make it
    #[arg(long, global = true)]
    pub(crate) dry_run: bool,
    /// Make a ruling only if none since ruling N has changed a result, or was the same
    #[arg(long, global = true, value_name = "N")]
    pub(crate) after: Option<usize>,
    /// Who gives the order. The server fills this in, from the way that the order came.
    #[arg(skip)]
    pub(crate) made_by: Option<String>,
}

impl Terms {
    pub(crate) const ONLY_FOR_RULINGS: &str =
        "--dry-run and --after are for a tournament's rulings";

    pub(crate) fn reason(&self) -> String {
        names::tidy(self.reason.as_deref().unwrap_or_default())
    }

    /// Whether the order isn't simply to be carried out.
    pub(crate) fn is_conditional(&self) -> bool {
        self.dry_run || self.after.is_some()
    }
}

#[derive(Clone, Debug, Subcommand, Serialize, Deserialize)]
pub(crate) enum AuthorRequest {
    /// Make a place in a league, and print the private link at which its author hands a bot in
    Invite {
        /// The name that their bot races under
        name: String,
    },
    /// Withdraw an author's link. Their bot flies on until it is withdrawn too
    Uninvite { name: String },
    /// List a league's authors, with what each has handed in
    Authors,
}

impl TournamentRequest {
    /// Whether the request is about the racing itself, which goes on only while a server runs it.
    pub(crate) fn needs_a_server(&self) -> bool {
        match self {
            Self::Status | Self::Start { .. } | Self::Authors(_) => true,
            Self::Entrants { .. } | Self::Race { .. } | Self::Rulings => false,
            Self::Rule(action) => action.is_order(),
        }
    }
}
