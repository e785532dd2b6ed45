//! How a tournament file differs from the tournament that is under way.

use std::collections::{HashMap, HashSet};

use latehome_shared::contest::RuleKey;
use latehome_shared::names;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{Action, Contestant, Plan, Record, RecordChange, StageKind};

/// What it would take to bring the record into line with the file.
#[derive(Debug)]
pub(crate) struct Amendment {
    pub(crate) differences: Vec<Difference>,
    /// The news that a ladder has more rounds, if it has. That needs no consent.
    extension: Option<String>,
    plan: Plan,
    /// The record's entrants afterwards. Everyone keeps their place in the list, and so their code.
    entrants: Vec<Contestant>,
    /// The first stage whose draw the differences could change.
    redrawn_from: usize,
}

/// Something that needs the organiser's consent.
#[derive(Debug)]
pub(crate) struct Difference {
    pub(crate) words: String,
    /// Why it is too late to make this change, if it is.
    pub(crate) too_late: Option<&'static str>,
}

impl Amendment {
    /// The amendment from `record` to a file that has `plan` and the `listed` entrants.
    pub(crate) fn between(record: &Record, plan: &Plan, listed: &[Contestant]) -> Self {
        let stages_raced =
            record.races.iter().map(|race| race.attempt.fixture.stage + 1).max().unwrap_or(0);
        let stages_raced = stages_raced.max(usize::from(record.rounds_drawn() > 0));
        let mut amendment = Self {
            differences: Vec::new(),
            extension: None,
            plan: plan.clone(),
            entrants: record.entrants.clone(),
            redrawn_from: if stages_raced == 0 { 0 } else { usize::MAX },
        };
        amendment.compare_settings(&record.plan, plan, stages_raced > 0);
        amendment.compare_stages(record, plan, stages_raced);
        // Someone who came in by a ruling may well be added to the roster afterwards.
        let newcomers: HashSet<_> =
            record.rulings.iter().filter_map(|it| it.action.newcomer()).collect();
        let came_by_ruling = |name: &str| {
            newcomers.contains(name)
                && record.entrant_named(name).is_some_and(|index| !record.entrants[index].is_listed)
        };
        let listed = Vec::from_iter(listed.iter().filter(|each| !came_by_ruling(&each.name)));
        amendment.compare_entrants(&listed, stages_raced > 0, record.rounds_drawn());
        amendment
    }

    /// The amendment that gives `record` a ladder of `rounds`, as a running server takes it up.
    pub(crate) fn extending(record: &Record, rounds: usize) -> Self {
        let mut plan = record.plan.clone();
        plan.stages[0].races = rounds;
        let listed = record.entrants.iter().filter(|it| it.is_listed && it.submission.is_none());
        Self::between(record, &plan, &Vec::from_iter(listed.cloned()))
    }

    /// What to store. An edit to the roster's notes is a change, though it is no difference.
    pub(crate) fn into_changes(self, record: &Record) -> Vec<RecordChange> {
        let mut changes = record.changes_to_entrants(self.entrants);
        let words = self.differences.into_iter().map(|each| each.words).chain(self.extension);
        let words = Vec::from_iter(words);
        if !words.is_empty() {
            let redrawn = record.begun.range(self.redrawn_from..);
            changes.extend(redrawn.map(|(&stage, _)| RecordChange::Begun { stage, draw: None }));
            changes.push(RecordChange::Plan(Box::new(self.plan)));
            let reason = "the tournament file was changed".to_owned();
            let action = Action::Amend { changes: words };
            changes.push(RecordChange::Ruling { action, reason, made_by: None });
        }
        changes
    }

    fn note(&mut self, words: String, too_late: Option<&'static str>) {
        self.differences.push(Difference { words, too_late });
    }

    fn compare_settings(&mut self, old: &Plan, new: &Plan, has_races: bool) {
        let late = has_races.then_some("races have been flown");
        for (key, words) in changed_keys(old, new) {
            match key.as_str() {
                "stages" | "maps" => {}
                // The seed isn't told, since changes are published.
                "seed" => self.note("`seed` is different".to_owned(), late),
                _ if RuleKey::COURSE.iter().any(|each| each.name == key) => self.note(words, late),
                _ => self.note(words, None),
            }
        }
        for (name, hash) in &new.maps {
            if old.maps.get(name).is_some_and(|was| was != hash) {
                self.note(format!("the map {name} is edited"), None);
            }
        }
    }

    fn compare_stages(&mut self, record: &Record, plan: &Plan, stages_raced: usize) {
        for index in 0..record.plan.stages.len().max(plan.stages.len()) {
            let (old, new) = (record.plan.stages.get(index), plan.stages.get(index));
            let differences = match (old, new) {
                (Some(_), Some(_)) => changed_stage_keys(&record.plan, plan, index),
                (_, None) => vec![(String::new(), "it is gone".to_owned())],
                (None, _) => vec![(String::new(), "it is new".to_owned())],
            };
            // A ladder runs for a term, so its length and what follows it stay open while it is the latest.
            let open_ladder = old.zip(new).filter(|(old, new)| {
                [old.kind, new.kind] == [StageKind::Ladder; 2] && stages_raced <= 1
            });
            for (key, words) in differences {
                let words = format!("stage {}: {words}", index + 1);
                match (key.as_str(), open_ladder) {
                    ("races", Some((old, new))) if new.races > old.races => {
                        self.extension = Some(words);
                    }
                    ("races", Some((_, new))) => {
                        let is_late = new.races < record.rounds_drawn();
                        self.note(words, is_late.then_some("more rounds than that have begun"));
                    }
                    ("interval" | "starts" | "hold" | "assist", _) => {
                        self.note(words, None);
                        continue;
                    }
                    ("advance", Some(_)) => self.note(words, None),
                    _ => self.note(words, (index < stages_raced).then_some("that stage has begun")),
                }
                self.redrawn_from = self.redrawn_from.min(index);
            }
        }
    }

    /// `rounds` of a ladder have been drawn.
    fn compare_entrants(&mut self, listed: &[&Contestant], has_races: bool, rounds: usize) {
        let late = has_races.then_some(match rounds {
            0 => "races have been flown: use `admin enter`, `withdraw` or `substitute`",
            _ => "races have been flown: use the `bots` folder, or `admin withdraw`",
        });
        let mut unseen: HashMap<_, _> = listed.iter().map(|&it| (&it.name, it)).collect();
        let folded: HashSet<_> = listed.iter().map(|it| names::folded(&it.name)).collect();
        for old in std::mem::take(&mut self.entrants) {
            if old.submission.is_some() {
                for name in old.names().filter(|name| folded.contains(&names::folded(name))) {
                    self.note(format!("{name} is new"), Some("a bot's folder has that name"));
                }
                self.entrants.push(old);
                continue;
            }
            if old.receipt.is_some() {
                let new = unseen.remove(&old.name).filter(|new| new.is_person());
                if folded.contains(&names::folded(&old.name)) {
                    let words = format!("{} has signed up, and is now listed too", old.name);
                    self.note(words, new.is_none().then_some("list them as they spelt their name"));
                }
                self.entrants.push(new.cloned().unwrap_or(old));
                continue;
            }
            let (new, name) = (unseen.remove(&old.name), &old.name);
            let mut kept =
                Contestant { updates: old.updates.clone(), ..new.unwrap_or(&old).clone() };
            kept.is_listed = new.is_some();
            match (new, old.is_listed) {
                (None, true) => self.note(format!("{name} is no longer listed"), late),
                (Some(_), false) => self.note(format!("{name} is now listed"), late),
                (Some(new), true) if new.driver != old.driver => {
                    let involves_a_person = new.is_person() || old.is_person();
                    let words = format!("{name} is flown by something else");
                    self.note(words, late.filter(|_| involves_a_person));
                    if rounds > 0 {
                        kept.update_in(rounds);
                    }
                }
                _ => {}
            }
            self.entrants.push(kept);
        }
        for &new in listed.iter().filter(|entrant| unseen.contains_key(&entrant.name)) {
            self.note(format!("{} is new", new.name), late);
            self.entrants.push(new.clone());
        }
    }
}

/// Each key whose value differs in the stage with this `index`, by the name that the file has for it.
fn changed_stage_keys(old: &Plan, new: &Plan, index: usize) -> Vec<(String, String)> {
    let (was, is) = (&old.stages[index], &new.stages[index]);
    let mut changed = changed_keys(was, is);
    changed.retain(|(key, _)| key != "course");
    if is.kind == StageKind::Bracket {
        changed.iter_mut().for_each(|(_, words)| *words = words.replace("`races`", "`best_of`"));
    }
    if was.course.or(is.course).is_some() {
        changed.extend(changed_keys(&old.spec(index), &new.spec(index)));
    }
    changed
}

/// Each key whose value differs, and how.
fn changed_keys<T: Serialize>(old: &T, new: &T) -> Vec<(String, String)> {
    let [old, new] = [old, new].map(|each| match serde_json::to_value(each) {
        Ok(Value::Object(keys)) => keys,
        _ => Map::new(),
    });
    let show =
        |value: &Value| if value.is_null() { "left out".to_owned() } else { value.to_string() };
    let changed = old.iter().filter(|(key, value)| new[*key] != **value);
    let words = |key, was| format!("`{key}` was {}, and is now {}", show(was), show(&new[key]));
    changed.map(|(key, was)| (key.clone(), words(key, was))).collect()
}
