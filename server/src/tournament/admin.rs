//! What the organiser can ask of a tournament.

use serde::{Deserialize, Serialize};

use super::ruling::Action;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum TournamentRequest {
    Status,
    Entrants,
    Race(u32),
    Rulings,
    /// Make a ruling. With `at_once`, a start doesn't wait for anyone.
    Rule {
        action: Action,
        reason: String,
        at_once: bool,
    },
}

impl TournamentRequest {
    /// Whether the request is about the racing itself, which goes on only while a server runs it.
    pub(crate) fn needs_a_server(&self) -> bool {
        match self {
            Self::Status => true,
            Self::Entrants | Self::Race(_) | Self::Rulings => false,
            Self::Rule { action, .. } => action.is_order(),
        }
    }
}
