//! The maps that come with the game.
//!
//! Their sources are the map files and drawings in `maps/`. What is built in is `maps/baked.bin`, which
//! holds each of those as it was read, so that no drawing is parsed at run time. After changing a source,
//! or the fields of [`Map`], run `LATEHOME_BAKE=1 scripts/test baked` and commit the new file.

use std::sync::{Arc, LazyLock, OnceLock};

use latehome_shared::codec;
use latehome_shared::contest::Venue;
use latehome_shared::map::{Course, Map};

static BAKED: LazyLock<Vec<Baked>> = LazyLock::new(|| {
    let maps: Vec<(String, Map)> =
        codec::decode(include_bytes!("../../maps/baked.bin")).expect("the maps have been baked");
    maps.into_iter().map(|(name, map)| Baked { name, map, course: OnceLock::new() }).collect()
});

/// A built-in map, and its course once that has been asked for.
struct Baked {
    /// The name of the map's file, without the folder or `.toml`.
    name: String,
    map: Map,
    course: OnceLock<Arc<Course>>,
}

/// A map that comes with the game.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    /// The name of its file in `maps/`, by which `--map` knows it too.
    pub name: &'static str,
    /// The map's name in a menu.
    pub title: &'static str,
    /// The line about the map in a menu.
    pub about: &'static str,
    /// Whether the map is for matches, and not for races.
    pub is_arena: bool,
}

impl BuiltIn {
    /// The course on which newcomers learn to fly, and bots are tried.
    pub const TUTORIAL: Self =
        Self::race("tutorial", "Tutorial", "A short course with one of everything.");
    /// The lobby's playground. It has no Earth.
    pub const WARM_UP: Self = Self::unlisted("warm-up");
    /// The maps that people can choose by name, in the order of the menus.
    const NAMED: &[Self] = &[
        Self::TUTORIAL,
        Self::race("moon", "Moon to Earth", "One hop, on one tank."),
        Self::race("canyon", "Canyon", "A winding gorge, whose walls wreck you."),
        Self::race("pinball", "Pinball", "Rings and bumpers, off which you bounce."),
        Self::race("scrapyard", "Scrapyard", "A net that throws you, and a barricade to shoot."),
        Self::arena("maelstrom", "Maelstrom", "Arms of rock wind in to a spinning hole."),
        Self::arena("citadel", "Citadel", "Two forts, and a rock heavy enough to orbit."),
        Self::arena("hourglass", "Hourglass", "Two chambers, with holes circling in the neck."),
    ];

    const fn race(name: &'static str, title: &'static str, about: &'static str) -> Self {
        Self { name, title, about, is_arena: false }
    }

    const fn arena(name: &'static str, title: &'static str, about: &'static str) -> Self {
        Self { name, title, about, is_arena: true }
    }

    /// A map that no menu of courses lists.
    pub(crate) const fn unlisted(name: &'static str) -> Self {
        Self::race(name, "", "")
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
        let Baked { map, course, .. } =
            BAKED.iter().find(|baked| baked.name == self.name).expect("the map has been baked");
        let check = || Course::new(map.clone()).expect("the built-in maps are sound");
        course.get_or_init(|| Arc::new(check())).clone()
    }
}
