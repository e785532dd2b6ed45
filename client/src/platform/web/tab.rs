//! What belongs to one tab: what its address asks for, and the seat that it gets back after a reload.

use latehome_net::Fingerprint;
use latehome_net::seat::SeatKey;
use serde::Deserialize;
use serde_json::json;

use super::js::{self, Slice};
use crate::platform::Address;
use crate::session::Profile;

/// What the page's address asks for, together with what was typed in before a reload.
#[derive(Debug, Default, Deserialize)]
pub(crate) struct PageRequest {
    /// The game server's host and port, unless the page is part of a static site.
    server: Option<(String, u16)>,
    pub(crate) name: Option<String>,
    pub(crate) password: Option<String>,
    pub(crate) code: Option<String>,
    pub(crate) ready: bool,
    pub(crate) watch: bool,
    /// The path of a replay on the page's own site.
    pub(crate) replay: Option<String>,
}

impl PageRequest {
    pub(crate) fn read() -> Self {
        js::tab_request().json().unwrap_or_default()
    }

    pub(crate) fn server(&self) -> Option<Address> {
        let (host, port) = self.server.clone()?;
        Some(Address { host, port, fingerprint: None })
    }
}

/// Notes who has joined from this tab, or that they have left.
pub(super) fn remember(guest: Option<&Profile>) {
    let guest = guest.map(|Profile { name, password, code, .. }| {
        json!({ "name": name, "password": password, "code": code.map(|code| code.to_string()) })
    });
    js::tab_remember(&Slice::text(&json!(guest).to_string()));
}

/// The key to `profile`'s seat on `server`. No other open tab has it, and this one has it after a reload.
pub(super) fn seat_key(profile: &Profile, server: Fingerprint) -> SeatKey {
    let secret = js::tab_seat_secret().text().unwrap_or_default();
    profile.seat_key(server, &secret, std::slice::from_ref(&secret))
}
