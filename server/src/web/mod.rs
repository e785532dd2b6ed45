//! What a browser is served: the game itself, a club's page, a tournament's scoreboard and the organiser's page.

pub(crate) mod admin;
mod alphabet;
pub(crate) mod club;
mod document;
mod download;
mod health;
mod listener;
pub(crate) mod page;
mod proxy;
mod qr;
mod reception;
mod root;
pub(crate) mod scoreboard;
mod shell;
pub(crate) mod sign_up;
mod site_url;
pub(crate) mod slips;
mod socket;

pub(crate) use health::Heartbeat;
use latehome_formats::open_files;
pub(crate) use listener::{Listener, Serving};
pub(crate) use proxy::{Guest, HELP_HEADING, Proxy};
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
pub(crate) use reception::Reception;
use root::root_from;
pub use site_url::SiteUrl;
pub(crate) use socket::game_routes;

/// What a host is told if the program was built without the page.
pub const NO_PAGE: &str =
    "This build can't serve the game to browsers. For one that can, use scripts/play or a release";

/// `wanted` connections, or as many as take up one part in `parts` of the limit on open files. So
/// browsers can never keep a result off the disk, or a bot from starting.
fn within_file_limit(wanted: usize, parts: u64) -> usize {
    open_files::limit().map_or(wanted, |limit| (limit / parts).min(wanted as u64) as usize)
}

/// An invitation to the game at `url`, with its QR code.
pub fn invitation_for_terminal(url: &str) -> String {
    format!("To join from a phone or a browser, open {url}\n{}", qr_for_terminal(url))
}

/// The QR code of `url`, for a terminal with light text on a dark ground.
pub(crate) fn qr_for_terminal(url: &str) -> String {
    let code = QrCode::new(url)
        .map(|code| code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build());
    code.unwrap_or_default()
}
