//! Linux, Windows and macOS.

pub(crate) mod console;
pub mod link;
pub mod reloader;
#[cfg(feature = "window")]
pub mod window;
