//! The server's other pages. They are found beside the game's own, since this browser may reach the
//! server by another address than the one that the server gives out.

use super::js::{self, Slice};

pub(crate) fn show_scoreboard(_url: &str, own_name: &str) -> Result<(), String> {
    js::site_show_scoreboard(&Slice::text(own_name));
    Ok(())
}

pub(crate) fn hide_scoreboard() {
    js::site_hide_scoreboard();
}

pub(crate) fn open_sign_up(_url: &str, name: &str) -> Result<(), String> {
    js::site_open_sign_up(&Slice::text(name));
    Ok(())
}
