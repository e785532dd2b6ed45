//! The ships that a player can choose from: the standard one, those built in, and their own.

use std::path::Path;

use latehome_formats::{FileError, ship};
use latehome_shared::craft::Craft;

use super::Context;
use crate::platform::Storage;
use crate::ui::Form;

const STANDARD: &str = "standard";
/// The player's own ships are the ship files in this folder, and are known by their files' names.
const OWN_FOLDER: &str = "ships";

/// The ship that is chosen.
#[derive(Default)]
pub(crate) struct ShipChoice {
    /// Unless it is the standard one, or couldn't be read.
    pub(crate) craft: Option<Craft>,
}

fn choices(storage: &Storage) -> Vec<String> {
    let files = storage.list(OWN_FOLDER, ".toml").into_iter();
    let mut own =
        Vec::from_iter(files.filter_map(|file| Some(file.name.split_once('/')?.1.to_owned())));
    own.sort();
    [STANDARD]
        .into_iter()
        .chain(ship::BuiltIn::ALL.map(|ship| ship.name))
        .map(str::to_owned)
        .chain(own)
        .collect()
}

fn load(choice: &str, storage: &Storage) -> Result<Option<Craft>, FileError> {
    let own = storage.path(&format!("{OWN_FOLDER}/{choice}")).filter(|_| choice.ends_with(".toml"));
    ship::chosen(own.as_deref().unwrap_or(Path::new(choice)))
}

impl ShipChoice {
    /// A row that shows the choice, and gives the step to make through the others.
    pub(crate) fn row(&self, form: &mut Form<'_>) -> i32 {
        form.stepper("Ship", self.craft.as_ref().map_or("Standard", |craft| &craft.design().name))
    }
}

/// Moves the setting `step` choices on, and reads that ship.
pub(crate) fn choose(cx: &mut Context, step: i32) {
    if step != 0 {
        let choices = choices(&cx.storage);
        let index = choices
            .iter()
            .position(|choice| Some(choice) == cx.settings.ship.as_ref())
            .unwrap_or(0);
        cx.settings.ship =
            Some(choices[(index as i32 + step).rem_euclid(choices.len() as i32) as usize].clone());
    }
    cx.ship.craft = load(cx.settings.ship.as_deref().unwrap_or(STANDARD), &cx.storage)
        .unwrap_or_else(|error| {
            cx.notify(format!("You fly the standard ship. {error}"));
            None
        });
}
