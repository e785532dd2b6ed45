//! What `admin` gets back, from a tournament or from a club.

use latehome_terminal::Failure;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The same answer for people and for scripts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Answer {
    pub(crate) text: String,
    pub(crate) json: Value,
}

pub(crate) type Reply = Result<Answer, Failure>;
