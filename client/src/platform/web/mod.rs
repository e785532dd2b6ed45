//! A browser. The other half of each module here is the script of the same name in `client/web`.

mod connection;
mod gamepads;
mod js;
mod keyboard;
mod log;
mod replay_request;
pub(crate) mod site;
mod speaker;
mod storage;
mod tab;
mod task;
mod text;
mod window;

use std::io;
use std::time::Duration;

use latehome_net::Timestamp;

pub(crate) use connection::Connection;
pub(crate) use gamepads::Gamepads;
pub(crate) use keyboard::Keyboard;
pub(crate) use log::start_logging;
pub(crate) use replay_request::ReplayRequest;
pub(crate) use speaker::Speaker;
pub(crate) use storage::{Files, Writer};
pub(crate) use tab::PageRequest;
pub(crate) use task::Task;
pub(crate) use text::{TextField, TextPainter};
pub(crate) use window::{Window, is_touch_screen, open_window, safe_area};

use crate::platform::FoundGame;

pub(crate) const CAN_QUIT: bool = false;

pub(crate) fn now() -> Timestamp {
    Timestamp::START + Duration::from_secs_f64(js::clock_seconds())
}

pub(crate) fn user_name() -> Option<String> {
    None
}

/// A page on plain HTTP may not read the clipboard. A [`TextField`] can be pasted into.
pub(crate) fn clipboard_text() -> Option<String> {
    None
}

/// A browser can't search the LAN.
pub(crate) enum Search {}

impl Search {
    pub(crate) fn new() -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(crate) fn poll(&mut self, _: Timestamp) -> Vec<FoundGame> {
        match *self {}
    }
}
