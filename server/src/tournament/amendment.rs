//! How a tournament file differs from the tournament that is under way.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Map, Value};

use super::file::TournamentFile;
use super::plan::{Entrant, Flier};
use super::record::Record;

/// What it would take to bring the record into line with the file.
#[derive(Debug, Default)]
pub(crate) struct Amendment {
    /// Each difference in words, with the reason why it is too late for it, if it is.
    pub(crate) changes: Vec<(String, Option<&'static str>)>,
    /// The record's entrants afterwards. Everyone keeps their place in the list, and so their code.
    pub(crate) entrants: Vec<(Entrant, bool)>,
}

impl Amendment {
    pub(crate) fn between(record: &Record, file: &TournamentFile) -> Self {
        let mut amendment = Self { changes: Vec::new(), entrants: record.entrants.clone() };
        let begun =
            record.races.iter().map(|race| race.attempt.fixture.stage + 1).max().unwrap_or(0);
        let (old, new) = (&record.plan, &file.plan);
        let is_simple = |(key, _): &(String, _)| !["stages", "maps"].contains(&&**key);
        for (key, words) in differences(old, new).into_iter().filter(is_simple) {
            // The seed isn't told, since changes are published.
            let words = if key == "seed" { "`seed` is different".to_owned() } else { words };
            let is_late = begun > 0 && ["seed", "course"].contains(&&*key);
            amendment.changes.push((words, is_late.then_some("races have been flown")));
        }
        for (name, hash) in &new.maps {
            let is_edited = old.maps.get(name).is_some_and(|was| was != hash);
            amendment
                .changes
                .extend(is_edited.then(|| (format!("the map {name} is edited"), None)));
        }
        for index in 0..old.stages.len().max(new.stages.len()) {
            let words = match (old.stages.get(index), new.stages.get(index)) {
                (Some(old), Some(new)) => {
                    differences(old, new).into_iter().map(|each| each.1).collect()
                }
                (_, None) => vec!["it is gone".to_owned()],
                (None, _) => vec!["it is new".to_owned()],
            };
            let late = (index < begun).then_some("that stage has begun");
            amendment.changes.extend(
                words.into_iter().map(|words| (format!("stage {}: {words}", index + 1), late)),
            );
        }
        // Someone who came in by a ruling may well be added to the roster afterwards.
        let newcomers = BTreeSet::from_iter(
            record.rulings.iter().filter_map(|ruling| ruling.action.newcomer()),
        );
        let is_theirs =
            |name: &str| record.entrant_named(name).is_some_and(|index| !record.entrants[index].1);
        let listed = file
            .entrants
            .iter()
            .filter(|each| !(newcomers.contains(&*each.name) && is_theirs(&each.name)));
        amendment.compare_entrants(&Vec::from_iter(listed), begun > 0);
        amendment
    }

    fn compare_entrants(&mut self, listed: &[&Entrant], has_begun: bool) {
        let late = has_begun
            .then_some("races have been flown: use `admin enter`, `withdraw` or `substitute`");
        let mut unseen =
            BTreeMap::from_iter(listed.iter().map(|&entrant| (&entrant.name, entrant)));
        for (old, was_listed) in &mut self.entrants {
            let (new, name) = (unseen.remove(&old.name), &old.name);
            self.changes.extend(match (new, *was_listed) {
                (None, true) => Some((format!("{name} is no longer listed"), late)),
                (Some(_), false) => Some((format!("{name} is now listed"), late)),
                (Some(new), true) if new.driver != old.driver => {
                    let is_same_kind =
                        [&new.driver, &old.driver].iter().all(|driver| **driver != Flier::Person);
                    Some((
                        format!("{name} is flown by something else"),
                        late.filter(|_| !is_same_kind),
                    ))
                }
                _ => None,
            });
            *was_listed = new.is_some();
            new.into_iter().for_each(|new| old.clone_from(new));
        }
        for new in listed.iter().filter(|entrant| unseen.contains_key(&entrant.name)) {
            self.changes.push((format!("{} is new", new.name), late));
            self.entrants.push(((*new).clone(), true));
        }
    }
}

/// Each key whose value differs, and how.
fn differences<T: Serialize>(old: &T, new: &T) -> Vec<(String, String)> {
    let [old, new] = [old, new].map(|each| match serde_json::to_value(each) {
        Ok(Value::Object(keys)) => keys,
        _ => Map::new(),
    });
    let show =
        |value: &Value| if value.is_null() { "left out".to_owned() } else { value.to_string() };
    let changed = old.iter().filter(|(key, value)| new[*key] != **value);
    changed
        .map(|(key, was)| {
            (key.clone(), format!("`{key}` was {}, and is now {}", show(was), show(&new[key])))
        })
        .collect()
}
