//! What a ruling would change. It is made on a copy of the record, and the two are compared as they would be
//! published, so a forecast can't differ from what the ruling then does.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Action, Bracket, Record, ShownRace, StagePhase, StageView, Summary};

/// The field names are those of the JSON.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Forecast {
    /// The ruling, in the words in which it would be published.
    pub(crate) text: String,
    /// The number of the latest ruling. `--after` takes it, to make this one only while the forecast holds.
    pub(crate) after: usize,
    /// What would change in who flies where, and in who wins, as sentences.
    pub(crate) effects: Vec<String>,
    /// Those whose result would change, in the race that the ruling bears on.
    pub(crate) results: Vec<Shift>,
    /// Those whose line in the standings would change.
    pub(crate) standings: Vec<Shift>,
}

/// One entrant's line in a table, without the ruling and with it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Shift {
    pub(crate) name: String,
    now: Figures,
    then: Figures,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Figures {
    /// A result that is struck out has no place.
    place: Option<u32>,
    /// The furthest stage reached, which the points are of.
    stage: Option<String>,
    earth_seconds: Option<f64>,
    points: Option<u32>,
    rating: Option<f64>,
}

impl Forecast {
    /// Compares `record` with `ruled`, which is the same but for its last ruling, `action`.
    pub(super) fn of(action: &Action, record: &Record, bracket: &Bracket, ruled: &Record) -> Self {
        let redone = Bracket::of(ruled);
        let now = Summary::with_races(record, bracket, Vec::new());
        let then = Summary::with_races(ruled, &redone, Vec::new());
        let undone = match *action {
            Action::Undo { ruling } => record.rulings.get(ruling as usize - 1).map(|it| &it.action),
            _ => None,
        };
        let results = undone.unwrap_or(action).race().and_then(|number| {
            let then =
                results(&ShownRace::of(ruled, &redone, number, None).filter(|it| it.counts)?);
            Some(shifts(results(&ShownRace::of(record, bracket, number, None)?), then))
        });
        let stages =
            now.stages.iter().zip(&then.stages).flat_map(|(now, then)| in_stage(now, then));
        let mut standings = shifts(standings(&now), standings(&then));
        // Before anyone has flown, the places are only lots.
        if record.races.iter().all(|race| race.results.is_none()) {
            standings.retain(|shift| shift.now.points != shift.then.points);
        }
        let effects = undone.map(|it| format!("It was: {it}")).into_iter();
        Self {
            text: action.to_string(),
            after: record.rulings.len(),
            effects: effects.chain(at_the_end(&now, &then)).chain(stages).collect(),
            results: results.unwrap_or_default(),
            standings,
        }
    }

    pub(crate) fn changes_nothing(&self) -> bool {
        self.effects.is_empty() && self.results.is_empty() && self.standings.is_empty()
    }
}

fn results(race: &ShownRace) -> Vec<(String, Figures)> {
    let lines = race.results.iter().map(|result| {
        let points = result.counted.filter(|_| result.rated.is_none()).map(|it| it.points);
        let (place, earth_seconds) = (result.place(), result.earth_seconds());
        (
            result.recorded.name.clone(),
            Figures { place, earth_seconds, points, ..Figures::default() },
        )
    });
    lines.collect()
}

fn standings(summary: &Summary) -> Vec<(String, Figures)> {
    let lines = summary.standings.iter().map(|line| {
        let rating = line.rating.map(|it| (it.rating * 10.0).round() / 10.0);
        let points = Some(line.points).filter(|&points| rating.is_none() || points > 0);
        let (place, stage) = (Some(line.place), line.stage.clone());
        (line.name.clone(), Figures { place, stage, points, rating, earth_seconds: None })
    });
    lines.collect()
}

/// The lines that are in both tables and differ, in the order of the second.
fn shifts(now: Vec<(String, Figures)>, then: Vec<(String, Figures)>) -> Vec<Shift> {
    let mut now = HashMap::<_, _>::from_iter(now);
    let lines = then.into_iter().filter_map(|(name, then)| {
        now.remove(&name).filter(|now| *now != then).map(|now| Shift { name, now, then })
    });
    lines.collect()
}

fn at_the_end(now: &Summary, then: &Summary) -> Option<String> {
    let winner = |it: &Summary| Some(it.standings.first().filter(|it| it.has_result)?.name.clone());
    match (now.finished, then.finished) {
        (true, false) => Some("The tournament is no longer over".to_owned()),
        (false, true) => Some("The tournament is over".to_owned()),
        (true, true) if winner(now) != winner(then) => {
            Some(format!("{} wins the tournament", winner(then).as_deref().unwrap_or("Nobody")))
        }
        _ => None,
    }
}

fn in_stage(now: &StageView, then: &StageView) -> Vec<String> {
    let (stage, mut effects) = (&then.name, Vec::new());
    if now.state != StagePhase::Undrawn && then.state == StagePhase::Undrawn {
        return vec![format!("{stage} is drawn again, once the stage before it is over")];
    }
    let mut name = |label: String, names: Vec<&str>| {
        effects.extend((!names.is_empty()).then(|| format!("{label}: {}", names.join(", "))));
    };
    let (old, new) = (going_on(now), going_on(then));
    name(format!("Goes through from {stage}"), new.difference(&old).copied().collect());
    name(format!("No longer goes through from {stage}"), old.difference(&new).copied().collect());
    if now.state != StagePhase::Undrawn {
        for (index, heat) in then.heats.iter().enumerate() {
            let old = now.heats.get(index).into_iter().flat_map(|heat| &heat.entrants);
            let old = BTreeSet::from_iter(old.map(|line| &*line.name));
            let joining = heat.entrants.iter().map(|line| &*line.name);
            name(format!("Now in {}", heat.name), joining.filter(|it| !old.contains(it)).collect());
        }
    }
    if let Some(stood) = &then.draw_stood {
        let is_news = |name: &&String| {
            now.draw_stood
                .iter()
                .all(|old| !old.kept.contains(name) && !old.left_out.contains(name))
        };
        for (fate, names) in [("Stays in", &stood.kept), ("Stays out of", &stood.left_out)] {
            let names = names.iter().filter(is_news).map(String::as_str);
            name(
                format!("{fate} {stage}, which has begun, unless you void its races"),
                names.collect(),
            );
        }
    }
    effects
}

fn going_on(stage: &StageView) -> BTreeSet<&str> {
    let lines = stage.heats.iter().flat_map(|heat| &heat.entrants);
    lines.filter(|line| line.advances).map(|line| &*line.name).collect()
}

impl Shift {
    /// Each figure that changes, such as "place 1 → 3".
    pub(crate) fn changes(&self) -> Vec<String> {
        // Points of different stages can't be compared.
        let is_same_stage = self.now.stage == self.then.stage;
        let cells = |Figures { place, stage, earth_seconds, points, rating }| {
            [
                ("place", place.map(|place| place.to_string())),
                ("stage", stage),
                ("time", earth_seconds.map(|seconds| format!("{seconds:.3}"))),
                ("points", points.filter(|_| is_same_stage).map(|points| points.to_string())),
                ("rating", rating.map(|rating| format!("{rating:.1}"))),
            ]
        };
        let pairs = cells(self.now.clone()).into_iter().zip(cells(self.then.clone()));
        let changed = pairs.filter(|(now, then)| now != then).map(|((what, now), (_, then))| {
            let [now, then] = [now, then].map(|cell| cell.unwrap_or("none".to_owned()));
            format!("{what} {now} → {then}")
        });
        changed.collect()
    }
}

impl fmt::Display for Forecast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Not ruled yet: {}", self.text)?;
        if self.changes_nothing() {
            write!(f, "\nNo result, place or draw would change")?;
        }
        self.effects.iter().try_for_each(|effect| write!(f, "\n{effect}"))?;
        for (heading, shifts) in [("race", &self.results), ("standings", &self.standings)] {
            if !shifts.is_empty() {
                write!(f, "\nIn the {heading}")?;
            }
            shifts
                .iter()
                .try_for_each(|it| write!(f, "\n  {}: {}", it.name, it.changes().join(", ")))?;
        }
        Ok(())
    }
}
