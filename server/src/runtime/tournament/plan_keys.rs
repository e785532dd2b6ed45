//! The tables of a tournament file that say what is flown: `[course]`, and each `[[stage]]`.

use latehome_formats::Keys;
use latehome_shared::contest::{RuleKey, RuleKeys, Rules, Spec, check_map};
use latehome_shared::flight::MOST_SHIPS;
use latehome_shared::map::Map;
use latehome_shared::names;

use crate::tournament::{StageKind, StagePlan, StartTime, TEAM_POINTS, fault_in_name};

const MOST_RACES: u64 = 1000;
/// The most rounds of a ladder.
const MOST_ROUNDS: u64 = 100_000;
const LONGEST_INTERVAL: u64 = 31 * 24 * 3600;

/// A table's `name`, tidied: a tournament's, or a bot's.
pub(super) fn name(keys: &mut Keys<'_>) -> Option<String> {
    let name = names::tidy(&keys.required::<String>("name")?);
    if let Some(problem) = fault_in_name(&name) {
        keys.fault("name", problem);
    }
    Some(name)
}

/// A table's course keys, unless one of them has a value that no mode allows.
fn course_keys(keys: &mut Keys<'_>) -> Option<RuleKeys> {
    let mut is_sound = true;
    let given = RuleKeys::fill(RuleKey::COURSE, |key| {
        let value = keys.optional(key.name)?;
        is_sound &= key.check(&value).map_err(|problem| keys.fault(key.name, problem)).is_ok();
        Some(value)
    });
    is_sound.then_some(given)
}

/// The contest that a table's course keys give on `maps`, unless one of them is at fault.
pub(super) fn course(keys: &mut Keys<'_>, maps: &[&Map]) -> Option<Spec> {
    let rules = course_keys(keys)?.over(Rules::default(), maps);
    rules.map(|rules| rules.spec).map_err(|error| keys.fault(error.key, error.problem)).ok()
}

/// Why a stage of this `kind` can't have `key`, if it can't.
fn unsuited_to_kind(key: &str, kind: StageKind) -> Option<&'static str> {
    use StageKind::{Bracket, Final, Knockout, Ladder, Qualifying};
    Some(match (key, kind) {
        ("side_by_side", Ladder) => "isn't for a ladder: --jobs says how many races fly at once",
        ("size" | "side_by_side", Qualifying | Final | Knockout) => {
            "is only for heats: in this stage everyone flies at once"
        }
        ("size", Bracket) => "isn't for a bracket, whose matches have two pilots",
        ("points", Ladder) => "isn't for a ladder, which goes by ratings",
        ("points", Knockout | Bracket) => "isn't for this stage, which goes by who is left",
        ("races", Knockout) => "isn't for a knockout: `drop` decides how many it takes",
        ("races", Bracket) => "isn't for a bracket: give `best_of`",
        ("interval", _) if kind != Ladder => "is only for a ladder",
        ("drop", _) if kind != Knockout => "is only for a knockout",
        ("best_of" | "third_place", _) if kind != Bracket => "is only for a bracket",
        _ => return None,
    })
}

/// Finds what is wrong with `stage`'s keys taken together.
fn check_stage(keys: &mut Keys<'_>, stage: &StagePlan, is_last: bool) {
    const OF_SOME_KINDS: [&str; 8] =
        ["size", "side_by_side", "points", "races", "interval", "drop", "best_of", "third_place"];
    for key in OF_SOME_KINDS {
        if let Some(why) = unsuited_to_kind(key, stage.kind).filter(|_| keys.has(key)) {
            keys.fault(key, format!("`{key}` {why}"));
        }
    }
    match (stage.kind, stage.advance) {
        (StageKind::Final, _) if !is_last => keys.fault("kind", "the final must be the last stage"),
        (StageKind::Heats, Some(advance)) if advance > stage.size && keys.has("size") => {
            let why = format!("`advance` is {advance}, but a heat's `size` is only {}", stage.size);
            keys.fault("advance", why);
        }
        (StageKind::Bracket, Some(advance)) if !is_last && !advance.is_power_of_two() => {
            let why =
                "each round of a bracket halves the field, so `advance` must be 2, 4, 8 or so on";
            keys.fault("advance", why);
        }
        _ if !is_last && !keys.has("advance") => {
            keys.fault("advance", "`advance` is missing: say how many go on to the next stage");
        }
        _ => {}
    }
    if stage.kind == StageKind::Bracket {
        if keys.has("best_of") && stage.races.is_multiple_of(2) {
            keys.fault("best_of", "`best_of` must be odd, so that a match has a winner");
        }
        if stage.third_place && !is_last {
            keys.fault(
                "third_place",
                "`third_place` is only for the last stage, which has a final",
            );
        }
    }
}

/// A stage's `starts`, which may be in quotes.
fn starts(keys: &mut Keys<'_>) -> Option<StartTime> {
    let written = match keys.optional("starts")? {
        toml::Value::String(text) => text,
        toml::Value::Datetime(time) => time.to_string(),
        other => other.to_string(),
    };
    StartTime::try_from(written)
        .map_err(|why| keys.fault("starts", format!("`starts`: {why}")))
        .ok()
}

/// A `[[stage]]`, and its course keys unless one is at fault. They have yet to be laid over `[course]`,
/// and any map that it names has yet to be read.
pub(super) fn stage(keys: &mut Keys<'_>, is_last: bool) -> (StagePlan, Option<RuleKeys>) {
    let kind = keys.required("kind");
    let usual = StagePlan::of(kind.unwrap_or(StageKind::Final));
    let mut count = |key, least, most| keys.count(key, least..=most).map(|count| count as usize);
    let races =
        count("races", 1, if usual.kind == StageKind::Ladder { MOST_ROUNDS } else { MOST_RACES });
    let mut stage = StagePlan {
        races: count("best_of", 1, MOST_RACES).or(races).unwrap_or(usual.races),
        advance: count("advance", 1, u32::MAX.into()),
        size: count("size", 2, MOST_SHIPS as u64).unwrap_or(usual.size),
        side_by_side: count("side_by_side", 1, u32::MAX.into()).unwrap_or(usual.side_by_side),
        drop: count("drop", 1, MOST_SHIPS as u64).or(usual.drop),
        third_place: keys.optional("third_place").unwrap_or(false),
        points: keys.optional("points"),
        map: keys.optional("map"),
        interval: keys.count("interval", 0..=LONGEST_INTERVAL).unwrap_or(0),
        starts: starts(keys),
        hold: keys.optional("hold").unwrap_or(false),
        assist: keys.optional("assist"),
        ..usual
    };
    if kind.is_some() {
        check_stage(keys, &stage, is_last);
    }
    if stage.points.as_ref().is_some_and(|it| it.is_empty() || !it.iter().rev().is_sorted()) {
        let why = "`points` lists first place's, then second's, and so on, and can't rise";
        keys.fault("points", why);
    }
    stage.advance.take_if(|_| is_last);
    (stage, course_keys(keys))
}

/// Gives `stage` its course: its `own` keys, laid over the tournament's `course`. It gives each key that
/// doesn't go with that, and why. `map` is the one that the stage names.
pub(super) fn lay_over(
    course: Spec,
    stage: &mut StagePlan,
    own: &RuleKeys,
    map: Option<&Map>,
) -> Vec<(&'static str, String)> {
    let spec = match own.over(course.into(), &[]) {
        Ok(rules) => rules.spec,
        Err(error) => return vec![(error.key, error.problem)],
    };
    stage.course = (!own.is_empty()).then_some(spec);
    let mut faults = Vec::new();
    if let Some(Err(problem)) = map.map(|map| check_map(spec.mode, map)) {
        faults.push(("map", format!("{problem}. Give the stage a `mode` that suits its map")));
    }
    if spec.mode.has_teams() {
        if stage.points.as_ref().is_some_and(|it| it.len() != TEAM_POINTS.len()) {
            let why = "in teams, `points` lists a win's, a draw's and a loss's";
            faults.push(("points", why.to_owned()));
        }
        if stage.kind == StageKind::Knockout {
            let why = "a contest between teams has no last pilot, so it can't be a knockout";
            faults.push(("kind", why.to_owned()));
        }
    }
    faults
}
