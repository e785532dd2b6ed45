//! Course records. A time counts only against those on the same course, in a ship that flies the same.

use std::collections::BTreeSet;

use latehome_formats::to_toml;
use latehome_net::secret;
use latehome_shared::craft::{Design, OPAQUE};
use latehome_shared::outcome::Outcome;
use latehome_shared::replay::Replay;
use latehome_shared::time::Millis;

/// The best time on one course in one ship.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CourseRecord {
    /// The map's name, and anything unusual about how it was raced.
    pub(crate) course: String,
    /// The ship's name, unless it is the map's own.
    pub(crate) ship: Option<String>,
    pub(crate) holder: String,
    pub(crate) time: Millis,
    /// The number of its replay.
    pub(crate) replay: u32,
}

/// The times of the people who got home in one race. Filler bots set no records, and nor does
/// anyone who had steering help.
#[derive(Clone, Debug)]
pub(crate) struct RaceTimes {
    /// A hash of the map and the mode. So a map that is edited starts afresh, even under the same name.
    pub(crate) key: String,
    /// The course's name, as [`CourseRecord::course`] has it.
    pub(crate) course: String,
    /// Each person's time, best first.
    pub(crate) times: Vec<PilotTime>,
}

#[derive(Clone, Debug)]
pub(crate) struct PilotTime {
    pub(crate) holder: String,
    pub(crate) time: Millis,
    /// A hash of how their ship flies. It is empty for the map's own.
    pub(crate) ship_key: String,
    pub(crate) ship_name: Option<String>,
}

impl RaceTimes {
    pub(crate) fn of(replay: &Replay, assisted: &BTreeSet<String>) -> Self {
        let Replay { map, mode, lineup, entrants, .. } = replay;
        let labels = [
            (true, map.name.as_str()),
            (mode.has_attempts(), "time attack"),
            (map.contact.enabled, "contact"),
            (map.weapons.enabled, "weapons"),
        ];
        let labels = labels.into_iter().filter_map(|(applies, words)| applies.then_some(words));
        let unassisted = replay.results.iter().filter(|line| !assisted.contains(&line.name));
        let times = unassisted.filter_map(|line| {
            let Outcome::Finished { earth: time, .. } = line.outcome else { return None };
            let ship = entrants.iter().position(|each| each.name == line.name && !each.filler)?;
            let choice = lineup.choices.get(ship).copied().flatten().filter(|_| !lineup.looks_only);
            let design = choice.and_then(|index| lineup.designs.get(usize::from(index)));
            Some(PilotTime {
                holder: line.name.clone(),
                time,
                ship_key: design.map(key_of_ship).unwrap_or_default(),
                ship_name: design.map(|design| design.name.clone()),
            })
        });
        Self {
            key: hex::encode(secret::derive::<16>(to_toml(map).as_bytes(), mode.name().as_bytes())),
            course: Vec::from_iter(labels).join(", "),
            times: times.collect(),
        }
    }
}

/// Only a ship's density and its opaque pixels bear on its flight, so new paint or a new name sets no new record.
fn key_of_ship(Design { density, width, pixels, .. }: &Design) -> String {
    let shape = pixels.iter().map(|[.., alpha]| u8::from(*alpha >= OPAQUE));
    let build = density.to_le_bytes().into_iter().chain(width.to_le_bytes()).chain(shape);
    hex::encode(secret::derive::<16>(&Vec::from_iter(build), b"ship"))
}
