//! Who has been thrown out, and how they are known again.

use std::net::IpAddr;

use latehome_net::names;
use latehome_net::wire::Join;

/// One person who may not come back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ban {
    /// What they were called.
    pub name: String,
    /// Their `SeatId`, as text.
    pub(crate) seat: String,
    /// Where they came from, unless others did too. Without it, their name is kept out instead.
    pub address: Option<IpAddr>,
    /// Whether it outlasts a restart of the server.
    pub is_lasting: bool,
}

impl Ban {
    /// Whether it keeps out `join`, which has come from `address`.
    pub(super) fn applies_to(&self, join: &Join, address: IpAddr) -> bool {
        let is_same_person = match self.address {
            Some(banned) => banned == address,
            None => self.is_of(&join.name),
        };
        is_same_person || self.seat.parse().is_ok_and(|seat| join.seat.owns(seat))
    }

    pub(super) fn is_of(&self, name: &str) -> bool {
        names::looks(&self.name) == names::looks(name)
    }
}
