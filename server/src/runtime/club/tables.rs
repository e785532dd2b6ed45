//! Reading and writing a club's database.

use latehome_shared::time::Millis;
use rusqlite::{Connection, Result, Row, params};
use rusqlite_migration::M;

use super::Entry;
use crate::club::{CourseRecord, Cup, History};
use crate::hosting::{Ban, CupStanding};
use crate::runtime::sqlite::Schema;

const MIGRATIONS: &[M<'_>] = &[M::up(include_str!("schema-1.sql"))];
pub(super) static SCHEMA: Schema = Schema { owner: "club", migrations: MIGRATIONS };

/// How much of the history is read for the page. All of it is kept.
const CUPS_SHOWN: u32 = 24;
const CHAMPIONS_SHOWN: u32 = 10;
const RECORDS_SHOWN: u32 = 30;

pub(super) fn store(sql: &Connection, entry: &Entry) -> Result<()> {
    match entry {
        Entry::Time(CourseRecord { key, course, holder, time: Millis(millis), replay }) => {
            sql.execute(
                "INSERT INTO records (key, course, holder, millis, replay) VALUES (?, ?, ?, ?, ?)
                 ON CONFLICT DO UPDATE SET races = races + 1",
                params![key, course, holder, millis, replay],
            )?;
            let beat = "UPDATE records SET holder = ?2, millis = ?3, replay = ?4 WHERE key = ?1 AND millis > ?3";
            sql.execute(beat, params![key, holder, millis, replay])?;
        }
        Entry::Cup(standings) => {
            sql.execute("INSERT INTO cups DEFAULT VALUES", [])?;
            let cup = sql.last_insert_rowid();
            for CupStanding { place, name, points } in standings {
                sql.execute(
                    "INSERT INTO standings VALUES (?, ?, ?, ?)",
                    params![cup, place, name, points],
                )?;
            }
        }
        Entry::Bans(bans) => {
            sql.execute("DELETE FROM bans", [])?;
            for Ban { name, seat, address, .. } in bans {
                let address = address.map(|ip| ip.to_string());
                sql.execute("INSERT INTO bans VALUES (?, ?, ?)", params![name, seat, address])?;
            }
        }
    }
    Ok(())
}

pub(super) fn bans(sql: &Connection) -> Result<Vec<Ban>> {
    rows(sql, "SELECT name, seat, address FROM bans LIMIT ?", u32::MAX, |row| {
        let address = row.get::<_, Option<String>>(2)?.and_then(|text| text.parse().ok());
        Ok(Ban { name: row.get(0)?, seat: row.get(1)?, address, is_lasting: true })
    })
}

pub(super) fn history(sql: &Connection) -> Result<History> {
    let cups = "SELECT number, date(finished) FROM cups ORDER BY number DESC LIMIT ?";
    let standings = "SELECT place, name, points FROM standings WHERE cup = ? ORDER BY rowid";
    let champions = "SELECT name, count(*) FROM standings WHERE place = 1 GROUP BY name ORDER BY 2 DESC, name LIMIT ?";
    let records = "SELECT key, course, holder, millis, replay FROM records ORDER BY races DESC, rowid DESC LIMIT ?";
    Ok(History {
        cups: rows(sql, cups, CUPS_SHOWN, |row| {
            let (number, day) = row.try_into()?;
            let standings = rows(sql, standings, number, |row| {
                row.try_into().map(|(place, name, points)| CupStanding { place, name, points })
            })?;
            Ok(Cup { number, day, standings })
        })?,
        champions: rows(sql, champions, CHAMPIONS_SHOWN, |row| row.try_into())?,
        records: rows(sql, records, RECORDS_SHOWN, |row| {
            let (key, course, holder, millis, replay) = row.try_into()?;
            Ok(CourseRecord { key, course, holder, time: Millis(millis), replay })
        })?,
    })
}

fn rows<T>(
    sql: &Connection,
    query: &str,
    parameter: u32,
    read: impl FnMut(&Row<'_>) -> Result<T>,
) -> Result<Vec<T>> {
    sql.prepare(query)?.query_map([parameter], read)?.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::sqlite::Sqlite;

    fn after(entries: impl IntoIterator<Item = Entry>) -> History {
        let mut file = Sqlite::in_memory(&SCHEMA);
        file.transact(|sql| entries.into_iter().try_for_each(|entry| store(sql, &entry))).unwrap();
        file.transact(history).unwrap()
    }

    #[test]
    fn a_record_falls_only_to_a_better_time_and_the_course_raced_most_comes_first() {
        let time = |course: &str, holder: &str, millis| CourseRecord {
            key: course.into(),
            course: course.into(),
            holder: holder.into(),
            time: Millis(millis),
            replay: format!("{holder}.lhr"),
        };
        let times = [
            ("a", "Al", 900),
            ("a", "Bo", 800),
            ("a", "Cy", 800),
            ("a", "Di", 850),
            ("b", "Ed", 5),
        ];
        let history =
            after(times.map(|(course, holder, millis)| Entry::Time(time(course, holder, millis))));
        assert_eq!(history.records, [time("a", "Bo", 800), time("b", "Ed", 5)]);
    }

    #[test]
    fn cups_too_old_to_be_shown_still_count_for_their_winners() {
        let won_by =
            |name: &str| Entry::Cup(vec![CupStanding { place: 1, name: name.into(), points: 9 }]);
        let history = after((0..40).map(|cup| won_by(if cup < 10 { "Al" } else { "Bo" })));
        assert_eq!((history.cups.len(), history.cups[0].number), (24, 40));
        assert_eq!(history.champions, [("Bo".into(), 30), ("Al".into(), 10)]);
    }
}
