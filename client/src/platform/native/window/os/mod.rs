//! What differs between Linux, Windows and macOS, and isn't covered by miniquad.
//!
//! Each provides:
//!
//! - `key_legend_table`: what each key types without Shift, by PC scan code.
//! - `clipboard_text`: the text that Paste would give.
//! - `follow_held_buttons`: called every frame, it sees that a mouse button's release reaches the
//!   game even outside the window.
//! - `keep_awake`: the screen doesn't blank until what it gives is dropped.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(windows)]
mod windows;

#[cfg(target_os = "linux")]
pub(crate) use linux::*;
#[cfg(target_os = "macos")]
pub(crate) use macos::*;
#[cfg(windows)]
pub(crate) use windows::*;

/// The letters, digits and punctuation all have scan codes below this.
const SCAN_CODES: u8 = 54;
