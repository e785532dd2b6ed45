//! The JSON for scripts that is made from the summary.

use std::collections::BTreeMap;
use std::sync::Arc;

use latehome_formats::report::to_json;
use serde::Serialize;

use super::pages::Board;
use crate::tournament::{ShownRace, Summary};

/// The races in one answer, unless `limit` says otherwise.
const USUAL_RACES: u32 = 100;
/// The most that `limit` may be.
const MOST_RACES: u32 = 1000;

/// What writes the document at `/api/{name}`, if there is one.
pub(super) fn writer(name: &str) -> Option<fn(&Summary) -> String> {
    Some(match name {
        "tournament" => to_json,
        "standings" => |summary| under("standings", &summary.standings),
        "bracket" => |summary| under("stages", &summary.stages),
        "races" => |summary| under("races", &summary.races),
        "rulings" => |summary| under("rulings", &summary.rulings),
        _ => return None,
    })
}

/// An object with one key. `json!` would copy all of `list` first.
fn under(key: &str, list: &impl Serialize) -> String {
    to_json(&BTreeMap::from([(key, list)]))
}

/// Some of the races: the first `limit` that come `after` a number, or without one, the latest.
#[derive(Clone, Copy)]
pub(super) struct RaceRange {
    after: Option<u32>,
    limit: u32,
}

impl RaceRange {
    /// The range that a URL's `query` asks for, if it asks for one, or what is wrong with it.
    pub(super) fn asked_by(query: &str) -> Result<Option<Self>, String> {
        let number = |key: &str, most: u32| {
            let mut pairs = query.split('&').filter_map(|pair| pair.split_once('='));
            let Some((_, value)) = pairs.find(|(each, _)| *each == key) else { return Ok(None) };
            let number = value.parse().ok().filter(|&number| number <= most);
            number.map(Some).ok_or(format!("`{key}` must be a whole number from 0 to {most}"))
        };
        let (after, limit) = (number("after", u32::MAX)?, number("limit", MOST_RACES)?);
        Ok(after.or(limit).map(|_| Self { after, limit: limit.unwrap_or(USUAL_RACES) }))
    }

    /// The races in the range, and whether the limit left `more` out.
    pub(super) fn to_json(self, Board { summary, status, .. }: Board<'_>) -> String {
        #[derive(Serialize)]
        struct Answer<'a> {
            races: &'a [Arc<ShownRace>],
            more: bool,
        }
        // Heats that fly side by side end in any order. Stopping short of the first that is still in
        // flight means that a script which goes on from the last number it was given misses none.
        let in_flight = status.flying.iter().filter_map(|race| race.race).min().unwrap_or(u32::MAX);
        let settled = &summary.races[..summary.races.partition_point(|it| it.race < in_flight)];
        let rest = &settled[settled.partition_point(|it| Some(it.race) <= self.after)..];
        let count = rest.len().min(self.limit as usize);
        let races = if self.after.is_some() { &rest[..count] } else { &rest[rest.len() - count..] };
        to_json(&Answer { races, more: count < rest.len() })
    }
}
