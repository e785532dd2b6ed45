//! The game: a connection to a server, what to draw of its race, and the window that draws it.
//!
//! This library exists for its sibling crates and makes no promise to other programs.
//!
//! [`session`] is the connection as a state machine, which the window and `latehome bot` both use.
//! A [`scene`] is one instant of a race, and `view` draws it. `screens` are built from the widgets
//! in `ui`, and `app` runs them. [`platform`] is all that differs from one system to another.

#[cfg(feature = "window")]
pub mod app;
pub mod cli;
pub mod platform;
pub mod scene;
#[cfg(feature = "window")]
mod screens;
pub mod session;
#[cfg(feature = "window")]
pub mod ui;
#[cfg(feature = "window")]
pub mod view;
