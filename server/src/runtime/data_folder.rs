//! What is where in a club's data folder.

use std::path::{Path, PathBuf};

use latehome_formats::disk;

pub(super) const REPLAYS: &str = "replays";
/// A cup in a file of its own, which a club moves into its database when it opens.
pub(super) const CUP_FILE: &str = "cup.toml";
/// The database of a club's cups, course records, bans and rules.
pub(crate) const CLUB: &str = "club.db";
/// The lock that is held by the club's server, which `admin` reaches.
pub(crate) const CLUB_LOCK: &str = "club.lock";
/// The file that tells `admin` how to reach the club's server.
pub(crate) const CLUB_ADMIN: &str = "club-admin.toml";

/// The data folder of games that are hosted from a window, by the menu or by `latehome host`.
pub fn of_window() -> Option<PathBuf> {
    Some(disk::home_folder()?.join("host"))
}

/// Where `file` is kept as it was in format `version`, once it has been brought up to date.
pub(super) fn copy_of_version(file: &Path, version: u32) -> PathBuf {
    file.with_added_extension(format!("version-{version}"))
}
