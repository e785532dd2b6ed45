//! What is going on in a running tournament at this moment. The field names are those of the JSON.

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct LiveStatus {
    pub(crate) state: Phase,
    /// The same in a sentence.
    pub(crate) headline: String,
    pub(crate) announcement: Option<String>,
    pub(crate) checked_in: usize,
    pub(crate) people: usize,
    pub(crate) flying: Vec<RaceNotice>,
    pub(crate) next: Vec<RaceNotice>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Phase {
    Running,
    Held,
    Paused,
    /// The disk can't be written, or this machine can't start a race's bots.
    Stuck,
    Finished,
}

/// A race that has no results yet.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct RaceNotice {
    /// Its number, once it has begun, if it is live.
    pub(crate) race: Option<u32>,
    pub(crate) title: String,
    pub(crate) pilots: Vec<String>,
    /// The people called to it who aren't connected.
    pub(crate) away: Vec<String>,
}
