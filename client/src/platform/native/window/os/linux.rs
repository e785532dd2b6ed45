//! Linux, through X11.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

pub(crate) use macroquad::miniquad::window::clipboard_get as clipboard_text;
use x11rb::protocol::xproto::{ConnectionExt, ScreenSaver};

use super::SCAN_CODES;

/// X11's keycode for scan code 0.
const FIRST_KEYCODE: u8 = 8;
/// How often the screen saver's timer is set back.
const NUDGE_EVERY: Duration = Duration::from_secs(5);

pub(crate) fn key_legend_table() -> Option<Vec<Option<char>>> {
    let (display, _) = x11rb::connect(None).ok()?;
    let map = display.get_keyboard_mapping(FIRST_KEYCODE, SCAN_CODES).ok()?.reply().ok()?;
    // Keysyms below 256 are Latin-1.
    let legend = |keysyms: &[u32]| u8::try_from(keysyms[0]).ok().map(char::from);
    Some(map.keysyms.chunks(usize::from(map.keysyms_per_keycode).max(1)).map(legend).collect())
}

/// X11 does this by itself.
pub(crate) fn follow_held_buttons() {}

pub(crate) struct KeepAwake {
    /// Dropping it ends the thread.
    _stop: Sender<()>,
}

pub(crate) fn keep_awake() -> Option<KeepAwake> {
    let (display, _) = x11rb::connect(None).ok()?;
    let (stop, stopped) = mpsc::channel();
    std::thread::spawn(move || {
        while stopped.recv_timeout(NUDGE_EVERY) == Err(RecvTimeoutError::Timeout) {
            display.force_screen_saver(ScreenSaver::RESET).ok()?.check().ok()?;
        }
        Some(())
    });
    Some(KeepAwake { _stop: stop })
}
