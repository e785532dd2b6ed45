//! Map files, and the maps that are built in.

use std::path::Path;

use latehome_shared::map::{Course, FORMAT, Map, MapError};

use super::{FileError, TomlFile};

/// The built-in maps, by name.
pub const BUILT_IN: [(&str, &str); 2] = [
    ("tutorial", include_str!("../../maps/tutorial.toml")),
    ("moon", include_str!("../../maps/moon.toml")),
];

/// How to check a map: [`Course::new`] or [`Course::for_racing`].
pub type Check = fn(Map) -> Result<Course, MapError>;

/// Reads the map file at `path`, or if there is none, the built-in map of that name.
pub fn load(path: &Path, check: Check) -> Result<Course, FileError> {
    let built_in = BUILT_IN.iter().find(|(name, _)| path == Path::new(name) && !path.is_file());
    let file = match built_in {
        Some((_, text)) => TomlFile::from_bytes(path, text.as_bytes())?,
        None if path.exists() || path.extension().is_some() => TomlFile::read(path)?,
        None => {
            let names = BUILT_IN.map(|(name, _)| name).join(" and ");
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
