//! Who a client is.

use std::sync::Arc;
use std::time::Duration;

use latehome_net::join_code::JoinCode;
use latehome_net::wire::{Role, Token};
use latehome_net::{Fingerprint, names, secret};
use latehome_shared::codec;
use latehome_shared::craft::Design;
use latehome_shared::livery::Livery;
use latehome_shared::pilot::{Pilot, PilotKind};
use latehome_shared::race::{Fleet, ShipId};

/// A person can see that the game is still trying, and quit. A bot must give up by itself.
const PERSONS_PATIENCE: Duration = Duration::from_secs(24 * 3600);
const BOTS_PATIENCE: Duration = Duration::from_secs(60);

/// Makes a pilot for a race, given its name and its ship.
pub type PilotMaker = Arc<dyn Fn(&Arc<Fleet>, &str, ShipId) -> Box<dyn Pilot> + Send + Sync>;

/// Who a client is.
#[derive(Clone)]
pub struct Profile {
    /// The name to ask for.
    pub name: String,
    /// To fly, or to watch.
    pub role: Role,
    /// The server's password, if it has one.
    pub password: Option<String>,
    /// Its join code, for a tournament.
    pub code: Option<JoinCode>,
    /// How its ship looks, unless it leaves that to the server.
    pub livery: Option<Livery>,
    /// The ship that it brings, for a host who allows that.
    pub design: Option<Design>,
    /// How long to keep trying a server that has stopped answering.
    pub patience: Duration,
    /// Whether to be ready for every race without being asked.
    pub always_ready: bool,
    /// Whether its datagrams travel by TCP, where a lost packet holds up those behind it.
    pub is_over_tcp: bool,
    /// Who flies, if [`Session::steer`] doesn't.
    pub autopilot: Option<PilotMaker>,
}

impl Profile {
    /// A person at the controls.
    pub fn person(name: &str) -> Self {
        let name = names::clean(name);
        Self {
            name,
            role: Role::Pilot,
            password: None,
            code: None,
            livery: None,
            design: None,
            patience: PERSONS_PATIENCE,
            always_ready: false,
            is_over_tcp: false,
            autopilot: None,
        }
    }

    /// The same client with these secrets. An entrant waits out a tournament's power cut, as a person would.
    #[must_use]
    pub fn knowing(self, password: Option<String>, code: Option<JoinCode>) -> Self {
        let patience = if code.is_some() { PERSONS_PATIENCE } else { self.patience };
        Self { password, code, patience, ..self }
    }

    /// The same client in a browser.
    #[must_use]
    pub fn over_tcp(self) -> Self {
        Self { is_over_tcp: true, ..self }
    }

    /// What holds this client's seat on the server with `fingerprint`, for whoever has `seat_secret`.
    pub fn token(&self, seat_secret: &[u8], fingerprint: Fingerprint) -> Token {
        // Saved cups know pilots by their tokens, so these bytes don't follow the wire's types.
        let role: u8 = match self.role {
            Role::Pilot => 0,
            Role::Spectator => 1,
        };
        Token(secret::derive(seat_secret, &codec::encode(&(fingerprint.0, role, &self.name))))
    }

    /// A built-in pilot, always ready.
    pub fn bot(name: &str, kind: PilotKind) -> Self {
        Self::automatic(name, Arc::new(move |fleet, name, id| kind.pilot(fleet, name, id)))
    }

    /// Whatever `autopilot` makes, always ready.
    pub fn automatic(name: &str, autopilot: PilotMaker) -> Self {
        Self {
            always_ready: true,
            autopilot: Some(autopilot),
            patience: BOTS_PATIENCE,
            ..Self::person(name)
        }
    }
}
