//! What passes between a tournament's director and the server that flies its live races.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use bytes::Bytes;
use latehome_bots::Driver;
use latehome_net::join_code::JoinCode;
use latehome_net::wire::{Bulletin, RaceId, ToClient};
use latehome_shared::codec;
use latehome_shared::fleet::Fleet;

/// Something for a tournament's server to do.
#[derive(Debug)]
pub enum HostCommand {
    /// Let in these people, and no others.
    Issue(Vec<Ticket>),
    /// Tell everyone how things stand.
    Post(Bulletins),
    /// Count a race down, and fly it.
    Start(RaceSpec),
    /// Freeze every race, or let them go on.
    Pause(bool),
    /// End a race without results.
    CallOff(RaceId),
    /// Tell a race's results, which are now safe.
    Announce(RaceId),
}

/// One person's right to come in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ticket {
    /// Who they are.
    pub name: String,
    /// What they must prove.
    pub code: JoinCode,
}

/// A race to fly.
#[derive(Debug)]
pub struct RaceSpec {
    /// The race's number, which no other race has had.
    pub id: RaceId,
    /// Its course, and a ship for each person and then for each bot.
    pub fleet: Arc<Fleet>,
    /// The people in it, by the [`JoinCode::ticket`] that each has been issued.
    pub people: Vec<u32>,
    /// The bots in it, by name.
    pub bots: Vec<(String, Driver)>,
    /// Whether the people may fly with steering help.
    pub assist: bool,
    /// The path beside which the bots' standard error is kept.
    pub logs: PathBuf,
}

/// Everyone's bulletin, ready to send, so that the thread that ticks has only to compare them.
#[derive(Debug, Default)]
pub struct Bulletins {
    general: Bytes,
    personal: BTreeMap<u32, Bytes>,
    /// Where someone with no join code can get one, while they can.
    pub sign_up: Option<String>,
}

impl Bulletins {
    /// Encodes the `general` bulletin, which spectators get, and a `personal` one for each ticket.
    pub fn new(general: Bulletin, personal: impl IntoIterator<Item = (u32, Bulletin)>) -> Self {
        let encode = |bulletin| Bytes::from(codec::encode(&ToClient::Bulletin(bulletin)));
        let personal = personal.into_iter().map(|(ticket, bulletin)| (ticket, encode(bulletin)));
        Self { general: encode(general), personal: personal.collect(), sign_up: None }
    }

    pub(crate) fn of(&self, ticket: Option<u32>) -> &Bytes {
        ticket.and_then(|ticket| self.personal.get(&ticket)).unwrap_or(&self.general)
    }
}
