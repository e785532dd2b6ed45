//! What travels as datagrams. Each stands alone, so any may be lost, repeated or late.

use bincode::{Decode, Encode};
use latehome_shared::flight::{Input, Ship, Status};
use latehome_shared::sighting::Sightings;
use latehome_shared::structure::StructureNews;
use latehome_shared::time::Tick;

use super::{FlagNews, RaceId};

/// A datagram from a client.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub enum Up {
    /// A sign of life, between races.
    Pulse,
    /// A pilot's inputs. A watcher sends them empty, for the echo.
    Inputs(Inputs),
}

/// Every change of input that the server hasn't acknowledged.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Inputs {
    /// The race that the inputs are for.
    pub race: RaceId,
    /// The number by which an [`Echo`] names this datagram. It wraps round.
    pub serial: u8,
    /// Inputs are decided for every tick before this.
    pub until: Tick,
    /// Oldest first: how many ticks before `until` each change is, and the input from then on.
    pub changes: Vec<(u32, Input)>,
}

/// A datagram from the server.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[allow(clippy::large_enum_variant, reason = "nearly every one is a snapshot")]
pub enum Down {
    /// A sign of life, between races.
    Pulse,
    /// The race as it stands.
    Snapshot(Snapshot),
}

/// One client's view of one tick.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Snapshot {
    /// The race that the snapshot is of.
    pub race: RaceId,
    /// The tick that the server flies next. It is negative in the countdown.
    pub clock: i32,
    /// When the client's first datagram since the last snapshot came, if one has.
    pub echo: Option<Echo>,
    /// The client's own ship, unless it is watching.
    pub own: Option<Own>,
    /// The flags that are away from their bases.
    pub flags: Vec<FlagNews>,
    /// The other ships that most need an update.
    pub rivals: Sightings,
    /// The structures that most need an update.
    pub structures: Vec<StructureNews>,
}

impl Snapshot {
    /// The tick at which the ships are shown.
    pub fn tick(&self) -> Tick {
        Tick(self.clock.max(0).unsigned_abs())
    }
}

/// When a datagram reached the server, by the race's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Echo {
    /// The datagram's [`Inputs::serial`].
    pub serial: u8,
    /// How long before the snapshot's clock the datagram came, in [`Echo::STEPS`] to a tick.
    pub age: u16,
}

impl Echo {
    /// Steps of `age` to a tick.
    pub const STEPS: f64 = 32.0;
}

/// A pilot's own ship, exactly, and how their inputs are faring.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Own {
    /// The ship's whole state, bit for bit.
    pub ship: Ship,
    /// The server has the inputs for every tick before this.
    pub acknowledged: Tick,
    /// How many changes of input have come after their tick. The count wraps round.
    pub late: u8,
}

impl Own {
    /// Whether every number is finite, as it always is from a real server.
    pub fn is_sound(&self) -> bool {
        let Ship { position, velocity, fuel, clock, status, body, .. } = self.ship;
        let turning = body.map_or(0.0, |body| body.nose.length() + body.spin + body.damage);
        let arrival = if let Status::Home(at) = status { at.0 } else { 0.0 };
        [position.x, position.y, velocity.x, velocity.y, fuel, clock.0, arrival, turning]
            .iter()
            .all(|number| number.is_finite())
    }
}
