//! A tournament's data folder, as its server holds it: the database, the replays and the lock.

use std::fs;
use std::fs::File;
use std::path::Path;

use latehome_formats::{FileError, disk, last_replay_in, notes_beside};
use latehome_terminal::Failure;
use tracing::warn;

use crate::runtime::database::{self, Database};
use crate::runtime::folder_lock;
use crate::tournament::{Folder, Record, RecordChange, Transaction};

pub(super) struct TournamentStore {
    folder: Folder,
    /// The database is opened for the first write. Until then nothing in the folder is changed.
    database: Option<Database>,
    _lock: File,
}

/// Refuses a folder whose files show that more has happened than its database knows of. To go on
/// would be to announce other results for the same races, and other join codes.
fn check_against_files(folder: &Folder, record: Option<&Record>) -> Result<(), FileError> {
    let problem = match (record, last_replay_in(&folder.replays()).unwrap_or(None)) {
        (None, Some(_)) => "it is missing or empty, but the folder has replays".to_owned(),
        (None, None) if folder.slips().exists() => {
            "it is missing or empty, but the folder has a tournament's slips".to_owned()
        }
        // A server that is killed may leave one replay that it had yet to record.
        (Some(record), Some(last)) if last > record.next_race() => {
            let known = record.races.len();
            format!("it stops at race {known}, but the folder has a replay of race {last}")
        }
        _ => return Ok(()),
    };
    Err(FileError::new(&folder.database(), problem)
        .advising("put back the latest copy of it, or give --data another folder to begin afresh"))
}

impl TournamentStore {
    /// Takes `folder`, and gives its record if it has one.
    pub(super) fn take(folder: &Folder) -> Result<(Self, Option<Record>), Failure> {
        let lock = folder_lock::take(&folder.lock_file()).map_err(Failure::failed)?;
        let record = database::read(&folder.database())?;
        check_against_files(folder, record.as_ref())?;
        Ok((Self { folder: folder.clone(), database: None, _lock: lock }, record))
    }

    /// Gets the folder ready for writing, unless it is already. An older database is upgraded here.
    pub(super) fn open(&mut self) -> Result<&mut Database, FileError> {
        if let Some(ref mut database) = self.database {
            return Ok(database);
        }
        disk::sweep_drafts(&self.folder.path);
        disk::sweep_drafts(&self.folder.replays());
        Ok(self.database.insert(Database::open(&self.folder.database())?))
    }

    /// Makes `changes` to `record`, on the disk first.
    pub(super) fn change(
        &mut self,
        record: &mut Record,
        changes: Vec<RecordChange>,
    ) -> Result<(), FileError> {
        let database = self.open()?;
        if !changes.is_empty() {
            let at = database.write(&changes)?;
            record.apply(changes, &at);
        }
        Ok(())
    }

    /// Carries `transaction` out, and gives the time, in UTC.
    pub(super) fn store(&mut self, transaction: &Transaction) -> Result<String, FileError> {
        if let Some((number, race)) = &transaction.race {
            let path = self.folder.replay(*number);
            for (ship, notes) in &race.notes {
                keep_private(&latehome_bots::log_beside(&path, *ship), &notes.log)?;
            }
            keep_private(&notes_beside(&path), &race.notes_file().unwrap_or_default())?;
            keep_replay(&path, &race.replay.to_bytes())?;
        }
        self.open()?.write(&transaction.changes)
    }
}

/// Writes a log or notes that only this user can read, unless that is empty. It isn't worth waiting for the
/// disk.
fn keep_private(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    // One may be left from a race that was never recorded, and be another bot's.
    fs::remove_file(path).ok();
    if bytes.is_empty() { Ok(()) } else { disk::jot_secret(path, bytes) }
}

/// Writes a replay, and overwrites none. The same one may be there already, from a try that failed
/// or a server that was killed. A different one was never announced, and is moved aside.
fn keep_replay(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    while fs::read(path).ok().as_deref() != Some(bytes) && !disk::create_new(path, bytes)? {
        let mut names =
            (1u32..).map(|count| path.with_extension(format!("unrecorded-{count}.lhr")));
        let aside = names.find(|name| !name.exists()).expect("the names go on");
        fs::rename(path, &aside).map_err(|error| {
            FileError::new(path, format!("it is in the way, and can't be moved: {error}"))
        })?;
        warn!("a replay that isn't in the record has been moved to {}", aside.display());
    }
    Ok(())
}
