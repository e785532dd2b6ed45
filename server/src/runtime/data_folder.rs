//! What is where in a server's data folder.

use std::path::{Path, PathBuf};

use latehome_formats::{FileError, TomlFile, disk};

use crate::hosting::SavedCup;

/// The data folder of games that are hosted from a window, by the menu or by `latehome host`.
pub fn of_window() -> Option<PathBuf> {
    Some(disk::home_folder()?.join("host"))
}

/// The folder of replays.
pub fn replays_in(data: &Path) -> PathBuf {
    data.join("replays")
}

/// The file that holds the latest cup.
pub fn cup_in(data: &Path) -> PathBuf {
    data.join("cup.toml")
}

/// The database of a club's cups, course records and bans.
pub(super) fn club_in(data: &Path) -> PathBuf {
    data.join("club.db")
}

/// It is held by the club's server that `admin` reaches.
pub(crate) fn club_lock_in(data: &Path) -> PathBuf {
    data.join("club.lock")
}

/// It tells `admin` how to reach that server.
pub(crate) fn club_admin_in(data: &Path) -> PathBuf {
    data.join("club-admin.toml")
}

/// The cup that was under way when the server last ran, if one was.
pub fn unfinished_cup(data: &Path) -> Result<Option<SavedCup>, FileError> {
    if !cup_in(data).exists() {
        return Ok(None);
    }
    let cup = TomlFile::read(&cup_in(data)).and_then(|file| file.parse(SavedCup::FORMAT));
    Ok(Some(cup.map_err(|error| error.advising("mend it, or start a new cup"))?)
        .filter(SavedCup::is_unfinished))
}
