//! Reading a whole record back.

use latehome_shared::contest::Conduct;
use latehome_shared::map::Team;
use latehome_shared::outcome::{Outcome, Standing};
use latehome_shared::time::Millis;
use rusqlite::types::Type;
use rusqlite::{Connection, Error, Result, Row};
use serde::de::DeserializeOwned;

use super::stored::{SCORINGS, StoredEntrant, StoredPlan};
use crate::runtime::sqlite::rows;
use crate::tournament::{
    Draw, Fixture, RaceRecord, RaceStart, Record, Ruling, StageKind, StoredResults, Tree,
};

/// The record as it stands at one instant, even if a server is adding to it.
pub(super) fn record(sql: &Connection) -> Result<Option<Record>> {
    let mut heads = rows(sql, "SELECT plan, rehearsal, secret, scoring FROM tournament", [], head)?;
    let Some(mut record) = heads.pop() else { return Ok(None) };
    let entrants = "SELECT entrant, listed FROM entrant ORDER BY ticket";
    record.entrants = rows(sql, entrants, [], |row| {
        let entrant = json::<StoredEntrant>(row, 0)?.into_entrant(row.get(1)?);
        entrant.map_err(|why| Error::FromSqlConversionFailure(0, Type::Text, why.into()))
    })?;
    let draws = "SELECT stage, heats, ladder_round FROM draw ORDER BY id";
    record.draws = rows(sql, draws, [], |row| {
        let round = row.get::<_, Option<u32>>(2)?.map(|round| round as usize);
        Ok(Draw { stage: index(row, 0)?, round, heats: json(row, 1)? })
    })?;
    let begun = |row: &Row<'_>| Ok((index(row, 0)?, index(row, 1)?));
    record.begun.extend(rows(sql, "SELECT stage, draw - 1 FROM begun", [], begun)?);
    let rulings = "SELECT at, reason, action, made_by FROM ruling ORDER BY number";
    record.rulings = rows(sql, rulings, [], |row| {
        let (at, reason, made_by) = (row.get(0)?, row.get(1)?, row.get(3)?);
        Ok(Ruling { at, reason, made_by, action: json(row, 2)? })
    })?;
    let races = "SELECT draw - 1, stage, heat, round, seed, live, pilots, no_shows, at, map, stopped, overtime
        FROM race JOIN draw ON draw = draw.id LEFT JOIN outcome ON number = outcome.race
        ORDER BY number";
    record.races = rows(sql, races, [], race)?;
    let results = "SELECT race - 1, place, name, earth_ms, ship_ms, distance_left, crashes,
            disconnects, late_inputs, through_bot, fault, score, kills, deaths, team, left_ms,
            assisted, thinking_ms
        FROM result ORDER BY race, line";
    rows(sql, results, [], |row| {
        let race = record.races.get_mut(index(row, 0)?).and_then(|race| race.results.as_mut());
        add_result(race.ok_or(Error::QueryReturnedNoRows)?, row)
    })?;
    Ok(Some(record))
}

/// Whether every race belongs to a heat and a round that exist, which the bracket takes on trust.
pub(super) fn is_sound(Record { plan, draws, begun, races, .. }: &Record) -> bool {
    let draw_of = |stage: usize, draw: usize| {
        draws.get(draw).filter(|draw| draw.stage == stage && stage < plan.stages.len())
    };
    let is_planned = |race: &RaceRecord| {
        let Fixture { stage, heat, round } = race.attempt.fixture;
        draw_of(stage, race.draw).is_some_and(|draw| {
            let is_on_ladder = stage == 0 && plan.ladder().is_some();
            let rules = &plan.stages[stage];
            let rounds = if rules.kind == StageKind::Knockout { races.len() } else { rules.races };
            heat < rules.tree(draw).map_or(draw.heats.len(), Tree::matches)
                && round < rounds
                && draw.round == is_on_ladder.then_some(round)
        })
    };
    let mut rounds = draws.iter().filter_map(|draw| draw.round).enumerate();
    !plan.stages.is_empty()
        && plan.stages.iter().all(|it| it.size > 0 && it.side_by_side > 0 && it.drop != Some(0))
        && begun.iter().all(|(&stage, &draw)| draw_of(stage, draw).is_some())
        && rounds.all(|(index, round)| index == round)
        && races.iter().all(is_planned)
}

fn head(row: &Row<'_>) -> Result<Record> {
    let version = index(row, 3)?;
    let scoring = SCORINGS.get(version.wrapping_sub(1));
    let scoring = *scoring.ok_or(Error::IntegralValueOutOfRange(3, version as i64))?;
    let plan = json::<StoredPlan>(row, 0)?.into();
    Ok(Record { scoring, ..Record::new(plan, Vec::new(), row.get(1)?, row.get(2)?) })
}

fn race(row: &Row<'_>) -> Result<RaceRecord> {
    let attempt = RaceStart {
        fixture: Fixture { stage: index(row, 1)?, heat: index(row, 2)?, round: index(row, 3)? },
        seed: row.get::<_, Option<i64>>(4)?.map(|seed| seed as u64),
        live: row.get(5)?,
        pilots: json(row, 6)?,
        no_shows: json(row, 7)?,
    };
    let stored = |at| -> Result<_> {
        let (map, stopped, overtime) = (row.get(9)?, row.get(10)?, row.get(11)?);
        Ok(StoredResults { at, map, stopped, overtime, ..Default::default() })
    };
    let results = row.get::<_, Option<String>>(8)?.map(stored).transpose()?;
    Ok(RaceRecord { attempt, draw: index(row, 0)?, results })
}

fn add_result(race: &mut StoredResults, row: &Row<'_>) -> Result<()> {
    let name: String = row.get(2)?;
    let outcome = match (Option::zip(row.get(3)?, row.get(4)?), row.get(11)?) {
        (Some((earth, ship)), _) => Outcome::Finished { earth: Millis(earth), ship: Millis(ship) },
        (None, None) => Outcome::Unfinished { distance_left: row.get::<_, i64>(5)? as u64 },
        (None, Some(score)) => {
            let name: Option<String> = row.get(14)?;
            let team = Team::ALL.into_iter().find(|team| Some(team.name()) == name.as_deref());
            let left = row.get::<_, Option<u32>>(15)?.map(Millis);
            Outcome::Fought { score, kills: row.get(12)?, deaths: row.get(13)?, team, left }
        }
    };
    if let Some(disconnects) = row.get(7)? {
        let conduct = Conduct { disconnects, late_inputs: row.get(8)?, through_bot: row.get(9)? };
        race.conduct.insert(name.clone(), conduct);
    }
    if let Some(fault) = row.get(10)? {
        race.faults.insert(name.clone(), fault);
    }
    if row.get(16)? {
        race.assisted.insert(name.clone());
    }
    if let Some(thinking) = row.get(17)? {
        race.thinking.insert(name.clone(), Millis(thinking));
    }
    race.standings.push(Standing { place: row.get(1)?, name, outcome, crashes: row.get(6)? });
    Ok(())
}

fn index(row: &Row<'_>, column: usize) -> Result<usize> {
    row.get::<_, u32>(column).map(|index| index as usize)
}

fn json<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> Result<T> {
    serde_json::from_str(&row.get::<_, String>(column)?)
        .map_err(|error| Error::FromSqlConversionFailure(column, Type::Text, error.into()))
}
