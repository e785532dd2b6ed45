//! Map files, and the maps that are built in. A browser has only the latter.

mod built_in;
#[cfg(not(target_family = "wasm"))]
mod file;
#[cfg(not(target_family = "wasm"))]
mod structure_table;

pub use built_in::BuiltIn;
#[cfg(not(target_family = "wasm"))]
pub use file::{load, load_with_bytes, parse, parse_with, sources};

/// The built-in map that `path` names.
#[cfg(target_family = "wasm")]
pub fn load(
    path: &std::path::Path,
    _: latehome_shared::map::MapUse,
    _: latehome_shared::limits::ReadLimits,
) -> Result<latehome_shared::map::Course, crate::FileError> {
    let map = path.to_str().and_then(BuiltIn::called);
    let course = map.map(|map| std::sync::Arc::unwrap_or_clone(map.course()));
    course.ok_or_else(|| crate::FileError::new(path, "a browser has only the built-in maps"))
}
