//! The player's own files, which other tabs or windows of the game may be changing too.
//!
//! So a file is never simply replaced. A change is a function of what the file holds, and is applied
//! to what it holds at the moment of writing. The change is kept, and tried again, until it is stored.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use latehome_formats::{FileError, TomlFile, read_replay};
use latehome_net::Timestamp;
use latehome_shared::limits::ReadLimits;
use latehome_shared::replay::Replay;
use tracing::warn;

use super::StoredFile;
use super::system::{Files, Writer};

/// How often changes that couldn't be stored are tried again.
const RETRY_EVERY: Duration = Duration::from_secs(5);

/// A file's new contents, or `None` to leave it as it is.
pub(crate) type Revision = Result<Option<Vec<u8>>, FileError>;
type Change = Arc<dyn Fn(Option<&[u8]>) -> Revision + Send + Sync>;

/// What the player should be told about saving.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum SaveNews {
    /// A change couldn't be stored, and will be tried again.
    Failed(FileError),
    /// Every change that had failed has now been stored.
    Recovered,
}

/// Files by name, such as `settings.toml` or `best/0123.lhr`. Reading shows changes at once, even
/// before they are stored. Dropping it waits for one last try at storing them.
pub(crate) struct Storage {
    backlog: Arc<Backlog>,
    writer: Writer,
    next_retry: Timestamp,
}

/// What the game and the writer share.
struct Backlog {
    files: Files,
    state: Mutex<BacklogState>,
}

#[derive(Default)]
struct BacklogState {
    /// The changes that aren't stored yet, by file, oldest first.
    changes: BTreeMap<String, Vec<Change>>,
    /// Whether the last try at storing them failed.
    is_failing: bool,
    /// Whether a failure would be news. That of a timed retry isn't.
    reports_failure: bool,
    news: Option<SaveNews>,
}

/// What `changes` make of `stored`, one after another.
fn revise(stored: Option<&[u8]>, changes: &[Change]) -> Revision {
    changes.iter().try_fold(None, |revised: Option<Vec<u8>>, change| {
        Ok(change(revised.as_deref().or(stored))?.or(revised))
    })
}

impl Backlog {
    fn state(&self) -> MutexGuard<'_, BacklogState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tries to store every change. Only the writer calls this.
    fn store(&self) {
        let (mut failure, waiting) = (None, self.state().changes.clone());
        for (name, changes) in waiting {
            match self.files.revise(&name, |stored| revise(stored, &changes)) {
                Ok(()) => {
                    drop(self.state().changes.entry(name).or_default().drain(..changes.len()))
                }
                Err(error) => failure = Some(error),
            }
        }
        let mut state = self.state();
        state.changes.retain(|_, changes| !changes.is_empty());
        let was_failing = std::mem::replace(&mut state.is_failing, failure.is_some());
        match failure {
            Some(error) if std::mem::take(&mut state.reports_failure) => {
                state.news = Some(SaveNews::Failed(error));
            }
            None if was_failing => state.news = Some(SaveNews::Recovered),
            _ => {}
        }
    }
}

impl Drop for Backlog {
    fn drop(&mut self) {
        for name in self.state().changes.keys() {
            warn!("The latest changes to {name} couldn't be saved, and are lost");
        }
    }
}

impl Storage {
    pub(crate) fn open() -> Self {
        Self::of(Files::open())
    }

    #[cfg(test)]
    pub(crate) fn at(home: Option<PathBuf>) -> Self {
        Self::of(Files { home })
    }

    fn of(files: Files) -> Self {
        let backlog = Arc::new(Backlog { files, state: Mutex::default() });
        let shared = backlog.clone();
        Self { backlog, writer: Writer::new(move || shared.store()), next_retry: Timestamp::START }
    }

    /// Where a file is, if files have paths on this platform.
    pub(crate) fn path(&self, name: &str) -> Option<PathBuf> {
        self.backlog.files.path(name)
    }

    /// A TOML file, unless there is none of that name.
    pub(crate) fn toml(&self, name: &str) -> Option<Result<TomlFile, FileError>> {
        self.decode(name, TomlFile::from_bytes)
    }

    /// A replay, unless there is none of that name.
    pub(crate) fn replay(&self, name: &str) -> Option<Result<Replay, FileError>> {
        let is_unchanged = !self.backlog.state().changes.contains_key(name);
        // A long race's replay is read from the disk as it is flown, and not all at once.
        if let Some(path) = self.path(name).filter(|_| is_unchanged) {
            return path.exists().then(|| read_replay(&path, ReadLimits::Usual));
        }
        self.decode(name, |path, bytes| {
            Replay::from_bytes(bytes).map_err(|why| FileError::new(path, why))
        })
    }

    fn decode<T>(
        &self,
        name: &str,
        decode: impl FnOnce(&Path, &[u8]) -> Result<T, FileError>,
    ) -> Option<Result<T, FileError>> {
        // The changes are taken before the file is read, so none that is being stored can be missed.
        let changes = self.backlog.state().changes.get(name).cloned().unwrap_or_default();
        let stored = self.backlog.files.read(name);
        let revised = revise(stored.as_ref().ok().and_then(Option::as_deref), &changes);
        let bytes = revised.transpose().or(stored.transpose())?;
        let path = self.path(name).unwrap_or_else(|| name.into());
        Some(bytes.and_then(|bytes| decode(&path, &bytes)))
    }

    /// The stored files in `folder` whose names end with `ending`, in no order.
    pub(crate) fn list(&self, folder: &str, ending: &str) -> Vec<StoredFile> {
        let mut files = self.backlog.files.list(folder);
        files.retain(|file| file.name.ends_with(ending));
        files
    }

    /// Changes a file, without waiting for a disk. `change` is given what the file holds, if it exists.
    /// It may be run more than once, even on its own result, which must then come out the same.
    pub(crate) fn update(
        &mut self,
        name: &str,
        change: impl Fn(Option<&[u8]>) -> Revision + Send + Sync + 'static,
    ) {
        self.backlog.state().changes.entry(name.to_owned()).or_default().push(Arc::new(change));
        self.save_now();
    }

    /// Tries at once to store any changes that are waiting, and makes it news if that fails.
    pub(crate) fn save_now(&mut self) {
        self.backlog.state().reports_failure = true;
        self.writer.wake();
    }

    /// Gives a stored file another name.
    pub(crate) fn rename(&mut self, name: &str, new_name: &str) -> Result<(), String> {
        self.backlog.files.rename(name, new_name)
    }

    /// Tries failed changes again when that is due, and gives any news. Call it every frame.
    pub(crate) fn poll(&mut self, now: Timestamp) -> Option<SaveNews> {
        if !self.backlog.state().is_failing {
            self.next_retry = now + RETRY_EVERY;
        } else if now >= self.next_retry {
            self.next_retry = now + RETRY_EVERY;
            self.writer.wake();
        }
        self.backlog.state().news.take()
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// Sets `key` in `a/b.toml`, unless the file has it already.
    fn add_key(storage: &mut Storage, key: String) {
        storage.update("a/b.toml", move |stored| {
            let text = str::from_utf8(stored.unwrap_or(b"format = 1\n")).unwrap();
            let line = format!("\n{key} = 1\n");
            Ok((!text.contains(&line)).then(|| format!("{text}{line}").into_bytes()))
        });
    }

    /// How many keys have been added to `a/b.toml`.
    fn keys(storage: &Storage) -> usize {
        let file = storage.toml("a/b.toml").unwrap().unwrap();
        file.parse::<BTreeMap<String, u32>>(1).unwrap().len() - 1
    }

    /// The next news. Time runs fast meanwhile, so that retries are due at once.
    fn next_news(storage: &mut Storage) -> SaveNews {
        let news = (0..60_000).find_map(|_| {
            std::thread::sleep(Duration::from_millis(1));
            storage.poll(storage.next_retry)
        });
        news.expect("there is news within a minute")
    }

    #[test]
    fn two_games_that_change_one_file_read_their_changes_at_once_and_lose_none() {
        let home = tempfile::tempdir().unwrap();
        let open = || Storage::at(Some(home.path().to_owned()));
        let (mut first, mut second) = (open(), open());
        for count in 1..=30 {
            add_key(&mut first, format!("first{count}"));
            add_key(&mut second, format!("second{count}"));
            assert!(keys(&first) >= count);
        }
        drop((first, second));
        assert_eq!(keys(&open()), 60);
    }

    #[test]
    fn a_change_that_fails_is_reported_and_kept_until_it_can_be_stored() {
        let home = tempfile::tempdir().unwrap();
        let (mut storage, obstacle) =
            (Storage::at(Some(home.path().into())), home.path().join("a"));
        fs::write(&obstacle, "").unwrap();
        for key in ["gold", "silver"] {
            add_key(&mut storage, key.to_owned());
            let SaveNews::Failed(error) = next_news(&mut storage) else { panic!("it was stored") };
            assert!(error.to_string().contains("b.toml: it can't be"), "{error}");
        }
        assert_eq!(keys(&storage), 2);

        fs::remove_file(obstacle).unwrap();
        assert_eq!(next_news(&mut storage), SaveNews::Recovered);
        assert_eq!(keys(&Storage::at(Some(home.path().into()))), 2);
    }
}
