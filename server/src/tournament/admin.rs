//! What the organiser can ask of a tournament.

use clap::Subcommand;
use serde::{Deserialize, Serialize};

use super::Action;

#[derive(Clone, Debug, Subcommand, Serialize, Deserialize)]
pub(crate) enum TournamentRequest {
    /// Show what is flying, what is next, who is away and who leads
    Status,
    /// List the entrants, with their join codes and notes, or the addresses of their logs
    Entrants,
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
    Rule(Action),
}

impl TournamentRequest {
    /// Whether the request is about the racing itself, which goes on only while a server runs it.
    pub(crate) fn needs_a_server(&self) -> bool {
        match self {
            Self::Status | Self::Start { .. } => true,
            Self::Entrants | Self::Race { .. } | Self::Rulings => false,
            Self::Rule(action) => action.is_order(),
        }
    }
}
