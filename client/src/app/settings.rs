//! What the player has chosen, kept in `settings.toml`.

use latehome_formats::{FileError, StoredRules, to_toml};
use latehome_net::names;
use latehome_shared::contest::Rules;
use latehome_shared::livery::Livery;
use serde::{Deserialize, Serialize};
use tracing::warn;

use crate::platform::{self, Storage};
use crate::ui::input::Bindings;
use crate::view::Graphics;

const FILE: &str = "settings.toml";
const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    format: u32,
    pub(crate) name: String,
    /// From 0 to 10.
    pub(crate) volume: u8,
    pub(crate) muted: bool,
    /// Whether to prompt as for a first-timer. It goes off after a first race.
    pub(crate) tips: bool,
    /// An address, as it can be typed.
    pub(crate) last_server: Option<String>,
    /// Until one is chosen, each server picks one that nobody has.
    pub(crate) livery: Option<Livery>,
    /// A built-in ship, or a file in the folder of ships.
    pub(crate) ship: Option<String>,
    pub(crate) graphics: Graphics,
    pub(crate) keys: Bindings,
    /// Until the player has hosted, there is none.
    pub(crate) hosting: Option<HostSettings>,
}

/// How the player last set up a game of their own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct HostSettings {
    /// In order: built-in maps and files in the folder of maps, by name, and `generated`.
    #[serde(default)]
    pub(crate) playlist: Vec<String>,
    #[serde(with = "StoredRules")]
    pub(crate) rules: Rules,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: FORMAT,
            name: names::clean(&platform::user_name().unwrap_or_default()),
            volume: 7,
            muted: false,
            tips: true,
            last_server: None,
            livery: None,
            ship: None,
            graphics: Graphics::default(),
            keys: Bindings::default(),
            hosting: None,
        }
    }
}

impl Settings {
    /// The stored settings, or the defaults and perhaps a notice that says why. A damaged file is
    /// set aside under another name.
    pub(crate) fn load(storage: &mut Storage) -> (Self, Option<String>) {
        let error = match Self::read(storage) {
            Ok(settings) => return (settings, None),
            Err(error) => error,
        };
        let mut names = (1..).map(|number| format!("settings-damaged-{number}.toml"));
        let aside = names.find(|name| storage.toml(name).is_none()).unwrap_or_default();
        let fate = match storage.rename(FILE, &aside) {
            Ok(()) => format!("It has been set aside as {aside}"),
            Err(why) => format!("It can't be set aside ({why})"),
        };
        let words =
            format!("Your settings couldn't be read, so the defaults are in use. {error}. {fate}.");
        warn!("{words}");
        (Self::default(), Some(words))
    }

    /// The stored settings, or the defaults if none are stored.
    pub(crate) fn read(storage: &Storage) -> Result<Self, FileError> {
        let Some(file) = storage.toml(FILE) else { return Ok(Self::default()) };
        let stored: Self = file?.parse(FORMAT)?;
        Ok(Self { name: names::clean(&stored.name), volume: stored.volume.min(10), ..stored })
    }

    /// Whether any have been saved. Until then the player is a newcomer.
    pub(crate) fn are_stored(storage: &Storage) -> bool {
        storage.toml(FILE).is_some()
    }

    pub(crate) fn save(&self, storage: &mut Storage) {
        storage.write(FILE, to_toml(self).as_bytes());
    }

    /// From 0 to 1, in steps that sound even.
    pub(crate) fn loudness(&self) -> f32 {
        if self.muted { 0.0 } else { (f32::from(self.volume) / 10.0).powi(2) }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use latehome_formats::TomlFile;
    use latehome_shared::contest::Venue;

    use super::*;
    use crate::ui::input::Key;

    #[test]
    fn settings_of_format_1_open_whole_and_are_written_back_with_only_additions() {
        let text = include_str!("../../fixtures/settings-1.toml");
        let settings: Settings =
            TomlFile::from_bytes(Path::new("s"), text.as_bytes()).unwrap().parse(FORMAT).unwrap();
        assert_eq!(
            (settings.name.as_str(), settings.volume, settings.graphics.frame_cap),
            ("Zoë", 3, 60)
        );
        let written = to_toml(&settings);
        let kept = written.lines().filter(|line| text.lines().any(|old| old == *line));
        assert!(kept.eq(text.lines()), "{written}");
    }

    #[test]
    fn keys_that_were_rebound_in_the_first_release_are_kept() {
        let text = include_str!("../../../tests/fixtures/release-1/home/settings.toml");
        let settings: Settings =
            TomlFile::from_bytes(Path::new("s"), text.as_bytes()).unwrap().parse(FORMAT).unwrap();
        let [up, left, down, right, _, beam, ..] =
            settings.keys.all().map(|keys| keys.map(|Key(code)| code));
        use macroquad::prelude::KeyCode::*;
        assert_eq!([up, left, down], [[J, W], [Semicolon, A], [Kp8, S]]);
        assert_eq!([right, beam], [[PageDown, D], [Z, Up]]);
    }

    #[test]
    fn a_hosts_rules_and_playlist_are_there_the_next_time() {
        let home = tempfile::tempdir().unwrap();
        let open = || Storage::at(Some(home.path().to_owned()));
        let mode = latehome_shared::race::Mode::TimeAttack { seconds: 180 };
        let mut rules = Rules { vote: true, cup: 3, ..Rules::default() };
        (rules.spec.mode, rules.spec.venue) = (mode, Venue::BuiltIn("pinball".into()));
        let hosting = Some(HostSettings { playlist: vec!["moon".into(), "é.toml".into()], rules });
        Settings { hosting: hosting.clone(), ..Settings::default() }.save(&mut open());
        assert_eq!(Settings::read(&open()).unwrap().hosting, hosting);
    }

    #[test]
    fn each_damaged_file_is_set_aside_with_a_notice() {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join("settings.toml");
        let mut storage = Storage::at(Some(home.path().to_owned()));
        for (number, damage) in [(1, "format = 1\nvolume = \"loud\""), (2, "\0\0\0")] {
            std::fs::write(&path, damage).unwrap();
            let (settings, notice) = Settings::load(&mut storage);
            let aside = format!("settings-damaged-{number}.toml");
            assert!(settings == Settings::default() && notice.unwrap().contains(&aside));
            assert_eq!(std::fs::read_to_string(home.path().join(aside)).unwrap(), damage);
        }
        assert_eq!(Settings::load(&mut storage), (Settings::default(), None));
    }
}
