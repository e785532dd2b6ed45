//! Reading and writing a club's database.

use std::path::Path;

use latehome_formats::{TomlFile, to_toml};
use latehome_shared::time::Millis;
use rusqlite::types::FromSqlError;
use rusqlite::{Connection, OptionalExtension, Result, Row, params};
use rusqlite_migration::M;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::club::{CourseRecord, Cup, Forgotten, History, PilotTime, RaceTimes};
use crate::hosting::{Ban, CupStanding, Visitor};
use crate::runtime::sqlite::{Schema, rows};

const MIGRATIONS: &[M<'_>] =
    &[M::up(include_str!("schema-1.sql")), M::up(include_str!("schema-2.sql"))];
pub(super) static SCHEMA: Schema = Schema { owner: "club", migrations: MIGRATIONS };

/// How much of the history is read for the page. All of it is kept.
const CUPS_SHOWN: u32 = 24;
const CHAMPIONS_SHOWN: u32 = 10;
const COURSES_SHOWN: u32 = 30;
const SHIPS_SHOWN: u32 = 6;

/// A table whose only row is a TOML text.
#[derive(Clone, Copy)]
pub(super) struct TomlTable(&'static str);

impl TomlTable {
    pub(super) const CUP: Self = Self("cup");
    pub(super) const RULES: Self = Self("rules");

    /// The table's value, which must be in this `format`.
    pub(super) fn read<T: DeserializeOwned>(
        self,
        sql: &Connection,
        format: u32,
    ) -> Result<Option<T>> {
        let parse = |row: &Row<'_>| {
            let file = TomlFile::from_bytes(Path::new(self.0), row.get_ref(0)?.as_bytes()?);
            let value = file.and_then(|file| file.parse(format));
            value.map_err(|error| FromSqlError::other(error).into())
        };
        sql.query_row(&format!("SELECT state FROM {}", self.0), [], parse).optional()
    }

    pub(super) fn write(self, sql: &Connection, value: &impl Serialize) -> Result<()> {
        sql.execute(&format!("REPLACE INTO {} VALUES (1, ?)", self.0), [to_toml(value)]).map(drop)
    }

    pub(super) fn clear(self, sql: &Connection) -> Result<()> {
        sql.execute(&format!("DELETE FROM {}", self.0), []).map(drop)
    }
}

/// Keeps each time of replay `number` that is its holder's best. `is_new` counts one more race on the course.
pub(super) fn add_times(
    sql: &Connection,
    race: &RaceTimes,
    number: u32,
    is_new: bool,
) -> Result<()> {
    let (RaceTimes { key, course, times }, forgotten) = (race, forgotten(sql)?);
    if times.is_empty() {
        return Ok(());
    }
    sql.execute(
        "INSERT INTO courses (key, name) VALUES (?, ?) ON CONFLICT DO UPDATE SET races = races + ?",
        params![key, course, is_new],
    )?;
    for PilotTime { holder, time: Millis(millis), ship_key, ship_name } in times {
        if !forgotten.hides(holder, number) {
            // The row is replaced and not updated, so that of two equal times the earlier has the lower rowid.
            sql.execute(
                "REPLACE INTO times SELECT ?1, ?2, ?3, ?4, ?5, ?6 WHERE NOT EXISTS
                 (SELECT * FROM times WHERE (course, ship, holder) = (?1, ?2, ?4) AND millis <= ?5)",
                params![key, ship_key, ship_name, holder, millis, number],
            )?;
        }
    }
    Ok(())
}

/// The replay and the holder of each record whose ship has yet to be read from its replay.
pub(super) fn records_without_ships(sql: &Connection) -> Result<Vec<(u32, String)>> {
    rows(sql, "SELECT replay, holder FROM times WHERE ship IS NULL", [], |row| row.try_into())
}

/// Gives such a record the ship of `time`, or without one, the map's own.
pub(super) fn set_ship(sql: &Connection, replay: u32, time: Option<&PilotTime>) -> Result<()> {
    let (key, name) = time.map_or(("", &None), |time| (&time.ship_key, &time.ship_name));
    let update = "UPDATE times SET ship = ?, ship_name = ? WHERE replay = ? AND ship IS NULL";
    sql.execute(update, params![key, name, replay]).map(drop)
}

pub(super) fn add_cup(sql: &Connection, standings: &[CupStanding]) -> Result<()> {
    sql.execute("INSERT INTO cups DEFAULT VALUES", [])?;
    let cup = sql.last_insert_rowid();
    for CupStanding { place, name, points, filler } in standings {
        let line = params![cup, place, name, points, filler];
        sql.execute("INSERT INTO standings VALUES (?, ?, ?, ?, ?)", line)?;
    }
    Ok(())
}

pub(super) fn add_racer(sql: &Connection, Visitor { name, seat, .. }: &Visitor) -> Result<()> {
    sql.execute("REPLACE INTO racers VALUES (?, ?)", [name, seat]).map(drop)
}

/// Everyone whom the history names. Their addresses aren't kept.
pub(super) fn people(sql: &Connection) -> Result<Vec<Visitor>> {
    let query = "SELECT name, coalesce(seat, '') FROM (
            SELECT name FROM racers UNION SELECT holder FROM times
            UNION SELECT name FROM standings WHERE NOT filler
        ) LEFT JOIN racers USING (name)";
    rows(sql, query, [], |row| Ok(Visitor { name: row.get(0)?, seat: row.get(1)?, address: None }))
}

/// Takes `name` out of the history, and out of every replay so far. The latest may be `last_replay`.
pub(super) fn forget(sql: &Connection, name: &str, last_replay: u32) -> Result<()> {
    sql.execute(
        "REPLACE INTO forgotten SELECT ?1, max(?2, coalesce(max(replay), 0)) FROM times",
        params![Forgotten::hash(name), last_replay],
    )?;
    sql.execute("DELETE FROM times WHERE holder = ?", [name])?;
    sql.execute("DELETE FROM standings WHERE name = ? AND NOT filler", [name])?;
    sql.execute("DELETE FROM racers WHERE name = ?", [name]).map(drop)
}

fn forgotten(sql: &Connection) -> Result<Forgotten> {
    let names = rows(sql, "SELECT hash, last_replay FROM forgotten", [], |row| row.try_into())?;
    Ok(Forgotten(names.into_iter().collect()))
}

pub(super) fn set_bans(sql: &Connection, bans: &[Ban]) -> Result<()> {
    sql.execute("DELETE FROM bans", [])?;
    for Visitor { name, seat, address } in bans.iter().map(|ban| &ban.visitor) {
        let address = address.map(|ip| ip.to_string());
        sql.execute("INSERT INTO bans VALUES (?, ?, ?)", params![name, seat, address])?;
    }
    Ok(())
}

pub(super) fn bans(sql: &Connection) -> Result<Vec<Ban>> {
    rows(sql, "SELECT name, seat, address FROM bans", [], |row| {
        let address = row.get::<_, Option<String>>(2)?.and_then(|text| text.parse().ok());
        let visitor = Visitor { name: row.get(0)?, seat: row.get(1)?, address };
        Ok(Ban { visitor, is_lasting: true })
    })
}

pub(super) fn secret(sql: &Connection) -> Result<[u8; 32]> {
    sql.query_row("SELECT bytes FROM secret", [], |row| row.get(0))
}

pub(super) fn history(sql: &Connection) -> Result<History> {
    let cups = "SELECT number, date(finished) FROM cups ORDER BY number DESC LIMIT ?";
    let standings =
        "SELECT place, name, points, filler FROM standings WHERE cup = ? ORDER BY rowid";
    let champions = "SELECT name, count(*) FROM standings WHERE place = 1 AND NOT filler
        GROUP BY name ORDER BY 2 DESC, name LIMIT ?";
    Ok(History {
        cups: rows(sql, cups, [CUPS_SHOWN], |row| {
            let (number, day) = row.try_into()?;
            let standings = rows(sql, standings, [number], |row| {
                let (place, name, points, filler) = row.try_into()?;
                Ok(CupStanding { place, name, points, filler })
            })?;
            Ok(Cup { number, day, standings })
        })?,
        champions: rows(sql, champions, [CHAMPIONS_SHOWN], |row| row.try_into())?,
        records: records(sql)?,
        forgotten: forgotten(sql)?,
    })
}

/// On each course the map's own ship comes first, and then the fastest of the others.
fn records(sql: &Connection) -> Result<Vec<CourseRecord>> {
    let courses =
        "SELECT key, name FROM courses WHERE EXISTS (SELECT * FROM times WHERE course = key)
        ORDER BY races DESC, rowid DESC LIMIT ?";
    let best = "SELECT ship_name, holder, millis, replay FROM (
            SELECT *, row_number() OVER (PARTITION BY ship ORDER BY millis, rowid) AS place
            FROM times WHERE course = ?
        ) WHERE place = 1 ORDER BY ship != '', millis LIMIT ?";
    let by_course = rows(sql, courses, [COURSES_SHOWN], |row| {
        let (key, course): (String, String) = row.try_into()?;
        rows(sql, best, params![key, SHIPS_SHOWN], |row| {
            let (ship, holder, millis, replay) = row.try_into()?;
            Ok(CourseRecord { course: course.clone(), ship, holder, time: Millis(millis), replay })
        })
    })?;
    Ok(by_course.concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::sqlite::Sqlite;

    fn after(work: impl FnOnce(&Connection) -> Result<()>) -> History {
        Sqlite::in_memory(&SCHEMA).transact(|sql| work(sql).and_then(|()| history(sql))).unwrap()
    }

    /// Each is a race of its own: the course, the ship, the pilot and their time.
    fn race_each(sql: &Connection, races: &[(&str, &str, &str, u32)]) -> Result<()> {
        (1..).zip(races).try_for_each(|(number, &(course, ship, holder, millis))| {
            let time = PilotTime {
                holder: holder.into(),
                time: Millis(millis),
                ship_key: ship.into(),
                ship_name: Some(ship.into()).filter(|_| !ship.is_empty()),
            };
            let race = RaceTimes { key: course.into(), course: course.into(), times: vec![time] };
            add_times(sql, &race, number, true)
        })
    }

    fn listed(history: &History) -> Vec<(&str, &str, &str, u32)> {
        Vec::from_iter(history.records.iter().map(|each| {
            (&*each.course, each.ship.as_deref().unwrap_or(""), &*each.holder, each.time.0)
        }))
    }

    const RACES: [(&str, &str, &str, u32); 7] = [
        ("a", "", "Cy", 900),
        ("a", "Needle", "Al", 500),
        ("a", "", "Bo", 800),
        ("a", "", "Cy", 800),
        ("a", "", "Bo", 850),
        ("a", "", "Bo", 800),
        ("b", "", "Bo", 5),
    ];

    #[test]
    fn a_record_falls_only_to_a_better_time_in_the_same_ship_and_the_course_raced_most_comes_first()
    {
        let history = after(|sql| race_each(sql, &RACES));
        assert_eq!(listed(&history), [RACES[2], RACES[1], RACES[6]]);
        assert_eq!(Vec::from_iter(history.records.iter().map(|each| each.replay)), [3, 2, 7]);
    }

    #[test]
    fn a_forgotten_pilots_record_passes_to_the_next_best_and_their_old_replays_never_bring_it_back()
    {
        let history = after(|sql| {
            race_each(sql, &RACES)?;
            forget(sql, "Bo", 0)?;
            race_each(sql, &RACES)
        });
        assert_eq!(listed(&history), [RACES[3], RACES[1]]);
        assert!(history.forgotten.hides("Bo", 7) && !history.forgotten.hides("Bo", 8));
    }

    #[test]
    fn cups_too_old_to_be_shown_still_count_for_their_winners_and_filler_bots_never_do() {
        let winners = [("Al", false); 10].into_iter().chain([("Bo", false); 30]);
        let history = after(|sql| {
            winners.chain([("Kerr (bot)", true); 50]).try_for_each(|(name, filler)| {
                add_cup(sql, &[CupStanding { place: 1, name: name.into(), points: 9, filler }])
            })
        });
        assert_eq!((history.cups.len(), history.cups[0].number), (24, 90));
        assert_eq!(history.champions, [("Bo".into(), 30), ("Al".into(), 10)]);
    }
}
