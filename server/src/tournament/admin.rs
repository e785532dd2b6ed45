//! What the organiser can ask of a running tournament.

use serde::{Deserialize, Serialize};

use super::ruling::Action;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Request {
    Status,
    Entrants,
    Race(u32),
    Rulings,
    /// With `at_once`, a start doesn't wait for anyone.
    Rule {
        action: Action,
        reason: String,
        at_once: bool,
    },
}
