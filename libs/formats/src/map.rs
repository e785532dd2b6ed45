//! Map files, and the maps that are built in.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use latehome_shared::contest::Venue;
use latehome_shared::limits;
use latehome_shared::map::{Course, FORMAT, Map, MapError};
use latehome_shared::structure::{MOST_PARTICLES, MOST_STRUCTURES};
use latehome_shared::terrain::{MOST_TERRAINS, Terrain, Triangle};
use serde::Deserialize;
use tracing::warn;

use crate::structure_table::StructureTable;
use crate::{FileError, TomlFile, beside, disk, svg, toml_file};

/// A map that comes with the game.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    /// What `--map` knows it by.
    pub name: &'static str,
    /// The map's name in a menu.
    pub title: &'static str,
    /// The line about the map in a menu.
    pub about: &'static str,
    /// Whether the map is for matches, and not for races.
    pub is_arena: bool,
    pub(crate) text: &'static str,
    pub(crate) drawing: &'static [u8],
    pub(crate) course: &'static OnceLock<Arc<Course>>,
}

macro_rules! built_in {
    ($name:literal in $folder:literal) => {
        BuiltIn {
            name: $name,
            is_arena: true,
            ..built_in!(
                concat!($folder, "/", $name),
                include_bytes!(concat!("../maps/", $folder, "/", $name, ".svg"))
            )
        }
    };
    ($name:expr, $drawing:expr) => {{
        static COURSE: OnceLock<Arc<Course>> = OnceLock::new();
        BuiltIn {
            name: $name,
            title: "",
            about: "",
            is_arena: false,
            text: include_str!(concat!("../maps/", $name, ".toml")),
            drawing: $drawing,
            course: &COURSE,
        }
    }};
}
pub(crate) use built_in;

impl BuiltIn {
    /// The course on which newcomers learn to fly, and bots are tried.
    pub const TUTORIAL: Self =
        built_in!("tutorial", &[]).listed("Tutorial", "A short course with one of everything.");
    /// The lobby's playground. It has no Earth.
    pub const WARM_UP: Self = built_in!("warm-up", &[]);
    /// The maps that people can choose by name, in the order of the menus.
    const NAMED: &[Self] = &[
        Self::TUTORIAL,
        built_in!("moon", &[]).listed("Moon to Earth", "One hop, on one tank."),
        built_in!("canyon", include_bytes!("../maps/canyon.svg"))
            .listed("Canyon", "A winding gorge, whose walls wreck you."),
        built_in!("pinball", include_bytes!("../maps/pinball.svg"))
            .listed("Pinball", "Rings and bumpers, off which you bounce."),
        built_in!("scrapyard", include_bytes!("../maps/scrapyard.svg"))
            .listed("Scrapyard", "A net that throws you, and a barricade to shoot."),
        built_in!("maelstrom" in "arenas")
            .listed("Maelstrom", "Arms of rock wind in to a spinning hole."),
        built_in!("citadel" in "arenas")
            .listed("Citadel", "Two forts, and a rock heavy enough to orbit."),
        built_in!("hourglass" in "arenas")
            .listed("Hourglass", "Two chambers, with holes circling in the neck."),
    ];

    const fn listed(self, title: &'static str, about: &'static str) -> Self {
        Self { title, about, ..self }
    }

    /// The maps that people can choose by name.
    pub fn named() -> impl Iterator<Item = Self> {
        Self::NAMED.iter().copied()
    }

    /// The map that `name` names.
    pub fn called(name: &str) -> Option<Self> {
        Self::named().find(|map| map.name == name)
    }

    /// The map that `venue` names.
    pub fn at(venue: Venue) -> Option<Self> {
        Self::named().find(|map| map.venue() == venue)
    }

    /// The map as a contest names it.
    pub fn venue(self) -> Venue {
        Venue::BuiltIn(self.name.into())
    }

    /// The map, checked.
    pub fn course(self) -> Arc<Course> {
        let read = || {
            let file = TomlFile::from_bytes(Path::new(self.name), self.text.as_bytes())?;
            parse_with(&file, Course::new, |_| Ok(self.drawing.to_vec()))
        };
        self.course.get_or_init(|| Arc::new(read().expect("the built-in maps are sound"))).clone()
    }
}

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

/// How to check a map: [`Course::new`] or [`Course::for_racing`].
pub type Check = fn(Map) -> Result<Course, MapError>;

/// Reads the map file at `path`, or if there is none, the built-in map of that name.
pub fn load(path: &Path, check: Check) -> Result<Course, FileError> {
    match BuiltIn::named().find(|map| path == Path::new(map.name) && !path.is_file()) {
        Some(map) => Ok(Course::clone(&map.course())),
        None if path.exists() || path.extension().is_some() => parse(&TomlFile::read(path)?, check),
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
pub fn load_with_bytes(path: &Path, check: Check) -> Result<(Course, Vec<u8>), FileError> {
    if !path.is_file() {
        return load(path, check).map(|course| (course, Vec::new()));
    }
    let (text, drawings) = (disk::read(path, toml_file::LARGEST)?, RefCell::new(Vec::new()));
    let course = parse_with(&TomlFile::from_bytes(path, &text)?, check, |path| {
        disk::read_named(path, svg::LARGEST).inspect(|bytes| drawings.borrow_mut().extend(bytes))
    })?;
    Ok((course, [drawings.into_inner(), text].concat()))
}

/// The map file at `path`, and as far as can be told, the drawings that it names.
pub fn sources(path: &Path) -> Vec<PathBuf> {
    let map = TomlFile::read(path).and_then(|file| file.parse::<MapFile>(FORMAT));
    let drawings = map.into_iter().flat_map(|map| {
        let of_terrain = map.terrain.into_iter().filter_map(|table| table.svg);
        of_terrain.chain(map.structures.into_iter().filter_map(|table| table.svg))
    });
    drawings.map(|name| beside(path, &name)).chain([path.to_owned()]).collect()
}

/// The map that `file` holds, with the drawings that it names.
pub fn parse(file: &TomlFile, check: Check) -> Result<Course, FileError> {
    parse_with(file, check, |path| disk::read_named(path, svg::LARGEST))
}

/// The same, with `read` giving the contents of those drawings.
pub fn parse_with(
    file: &TomlFile,
    check: Check,
    read: impl Fn(&Path) -> Result<Vec<u8>, FileError>,
) -> Result<Course, FileError> {
    let mut map: MapFile = file.parse(FORMAT)?;
    let (mut terrains, mut backdrops, mut drawing_bytes) = (Vec::new(), Vec::new(), 0);
    let mut read = |name: &str, (list, index): (&str, usize)| {
        let path = beside(file.path(), name);
        let bytes = read(&path)?;
        drawing_bytes += bytes.len();
        if drawing_bytes > limits::limit(MOST_DRAWING_BYTES) {
            let problem = format!("the drawings come to over {} MiB", MOST_DRAWING_BYTES >> 20);
            return Err(file
                .error_under([list, &index.to_string()], problem)
                .advising(limits::ADVICE));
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
                let drawing = svg::read(&path, &bytes)?;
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
            let (structure, warnings) = svg::read_structure(&path, &bytes, spacing)?;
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
    check(map.with_shapes(terrains, structures)).map_err(|error| located(&error, file))
}

/// The built-in maps, which alone have no file, overhang their pages on purpose.
fn warn_of(drawing: &Path, warnings: &[&str]) {
    for warning in warnings.iter().filter(|_| drawing.exists()) {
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
