//! What the player has chosen, kept in `settings.toml` in the platform's config folder.

use std::path::{Path, PathBuf};

use latehome_formats::{FileError, TomlFile, disk, to_toml};
use latehome_net::names;
use latehome_shared::livery::Livery;
use serde::{Deserialize, Serialize};
use tracing::warn;

use crate::ui::input::Bindings;

const FORMAT: u32 = 1;

/// What to draw, and how often.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Graphics {
    /// Whether the window fills the screen.
    pub fullscreen: bool,
    /// The most frames a second, or 0 for as many as the display takes.
    pub frame_cap: u16,
    /// For slow machines: no nebula, and so no lensing, and little dust.
    pub low_effects: bool,
    /// Whether black holes bend the stars behind them.
    pub lensing: bool,
    /// Whether they have a disc.
    pub accretion_disc: bool,
    /// Whether their horizons are dotted in.
    pub horizon: bool,
}

impl Default for Graphics {
    fn default() -> Self {
        Self {
            fullscreen: false,
            frame_cap: 144,
            low_effects: false,
            lensing: true,
            accretion_disc: true,
            horizon: true,
        }
    }
}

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
}

impl Default for Settings {
    fn default() -> Self {
        let user = std::env::var("USER").or_else(|_| std::env::var("USERNAME"));
        Self {
            format: FORMAT,
            name: names::clean(&user.unwrap_or_default()),
            volume: 7,
            muted: false,
            tips: true,
            last_server: None,
            livery: None,
            ship: None,
            graphics: Graphics::default(),
            keys: Bindings::default(),
        }
    }
}

fn path() -> Option<PathBuf> {
    Some(disk::home_folder()?.join("settings.toml"))
}

impl Settings {
    /// The stored settings, or the defaults and perhaps a notice that says why.
    pub(crate) fn load() -> (Self, Option<String>) {
        path().map_or_else(|| (Self::default(), None), |path| Self::load_from(&path))
    }

    /// The name to race under, without touching a damaged file.
    pub(crate) fn stored_name() -> String {
        path().and_then(|path| Self::read(&path).ok()).unwrap_or_default().name
    }

    fn read(path: &Path) -> Result<Self, FileError> {
        let stored: Self = TomlFile::read(path)?.parse(FORMAT)?;
        Ok(Self { name: names::clean(&stored.name), volume: stored.volume.min(10), ..stored })
    }

    fn load_from(path: &Path) -> (Self, Option<String>) {
        match Self::read(path) {
            Ok(settings) => (settings, None),
            Err(_) if !path.exists() => (Self::default(), None),
            Err(error) => {
                let names = (1..).map(|number| format!("settings-damaged-{number}.toml"));
                let aside =
                    { names }.find(|name| !path.with_file_name(name).exists()).unwrap_or_default();
                let fate = match std::fs::rename(path, path.with_file_name(&aside)) {
                    Ok(()) => format!("It has been set aside as {aside}"),
                    Err(error) => format!("It can't be set aside ({error})"),
                };
                let words = format!(
                    "Your settings couldn't be read, so the defaults are in use. {error}. {fate}."
                );
                warn!("{words}");
                (Self::default(), Some(words))
            }
        }
    }

    pub(crate) fn save(&self) -> Result<(), FileError> {
        path().map_or(Ok(()), |path| disk::replace(&path, to_toml(self).as_bytes()))
    }

    /// From 0 to 1, in steps that sound even.
    pub(crate) fn loudness(&self) -> f32 {
        if self.muted { 0.0 } else { (f32::from(self.volume) / 10.0).powi(2) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_of_format_1_open_whole_and_are_written_back_the_same() {
        let text = include_str!("../../fixtures/settings-1.toml");
        let settings: Settings =
            TomlFile::from_bytes(Path::new("s"), text.as_bytes()).unwrap().parse(FORMAT).unwrap();
        assert_eq!(
            (settings.name.as_str(), settings.volume, settings.graphics.frame_cap),
            ("Zoë", 3, 60)
        );
        assert_eq!(to_toml(&settings), text);
    }

    #[test]
    fn each_damaged_file_is_set_aside_with_a_notice() {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join("settings.toml");
        for (number, damage) in [(1, "format = 1\nvolume = \"loud\""), (2, "\0\0\0")] {
            std::fs::write(&path, damage).unwrap();
            let (settings, notice) = Settings::load_from(&path);
            let aside = format!("settings-damaged-{number}.toml");
            assert!(settings == Settings::default() && notice.unwrap().contains(&aside));
            assert_eq!(std::fs::read_to_string(home.path().join(aside)).unwrap(), damage);
        }
        assert_eq!(Settings::load_from(&path), (Settings::default(), None));
    }
}
