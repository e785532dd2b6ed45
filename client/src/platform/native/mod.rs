//! Linux, Windows and macOS.

#[cfg(feature = "window")]
pub(crate) mod connection;
#[cfg(feature = "window")]
pub mod display;
pub mod link;
pub mod reloader;
