//! Picking a playlist from the built-in maps and the player's own.

use std::path::PathBuf;
use std::sync::Arc;

use latehome_formats::FileError;
use latehome_formats::map::{self, BuiltIn};
use latehome_net::wire::Sketch;
use latehome_shared::limits::ReadLimits;
use latehome_shared::map::{Course, MapUse};

use crate::app::Context;
use crate::platform::{Playlist, Storage, Task};
use crate::ui::palette::DIM;
use crate::ui::{Form, FormState, Width, ordinal};
use crate::view;

/// The player's own maps are the map files in this folder, and are known by their files' names.
const OWN_FOLDER: &str = "maps";
/// The entry that stands for a newly generated course.
const GENERATED: &str = "generated";

/// A map with its picture, or what is wrong with it.
type Loaded = Result<(Arc<Course>, Sketch), FileError>;

enum MapEntry {
    Generated,
    Unread(PathBuf),
    Reading(Task<Loaded>),
    Read(Loaded),
}

pub(super) struct PlaylistPicker {
    /// Every map on offer, by name.
    maps: Vec<(String, MapEntry)>,
    /// The names of the maps that are picked, in order.
    picked: Vec<String>,
    limits: ReadLimits,
}

impl PlaylistPicker {
    /// A picker that starts with the maps in `picked`, less any that are no longer there.
    pub(super) fn new(storage: &Storage, mut picked: Vec<String>, limits: ReadLimits) -> Self {
        let own = storage.list(OWN_FOLDER, ".toml").into_iter().filter_map(|file| {
            Some((file.name.split_once('/')?.1.to_owned(), storage.path(&file.name)?))
        });
        let mut own = Vec::from_iter(own);
        own.sort();
        let built_in = BuiltIn::named().map(|map| (map.name.to_owned(), map.name.into()));
        let files = built_in.chain(own).map(|(name, path)| (name, MapEntry::Unread(path)));
        let maps =
            Vec::from_iter([(GENERATED.to_owned(), MapEntry::Generated)].into_iter().chain(files));
        picked.retain(|name| maps.iter().any(|(each, _)| each == name));
        Self { maps, picked, limits }
    }

    pub(super) fn picked(&self) -> &[String] {
        &self.picked
    }

    /// The maps that are picked and sound, once they have been read.
    pub(super) fn playlist(&mut self) -> Option<Playlist> {
        self.read_on(true);
        let picked =
            self.picked.iter().flat_map(|name| self.maps.iter().find(|(each, _)| each == name));
        let entries = picked.filter_map(|(_, contents)| match contents {
            MapEntry::Generated => Some(Some(None)),
            MapEntry::Read(loaded) => {
                loaded.as_ref().ok().map(|(course, _)| Some(Some(course.clone())))
            }
            MapEntry::Unread(_) | MapEntry::Reading(_) => Some(None),
        });
        entries.collect()
    }

    /// Goes on with reading the maps, one at a time.
    fn read_on(&mut self, only_picked: bool) {
        let wanted =
            self.maps.iter_mut().filter(|(name, _)| !only_picked || self.picked.contains(name));
        for (_, contents) in wanted {
            match contents {
                MapEntry::Generated | MapEntry::Read(_) => continue,
                MapEntry::Unread(path) => {
                    let (path, limits) = (std::mem::take(path), self.limits);
                    *contents = MapEntry::Reading(Task::spawn(move || {
                        let course = map::load(&path, MapUse::Racing, limits)?;
                        let sketch = Sketch::of(&course, false);
                        Ok((Arc::new(course), sketch))
                    }));
                }
                MapEntry::Reading(task) => {
                    if let Some(loaded) = task.poll() {
                        *contents = MapEntry::Read(loaded);
                    }
                }
            }
            return;
        }
    }

    /// Draws the playlist's page, and says whether it has been closed.
    pub(super) fn frame(&mut self, cx: &mut Context, state: &mut FormState) -> bool {
        self.read_on(false);
        let mut form = Form::dialog(&cx.canvas, &cx.input, state, "Playlist", Width::Medium);
        let folder = cx.storage.path(OWN_FOLDER).unwrap_or_default();
        form.note(
            &format!("Pick maps in the order to race them. Your own go in {}", folder.display()),
            DIM,
        );
        let mut fault = None;
        for (name, contents) in &self.maps {
            let turn = self.picked.iter().position(|each| each == name);
            let place = turn.map(|turn| format!("Raced {}", ordinal(turn + 1)));
            let is_pressed = match contents {
                MapEntry::Generated => {
                    let detail = place.unwrap_or_else(|| "A new one each time".to_owned());
                    form.option("A generated course", &detail, turn.is_some(), None)
                }
                MapEntry::Read(Ok((_, sketch))) => {
                    let origin = if name.ends_with(".toml") {
                        name
                    } else if sketch.mode.is_match() {
                        "An arena"
                    } else {
                        "Built in"
                    };
                    let picture = |canvas: &_, place| view::draw_sketch(canvas, sketch, place);
                    form.option(
                        &sketch.name,
                        place.as_deref().unwrap_or(origin),
                        turn.is_some(),
                        Some(&picture),
                    )
                }
                MapEntry::Read(Err(why)) => {
                    fault = fault
                        .or(form.card(name, "It can't be raced. Press to see why").then_some(why));
                    false
                }
                MapEntry::Unread(_) | MapEntry::Reading(_) => {
                    form.option(name, "Reading…", turn.is_some(), None)
                }
            };
            match (is_pressed, turn) {
                (true, Some(turn)) => drop(self.picked.remove(turn)),
                (true, None) => self.picked.push(name.clone()),
                (false, _) => {}
            }
        }
        let is_closed = form.back("Done");
        if let Some(why) = fault {
            cx.report("That map can't be raced", why);
        }
        is_closed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remembered_playlist_keeps_its_order_without_maps_that_are_gone_or_broken() {
        let home = tempfile::tempdir().unwrap();
        let maps = home.path().join("maps");
        std::fs::create_dir(&maps).unwrap();
        let text = include_str!("../../../../libs/formats/maps/moon.toml");
        let name = &BuiltIn::called("moon").unwrap().course().map().name.clone();
        std::fs::write(maps.join("mine.toml"), text.replace(&format!("\"{name}\""), "\"Mine\""))
            .unwrap();
        std::fs::write(maps.join("broken.toml"), "format = 1\nearth = 3").unwrap();

        let picked =
            ["mine.toml", "gone.toml", "generated", "broken.toml", "moon"].map(String::from);
        let mut picker = PlaylistPicker::new(
            &Storage::at(Some(home.path().to_owned())),
            picked.into(),
            ReadLimits::Usual,
        );
        let playlist = std::iter::repeat_with(|| picker.playlist()).flatten().next().unwrap();
        let names = playlist.iter().map(|map| map.as_ref().map(|map| map.map().name.as_str()));
        assert_eq!(Vec::from_iter(names), [Some("Mine"), None, Some(name)]);
    }
}
