//! What is printed on the keys, which depends on the player's keyboard layout.

/// The layout in use. Keys are known by their PC scan codes, which follow their positions.
#[derive(Debug, Default)]
pub(crate) struct Keyboard {
    /// By scan code.
    legends: Vec<Option<char>>,
}

/// The letters, digits and punctuation all have scan codes below this.
const KEYS: u8 = 54;

impl Keyboard {
    /// Whether macroquad names a key by what is printed on it, as on X11. Elsewhere it names the key
    /// that a US keyboard has in that position.
    pub(crate) const REPORTS_LEGENDS: bool = cfg!(target_os = "linux");

    pub(crate) fn current() -> Self {
        Self { legends: read_legends().unwrap_or_default() }
    }

    /// What the key types without Shift, if that is known.
    pub(crate) fn legend(&self, scan_code: u8) -> Option<char> {
        *self.legends.get(usize::from(scan_code))?
    }
}

#[cfg(target_os = "linux")]
fn read_legends() -> Option<Vec<Option<char>>> {
    use x11rb::protocol::xproto::ConnectionExt;

    /// X11's keycode for scan code 0.
    const FIRST: u8 = 8;
    let (connection, _) = x11rb::connect(None).ok()?;
    let map = connection.get_keyboard_mapping(FIRST, KEYS).ok()?.reply().ok()?;
    // Keysyms below 256 are Latin-1.
    let legend = |keysyms: &[u32]| u8::try_from(keysyms[0]).ok().map(char::from);
    Some(map.keysyms.chunks(usize::from(map.keysyms_per_keycode).max(1)).map(legend).collect())
}

#[cfg(not(target_os = "linux"))]
fn read_legends() -> Option<Vec<Option<char>>> {
    Some(vec![None; KEYS.into()])
}
