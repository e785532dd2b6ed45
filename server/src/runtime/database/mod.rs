//! The record, in SQLite. Each change is one transaction, which is on the disk before the record in
//! memory shows it.

mod load;

use std::path::{Path, PathBuf};
use std::time::Duration;

use latehome_formats::FileError;
use latehome_formats::report::to_json;
use latehome_net::secret;
use latehome_shared::race::Outcome;
use rusqlite::{Connection, ErrorCode, OpenFlags, Transaction, params};
use rusqlite_migration::{M, Migrations};

use crate::tournament::plan::{Entrant, Plan};
use crate::tournament::record::{Action, Attempt, Draw, RaceOutcome, RaceRecord, Record, Ruling};

/// Each brings the schema up one version. A released one never changes.
const MIGRATIONS: &[M<'_>] = &[M::up(include_str!("schema-1.sql"))];
/// How long to wait for another process that is reading or writing.
const BUSY: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub(crate) struct Store {
    path: PathBuf,
    database: Connection,
    record: Record,
}

impl Store {
    /// The tournament at `path`, unless none was ever begun there.
    pub(crate) fn open(path: &Path) -> Result<Option<Self>, FileError> {
        if !path.exists() {
            return Ok(None);
        }
        let mut database = connect(path)?;
        let record = load::record(&mut database).map_err(|error| fault(path, &error))?;
        if record.as_ref().is_some_and(|record| !load::is_sound(record)) {
            return Err(
                FileError::new(path, "it is damaged: its tables don't agree").advising(RESTORE)
            );
        }
        Ok(record.map(|record| Self { path: path.to_owned(), database, record }))
    }

    pub(crate) fn create(
        path: &Path,
        plan: Plan,
        entrants: &[Entrant],
        rehearsal: bool,
    ) -> Result<Self, FileError> {
        // It holds the secret behind the codes and the courses.
        latehome_formats::disk::create_secret(path, &[])?;
        let entrants = Vec::from_iter(entrants.iter().map(|entrant| (entrant.clone(), true)));
        let (draws, races, rulings) = Default::default();
        let record =
            Record { plan, rehearsal, secret: secret::random(), entrants, draws, races, rulings };
        let mut store = Self { path: path.to_owned(), database: connect(path)?, record };
        store.transact(|sql, record| {
            sql.execute(
                "INSERT INTO tournament VALUES (1, ?, ?, ?)",
                params![rehearsal, record.secret, to_json(&record.plan)],
            )?;
            put_entrants(sql, 0, &record.entrants)
        })?;
        Ok(store)
    }

    pub(crate) fn record(&self) -> &Record {
        &self.record
    }

    /// Adds a race under `draw`, with its outcome if it has one yet, and gives its number.
    pub(crate) fn add_race(
        &mut self,
        draw: &Draw,
        attempt: &Attempt,
        mut outcome: Option<RaceOutcome>,
    ) -> Result<u32, FileError> {
        let known = self.record.draws.iter().position(|each| each == draw);
        let (index, number) = (known.unwrap_or(self.record.draws.len()), self.next_race());
        self.transact(|sql, _| {
            let (id, Attempt { fixture, seed, live, pilots, no_shows }) =
                (index as i64 + 1, attempt);
            if known.is_none() {
                sql.execute(
                    "INSERT INTO draw VALUES (?, ?, ?)",
                    params![id, draw.stage as i64, to_json(&draw.heats)],
                )?;
            }
            let (heat, round, seed) =
                (fixture.heat as i64, fixture.round as i64, seed.map(|seed| seed as i64));
            sql.execute(
                "INSERT INTO race VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                params![number, id, heat, round, seed, live, to_json(pilots), to_json(no_shows)],
            )?;
            outcome.iter_mut().try_for_each(|outcome| put_outcome(sql, number, outcome))
        })?;
        self.record.draws.extend(known.is_none().then(|| draw.clone()));
        self.record.races.push(RaceRecord { attempt: attempt.clone(), draw: index, outcome });
        Ok(number)
    }

    /// The number that [`Store::add_race`] gives next.
    pub(crate) fn next_race(&self) -> u32 {
        self.record.races.len() as u32 + 1
    }

    pub(crate) fn finish_race(
        &mut self,
        number: u32,
        mut outcome: RaceOutcome,
    ) -> Result<(), FileError> {
        self.transact(|sql, _| put_outcome(sql, number, &mut outcome))?;
        self.record.races[number as usize - 1].outcome = Some(outcome);
        Ok(())
    }

    /// Adds a ruling, and any entrant whom it brings in, and gives its number.
    pub(crate) fn add_ruling(&mut self, action: Action, reason: String) -> Result<u32, FileError> {
        let newcomer = action.newcomer().filter(|name| self.record.entrant_named(name).is_none());
        let newcomer = Vec::from_iter(newcomer.map(|name| (Entrant::person(name), false)));
        let ruling = self.transact(|sql, record| {
            put_entrants(sql, record.entrants.len(), &newcomer)?;
            put_ruling(sql, action, reason)
        })?;
        self.record.entrants.extend(newcomer);
        self.record.rulings.push(ruling);
        Ok(self.record.rulings.len() as u32)
    }

    /// Replaces the plan and the entrants, and notes any `changes` as a ruling.
    pub(crate) fn amend(
        &mut self,
        plan: Plan,
        entrants: Vec<(Entrant, bool)>,
        changes: Vec<String>,
    ) -> Result<(), FileError> {
        let ruling = self.transact(|sql, _| {
            sql.execute("UPDATE tournament SET plan = ?", [to_json(&plan)])?;
            put_entrants(sql, 0, &entrants)?;
            let reason = "the tournament file was changed".to_owned();
            (!changes.is_empty())
                .then(|| put_ruling(sql, Action::Amend { changes }, reason))
                .transpose()
        })?;
        (self.record.plan, self.record.entrants) = (plan, entrants);
        self.record.rulings.extend(ruling);
        Ok(())
    }

    fn transact<T>(
        &mut self,
        change: impl FnOnce(&Transaction<'_>, &Record) -> rusqlite::Result<T>,
    ) -> Result<T, FileError> {
        let outcome = self.database.transaction().and_then(|sql| {
            let outcome = change(&sql, &self.record)?;
            sql.commit().map(|()| outcome)
        });
        outcome.map_err(|error| fault(&self.path, &error))
    }
}

const RESTORE: &str = "restore the folder from a copy";

/// Opens the database, and brings its schema up to date. Where it can't be written it can still be read.
fn connect(path: &Path) -> Result<Connection, FileError> {
    let open = || -> rusqlite::Result<_> {
        let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        database.busy_timeout(BUSY)?;
        // With a rollback journal, only EXTRA syncs the folder after a commit, so that it survives a power cut.
        database.execute_batch(
            "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON",
        )?;
        let version: i64 = database.pragma_query_value(None, "user_version", |row| row.get(0))?;
        Ok((database, version))
    };
    let (mut database, version) = open().map_err(|error| fault(path, &error))?;
    if version > MIGRATIONS.len() as i64 {
        let problem =
            format!("its schema is version {version}, but this version reads {}", MIGRATIONS.len());
        return Err(FileError::new(path, problem).advising("use a newer Late Home"));
    }
    if version < MIGRATIONS.len() as i64 {
        Migrations::from_slice(MIGRATIONS).to_latest(&mut database).map_err(
            |error| match error {
                rusqlite_migration::Error::RusqliteError { err, .. } => fault(path, &err),
                other => FileError::new(path, other),
            },
        )?;
    }
    Ok(database)
}

fn fault(path: &Path, error: &rusqlite::Error) -> FileError {
    match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => FileError::new(path, "it can't be written: the disk is full"),
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::SystemIoFailure) => {
            FileError::new(
                path,
                format!(
                    "it can't be written, perhaps because the disk is full or read-only ({error})"
                ),
            )
        }
        Some(ErrorCode::DatabaseBusy) => FileError::new(path, "another program has it locked"),
        _ => {
            FileError::new(path, format!("it is damaged, or is no tournament's database ({error})"))
                .advising(RESTORE)
        }
    }
}

/// Writes `entrants` under the tickets that follow `before`.
fn put_entrants(
    sql: &Transaction<'_>,
    before: usize,
    entrants: &[(Entrant, bool)],
) -> rusqlite::Result<()> {
    let mut insert = sql.prepare("INSERT OR REPLACE INTO entrant VALUES (?, ?, ?)")?;
    let mut rows = (before as i64 + 1..).zip(entrants);
    rows.try_for_each(|(ticket, (entrant, listed))| {
        insert.execute(params![ticket, to_json(entrant), listed]).map(drop)
    })
}

fn put_ruling(sql: &Transaction<'_>, action: Action, reason: String) -> rusqlite::Result<Ruling> {
    let insert = "INSERT INTO ruling (reason, action) VALUES (?, ?) RETURNING at";
    let at = sql.query_row(insert, params![reason, to_json(&action)], |row| row.get(0))?;
    Ok(Ruling { at, reason, action })
}

/// Writes `outcome`, and sets its time.
fn put_outcome(
    sql: &Transaction<'_>,
    race: u32,
    outcome: &mut RaceOutcome,
) -> rusqlite::Result<()> {
    let insert = "INSERT INTO outcome (race, map) VALUES (?, ?) RETURNING at";
    outcome.at = sql.query_row(insert, params![race, outcome.map], |row| row.get(0))?;
    let mut insert = sql.prepare("INSERT INTO result VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    for (line, (standing, conduct)) in (1..).zip(&outcome.results) {
        let (earth, ship, left) = match standing.outcome {
            Outcome::Finished { earth, ship } => (Some(earth.0), Some(ship.0), 0),
            Outcome::Unfinished { distance_left } => (None, None, distance_left as i64),
        };
        let (disconnects, late, through_bot) = (
            conduct.map(|c| c.disconnects),
            conduct.map(|c| c.late_inputs),
            conduct.map(|c| c.through_bot),
        );
        insert.execute(params![
            race,
            line,
            standing.place,
            standing.name,
            earth,
            ship,
            left,
            standing.crashes,
            disconnects,
            late,
            through_bot
        ])?;
    }
    Ok(())
}
