//! A league's authors, and the versions that they hand in.
//!
//! Each author has a numbered folder, with an `author.toml` and a folder for each accepted version. Nobody is
//! told that a version is accepted until both are on the disk. The director knows nothing of all this: before
//! each round, the version that an author has flying is read as one more of the bots' folders.

mod author;
mod orders;
mod place;
mod trial;

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Arc;

use latehome_formats::FileError;
use latehome_shared::names;
use parking_lot::Mutex;

pub(crate) use author::{Author, Version, VersionState};
pub(crate) use place::{NotNow, Place};
pub(crate) use trial::Trial;

use crate::access_key::AccessKey;
use crate::bot_files;

/// The address of an author's page, from the scoreboard's front page.
pub(crate) const AUTHOR_PAGE: &str = "author";

pub(crate) struct Authors {
    folder: PathBuf,
    trial: Arc<Trial>,
    /// In the order of their numbers.
    places: Mutex<Vec<Arc<Place>>>,
}

/// An author's part in the next round.
pub(crate) struct Entry {
    /// The number of their place.
    pub(crate) number: u32,
    pub(crate) name: String,
    /// The folder of the version that they have flying, if they have one.
    pub(crate) flying: Option<PathBuf>,
}

impl Authors {
    /// The authors who are kept in `folder`, which needn't exist yet.
    pub(crate) fn open(folder: PathBuf, trial: Trial) -> Result<Self, FileError> {
        let entries = match fs::read_dir(&folder).and_then(Iterator::collect) {
            Ok(entries) => entries,
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            Err(error) => {
                return Err(FileError::new(&folder, format!("it can't be read: {error}")));
            }
        };
        let (trial, mut places) = (Arc::new(trial), Vec::new());
        for entry in entries {
            // A folder with no `author.toml` is what a kill left of a place that nobody was told of.
            let is_place = entry.path().join(place::AUTHOR_FILE).exists();
            if let Ok(number) = entry.file_name().to_string_lossy().parse()
                && is_place
            {
                places.push(Arc::new(Place::load(number, entry.path(), trial.clone())?));
            }
        }
        places.sort_by_key(|place| place.number);
        Ok(Self { folder, trial, places: Mutex::new(places) })
    }

    /// The place that `key` opens.
    pub(crate) fn place_of(&self, key: &AccessKey) -> Option<Arc<Place>> {
        let hash = Some(key.hash());
        self.find(|author| author.key == hash)
    }

    pub(crate) fn entries(&self) -> Vec<Entry> {
        let entry = |place: &Arc<Place>| {
            let author = place.author();
            let flying = author.flying.map(|version| place.folder_of(version));
            Entry { number: place.number, name: author.name.clone(), flying }
        };
        self.places.lock().iter().map(entry).collect()
    }

    fn named(&self, name: &str) -> Option<Arc<Place>> {
        let folded = names::folded(name);
        self.find(|author| names::folded(&author.name) == folded)
    }

    fn find(&self, is_wanted: impl Fn(&Author) -> bool) -> Option<Arc<Place>> {
        self.places.lock().iter().find(|place| is_wanted(&place.author())).cloned()
    }

    fn all(&self) -> Vec<Arc<Author>> {
        self.places.lock().iter().map(|place| place.author()).collect()
    }

    /// The place of the author called `name`, which is made if they have none. Only the director's thread
    /// calls this, so no two places get the same number.
    fn place_for(&self, name: &str) -> Result<Arc<Place>, FileError> {
        if let Some(place) = self.named(name) {
            return Ok(place);
        }
        let number = self.places.lock().last().map_or(1, |last| last.number + 1);
        let folder = self.folder.join(number.to_string());
        bot_files::create_private(&folder)
            .map_err(|error| FileError::new(&folder, format!("it can't be made: {error}")))?;
        let place =
            Arc::new(Place::new(number, folder, Author::new(name.into()), self.trial.clone()));
        place.change(|_| ())?;
        self.places.lock().push(place.clone());
        Ok(place)
    }
}
