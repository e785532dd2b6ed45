//! The ships that a player can choose from: the standard one, those built in, and their own.

use std::path::{Path, PathBuf};

use latehome_formats::{FileError, disk, ship};
use latehome_shared::craft::Craft;

use super::Context;
use crate::ui::Form;

const STANDARD: &str = "standard";

/// The ship that is chosen.
#[derive(Default)]
pub(crate) struct ShipChoice {
    /// Unless it is the standard one, or couldn't be read.
    pub(crate) craft: Option<Craft>,
}

/// The player's own are the ship files in this folder, and are known by their files' names.
fn own_folder() -> Option<PathBuf> {
    Some(disk::home_folder()?.join("ships"))
}

fn choices() -> Vec<String> {
    let files =
        own_folder().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let mut own = Vec::from_iter(
        files
            .filter_map(|file| file.file_name().into_string().ok())
            .filter(|name| name.ends_with(".toml")),
    );
    own.sort();
    [STANDARD]
        .into_iter()
        .chain(ship::BuiltIn::ALL.map(|ship| ship.name))
        .map(str::to_owned)
        .chain(own)
        .collect()
}

fn load(choice: &str) -> Result<Option<Craft>, FileError> {
    let own = own_folder().filter(|_| choice.ends_with(".toml")).map(|folder| folder.join(choice));
    ship::chosen(own.as_deref().unwrap_or(Path::new(choice)))
}

impl ShipChoice {
    /// A row that shows the choice, and gives the step to make through the others.
    pub(crate) fn row(&self, form: &mut Form<'_>) -> i32 {
        form.stepper("Ship", self.craft.as_ref().map_or("Standard", |craft| &craft.design().name)).0
    }
}

/// Moves the setting `step` choices on, and reads that ship.
pub(crate) fn choose(cx: &mut Context, step: i32) {
    if step != 0 {
        let choices = choices();
        let index = choices
            .iter()
            .position(|choice| Some(choice) == cx.settings.ship.as_ref())
            .unwrap_or(0);
        cx.settings.ship =
            Some(choices[(index as i32 + step).rem_euclid(choices.len() as i32) as usize].clone());
    }
    cx.hangar.craft =
        load(cx.settings.ship.as_deref().unwrap_or(STANDARD)).unwrap_or_else(|error| {
            cx.notify(format!("You fly the standard ship. {error}"));
            None
        });
}
