//! Reading a whole record back.

use latehome_shared::race::{Outcome, Standing};
use latehome_shared::time::Millis;
use rusqlite::types::Type;
use rusqlite::{Connection, Error, Result, Row};
use serde::de::DeserializeOwned;

use crate::hosting::Conduct;
use crate::tournament::record::{Attempt, Draw, Fixture, RaceOutcome, RaceRecord, Record, Ruling};

/// The record as it stands at one instant, even if a server is adding to it.
pub(crate) fn record(database: &mut Connection) -> Result<Option<Record>> {
    let sql = database.transaction()?;
    let heads = all(&sql, "SELECT plan, rehearsal, secret FROM tournament", |row| {
        Ok((json(row, 0)?, row.get(1)?, row.get(2)?))
    })?;
    let Some((plan, rehearsal, secret)) = heads.into_iter().next() else { return Ok(None) };
    let entrants = all(&sql, "SELECT entrant, listed FROM entrant ORDER BY ticket", |row| {
        Ok((json(row, 0)?, row.get(1)?))
    })?;
    let draws = all(&sql, "SELECT stage, heats FROM draw ORDER BY id", |row| {
        Ok(Draw { stage: index(row, 0)?, heats: json(row, 1)? })
    })?;
    let rulings = all(&sql, "SELECT at, reason, action FROM ruling ORDER BY number", |row| {
        Ok(Ruling { at: row.get(0)?, reason: row.get(1)?, action: json(row, 2)? })
    })?;
    let mut races = all(
        &sql,
        "SELECT draw - 1, stage, heat, round, seed, live, pilots, no_shows, at, map
         FROM race JOIN draw ON draw = draw.id LEFT JOIN outcome ON number = outcome.race ORDER BY number",
        race,
    )?;
    let results = all(
        &sql,
        "SELECT race - 1, place, name, earth_ms, ship_ms, distance_left, crashes, disconnects, late_inputs, through_bot
         FROM result ORDER BY race, line",
        |row| Ok((index(row, 0)?, result(row)?)),
    )?;
    for (race, result) in results {
        let outcome = races.get_mut(race).and_then(|race| race.outcome.as_mut());
        outcome.ok_or(Error::QueryReturnedNoRows)?.results.push(result);
    }
    Ok(Some(Record { plan, rehearsal, secret, entrants, draws, races, rulings }))
}

/// Whether every race belongs to a heat and a round that exist, which the bracket takes on trust.
pub(crate) fn is_sound(Record { plan, draws, races, .. }: &Record) -> bool {
    let is_planned = |race: &RaceRecord| {
        let Fixture { stage, heat, round } = race.attempt.fixture;
        draws.get(race.draw).is_some_and(|draw| draw.stage == stage && heat < draw.heats.len())
            && plan.stages.get(stage).is_some_and(|stage| round < stage.races)
    };
    let can_be_dealt = plan.stages.iter().all(|stage| stage.size > 0 && stage.side_by_side > 0);
    !plan.stages.is_empty() && can_be_dealt && races.iter().all(is_planned)
}

fn race(row: &Row<'_>) -> Result<RaceRecord> {
    let attempt = Attempt {
        fixture: Fixture { stage: index(row, 1)?, heat: index(row, 2)?, round: index(row, 3)? },
        seed: row.get::<_, Option<i64>>(4)?.map(|seed| seed as u64),
        live: row.get(5)?,
        pilots: json(row, 6)?,
        no_shows: json(row, 7)?,
    };
    let outcome = Option::zip(row.get(8)?, row.get(9)?).map(|(at, map)| RaceOutcome {
        at,
        map,
        results: Vec::new(),
    });
    Ok(RaceRecord { attempt, draw: index(row, 0)?, outcome })
}

fn result(row: &Row<'_>) -> Result<(Standing, Option<Conduct>)> {
    let outcome = match Option::zip(row.get(3)?, row.get(4)?) {
        Some((earth, ship)) => Outcome::Finished { earth: Millis(earth), ship: Millis(ship) },
        None => Outcome::Unfinished { distance_left: row.get::<_, i64>(5)? as u64 },
    };
    let conduct = Option::zip(row.get(7)?, row.get(8)?).zip(row.get(9)?);
    Ok((
        Standing { place: row.get(1)?, name: row.get(2)?, outcome, crashes: row.get(6)? },
        conduct.map(|((disconnects, late_inputs), through_bot)| Conduct {
            disconnects,
            late_inputs,
            through_bot,
        }),
    ))
}

fn all<T>(
    sql: &Connection,
    query: &str,
    read: impl FnMut(&Row<'_>) -> Result<T>,
) -> Result<Vec<T>> {
    sql.prepare(query)?.query_map([], read)?.collect()
}

fn index(row: &Row<'_>, column: usize) -> Result<usize> {
    row.get::<_, u32>(column).map(|index| index as usize)
}

fn json<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> Result<T> {
    serde_json::from_str(&row.get::<_, String>(column)?)
        .map_err(|error| Error::FromSqlConversionFailure(column, Type::Text, error.into()))
}
