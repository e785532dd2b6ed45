//! One author's place in a league: their folder, and the one upload that may be on its way into it.

use std::fmt::Display;
use std::fs::{self, File};
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use latehome_formats::{FileError, TomlFile, disk, to_toml};
use latehome_net::Timestamp;
use latehome_shared::names;
use parking_lot::Mutex;
use tracing::{info, warn};

use super::author::{Author, FORMAT, VersionState};
use super::trial::{Passed, Trial};
use crate::bot_files::{DRAFT, Refusal, Unusable, abridged, in_background};
use crate::hosting::{Rate, RateLimit};

pub(super) const AUTHOR_FILE: &str = "author.toml";
const UPLOADS: Rate = Rate { burst: 10, interval: Duration::from_secs(30) };
/// How many bytes are kept of what a version printed.
const OUTPUT_KEPT: usize = 8 << 10;
/// How many characters are kept of a file's name.
const LONGEST_FILE_NAME: usize = 200;

pub(crate) struct Place {
    /// The name of the place's folder, which never changes.
    pub(super) number: u32,
    folder: PathBuf,
    /// What is on the disk, but for how far a version has got. It is never locked for long.
    author: Mutex<Arc<Author>>,
    /// This is held throughout a change, which waits for the disk.
    changing: Mutex<()>,
    door: Mutex<Door>,
    trial: Arc<Trial>,
}

struct Door {
    /// Whether an upload is arriving.
    is_taken: bool,
    rate: RateLimit,
}

/// Why an author can't hand in just now.
#[derive(Debug)]
pub(crate) enum NotNow {
    /// Their last upload is still arriving, or being tried.
    Busy,
    /// They have to wait this long.
    TooOften(Duration),
}

/// The right to send one version.
pub(crate) struct Turn(Arc<Place>);

impl Place {
    pub(super) fn new(number: u32, folder: PathBuf, author: Author, trial: Arc<Trial>) -> Self {
        let door =
            Mutex::new(Door { is_taken: false, rate: RateLimit::new(UPLOADS, Timestamp::now()) });
        let (author, changing) = (Mutex::new(Arc::new(author)), Mutex::default());
        Self { number, folder, author, changing, door, trial }
    }

    /// The place that is kept in `folder`. Whatever a kill left half done there is cleared away.
    pub(super) fn load(number: u32, folder: PathBuf, trial: Arc<Trial>) -> Result<Self, FileError> {
        let mut author: Author = TomlFile::read(&folder.join(AUTHOR_FILE))?.parse(FORMAT)?;
        let why = "the server was stopped before it had been tried, so hand it in again";
        author.advance(VersionState::Refused, why, "");
        disk::sweep_drafts(&folder);
        sweep_versions(&folder, &author);
        Ok(Self::new(number, folder, author, trial))
    }

    pub(crate) fn author(&self) -> Arc<Author> {
        self.author.lock().clone()
    }

    /// Where an accepted version's files are, as they were built.
    pub(super) fn folder_of(&self, version: u32) -> PathBuf {
        self.folder.join(version.to_string())
    }

    /// Makes a change, on the disk first.
    pub(super) fn change<T>(&self, edit: impl FnOnce(&mut Author) -> T) -> Result<T, FileError> {
        let _changing = self.changing.lock();
        let mut author = Author::clone(&self.author());
        let answer = edit(&mut author);
        disk::replace_secret(&self.folder.join(AUTHOR_FILE), to_toml(&author).as_bytes())?;
        *self.author.lock() = Arc::new(author);
        Ok(answer)
    }

    /// Moves the latest version on without storing that, for a step that a restart needn't know of.
    fn show(&self, state: VersionState, verdict: &str) {
        let _changing = self.changing.lock();
        Arc::make_mut(&mut self.author.lock()).advance(state, verdict, "");
    }

    /// Has new rounds take version `number`, if that is an accepted one, and says whether it is.
    pub(crate) fn go_back_to(&self, number: u32) -> Result<bool, FileError> {
        self.change(|author| {
            let is_kept = author.has_accepted(number);
            if is_kept {
                author.flying = Some(number);
            }
            is_kept
        })
    }

    pub(crate) fn take_turn(self: &Arc<Self>, now: Timestamp) -> Result<Turn, NotNow> {
        let mut door = self.door.lock();
        if door.is_taken || self.author().awaits_verdict() {
            return Err(NotNow::Busy);
        }
        if !door.rate.spend(now) {
            return Err(NotNow::TooOften(door.rate.wait(now)));
        }
        door.is_taken = true;
        Ok(Turn(self.clone()))
    }

    fn try_and_keep(
        &self,
        number: u32,
        file_name: &str,
        upload: &File,
    ) -> Result<Passed, Unusable> {
        let author = self.author();
        sweep_versions(&self.folder, &author);
        let passed =
            self.trial.run(&author.name, file_name, upload, |state| self.show(state, ""))?;
        passed.files.keep_as(&self.folder_of(number))?;
        Ok(passed)
    }

    fn settle(&self, number: u32, tried: Result<Passed, Unusable>) {
        let name = self.author().name.clone();
        let excuse = |why: &dyn Display| {
            warn!("{name}'s version {number} couldn't be taken in: {why}");
            format!("the server is at fault, so tell the organiser: {why}")
        };
        let (state, verdict, output) = match tried {
            Ok(Passed { verdict, output, .. }) => (VersionState::Accepted, verdict, output),
            Err(Unusable::Authors(Refusal { why, output })) => (VersionState::Refused, why, output),
            Err(Unusable::Machines(why)) => (VersionState::Refused, excuse(&why), String::new()),
        };
        let output = abridged(&output, OUTPUT_KEPT);
        match self.change(|author| author.advance(state, &verdict, &output)) {
            Ok(()) => info!("{name}'s version {number} {}", state.words()),
            Err(error) => self.show(VersionState::Refused, &excuse(&error)),
        }
    }
}

impl Turn {
    /// A file for the upload to wait in. It has no name, so not even a kill leaves it behind.
    pub(crate) fn spool(&self) -> io::Result<File> {
        tempfile::tempfile_in(&self.0.folder)
    }

    /// Makes `upload` the author's next version, and gives its number. It is tried in the background.
    pub(crate) fn hand_in(self, file_name: &str, upload: Arc<File>) -> Result<u32, FileError> {
        let name = String::from_iter(names::printable(file_name).chars().take(LONGEST_FILE_NAME));
        let (place, at) = (self.0.clone(), now_in_utc());
        let number = place.change(|author| author.receive(name.clone(), at))?;
        in_background(move || {
            let tried = AssertUnwindSafe(|| place.try_and_keep(number, &name, &upload));
            let bug = |_| Err(Unusable::Machines("it has a bug".to_owned()));
            let tried = panic::catch_unwind(tried).unwrap_or_else(bug);
            // A trial that was cut short is no verdict.
            if !latehome_bots::are_stopped() {
                place.settle(number, tried);
            }
        });
        Ok(number)
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.0.door.lock().is_taken = false;
    }
}

/// Such as `2027-03-06T18:00:00Z`, as a race's time is stored.
fn now_in_utc() -> String {
    let now = time::OffsetDateTime::from(SystemTime::now());
    format!("{}T{:02}:{:02}:{:02}Z", now.date(), now.hour(), now.minute(), now.second())
}

/// Deletes the folder of each version that `author` doesn't have as accepted.
fn sweep_versions(folder: &Path, author: &Author) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with(DRAFT) || name.parse().is_ok_and(|number| !author.has_accepted(number))
        {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}
