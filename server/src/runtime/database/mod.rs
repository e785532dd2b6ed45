//! A tournament's record, in SQLite. Each write is one transaction, which is on the disk when it
//! returns.

mod load;
mod save;
mod stored;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use latehome_formats::{FileError, disk, open_files};
use rusqlite::backup::Backup;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use rusqlite_migration::{M, Migrations};

use crate::tournament::record::{Change, Record};

/// Each brings the schema up one version. A released one never changes.
const MIGRATIONS: &[M<'_>] =
    &[M::up(include_str!("schema-1.sql")), M::up(include_str!("schema-2.sql"))];
/// How long to wait for another process that is reading or writing.
const BUSY: Duration = Duration::from_secs(10);
const RESTORE: &str = "restore the folder from a copy";

/// A database that is open for writing.
#[derive(Debug)]
pub(crate) struct Database {
    path: PathBuf,
    connection: Connection,
}

/// The tournament at `path`, unless none was ever begun there. The file isn't changed, so it may be
/// read-only, or in use by an older server.
pub(crate) fn read(path: &Path) -> Result<Option<Record>, FileError> {
    if !path.exists() {
        return Ok(None);
    }
    let (mut database, is_current) = Database::connect(path)?;
    if !is_current {
        database.connection =
            copy_to_memory(&database.connection).map_err(|error| fault(path, &error))?;
        database.migrate()?;
    }
    database.load()
}

impl Database {
    /// Opens the database at `path`, or makes an empty one, and brings its schema up to date.
    pub(crate) fn open(path: &Path) -> Result<Self, FileError> {
        if !path.exists() {
            // It will hold the secret behind the codes and the courses.
            disk::create_secret(path, &[])?;
        }
        let (mut database, is_current) = Self::connect(path)?;
        if !is_current {
            database.migrate()?;
        }
        Ok(database)
    }

    /// An empty one that needs no disk.
    #[cfg(test)]
    pub(crate) fn in_memory() -> Self {
        let connection = Connection::open_in_memory().unwrap();
        let mut database = Self { path: PathBuf::new(), connection };
        database.migrate().unwrap();
        database
    }

    /// Its tournament, unless it is empty.
    pub(crate) fn load(&mut self) -> Result<Option<Record>, FileError> {
        match load::record(&mut self.connection).map_err(|error| fault(&self.path, &error))? {
            Some(record) if !load::is_sound(&record) => {
                Err(FileError::new(&self.path, "it is damaged: its tables don't agree")
                    .advising(RESTORE))
            }
            record => Ok(record),
        }
    }

    /// Puts a new tournament in an empty database.
    pub(crate) fn begin(&mut self, record: &Record) -> Result<(), FileError> {
        self.transact(|sql| save::new_record(sql, record))
    }

    /// Stores all of `changes` or none, and gives the time, in UTC.
    pub(crate) fn write(&mut self, changes: &[Change]) -> Result<String, FileError> {
        self.transact(|sql| {
            let now = "SELECT strftime('%Y-%m-%dT%H:%M:%SZ')";
            let at: String = sql.query_row(now, [], |row| row.get(0))?;
            changes.iter().try_for_each(|change| save::change(sql, change, &at))?;
            Ok(at)
        })
    }

    fn transact<T>(
        &mut self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, FileError> {
        let outcome = self.connection.transaction().and_then(|sql| {
            let outcome = work(&sql)?;
            sql.commit().map(|()| outcome)
        });
        outcome.map_err(|error| fault(&self.path, &error))
    }

    /// Opens the file, and says whether its schema is the latest. Where it can't be written it can
    /// still be read.
    fn connect(path: &Path) -> Result<(Self, bool), FileError> {
        let open = || -> rusqlite::Result<_> {
            let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
            connection.busy_timeout(BUSY)?;
            // With a rollback journal, only EXTRA syncs the folder after a commit, so that the
            // commit survives a power cut.
            connection.execute_batch(
                "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON",
            )?;
            let version: i64 =
                connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
            Ok((connection, version))
        };
        let (connection, version) = open().map_err(|error| fault(path, &error))?;
        let latest = MIGRATIONS.len() as i64;
        if version > latest {
            let problem =
                format!("its schema is version {version}, but this version reads {latest}");
            return Err(FileError::new(path, problem).advising("use a newer Late Home"));
        }
        Ok((Self { path: path.to_owned(), connection }, version == latest))
    }

    fn migrate(&mut self) -> Result<(), FileError> {
        Migrations::from_slice(MIGRATIONS).to_latest(&mut self.connection).map_err(|error| {
            match error {
                rusqlite_migration::Error::RusqliteError { err, .. } => fault(&self.path, &err),
                other => FileError::new(&self.path, other),
            }
        })
    }
}

fn copy_to_memory(source: &Connection) -> rusqlite::Result<Connection> {
    let mut copy = Connection::open_in_memory()?;
    Backup::new(source, &mut copy)?.run_to_completion(i32::MAX, Duration::from_millis(20), None)?;
    Ok(copy)
}

fn fault(path: &Path, error: &rusqlite::Error) -> FileError {
    match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => FileError::new(path, "it can't be written: the disk is full"),
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::SystemIoFailure) => {
            let problem = match lack_of_open_files(path) {
                Some(cause) => format!("it can't be written: {cause}"),
                None => format!(
                    "it can't be written, perhaps because the disk is full or read-only ({error})"
                ),
            };
            FileError::new(path, problem)
        }
        Some(ErrorCode::DatabaseBusy) => FileError::new(path, "another program has it locked"),
        _ => {
            FileError::new(path, format!("it is damaged, or is no tournament's database ({error})"))
                .advising(RESTORE)
        }
    }
}

/// SQLite doesn't say why it couldn't open a file. A commit opens two, so this tries the same. It
/// opens the folder, since closing another handle to the database would drop SQLite's locks.
fn lack_of_open_files(database: &Path) -> Option<String> {
    let handles = [(); 2].map(|()| File::open(database.with_file_name(".")));
    handles.iter().find_map(|handle| open_files::blame(handle.as_ref().err()?))
}
