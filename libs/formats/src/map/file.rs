//! Map files, and the drawings that they name.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use latehome_shared::limits::{ADVICE, ReadLimits};
use latehome_shared::map::{
    Course, FORMAT, MOST_PARTICLES, MOST_STRUCTURES, Map, MapError, MapUse,
};
use latehome_shared::terrain::{MOST_TERRAINS, Terrain, Triangle};
use serde::Deserialize;
use tracing::{info, warn};

use super::BuiltIn;
use super::structure_table::StructureTable;
use crate::{FileError, TomlFile, beside, disk, svg, toml_file};

/// A map as it is written.
type MapFile = Map<TerrainTable, StructureTable>;

/// A `[[terrain]]` table. A printed map has the triangles in place of the drawing's name.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TerrainTable {
    svg: Option<String>,
    triangles: Option<Arc<[Triangle]>>,
    density: Option<f64>,
    softening: Option<f64>,
    colour: Option<[u8; 3]>,
}

/// What a [`TerrainTable`] means by a key that is left out.
const DENSITY: f64 = 0.02;
const SOFTENING: f64 = 10.0;
const COLOUR: [u8; 3] = [120, 135, 170];

/// The most bytes in all of a map's drawings.
const MOST_DRAWING_BYTES: usize = 32 << 20;

/// Terrain of more triangles than this may take a second to load, so the wait is explained.
const SLOW_TRIANGLES: usize = 10_000;

/// Reads the map file at `path`, or if there is none, the built-in map of that name.
pub fn load(path: &Path, purpose: MapUse, limits: ReadLimits) -> Result<Course, FileError> {
    match BuiltIn::named().find(|map| path == Path::new(map.name) && !path.is_file()) {
        Some(map) => Ok(Course::clone(&map.course())),
        None if path.exists() || path.extension().is_some() => {
            parse(&TomlFile::read_within(path, limits)?, purpose)
        }
        None => {
            let names = Vec::from_iter(BuiltIn::named().map(|map| map.name)).join(", ");
            Err(FileError::new(
                path,
                format!("there is no such file; the built-in maps are {names}"),
            ))
        }
    }
}

/// As [`load`], and also gives all that was read: each drawing, and then the map file. For a built-in
/// map that is nothing. Tournaments store a hash of these bytes, so their order never changes.
pub fn load_with_bytes(
    path: &Path,
    purpose: MapUse,
    limits: ReadLimits,
) -> Result<(Course, Vec<u8>), FileError> {
    if !path.is_file() {
        return load(path, purpose, limits).map(|course| (course, Vec::new()));
    }
    let (text, drawings) = (disk::read(path, toml_file::LARGEST)?, RefCell::new(Vec::new()));
    let course = parse_with(&TomlFile::new(path, &text, Some(limits))?, purpose, |path| {
        disk::read_named(path, svg::LARGEST).inspect(|bytes| drawings.borrow_mut().extend(bytes))
    })?;
    Ok((course, [drawings.into_inner(), text].concat()))
}

/// The map file at `path`, and as far as can be told, the drawings that it names.
pub fn sources(path: &Path, limits: ReadLimits) -> Vec<PathBuf> {
    let map = TomlFile::read_within(path, limits).and_then(|file| file.parse::<MapFile>(FORMAT));
    let drawings = map.into_iter().flat_map(|map| {
        let of_terrain = map.terrain.into_iter().filter_map(|table| table.svg);
        of_terrain.chain(map.structures.into_iter().filter_map(|table| table.svg))
    });
    drawings.map(|name| beside(path, &name)).chain([path.to_owned()]).collect()
}

/// The map that `file` holds, with the drawings that it names.
pub fn parse(file: &TomlFile, purpose: MapUse) -> Result<Course, FileError> {
    parse_with(file, purpose, |path| disk::read_named(path, svg::LARGEST))
}

/// The same, with `read` giving the contents of those drawings.
pub fn parse_with(
    file: &TomlFile,
    purpose: MapUse,
    read: impl Fn(&Path) -> Result<Vec<u8>, FileError>,
) -> Result<Course, FileError> {
    let mut map: MapFile = file.parse(FORMAT)?;
    let (mut terrains, mut backdrops, mut drawing_bytes) = (Vec::new(), Vec::new(), 0);
    let mut read = |name: &str, (list, index): (&str, usize)| {
        let path = beside(file.path(), name);
        let bytes = read(&path)?;
        drawing_bytes += bytes.len();
        if drawing_bytes > file.limits().most(MOST_DRAWING_BYTES) {
            let problem = format!("the drawings come to over {} MiB", MOST_DRAWING_BYTES >> 20);
            return Err(file.error_under([list, &index.to_string()], problem).advising(ADVICE));
        }
        Ok((path, bytes))
    };
    // One too many is enough for the check to refuse.
    let tables = std::mem::take(&mut map.terrain).into_iter().take(MOST_TERRAINS + 1);
    for (index, table) in tables.enumerate() {
        let fault =
            |problem: &str| file.error_under(["terrain", &index.to_string()], problem.to_owned());
        let (triangles, colour) = match (table.svg, table.triangles) {
            (None, Some(triangles)) => (triangles, None),
            (Some(name), None) => {
                let (path, bytes) = read(&name, ("terrain", index))?;
                let drawing = svg::read(&path, &bytes, file.limits())?;
                warn_of(&path, &drawing.warnings);
                let covers_start =
                    drawing.triangles.iter().any(|each| each.contains(map.start.position));
                backdrops.extend((drawing.has_backdrop && covers_start).then_some(path));
                (drawing.triangles.into(), drawing.colour)
            }
            _ => return Err(fault("a [[terrain]] takes either `svg` or `triangles`")),
        };
        terrains.push(Terrain {
            density: table.density.unwrap_or(DENSITY),
            softening: table.softening.unwrap_or(SOFTENING),
            colour: table.colour.or(colour).unwrap_or(COLOUR),
            triangles,
        });
    }
    if let Some(path) = backdrops.first() {
        let problem = "a backdrop covers its whole page, so ships would start inside rock";
        return Err(FileError::new(path, problem).advising("delete or hide that rectangle"));
    }
    let (mut structures, mut particles) = (Vec::new(), 0);
    let tables = std::mem::take(&mut map.structures).into_iter().take(MOST_STRUCTURES + 1);
    for (index, table) in tables.enumerate() {
        let mesh = |name: &str, spacing| {
            let (path, bytes) = read(name, ("structure", index))?;
            let (structure, warnings) = svg::read_structure(&path, &bytes, spacing, file.limits())?;
            warn_of(&path, &warnings);
            Ok(structure)
        };
        let structure = table.structure(mesh, |keys, problem| {
            file.error_under(
                [&["structure", &index.to_string()], keys].concat(),
                problem.to_owned(),
            )
        })?;
        particles += structure.points.len();
        structures.push(structure);
        if particles > MOST_PARTICLES {
            break;
        }
    }
    let triangles: usize = terrains.iter().map(|terrain| terrain.triangles.len()).sum();
    if triangles > SLOW_TRIANGLES {
        info!("Working out the pull of {triangles} triangles");
    }
    Course::checked(map.with_shapes(terrains, structures), purpose, file.limits())
        .map_err(|error| located(&error, file))
}

fn warn_of(drawing: &Path, warnings: &[&str]) {
    for warning in warnings {
        warn!("{}", FileError::new(drawing, warning));
    }
}

/// `error`, at its line of `file`.
fn located(error: &MapError, file: &TomlFile) -> FileError {
    let item = error.key.item.map(|(list, index)| (list, index.to_string()));
    let item = item.iter().flat_map(|(list, index)| [*list, index]);
    let index = error.index.map(|index| index.to_string());
    let keys = item.chain(error.key.path.split('.')).chain(index.as_deref());
    file.error_under(keys, error.to_string())
}
