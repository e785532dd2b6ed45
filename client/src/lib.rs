//! The game: a connection to a server, what to draw of its race, and the window that draws it.
//!
//! This library exists for its sibling crates and makes no promise to other programs.
//!
//! [`session`] is the connection as a state machine, and [`link`] is the shell that gives it a
//! socket and a clock; the window and `latehome bot` use the same two. A [`scene`] is one instant of
//! a race, whether that comes from a session, from [`solo`] practice or from a [`reel`].

mod bot;
pub mod cli;
pub mod link;
mod list;
pub mod reel;
pub mod reloader;
pub mod scene;
pub mod scenery;
pub mod session;
pub mod solo;
#[cfg(feature = "window")]
pub mod window;
