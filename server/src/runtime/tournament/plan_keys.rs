//! The tables of a tournament file that say what is flown: `[course]`, and each `[[stage]]`.

use std::sync::Arc;

use latehome_formats::Keys;
use latehome_shared::map::Course;
use latehome_shared::race::{MOST_SHIPS, Mode};

use crate::tournament::plan::{CourseKind, StageKind, StagePlan, TEAM_POINTS};

const MOST_RACES: u64 = 1000;
/// Of a ladder.
const MOST_ROUNDS: u64 = 100_000;
const LONGEST_INTERVAL: u64 = 31 * 24 * 3600;

pub(super) fn course(keys: &mut Keys<'_>) -> CourseKind {
    let kind = CourseKind {
        length: keys.optional("length").unwrap_or_default(),
        difficulty: keys.optional("difficulty").unwrap_or_default(),
        preset: keys.optional("preset").unwrap_or_default(),
        contact: keys.optional("contact").unwrap_or_default(),
        weapons: keys.optional("weapons").unwrap_or_default(),
        mode: mode(keys).unwrap_or_default(),
    };
    for (key, is_on) in [("contact", kind.contact), ("weapons", kind.weapons)] {
        if is_on && matches!(kind.mode, Mode::TimeAttack { .. }) {
            let why = "in a time attack each pilot flies alone";
            keys.fault(key, format!("{why}, so it can't have `{key}`"));
        }
    }
    kind
}

fn mode(keys: &mut Keys<'_>) -> Option<Mode> {
    let (name, minutes) = (keys.optional::<String>("mode"), keys.optional("minutes"));
    let has_teams = keys.optional("teams").unwrap_or(false);
    let name = name.as_deref().unwrap_or(Mode::Race.name());
    let Some(mode) = Mode::ALL.into_iter().find(|mode| mode.name() == name) else {
        let known = Mode::ALL.map(Mode::name).join(", ");
        keys.fault("mode", format!("`mode` is {name:?}, and must be one of: {known}"));
        return None;
    };
    let mode = minutes.map_or(Ok(mode), |minutes| mode.lasting(minutes));
    let mode = mode.map_err(|why| keys.fault("minutes", why)).ok()?;
    if has_teams {
        mode.in_teams().map_err(|why| keys.fault("teams", why)).ok()
    } else {
        Some(mode)
    }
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
    let (races, advance) = (
        count("races", 1, if is_ladder { MOST_ROUNDS } else { MOST_RACES }),
        count("advance", 1, u32::MAX.into()),
    );
    let (size, side_by_side) =
        (count("size", 2, MOST_SHIPS as u64), count("side_by_side", 1, u32::MAX.into()));
    if let Some(kind) = kind {
        check_suits_kind(keys, kind);
    }
    match (kind, advance.zip(size)) {
        (Some(StageKind::Final), _) if !is_last => {
            keys.fault("kind", "the final must be the last stage")
        }
        (Some(StageKind::Heats), Some((advance, size))) if advance > size => {
            keys.fault(
                "advance",
                format!("`advance` is {advance}, but a heat's `size` is only {size}"),
            );
        }
        (Some(_), _) if !is_last && !keys.has("advance") => {
            keys.fault("advance", "`advance` is missing: say how many go on to the next stage");
        }
        _ => {}
    }
    let points = keys.optional::<Vec<u32>>("points");
    if points.as_ref().is_some_and(|table| table.is_empty() || !table.iter().rev().is_sorted()) {
        keys.fault(
            "points",
            "`points` lists first place's, then second's, and so on, and can't rise",
        );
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

/// Finds whatever in `stage`, or the `map` that it names, doesn't go with the tournament's `mode`.
pub(super) fn check_suits_mode(
    keys: &mut Keys<'_>,
    stage: &StagePlan,
    map: Option<&Arc<Course>>,
    mode: Mode,
) {
    if map.is_some_and(|course| mode.on(course.map()) != mode) {
        let problem = match mode.is_match() {
            true => format!("`map` has no [arena], and the mode {} needs one", mode.name()),
            false => "`map` is an arena: [course] needs the `mode` deathmatch or flag".to_owned(),
        };
        keys.fault("map", problem);
    }
    if mode.has_teams() && stage.points.as_ref().is_some_and(|it| it.len() != TEAM_POINTS.len()) {
        keys.fault("points", "in teams, `points` lists a win's, a draw's and a loss's");
    }
}
