//! Windows.

#![expect(unsafe_code, reason = "every call to Windows is unsafe")]

use std::sync::atomic::{AtomicUsize, Ordering};

pub(crate) use macroquad::miniquad::window::clipboard_get as clipboard_text;
use macroquad::prelude::{MouseButton, is_mouse_button_down, is_mouse_button_released};
use windows_sys::Win32::System::Power::{
    ES_CONTINUOUS, ES_DISPLAY_REQUIRED, ES_SYSTEM_REQUIRED, SetThreadExecutionState,
};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    GetActiveWindow, GetCapture, MAPVK_VK_TO_CHAR, MAPVK_VSC_TO_VK, MapVirtualKeyW, ReleaseCapture,
    SetCapture,
};

use super::SCAN_CODES;

const BUTTONS: [MouseButton; 3] = [MouseButton::Left, MouseButton::Middle, MouseButton::Right];

pub(crate) fn key_legend_table() -> Option<Vec<Option<char>>> {
    let legend = |scan_code: u8| {
        // SAFETY: it takes and gives only numbers.
        let typed = unsafe {
            MapVirtualKeyW(MapVirtualKeyW(scan_code.into(), MAPVK_VSC_TO_VK), MAPVK_VK_TO_CHAR)
        };
        // The top bit marks a dead key.
        char::from_u32(typed & 0xffff)
    };
    Some((0..SCAN_CODES).map(legend).collect())
}

/// Windows sends a release only to the window under the pointer, unless another has captured the
/// mouse. miniquad never captures it.
pub(crate) fn follow_held_buttons() {
    // SAFETY: the only handle is the one that Windows has just given, and null is allowed.
    unsafe {
        if BUTTONS.into_iter().any(is_mouse_button_down) {
            if GetCapture().is_null() {
                SetCapture(GetActiveWindow());
            }
        } else if BUTTONS.into_iter().any(is_mouse_button_released) {
            ReleaseCapture();
        }
    }
}

/// Windows keeps one request for each thread, so make and drop these on the window's thread.
pub(crate) struct KeepAwake(());

/// How many [`KeepAwake`]s there are. On rejoining, the new one is made before the old one is dropped.
static KEEPING_AWAKE: AtomicUsize = AtomicUsize::new(0);

pub(crate) fn keep_awake() -> Option<KeepAwake> {
    KEEPING_AWAKE.fetch_add(1, Ordering::Relaxed);
    // SAFETY: it takes and gives only numbers.
    unsafe { SetThreadExecutionState(ES_CONTINUOUS | ES_DISPLAY_REQUIRED | ES_SYSTEM_REQUIRED) };
    Some(KeepAwake(()))
}

impl Drop for KeepAwake {
    fn drop(&mut self) {
        if KEEPING_AWAKE.fetch_sub(1, Ordering::Relaxed) == 1 {
            // SAFETY: it takes and gives only numbers.
            unsafe { SetThreadExecutionState(ES_CONTINUOUS) };
        }
    }
}
