//! The game: a connection to a server, what to draw of its race, and the window that draws it.
//!
//! This library exists for its sibling crates and makes no promise to other programs.
//!
//! [`session`] is the connection as a state machine, and [`link`] is the shell that gives it a
//! socket and a clock. [`scene`] turns a session into smooth motion. The window and `latehome bot`
//! use the same session and the same link.

mod bot;
pub mod cli;
pub mod link;
pub mod scene;
pub mod session;
#[cfg(feature = "window")]
mod window;
