//! Writing a new record, and changes to one.

use latehome_formats::report::{FightRow, to_json};
use latehome_shared::outcome::Outcome;
use rusqlite::{Connection, Result, params};

use super::stored::{SCORINGS, StoredEntrant, StoredPlan};
use crate::tournament::{Contestant, Draw, RaceStart, Record, RecordChange, StoredResults};

/// Writes a record in which nothing has happened yet.
pub(super) fn new_record(sql: &Connection, record: &Record) -> Result<()> {
    let plan = to_json(&StoredPlan::from(record.plan.clone()));
    let scoring = SCORINGS.iter().position(|each| *each == record.scoring).map(row_id);
    sql.execute(
        "INSERT INTO tournament (id, rehearsal, secret, plan, scoring) VALUES (1, ?, ?, ?, ?)",
        params![record.rehearsal, record.secret, plan, scoring],
    )?;
    record.entrants.iter().enumerate().try_for_each(|(index, each)| entrant(sql, index, each))
}

/// Writes `change`, as made at the time `at`.
pub(super) fn change(sql: &Connection, change: &RecordChange, at: &str) -> Result<()> {
    let written = match change {
        RecordChange::Plan(plan) => {
            let plan = to_json(&StoredPlan::from((**plan).clone()));
            sql.execute("UPDATE tournament SET plan = ?", [plan])
        }
        RecordChange::Entrant { index, entrant: each } => return entrant(sql, *index, each),
        RecordChange::Draw { index, draw: Draw { stage, round, heats } } => sql.execute(
            "INSERT INTO draw (id, stage, ladder_round, heats) VALUES (?, ?, ?, ?)",
            params![row_id(*index), *stage as i64, round.map(|it| it as i64), to_json(heats)],
        ),
        RecordChange::Begun { stage, draw: Some(draw) } => sql.execute(
            "INSERT OR REPLACE INTO begun (stage, draw) VALUES (?, ?)",
            [*stage as i64, row_id(*draw)],
        ),
        RecordChange::Begun { stage, draw: None } => {
            sql.execute("DELETE FROM begun WHERE stage = ?", [*stage as i64])
        }
        RecordChange::Race { number, draw, attempt } => race(sql, *number, *draw, attempt),
        RecordChange::Results { race, results: each } => return outcome(sql, *race, each, at),
        RecordChange::Ruling { action, reason, made_by } => sql.execute(
            "INSERT INTO ruling (at, reason, action, made_by) VALUES (?, ?, ?, ?)",
            params![at, reason, to_json(action), made_by],
        ),
    };
    written.map(drop)
}

/// Rows are numbered from 1.
fn row_id(index: usize) -> i64 {
    index as i64 + 1
}

fn entrant(sql: &Connection, index: usize, entrant: &Contestant) -> Result<()> {
    let stored = to_json(&StoredEntrant::from(entrant.clone()));
    let insert = "INSERT OR REPLACE INTO entrant (ticket, entrant, listed) VALUES (?, ?, ?)";
    sql.execute(insert, params![row_id(index), stored, entrant.is_listed]).map(drop)
}

fn race(sql: &Connection, number: u32, draw: usize, attempt: &RaceStart) -> Result<usize> {
    let RaceStart { fixture, seed, live, pilots, no_shows } = attempt;
    let (heat, round) = (fixture.heat as i64, fixture.round as i64);
    let seed = seed.map(|seed| seed as i64);
    sql.execute(
        "INSERT INTO race (number, draw, heat, round, seed, live, pilots, no_shows)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        params![number, row_id(draw), heat, round, seed, live, to_json(pilots), to_json(no_shows)],
    )
}

fn outcome(sql: &Connection, race: u32, outcome: &StoredResults, at: &str) -> Result<()> {
    sql.execute(
        "INSERT INTO outcome (race, at, map, stopped, overtime) VALUES (?, ?, ?, ?, ?)",
        params![race, at, outcome.map, outcome.stopped, outcome.overtime],
    )?;
    let mut insert = sql.prepare(
        "INSERT INTO result (race, line, place, name, earth_ms, ship_ms, distance_left, crashes,
                             disconnects, late_inputs, through_bot, fault,
                             score, kills, deaths, team, left_ms, assisted, thinking_ms)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    for (line, standing) in (1..).zip(&outcome.standings) {
        let (earth, ship, distance_left, left) = match standing.outcome {
            Outcome::Finished { earth, ship } => (Some(earth.0), Some(ship.0), 0, None),
            Outcome::Unfinished { distance_left } => (None, None, distance_left as i64, None),
            Outcome::Fought { left, .. } => (None, None, 0, left),
        };
        let (conduct, fight) =
            (outcome.conduct.get(&standing.name), FightRow::of(standing.outcome));
        insert.execute(params![
            race,
            line,
            standing.place,
            standing.name,
            earth,
            ship,
            distance_left,
            standing.crashes,
            conduct.map(|conduct| conduct.disconnects),
            conduct.map(|conduct| conduct.late_inputs),
            conduct.map(|conduct| conduct.through_bot),
            outcome.faults.get(&standing.name),
            fight.map(|fight| fight.score),
            fight.map(|fight| fight.kills),
            fight.map(|fight| fight.deaths),
            fight.and_then(|fight| fight.team),
            left.map(|at| at.0),
            outcome.assisted.contains(&standing.name),
            outcome.thinking.get(&standing.name).map(|time| time.0),
        ])?;
    }
    Ok(())
}
