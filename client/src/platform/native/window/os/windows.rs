//! Windows.

#![expect(unsafe_code, reason = "every call to Windows is unsafe")]

pub(crate) use macroquad::miniquad::window::clipboard_get as clipboard_text;
use macroquad::prelude::{MouseButton, is_mouse_button_down, is_mouse_button_released};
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
