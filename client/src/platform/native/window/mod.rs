//! What a desktop gives a game that has a window.

mod connection;
pub mod display;
mod gamepads;
#[cfg(feature = "host")]
pub(crate) mod hosting;
mod keyboard;
mod os;
mod search;
pub(crate) mod site;
mod speaker;
mod storage;
mod task;
mod text_painter;

use std::task::Poll;

use crate::platform::types::ReplayAndNotes;
use latehome_formats::FileError;
use latehome_net::Timestamp;
use macroquad::prelude::Rect;

pub(crate) use connection::Connection;
pub(crate) use display::Window;
pub(crate) use gamepads::Gamepads;
pub(crate) use keyboard::Keyboard;
pub(crate) use os::clipboard_text;
pub(crate) use search::Search;
pub(crate) use speaker::Speaker;
pub(crate) use storage::{Files, Writer};
pub(crate) use task::Task;
pub(crate) use text_painter::TextPainter;

use crate::platform::{Insets, Typing};

/// Whether the menu offers to quit.
pub(crate) const CAN_QUIT: bool = true;

/// Reads a steady clock.
pub(crate) fn now() -> Timestamp {
    Timestamp::now()
}

/// What the system calls the player, if anything.
pub(crate) fn user_name() -> Option<String> {
    std::env::var("USER").or_else(|_| std::env::var("USERNAME")).ok()
}

/// Whether the main pointer is a finger.
pub(crate) fn is_touch_screen() -> bool {
    false
}

/// The edges of the window to keep controls and text out of.
pub(crate) fn safe_area() -> Insets {
    Insets::default()
}

/// The system's own field for a line of text. A desktop has none: the game reads the keys itself.
#[derive(Debug)]
pub(crate) enum TextField {}

impl TextField {
    /// A field that holds `text`, selected, and takes up to `limit` characters. Dropping it closes it.
    pub(crate) fn open(_label: &str, _text: &str, _limit: usize, _masked: bool) -> Option<Self> {
        None
    }

    /// Puts the field at `place`, in CSS pixels, and says what has been typed.
    pub(crate) fn poll(&mut self, _place: Rect) -> Typing {
        match *self {}
    }
}

/// A replay on its way from outside the game. A desktop opens those with `latehome replay FILE`.
pub(crate) enum ReplayRequest {}

impl ReplayRequest {
    /// Whether [`ReplayRequest::choose_file`] does anything.
    pub(crate) const CAN_CHOOSE_FILE: bool = false;

    /// Asks the player for a file.
    pub(crate) fn choose_file() -> Option<Self> {
        None
    }

    /// What has come, or `None` if the player chose no file.
    pub(crate) fn poll(&mut self) -> Poll<Result<Option<ReplayAndNotes>, FileError>> {
        match *self {}
    }
}
