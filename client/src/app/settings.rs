//! What the player has chosen, kept in `settings.toml`.

use latehome_formats::{FileError, StoredRules, TomlFile, is_default, to_toml};
use latehome_shared::contest::Rules;
use latehome_shared::livery::Livery;
use latehome_shared::names;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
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
    /// It is on for a newcomer, and stored while it is on. So it is off in a file that doesn't name it,
    /// as none does of someone who played before there was any.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) steering_help: bool,
    /// The last server's address, as it can be typed.
    pub(crate) last_server: Option<String>,
    /// Until the player chooses a livery, each server picks one that nobody has.
    pub(crate) livery: Option<Livery>,
    /// A built-in ship, or a file in the folder of ships.
    pub(crate) ship: Option<String>,
    /// Whether the player has set the effects by hand, after which the game never lowers them.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) chose_effects: bool,
    pub(crate) graphics: Graphics,
    pub(crate) keys: Bindings,
    /// The set-up of the player's last hosted game, if they have hosted.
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
            steering_help: true,
            last_server: None,
            livery: None,
            ship: None,
            chose_effects: false,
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
        Self::parse(storage.toml(FILE))
    }

    fn parse(file: Option<Result<TomlFile, FileError>>) -> Result<Self, FileError> {
        let Some(file) = file else { return Ok(Self::default()) };
        let stored: Self = file?.parse(FORMAT)?;
        Ok(Self { name: names::clean(&stored.name), volume: stored.volume.min(10), ..stored })
    }

    /// Whether any settings have been saved. Until then the player is a newcomer.
    pub(crate) fn are_stored(storage: &Storage) -> bool {
        storage.toml(FILE).is_some()
    }

    /// Stores the settings that differ from `before`. The rest stay as they are stored, since another
    /// tab or window may have changed them.
    pub(crate) fn save_changes_since(&self, before: &Self, storage: &mut Storage) {
        let (before, after) = (json!(before), json!(self));
        storage.update(FILE, move |stored| {
            let file = stored.map(|bytes| TomlFile::from_bytes(FILE.as_ref(), bytes));
            let mut merged = json!(Self::parse(file)?);
            copy_changes(&before, &after, &mut merged);
            let merged =
                Self::deserialize(merged).map_err(|why| FileError::new(FILE.as_ref(), why));
            Ok(Some(to_toml(&merged?).into_bytes()))
        });
    }

    /// The volume from 0 to 1, in steps that sound even.
    pub(crate) fn loudness(&self) -> f32 {
        if self.muted { 0.0 } else { (f32::from(self.volume) / 10.0).powi(2) }
    }
}

/// Copies to `stored` each field that differs between `before` and `after`. The fields of `graphics`
/// are separate choices. Those of the other tables must agree with each other, so they go together.
fn copy_changes(before: &Value, after: &Value, stored: &mut Value) {
    for (key, value) in after.as_object().into_iter().flatten() {
        if key == "graphics" {
            copy_changes(&before[key], value, &mut stored[key]);
        } else if before[key] != *value {
            stored[key] = value.clone();
        }
    }
    // A switch that has been turned off may be left out altogether.
    if let Some(stored) = stored.as_object_mut() {
        stored.retain(|key, _| after.get(key).is_some() || before.get(key).is_none());
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use latehome_formats::TomlFile;
    use latehome_shared::contest::Venue;

    use super::*;
    use crate::ui::input::BoundKey;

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
    fn the_rebound_keys_of_released_settings_are_kept() {
        let text = include_str!("../../../tests/fixtures/release-1/home/settings.toml");
        let settings: Settings =
            TomlFile::from_bytes(Path::new("s"), text.as_bytes()).unwrap().parse(FORMAT).unwrap();
        let [up, left, down, right, _, beam, ..] =
            settings.keys.all().map(|keys| keys.map(|BoundKey(code)| code));
        use macroquad::prelude::KeyCode::*;
        assert_eq!([up, left, down], [[J, W], [Semicolon, A], [Kp8, S]]);
        assert_eq!([right, beam], [[PageDown, D], [Z, Up]]);
    }

    #[test]
    fn a_change_to_released_settings_leaves_every_other_line_as_it_was() {
        let (home, text) = (
            tempfile::tempdir().unwrap(),
            include_str!("../../../tests/fixtures/release-2/home/settings.toml"),
        );
        std::fs::write(home.path().join(FILE), text).unwrap();
        let quiet = Settings { volume: 1, ..Settings::default() };
        quiet.save_changes_since(&Settings::default(), &mut Storage::at(Some(home.path().into())));
        let written = std::fs::read_to_string(home.path().join(FILE)).unwrap();
        assert_eq!(written, text.replace("volume = 7", "volume = 1"));
    }

    #[test]
    fn steering_help_is_on_for_a_newcomer_until_they_turn_it_off_and_for_nobody_else() {
        let home = tempfile::tempdir().unwrap();
        let open = || Storage::at(Some(home.path().to_owned()));
        let has_help_after = |change: fn(&mut Settings)| {
            let before = Settings::read(&open()).unwrap();
            let mut after = before.clone();
            change(&mut after);
            after.save_changes_since(&before, &mut open());
            Settings::read(&open()).unwrap().steering_help
        };
        assert!(has_help_after(|it| it.tips = false));
        assert!(!has_help_after(|it| it.steering_help = false));
        assert!(!has_help_after(|it| it.volume = 1));
        assert!(has_help_after(|it| it.steering_help = true));

        let released = include_str!("../../../tests/fixtures/release-1/home/settings.toml");
        std::fs::write(home.path().join(FILE), released).unwrap();
        assert!(!has_help_after(|it| it.volume = 2));
    }

    #[test]
    fn a_hosts_rules_and_playlist_are_there_the_next_time() {
        let home = tempfile::tempdir().unwrap();
        let open = || Storage::at(Some(home.path().to_owned()));
        let mode = latehome_shared::mode::Mode::TimeAttack { seconds: 180 };
        let mut rules = Rules { vote: true, cup: 3, ..Rules::default() };
        (rules.spec.mode, rules.spec.venue) = (mode, Venue::BuiltIn("pinball".into()));
        let hosting = Some(HostSettings { playlist: vec!["moon".into(), "é.toml".into()], rules });
        Settings { hosting: hosting.clone(), ..Settings::default() }
            .save_changes_since(&Settings::default(), &mut open());
        assert_eq!(Settings::read(&open()).unwrap().hosting, hosting);
    }

    #[test]
    fn each_of_two_games_stores_only_what_its_player_changed() {
        let home = tempfile::tempdir().unwrap();
        let open = || Storage::at(Some(home.path().to_owned()));
        let change = |before: &Settings, change: fn(&mut Settings)| {
            let mut after = before.clone();
            change(&mut after);
            after.save_changes_since(before, &mut open());
        };
        let mut slow_game = Settings::default();
        slow_game.graphics.low_effects = true;
        change(&Settings::default(), |it| (it.volume, it.graphics.lensing) = (2, false));
        change(&slow_game, |it| (it.muted, it.graphics.horizon) = (true, false));
        let graphics = Graphics { lensing: false, horizon: false, ..Graphics::default() };
        let both = Settings { volume: 2, muted: true, graphics, ..Settings::default() };
        assert_eq!(Settings::read(&open()), Ok(both));
    }

    #[test]
    fn a_change_leaves_a_file_alone_that_was_damaged_while_the_game_ran() {
        let home = tempfile::tempdir().unwrap();
        let (path, damaged) = (home.path().join(FILE), "format = 1\nname = 'Ann'\nvolume = loud");
        std::fs::write(&path, damaged).unwrap();
        let muted = Settings { muted: true, ..Settings::default() };
        muted.save_changes_since(&Settings::default(), &mut Storage::at(Some(home.path().into())));
        assert_eq!(std::fs::read_to_string(path).unwrap(), damaged);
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
