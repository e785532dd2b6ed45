//! What belongs to one tab: what its address asks for, who has joined from it, and its seat.

use latehome_net::Fingerprint;
use latehome_net::seat::{MOST_HASHED_SEATS, SeatKey};
use std::num::NonZero;

use latehome_net::wire::Role;
use serde::Deserialize;
use serde_json::json;

use super::js::{self, Slice};
use crate::platform::Address;
use crate::session::Profile;

/// What the page's address asks for, together with what was typed in before a reload.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct PageRequest {
    /// The game server's host and port, unless the page is part of a static site.
    server: Option<(String, u16)>,
    pub(crate) name: Option<String>,
    /// Which of the device's players to join as, counting from 1.
    pub(crate) player: Option<NonZero<u8>>,
    /// Whether this tab had joined before it was reloaded.
    pub(crate) has_joined: bool,
    pub(crate) password: Option<String>,
    pub(crate) code: Option<String>,
    pub(crate) ready: bool,
    pub(crate) watch: bool,
    /// Whether to turn steering help on for this visit.
    pub(crate) assist: bool,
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
    let guest = guest.map(|profile @ Profile { name, player, password, code, .. }| {
        json!({
            // A player's name may change, so it is looked up by their number.
            "name": (!profile.has_device_seat()).then_some(name),
            "player": player.saturating_add(1),
            "password": password,
            "code": code.map(|code| code.to_string()),
            "has_joined": true,
        })
    });
    js::tab_remember(&Slice::text(&json!(guest).to_string()));
}

/// The key to `profile`'s seat on `server`. Every tab of a browser has the same one, but for a spectator,
/// who may have any number of tabs open.
pub(super) fn seat_key(profile: &Profile, server: Fingerprint) -> SeatKey {
    let secret = match profile.role {
        Role::Pilot => js::tab_browser_secret(),
        Role::Spectator => js::tab_own_secret(),
    };
    let secret = secret.text().unwrap_or_default();
    // A browser's hashed seats were made from its secret and the number of a tab.
    let numbered = Vec::from_iter((0..MOST_HASHED_SEATS).map(|tab| format!("{secret}/{tab}")));
    profile.seat_key(server, &secret, &numbered)
}

/// Tells the browser's other tabs that this one now has `profile`'s seat.
pub(super) fn take_seat(profile: &Profile) {
    if profile.role == Role::Pilot {
        let seat = match profile.code {
            Some(code) => format!("entrant-{}", code.ticket()),
            None => format!("player-{}", profile.player),
        };
        js::tab_take_seat(&Slice::text(&seat));
    }
}

/// Whether another tab has since taken the seat that this one last took.
pub(super) fn has_lost_seat() -> bool {
    js::tab_has_lost_seat()
}
