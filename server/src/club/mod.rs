//! A club: an open server with a data folder, which runs with nobody at it. It remembers its cups and
//! its course records, and takes orders from `admin`.

pub(crate) mod admin;

use latehome_formats::to_toml;
use latehome_net::secret;
use latehome_shared::race::{Mode, Outcome};
use latehome_shared::replay::Replay;
use latehome_shared::time::Millis;

use crate::hosting::CupStanding;

/// What a club's page shows of its past.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct History {
    /// The latest, newest first.
    pub(crate) cups: Vec<Cup>,
    /// Who has won most cups, and how many.
    pub(crate) champions: Vec<(String, u32)>,
    /// Those of the courses that are raced most.
    pub(crate) records: Vec<CourseRecord>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cup {
    /// From 1.
    pub(crate) number: u32,
    /// In UTC, as 2026-01-31.
    pub(crate) day: String,
    pub(crate) standings: Vec<CupStanding>,
}

/// The best time on a course, or one that may turn out to be.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CourseRecord {
    /// A hash of the map and the mode. So a map that is edited starts afresh, even under the same name.
    pub(crate) key: String,
    /// The map's name, and anything unusual about how it was raced.
    pub(crate) course: String,
    pub(crate) holder: String,
    pub(crate) time: Millis,
    /// The name of its file, in the folder of replays.
    pub(crate) replay: String,
}

impl CourseRecord {
    /// The best time in `replay`, whose file is called `file`. Filler bots set no records.
    pub(crate) fn of(replay: &Replay, file: String) -> Option<Self> {
        let is_filler = |name| replay.entrants.iter().any(|each| each.filler && each.name == name);
        let best = replay.results.iter().find(|line| !is_filler(line.name.as_str()))?;
        let Outcome::Finished { earth: time, .. } = best.outcome else { return None };
        let map = &replay.map;
        let labels = [
            (true, map.name.as_str()),
            (replay.mode != Mode::Race, "time attack"),
            (map.contact.enabled, "contact"),
            (map.weapons.enabled, "weapons"),
        ];
        let labels = labels.into_iter().filter_map(|(applies, words)| applies.then_some(words));
        Some(Self {
            key: hex::encode(secret::derive::<16>(
                to_toml(map).as_bytes(),
                replay.mode.name().as_bytes(),
            )),
            course: Vec::from_iter(labels).join(", "),
            holder: best.name.clone(),
            time,
            replay: file,
        })
    }
}
