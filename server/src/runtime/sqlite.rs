//! An SQLite file with a versioned schema. Each write is one transaction, which is on the disk when
//! it returns.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use latehome_formats::{FileError, disk, open_files};
use rusqlite::backup::{Backup, NO_PROGRESS};
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags, Params, Row};
use rusqlite_migration::{M, Migrations};
use tempfile::NamedTempFile;
use tracing::info;

use super::data_folder;

/// How long to wait for another process that is reading or writing.
const BUSY: Duration = Duration::from_secs(10);
pub(super) const RESTORE: &str = "restore the folder from a copy";

/// What kind of database a file is.
#[derive(Debug)]
pub(super) struct Schema {
    /// Whose database it is, as in "no tournament's database".
    pub(super) owner: &'static str,
    /// Each migration brings the schema up one version. A released one never changes.
    pub(super) migrations: &'static [M<'static>],
}

#[derive(Debug)]
pub(super) struct Sqlite {
    pub(super) path: PathBuf,
    schema: &'static Schema,
    connection: Connection,
}

impl Sqlite {
    /// Opens the file at `path`, or makes one that only its owner can read, and brings its schema up
    /// to date. That can't be undone, so a copy of an older one is kept beside it first.
    pub(super) fn open(path: &Path, schema: &'static Schema) -> Result<Self, FileError> {
        if !path.exists() {
            disk::create_secret(path, &[])?;
        }
        let (file, version) = Self::connect(path, schema)?;
        if version as usize == schema.migrations.len() {
            return Ok(file);
        }
        if version > 0 {
            file.keep_copy(&data_folder::copy_of_version(path, version))?;
        }
        file.migrated()
    }

    /// Writes the whole database to `copy`, or nothing. The migration's commit then syncs the folder.
    fn keep_copy(&self, copy: &Path) -> Result<(), FileError> {
        let unwritable = |error| FileError::new(copy, format!("it can't be written: {error}"));
        let draft = NamedTempFile::new_in(copy.with_file_name(".")).map_err(unwritable)?;
        let draft = draft.into_temp_path();
        let written = self.connection.backup(MAIN_DB, &draft, NO_PROGRESS);
        written.map_err(|error| fault(copy, self.schema, &error))?;
        draft.persist(copy).map_err(|refusal| unwritable(refusal.error))?;
        let (path, copy) = (self.path.display(), copy.display());
        info!("{path} is being brought up to date. {copy} is a copy of it as it was");
        Ok(())
    }

    /// Opens the file only to read it. An older schema is migrated in memory, so the file may be
    /// read-only, or in use by an older server.
    pub(super) fn inspect(path: &Path, schema: &'static Schema) -> Result<Self, FileError> {
        let (file, version) = Self::connect(path, schema)?;
        if version as usize == schema.migrations.len() {
            return Ok(file);
        }
        let connection =
            copy_to_memory(&file.connection).map_err(|error| fault(path, schema, &error))?;
        Self { connection, ..file }.migrated()
    }

    /// An empty database that needs no disk.
    #[cfg(test)]
    pub(super) fn in_memory(schema: &'static Schema) -> Self {
        let connection = Connection::open_in_memory().unwrap();
        Self { path: PathBuf::new(), schema, connection }.migrated().unwrap()
    }

    /// Stores all that `work` does, or none of it, and words any error for whoever runs the server.
    pub(super) fn transact<T>(
        &mut self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, FileError> {
        let done = self.connection.transaction().and_then(|sql| {
            let outcome = work(&sql)?;
            sql.commit().map(|()| outcome)
        });
        done.map_err(|error| fault(&self.path, self.schema, &error))
    }

    /// Opens the file, and gives the version of its schema. Where it can't be written it can
    /// still be read.
    fn connect(path: &Path, schema: &'static Schema) -> Result<(Self, u32), FileError> {
        let open = || -> rusqlite::Result<_> {
            let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
            connection.busy_timeout(BUSY)?;
            // With a rollback journal, only EXTRA syncs the folder after a commit, so that the
            // commit survives a power cut.
            connection.execute_batch(
                "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON",
            )?;
            let version: u32 =
                connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
            Ok((connection, version))
        };
        let (connection, version) = open().map_err(|error| fault(path, schema, &error))?;
        let latest = schema.migrations.len() as u32;
        if version > latest {
            let problem =
                format!("its schema is version {version}, but this version reads {latest}");
            return Err(FileError::new(path, problem).advising("use a newer Late Home"));
        }
        Ok((Self { path: path.to_owned(), schema, connection }, version))
    }

    fn migrated(mut self) -> Result<Self, FileError> {
        match Migrations::from_slice(self.schema.migrations).to_latest(&mut self.connection) {
            Ok(()) => Ok(self),
            Err(rusqlite_migration::Error::RusqliteError { err, .. }) => {
                Err(fault(&self.path, self.schema, &err))
            }
            Err(other) => Err(FileError::new(&self.path, other)),
        }
    }
}

/// What `read` makes of each row that `query` gives.
pub(super) fn rows<T>(
    sql: &Connection,
    query: &str,
    parameters: impl Params,
    read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
) -> rusqlite::Result<Vec<T>> {
    sql.prepare(query)?.query_map(parameters, read)?.collect()
}

fn copy_to_memory(source: &Connection) -> rusqlite::Result<Connection> {
    let mut copy = Connection::open_in_memory()?;
    Backup::new(source, &mut copy)?.run_to_completion(i32::MAX, Duration::from_millis(20), None)?;
    Ok(copy)
}

fn fault(path: &Path, schema: &Schema, error: &rusqlite::Error) -> FileError {
    if let Some(fault) =
        std::error::Error::source(error).and_then(|it| it.downcast_ref::<FileError>())
    {
        return FileError::new(path, format!("its table {fault}"));
    }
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
            let problem = format!("it is damaged, or is no {}'s database ({error})", schema.owner);
            FileError::new(path, problem).advising(RESTORE)
        }
    }
}

/// SQLite doesn't say why it couldn't open a file. A commit opens two, so this tries the same. It
/// opens the folder, since closing another handle to the database would drop SQLite's locks.
fn lack_of_open_files(database: &Path) -> Option<String> {
    let handles = [(); 2].map(|()| File::open(database.with_file_name(".")));
    handles.iter().find_map(|handle| open_files::blame(handle.as_ref().err()?))
}
