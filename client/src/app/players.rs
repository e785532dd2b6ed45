//! The people who share this device. Each has a number, and so a seat of their own on any server.
//!
//! Player 0's name is in the settings, and the others' names are in `players.toml`.

use latehome_formats::{FileError, TomlFile, to_toml};
use latehome_shared::names;
use serde::{Deserialize, Serialize};

use super::settings::Settings;
use crate::platform::Storage;

const FILE: &str = "players.toml";
const FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PlayersFile {
    format: u32,
    /// The names of player 1 and onwards.
    others: Vec<String>,
}

impl PlayersFile {
    fn parse(file: Option<Result<TomlFile, FileError>>) -> Result<Self, FileError> {
        file.map_or(Ok(Self::default()), |file| file?.parse(FORMAT))
    }
}

/// Every player's name as it is stored now, by number. There is always a player 0.
pub(crate) fn names(storage: &Storage) -> Vec<String> {
    let first = Settings::read(storage).unwrap_or_default().name;
    let others = PlayersFile::parse(storage.toml(FILE)).unwrap_or_default().others;
    [first].into_iter().chain(others.iter().map(|name| names::clean(name))).collect()
}

/// The number of the player who is called `name`, whatever the case.
pub(crate) fn number_of(name: &str, storage: &Storage) -> Option<u16> {
    let name = names::clean(name).to_lowercase();
    let index = names(storage).iter().position(|each| each.to_lowercase() == name)?;
    index.try_into().ok()
}

/// Gives `player` a name, and adds them if they are new.
pub(crate) fn set_name(player: u16, name: &str, settings: &mut Settings, storage: &mut Storage) {
    let name = names::clean(name);
    let Some(index) = usize::from(player).checked_sub(1) else {
        return settings.name = name;
    };
    storage.update(FILE, move |stored| {
        let file = stored.map(|bytes| TomlFile::from_bytes(FILE.as_ref(), bytes));
        let mut others = PlayersFile::parse(file)?.others;
        others.resize(others.len().max(index + 1), String::new());
        others[index].clone_from(&name);
        Ok(Some(to_toml(&PlayersFile { format: FORMAT, others }).into_bytes()))
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_player_keeps_their_number_through_a_renaming_and_leaves_the_first_alone() {
        let home = tempfile::tempdir().unwrap();
        std::fs::write(home.path().join("settings.toml"), "format = 1\nname = 'Ann'").unwrap();
        let open = || Storage::at(Some(home.path().to_owned()));
        let mut settings = Settings::read(&open()).unwrap();
        for (player, name) in [(1, "Bo"), (2, "Cy"), (1, "Bob")] {
            set_name(player, name, &mut settings, &mut open());
        }
        assert_eq!(names(&open()), ["Ann", "Bob", "Cy"]);
        assert_eq!(["Bob", "Bo"].map(|name| number_of(name, &open())), [Some(1), None]);
        assert_eq!(settings.name, "Ann");
    }
}
