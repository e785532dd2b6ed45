//! What `admin` gets back, from a tournament or from a club.

use latehome_terminal::Failure;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The same answer for people and for scripts.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Answer {
    pub(crate) text: String,
    pub(crate) json: Value,
}

/// Why a request wasn't met.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Refusal {
    /// The request is at fault.
    Bad(String),
    /// The server is.
    Failed(String),
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Bad(why) => Self::BadInput(why),
            Refusal::Failed(why) => Self::Failed(why),
        }
    }
}

pub(crate) type Reply = Result<Answer, Refusal>;
