//! The game: a connection to a server, what to draw of its race, and the window that draws it.
//!
//! This library exists for its sibling crates and makes no promise to other programs.
//!
//! Each module imports only those above it in this list.
//!
//! - [`session`] is the connection as a state machine, which the window and `latehome bot` both use.
//! - A [`scene`] is one instant of a race.
//! - [`platform`] is all that differs between a desktop and a browser.
//! - `sound` makes the sounds, and `ui` has the canvas, the input and the widgets.
//! - `view` draws a scene.
//! - `app` has the settings and the frame loop, and `screens` are what it runs.
//! - `cli` starts the game from a command line, and `page` starts it in a browser.

#[cfg(feature = "window")]
pub mod app;
#[cfg(not(target_family = "wasm"))]
pub mod cli;
#[cfg(all(feature = "window", target_family = "wasm"))]
pub mod page;
pub mod platform;
pub mod scene;
#[cfg(feature = "window")]
#[cfg_attr(
    target_family = "wasm",
    allow(dead_code, unused_imports, reason = "only `cli` uses some")
)]
mod screens;
pub mod session;
#[cfg(feature = "window")]
mod sound;
#[cfg(feature = "window")]
pub mod ui;
#[cfg(feature = "window")]
pub mod view;
