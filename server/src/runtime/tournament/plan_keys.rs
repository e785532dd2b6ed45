//! The tables of a tournament file that say what is flown: `[course]`, and each `[[stage]]`.

use latehome_formats::Keys;
use latehome_shared::contest::{RuleKey, RuleKeys, Rules, Spec, check_map};
use latehome_shared::flight::MOST_SHIPS;
use latehome_shared::map::Map;
use latehome_shared::mode::Mode;
use latehome_shared::names;

use crate::tournament::{StageKind, StagePlan, TEAM_POINTS, fault_in_name};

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

/// The contest that a table's course keys give on `maps`, unless one of them is at fault.
pub(super) fn course(keys: &mut Keys<'_>, maps: &[&Map]) -> Option<Spec> {
    let mut is_sound = true;
    let given = RuleKeys::fill(RuleKey::COURSE, |key| {
        let value = keys.optional(key.name)?;
        is_sound &= key.check(&value).map_err(|problem| keys.fault(key.name, problem)).is_ok();
        Some(value)
    });
    let rules = is_sound.then(|| given.over(Rules::default(), maps))?;
    rules.map(|rules| rules.spec).map_err(|error| keys.fault(error.key, error.problem)).ok()
}

/// Finds each key of a stage that isn't for one of its `kind`.
fn check_suits_kind(keys: &mut Keys<'_>, kind: StageKind) {
    const ONLY_HEATS: &str = "is only for heats: in this stage everyone flies at once";
    const ONLY_LADDER: &str = "is only for a ladder";
    let unsuited: &[(&str, &str)] = match kind {
        StageKind::Ladder => &[
            ("side_by_side", "isn't for a ladder: --jobs says how many races fly at once"),
            ("points", "isn't for a ladder, which goes by ratings"),
        ],
        StageKind::Heats => &[("interval", ONLY_LADDER)],
        StageKind::Qualifying | StageKind::Final => {
            &[("size", ONLY_HEATS), ("side_by_side", ONLY_HEATS), ("interval", ONLY_LADDER)]
        }
    };
    for (key, why) in unsuited {
        if keys.has(key) {
            keys.fault(key, format!("`{key}` {why}"));
        }
    }
}

/// A `[[stage]]`. Any map that it names has yet to be read.
pub(super) fn stage(keys: &mut Keys<'_>, is_last: bool) -> StagePlan {
    let kind = keys.required("kind");
    let (is_heats, is_ladder) = (kind == Some(StageKind::Heats), kind == Some(StageKind::Ladder));
    let mut count = |key, least, most| keys.count(key, least..=most).map(|count| count as usize);
    let races = count("races", 1, if is_ladder { MOST_ROUNDS } else { MOST_RACES });
    let advance = count("advance", 1, u32::MAX.into());
    let size = count("size", 2, MOST_SHIPS as u64);
    let side_by_side = count("side_by_side", 1, u32::MAX.into());
    if let Some(kind) = kind {
        check_suits_kind(keys, kind);
    }
    match (kind, advance.zip(size)) {
        (Some(StageKind::Final), _) if !is_last => {
            keys.fault("kind", "the final must be the last stage")
        }
        (Some(StageKind::Heats), Some((advance, size))) if advance > size => {
            let why = format!("`advance` is {advance}, but a heat's `size` is only {size}");
            keys.fault("advance", why);
        }
        (Some(_), _) if !is_last && !keys.has("advance") => {
            keys.fault("advance", "`advance` is missing: say how many go on to the next stage");
        }
        _ => {}
    }
    let points = keys.optional::<Vec<u32>>("points");
    if points.as_ref().is_some_and(|table| table.is_empty() || !table.iter().rev().is_sorted()) {
        let why = "`points` lists first place's, then second's, and so on, and can't rise";
        keys.fault("points", why);
    }
    StagePlan {
        kind: kind.unwrap_or(StageKind::Final),
        races: races.unwrap_or(1),
        size: size.unwrap_or(if is_heats || is_ladder { 8 } else { MOST_SHIPS }),
        advance: advance.filter(|_| !is_last),
        side_by_side: side_by_side.unwrap_or(if is_heats { 1 } else { u32::MAX as usize }),
        points,
        map: keys.optional::<String>("map"),
        interval: keys.count("interval", 0..=LONGEST_INTERVAL).unwrap_or(0),
    }
}

/// Each key of `stage` that doesn't go with the tournament's `mode`, and why. `map` is the one that it names.
pub(super) fn unsuited_to_mode(
    stage: &StagePlan,
    map: Option<&Map>,
    mode: Mode,
) -> impl Iterator<Item = (&'static str, String)> {
    let map = map.and_then(|map| check_map(mode, map).err());
    let points =
        stage.points.as_ref().filter(|it| mode.has_teams() && it.len() != TEAM_POINTS.len());
    let points = points.map(|_| "in teams, `points` lists a win's, a draw's and a loss's");
    let map =
        map.map(|problem| ("map", format!("{problem}. Every stage has the mode of [course]")));
    map.into_iter().chain(points.map(|problem| ("points", problem.to_owned())))
}
