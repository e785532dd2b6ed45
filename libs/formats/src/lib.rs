//! The files that people write and read: maps, drawings, ships, rosters, replays and JSON.
//!
//! This library exists for its sibling crates and makes no promise to other programs.
//!
//! Whatever is read is checked here, once. Whatever is written goes through [`disk`], so that a
//! crash never leaves half a file.

pub mod campaign;
pub mod chart;
pub mod courses;
pub mod disk;
mod error;
pub mod flight_table;
pub mod map;
pub mod open_files;
mod replay;
pub mod report;
#[cfg(feature = "rosters")]
pub mod roster;
pub mod ship;
mod stored_rules;
#[cfg(not(target_family = "wasm"))]
mod svg;
mod text;
mod toml_cost;
mod toml_file;
mod toml_keys;
pub mod wrecks;

use std::path::{Path, PathBuf};

pub use error::FileError;
pub use replay::{
    LARGEST_REPLAY, ReplayFolder, last_replay_in, notes_beside, open_notes, read_replay,
    replay_name,
};
pub use stored_rules::{StoredCourse, StoredRules, is_default};
#[cfg(not(target_family = "wasm"))]
pub use svg::READER_CRASHED;
pub use text::printable_lines;
pub use toml_file::{TomlFile, to_toml};
pub use toml_keys::Keys;

/// Where the file is that the file at `path` calls `name`. One written on Windows may have backslashes.
pub fn beside(path: &Path, name: &str) -> PathBuf {
    path.parent().unwrap_or(Path::new("")).join(name.replace('\\', "/"))
}
