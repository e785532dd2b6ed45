//! What is kept about one author, in `author.toml`. The fields are stored under these names.

use serde::{Deserialize, Serialize};

use crate::access_key::KeyHash;

pub(super) const FORMAT: u32 = 1;
/// How many accepted versions are kept, and how many refused ones.
const MOST_KEPT: usize = 10;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Author {
    format: u32,
    /// The name that their bot races under.
    pub(crate) name: String,
    /// There is none once their link has been withdrawn.
    pub(super) key: Option<KeyHash>,
    /// What is stored of the request with which they signed up, if they did.
    pub(super) receipt: Option<String>,
    /// The number of the version that each new round takes.
    pub(crate) flying: Option<u32>,
    /// Oldest first.
    #[serde(default)]
    pub(crate) versions: Vec<Version>,
}

/// One thing that was handed in. The field names are those of the JSON too.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Version {
    /// From 1.
    pub(crate) number: u32,
    /// When it arrived, in UTC.
    pub(crate) at: String,
    /// What its file was called.
    pub(crate) file: String,
    pub(crate) state: VersionState,
    /// How its trial went, or why it was refused.
    pub(crate) verdict: String,
    /// What its build and its trial printed.
    pub(crate) output: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum VersionState {
    Waiting,
    Building,
    Racing,
    Accepted,
    Refused,
}

impl VersionState {
    pub(crate) fn is_settled(self) -> bool {
        matches!(self, Self::Accepted | Self::Refused)
    }

    /// What follows "Version 3".
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::Waiting => "is waiting for its turn",
            Self::Building => "is being built",
            Self::Racing => "is in its trial race",
            Self::Accepted => "was accepted",
            Self::Refused => "was refused",
        }
    }
}

impl Author {
    pub(super) fn new(name: String) -> Self {
        Self { format: FORMAT, name, key: None, receipt: None, flying: None, versions: Vec::new() }
    }

    pub(crate) fn version(&self, number: u32) -> Option<&Version> {
        self.versions.iter().find(|version| version.number == number)
    }

    /// Whether their latest version has yet to be accepted or refused.
    pub(crate) fn awaits_verdict(&self) -> bool {
        self.versions.last().is_some_and(|latest| !latest.state.is_settled())
    }

    pub(crate) fn has_accepted(&self, number: u32) -> bool {
        self.version(number).is_some_and(|version| version.state == VersionState::Accepted)
    }

    /// Adds a version that is waiting, and gives its number.
    pub(super) fn receive(&mut self, file: String, at: String) -> u32 {
        let number = self.versions.last().map_or(1, |last| last.number + 1);
        let (state, (verdict, output)) = (VersionState::Waiting, Default::default());
        self.versions.push(Version { number, at, file, state, verdict, output });
        number
    }

    /// Moves on the version that isn't settled, if there is one.
    pub(super) fn advance(&mut self, state: VersionState, verdict: &str, output: &str) {
        let Some(latest) = self.versions.last_mut().filter(|it| !it.state.is_settled()) else {
            return;
        };
        (latest.state, latest.verdict, latest.output) = (state, verdict.into(), output.into());
        if state == VersionState::Accepted {
            self.flying = Some(latest.number);
        }
        // Refusals never push out a version that could be gone back to.
        let alike = self.versions.iter().filter(|version| version.state == state).count();
        if let Some(oldest) = self.versions.iter().position(|version| version.state == state)
            && alike > MOST_KEPT
        {
            self.versions.remove(oldest);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::VersionState::{Accepted, Refused};
    use super::*;

    #[test]
    fn the_latest_ten_of_each_kind_are_kept_and_no_number_is_used_twice() {
        let mut author = Author::new("Ann".into());
        for state in [[Accepted; 12], [Refused; 12]].concat() {
            author.receive("bot.py".into(), String::new());
            author.advance(state, "", "");
        }
        let numbers = Vec::from_iter(author.versions.iter().map(|version| version.number));
        assert_eq!(numbers, Vec::from_iter((3..=12).chain(15..=24)));
        assert_eq!(author.flying, Some(12));
    }
}
