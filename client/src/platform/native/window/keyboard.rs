//! What is printed on the keys, which depends on the player's keyboard layout.

use super::os;

/// The layout in use. Keys are known by their PC scan codes, which follow their positions.
#[derive(Debug, Default)]
pub(crate) struct Keyboard {
    /// What each key types, by scan code.
    legends: Vec<Option<char>>,
}

impl Keyboard {
    /// Whether macroquad names a key by what is printed on it, as on X11. Elsewhere it names the key
    /// that a US keyboard has in that position.
    pub(crate) const REPORTS_LEGENDS: bool = cfg!(target_os = "linux");

    pub(crate) fn current() -> Self {
        Self { legends: os::key_legend_table().unwrap_or_default() }
    }

    /// What the key types without Shift, if that is known.
    pub(crate) fn legend(&self, scan_code: u8) -> Option<char> {
        *self.legends.get(usize::from(scan_code))?
    }
}
