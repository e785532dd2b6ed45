//! macOS.

#![expect(unsafe_code, reason = "only Carbon's C functions tell the keyboard's layout")]

use std::ffi::{c_ulong, c_void};
use std::process::{self, Child, Command};

use super::SCAN_CODES;

/// Each row of keys: the PC scan code of its first, and the virtual key codes that macOS has for them.
const ROWS: [(usize, &[u16]); 4] = [
    (2, &[18, 19, 20, 21, 23, 22, 26, 28, 25, 29, 27, 24]),
    (16, &[12, 13, 14, 15, 17, 16, 32, 34, 31, 35, 33, 30]),
    (30, &[0, 1, 2, 3, 5, 4, 38, 40, 37, 41, 39]),
    (44, &[6, 7, 8, 9, 11, 45, 46, 43, 47, 44]),
];

/// `kUCKeyActionDisplay` and `kUCKeyTranslateNoDeadKeysMask`.
const FOR_DISPLAY: u16 = 3;
const NO_DEAD_KEYS: u32 = 1;

#[link(name = "Carbon", kind = "framework")]
unsafe extern "C" {
    static kTISPropertyUnicodeKeyLayoutData: *const c_void;
    fn TISCopyCurrentASCIICapableKeyboardLayoutInputSource() -> *const c_void;
    fn TISGetInputSourceProperty(source: *const c_void, key: *const c_void) -> *const c_void;
    fn LMGetKbdType() -> u8;
    fn UCKeyTranslate(
        layout: *const u8,
        key: u16,
        action: u16,
        modifiers: u32,
        keyboard: u32,
        options: u32,
        dead_keys: &mut u32,
        room: c_ulong,
        length: &mut c_ulong,
        text: *mut u16,
    ) -> i32;
}

#[link(name = "CoreFoundation", kind = "framework")]
unsafe extern "C" {
    fn CFDataGetBytePtr(data: *const c_void) -> *const u8;
    fn CFRelease(object: *const c_void);
}

/// Call this on the main thread, where miniquad runs the frames.
pub(crate) fn key_legend_table() -> Option<Vec<Option<char>>> {
    let mut table = vec![None; SCAN_CODES.into()];
    // SAFETY: each pointer is checked for null, and the layout is used only while its source is held.
    unsafe {
        let source = TISCopyCurrentASCIICapableKeyboardLayoutInputSource();
        if source.is_null() {
            return None;
        }
        let data = TISGetInputSourceProperty(source, kTISPropertyUnicodeKeyLayoutData);
        if !data.is_null() {
            for (scan_code, &key) in ROWS.into_iter().flat_map(|(first, row)| (first..).zip(row)) {
                table[scan_code] = legend(CFDataGetBytePtr(data), key);
            }
        }
        CFRelease(source);
    }
    Some(table)
}

/// # Safety
///
/// `layout` must point to a keyboard layout's data.
unsafe fn legend(layout: *const u8, key: u16) -> Option<char> {
    let (mut text, mut length) = ([0; 4], 0);
    // SAFETY: it writes no more than the room that it is given.
    let status = unsafe {
        let (keyboard, room) = (LMGetKbdType().into(), text.len() as c_ulong);
        let text = text.as_mut_ptr();
        UCKeyTranslate(
            layout,
            key,
            FOR_DISPLAY,
            0,
            keyboard,
            NO_DEAD_KEYS,
            &mut 0,
            room,
            &mut length,
            text,
        )
    };
    char::from_u32(text[0].into()).filter(|_| status == 0 && length == 1)
}

/// miniquad's clipboard is always empty here.
pub(crate) fn clipboard_text() -> Option<String> {
    arboard::Clipboard::new().ok()?.get_text().ok()
}

/// macOS does this by itself.
pub(crate) fn follow_held_buttons() {}

/// macOS's own `caffeinate`, which also ends by itself if the game is killed.
pub(crate) struct KeepAwake(Child);

pub(crate) fn keep_awake() -> Option<KeepAwake> {
    let mut caffeinate = Command::new("/usr/bin/caffeinate");
    caffeinate.args(["-d", "-i", "-w", &process::id().to_string()]).spawn().ok().map(KeepAwake)
}

impl Drop for KeepAwake {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}
