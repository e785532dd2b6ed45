//! A tournament's record, in SQLite.

mod load;
mod save;
mod stored;

use std::path::Path;

use latehome_formats::FileError;
use rusqlite_migration::M;

use super::sqlite::{RESTORE, Schema, Sqlite};
use crate::tournament::{Record, RecordChange};

const MIGRATIONS: &[M<'_>] = &[
    M::up(include_str!("schema-1.sql")),
    M::up(include_str!("schema-2.sql")),
    M::up(include_str!("schema-3.sql")),
];
static SCHEMA: Schema = Schema { owner: "tournament", migrations: MIGRATIONS };

/// A database that is open for writing. It holds the secret behind the codes and the courses.
#[derive(Debug)]
pub(crate) struct Database(Sqlite);

/// The tournament at `path`, unless none was ever begun there. The file isn't changed.
pub(crate) fn read(path: &Path) -> Result<Option<Record>, FileError> {
    if !path.exists() {
        return Ok(None);
    }
    Database(Sqlite::inspect(path, &SCHEMA)?).load()
}

impl Database {
    /// Opens the database at `path`, or makes an empty one.
    pub(crate) fn open(path: &Path) -> Result<Self, FileError> {
        Sqlite::open(path, &SCHEMA).map(Self)
    }

    /// An empty one that needs no disk.
    #[cfg(test)]
    pub(crate) fn in_memory() -> Self {
        Self(Sqlite::in_memory(&SCHEMA))
    }

    /// The tournament that the database holds, unless it is empty.
    pub(crate) fn load(&mut self) -> Result<Option<Record>, FileError> {
        match self.0.transact(load::record)? {
            Some(record) if !load::is_sound(&record) => {
                let problem = "it is damaged: its tables don't agree";
                Err(FileError::new(&self.0.path, problem).advising(RESTORE))
            }
            record => Ok(record),
        }
    }

    /// Puts a new tournament in an empty database.
    pub(crate) fn begin(&mut self, record: &Record) -> Result<(), FileError> {
        self.0.transact(|sql| save::new_record(sql, record))
    }

    /// Stores all of `changes` or none, and gives the time, in UTC.
    pub(crate) fn write(&mut self, changes: &[RecordChange]) -> Result<String, FileError> {
        self.0.transact(|sql| {
            let now = "SELECT strftime('%Y-%m-%dT%H:%M:%SZ')";
            let at: String = sql.query_row(now, [], |row| row.get(0))?;
            changes.iter().try_for_each(|change| save::change(sql, change, &at))?;
            Ok(at)
        })
    }
}
