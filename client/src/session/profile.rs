//! Who a client is.

use std::sync::Arc;
use std::time::Duration;

use latehome_net::Fingerprint;
use latehome_net::join_code::JoinCode;
use latehome_net::seat::{SeatId, SeatKey};
use latehome_net::wire::Role;
use latehome_shared::craft::Design;
use latehome_shared::fleet::Fleet;
use latehome_shared::flight::ShipId;
use latehome_shared::limits::ReadLimits;
use latehome_shared::livery::Livery;
use latehome_shared::names;
use latehome_shared::pilot::{Pilot, PilotKind};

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
    /// Which of the people who share this device it is, from 0. Each has a seat of their own.
    pub player: u16,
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
    /// Whether to begin with steering help, where the server allows it.
    pub wants_assist: bool,
    /// Whether its datagrams travel by TCP, where a lost packet holds up those behind it.
    pub is_over_tcp: bool,
    /// The limits on the courses that a server sends.
    pub limits: ReadLimits,
    /// Who flies, if [`Session::steer`] doesn't.
    pub autopilot: Option<PilotMaker>,
}

impl Profile {
    /// A person at the controls.
    pub fn person(name: &str) -> Self {
        let name = names::clean(name);
        Self {
            name,
            player: 0,
            role: Role::Pilot,
            password: None,
            code: None,
            livery: None,
            design: None,
            patience: PERSONS_PATIENCE,
            always_ready: false,
            wants_assist: false,
            is_over_tcp: false,
            limits: ReadLimits::Usual,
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

    /// Whether the client's seat is that of one of the device's players. A spectator has no seat to keep,
    /// and an entrant's goes with their join code.
    pub fn has_device_seat(&self) -> bool {
        self.role == Role::Pilot && self.code.is_none()
    }

    /// The key to this client's seat on `server`, on the device that keeps `secret`. The key also asks
    /// for the hashed seats that this name has under `hashed_seat_secrets`.
    pub fn seat_key(
        &self,
        server: Fingerprint,
        secret: &str,
        hashed_seat_secrets: &[String],
    ) -> SeatKey {
        // Stored cups know pilots by their keys, so this text must never change.
        let player = match self.autopilot {
            Some(_) => format!("bot {}", self.name),
            None => format!("player {}", self.player),
        };
        let hashed = |secret: &String| SeatId::hashed(secret.as_bytes(), server, &self.name);
        SeatKey::new(secret.as_bytes(), server, player.as_bytes())
            .inheriting(hashed_seat_secrets.iter().map(hashed))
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
