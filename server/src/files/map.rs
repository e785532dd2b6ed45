//! Map files, and the maps that are built in.

use std::path::Path;
use std::sync::Arc;

use latehome_shared::map::{Course, FORMAT, Map, MapError};

use super::{FileError, TomlFile};

/// A map that comes with the game.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    /// What `--map` knows it by.
    pub name: &'static str,
    text: &'static str,
}

impl BuiltIn {
    /// A short course with one of everything.
    pub const TUTORIAL: Self =
        Self { name: "tutorial", text: include_str!("../../maps/tutorial.toml") };
    /// From the Moon to Earth on one tank.
    pub const MOON: Self = Self { name: "moon", text: include_str!("../../maps/moon.toml") };
    /// The lobby's playground. It has no Earth.
    pub const WARM_UP: Self =
        Self { name: "warm-up", text: include_str!("../../maps/warm-up.toml") };
    /// Those that can be raced.
    pub const RACES: [Self; 2] = [Self::TUTORIAL, Self::MOON];

    /// The map, checked.
    pub fn course(self) -> Arc<Course> {
        let file = TomlFile::from_bytes(Path::new(self.name), self.text.as_bytes());
        Arc::new(
            file.and_then(|file| parse(&file, Course::new)).expect("the built-in maps are sound"),
        )
    }
}

/// How to check a map: [`Course::new`] or [`Course::for_racing`].
pub type Check = fn(Map) -> Result<Course, MapError>;

/// Reads the map file at `path`, or if there is none, the built-in map of that name.
pub fn load(path: &Path, check: Check) -> Result<Course, FileError> {
    let built_in =
        BuiltIn::RACES.into_iter().find(|map| path == Path::new(map.name) && !path.is_file());
    let file = match built_in {
        Some(map) => TomlFile::from_bytes(path, map.text.as_bytes())?,
        None if path.exists() || path.extension().is_some() => TomlFile::read(path)?,
        None => {
            let names = BuiltIn::RACES.map(|map| map.name).join(" and ");
            return Err(FileError::new(
                path,
                format!("there is no such file; the built-in maps are {names}"),
            ));
        }
    };
    parse(&file, check)
}

/// The map that `file` holds.
pub fn parse(file: &TomlFile, check: Check) -> Result<Course, FileError> {
    check(file.parse(FORMAT)?).map_err(|error| {
        let index = error.key.body.map(|index| index.to_string());
        let body = index.iter().flat_map(|index| ["body", index]);
        file.error_under(body.chain(error.key.path.split('.')), error.to_string())
    })
}
