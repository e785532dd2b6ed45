//! What the organiser can ask of a running tournament, and what comes back.

use serde::{Deserialize, Serialize};
use serde_json::Value;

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

/// The same answer for people and for scripts.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Answer {
    pub(crate) text: String,
    pub(crate) json: Value,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Refusal {
    /// The request is at fault.
    Bad(String),
    /// The server is.
    Failed(String),
}

pub(crate) type Reply = Result<Answer, Refusal>;
