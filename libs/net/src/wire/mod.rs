//! What server and client say to each other. `docs/development.md` gives the design.
//!
//! Each side's stream opens with a [`Greeting`], whose layout never changes. Everything after it is
//! internal to one protocol version.

mod datagram;
mod flag;
mod lobby;
mod message;
mod show;
mod sketch;

use std::fmt;

pub use datagram::{Down, Echo, Inputs, Own, Snapshot, Up};
pub use flag::FlagNews;
pub use lobby::{Award, Command, CupLine, Emote, LobbyView, Member, StartRule, Wins};
pub use message::{
    Arrival, BestTime, BestTimes, Briefing, Bulletin, Farewell, Join, Occasion, PakeMessage, Proof,
    RaceId, Role, ToClient, ToServer, WarmUpPilot, Welcome,
};
pub use show::{Lesson, Recap, RecapLine, ShowClock, ShowPhase};
pub use sketch::{Disc, Sketch};

/// The port that a server takes unless it is told otherwise: UDP for QUIC, and TCP for browsers.
pub const DEFAULT_PORT: u16 = 27412;

/// The most bytes in a message to the server. A ship's picture travels in one.
pub const LARGEST_TO_SERVER: usize = 65 << 10;

/// The most bytes in a message to a client. A map travels in one, with its terrain and its ships.
pub const LARGEST_TO_CLIENT: usize = 6 << 20;

/// The most bytes in a replay that is sent to a client. More could hold up the next race's briefing.
pub const LARGEST_REPLAY: usize = 2 << 20;

/// Raise this with any change to the messages, or to what flight does with a map.
const PROTOCOL: u32 = 3;

/// Who is speaking: the text `latehome PROTOCOL VERSION`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Greeting {
    /// Two sides understand each other if they have the same protocol number.
    pub protocol: u32,
    /// The program's version, for people to read.
    pub version: String,
}

impl Greeting {
    /// This build's greeting.
    pub fn ours() -> Self {
        Self { protocol: PROTOCOL, version: env!("CARGO_PKG_VERSION").to_owned() }
    }

    /// Whether this build can talk to the build that sent this greeting.
    pub fn is_compatible(&self) -> bool {
        self.protocol == PROTOCOL
    }

    /// The greeting as it is sent.
    pub fn to_bytes(&self) -> Vec<u8> {
        format!("latehome {} {}", self.protocol, self.version).into_bytes()
    }

    /// The greeting that `bytes` hold, if they hold one. Its version is safe to print.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (protocol, version) =
            str::from_utf8(bytes).ok()?.strip_prefix("latehome ")?.split_once(' ')?;
        let printable = version.len() <= 40 && version.bytes().all(|byte| byte.is_ascii_graphic());
        printable.then_some(Self { protocol: protocol.parse().ok()?, version: version.to_owned() })
    }
}

impl fmt::Display for Greeting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (protocol {})", self.version, self.protocol)
    }
}
