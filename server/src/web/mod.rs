//! What a browser is served.

pub(crate) mod scoreboard;
