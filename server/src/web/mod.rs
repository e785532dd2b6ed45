//! What a browser is served: the game itself, a club's page and a tournament's scoreboard.

mod alphabet;
pub(crate) mod club;
mod document;
mod download;
mod listener;
pub(crate) mod page;
mod qr;
mod root;
pub(crate) mod scoreboard;
pub(crate) mod slips;
mod socket;

use std::net::SocketAddr;

use latehome_formats::open_files;
use latehome_net::web::PAGE_PATH;
pub(crate) use listener::{Listener, Serving};
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use root::root_from;
pub(crate) use socket::game_routes;

/// What a host is told if the program was built without the page.
pub const NO_PAGE: &str =
    "This build can't serve the game to browsers. For one that can, use scripts/play or a release";

/// The URL of the front page of a server at `address`.
pub(crate) fn front_url(address: SocketAddr) -> String {
    format!("http://{address}/")
}

/// `wanted` connections, or as many as take up one part in `parts` of the limit on open files. So
/// browsers can never keep a result off the disk, or a bot from starting.
fn within_file_limit(wanted: usize, parts: u64) -> usize {
    open_files::limit().map_or(wanted, |limit| (limit / parts).min(wanted as u64) as usize)
}

/// The URL of the game on a server at `address`, if the page is built in.
pub(crate) fn game_url(address: SocketAddr) -> Option<String> {
    page::routes().map(|_| format!("http://{address}{PAGE_PATH}"))
}

/// `url` and its QR code, for a terminal with light text on a dark ground.
pub fn invitation_for_terminal(url: &str) -> String {
    let code = QrCode::new(url)
        .map(|code| code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build());
    format!("To join from a phone or a browser, open {url}\n{}", code.unwrap_or_default())
}
