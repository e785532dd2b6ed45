//! All that differs between a desktop and a browser.
//!
//! `native` and `web` each provide the items that are exported here, under the same names and with
//! the same methods. They are documented in `native`. The rest of the game uses only these, but for
//! the two modules that start it: `cli` also uses `native`, and `page` also uses `web`.

mod address;
#[cfg(all(feature = "window", not(feature = "host")))]
mod no_hosting;
#[cfg(feature = "window")]
mod storage;
#[cfg(feature = "window")]
mod types;

#[cfg(not(target_family = "wasm"))]
pub mod native;
#[cfg(all(feature = "window", target_family = "wasm"))]
pub(crate) mod web;

pub use address::Address;
#[cfg(all(feature = "window", not(target_family = "wasm")))]
use native::window as system;
#[cfg(feature = "host")]
pub(crate) use native::window::hosting::{Hosted, UnfinishedCup};
#[cfg(all(feature = "window", not(feature = "host")))]
pub(crate) use no_hosting::{Hosted, UnfinishedCup};
#[cfg(all(feature = "window", target_family = "wasm"))]
use web as system;
#[cfg(feature = "window")]
pub(crate) use {
    storage::{Revision, SaveNews, Storage},
    system::{
        CAN_QUIT, Connection, Gamepads, Keyboard, ReplayRequest, Search, Speaker, Task, TextField,
        TextPainter, Window, clipboard_text, is_touch_screen, now, safe_area, site, user_name,
    },
    types::*,
};

/// Whether `LATEHOME_TOUCH` asks for a phone's controls, for a desktop whose touch screen acts as a mouse.
#[cfg(feature = "window")]
pub(crate) fn mouse_is_a_finger() -> bool {
    std::env::var_os("LATEHOME_TOUCH").is_some()
}

/// Whether this build can host a game.
#[cfg(feature = "window")]
pub(crate) const CAN_HOST: bool = cfg!(feature = "host");
