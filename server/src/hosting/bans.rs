//! Who has been thrown out, and how they are known again.

use std::collections::VecDeque;
use std::net::IpAddr;

use latehome_net::wire::Join;
use latehome_shared::names;

use crate::household;

/// How many of those who have left are remembered, so that they can still be banned.
const MOST_DEPARTED: usize = 1024;

/// Someone who is on the server, or has been.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Visitor {
    /// What they were last called.
    pub name: String,
    /// Their `SeatId`, as text, or nothing if their seat wasn't kept.
    pub(crate) seat: String,
    /// Where they last came from. An address is stored only with a ban.
    pub address: Option<IpAddr>,
}

/// One person who may not come back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ban {
    /// Their seat and their address are kept out, or if they have no address, their seat and their name.
    pub visitor: Visitor,
    /// Whether the ban outlasts a restart of the server.
    pub is_lasting: bool,
}

impl Visitor {
    /// Someone of whom only the name is known.
    pub(crate) fn named(name: &str) -> Self {
        Self { name: name.to_owned(), seat: String::new(), address: None }
    }

    /// Whether their name looks like `name`.
    pub(crate) fn is_called(&self, name: &str) -> bool {
        names::looks(&self.name) == names::looks(name)
    }

    /// Whether `join`, which has come from `address`, is taken to be the same person.
    fn is_behind(&self, join: &Join, address: IpAddr) -> bool {
        self.address
            .map_or_else(|| self.is_called(&join.name), |known| household::of(known) == address)
            || self.seat.parse().is_ok_and(|seat| join.seat.owns(seat))
    }
}

/// Those who are kept out, and those who have left and could be.
#[derive(Debug)]
pub(super) struct Bans {
    all: Vec<Ban>,
    /// Those who have left, the latest first.
    departed: VecDeque<Visitor>,
}

impl Bans {
    pub(super) fn new(all: Vec<Ban>) -> Self {
        Self { all, departed: VecDeque::new() }
    }

    pub(super) fn all(&self) -> &[Ban] {
        &self.all
    }

    pub(super) fn lasting(&self) -> Vec<Ban> {
        self.all.iter().filter(|ban| ban.is_lasting).cloned().collect()
    }

    pub(super) fn keep_out(&self, join: &Join, address: IpAddr) -> bool {
        self.all.iter().any(|ban| ban.visitor.is_behind(join, address))
    }

    pub(super) fn note_departure(&mut self, visitor: Visitor) {
        self.departed.retain(|earlier| *earlier != visitor);
        self.departed.push_front(visitor);
        self.departed.truncate(MOST_DEPARTED);
    }

    /// Those who have left, the latest first.
    pub(super) fn departed(&self) -> impl Iterator<Item = &Visitor> {
        self.departed.iter()
    }

    /// Keeps `visitor` out. An address that one of the `others` has too, such as a router's, is spared.
    /// So is one that isn't the visitor's own: this machine's, or the stand-in for an unknown one.
    pub(super) fn add(&mut self, mut visitor: Visitor, is_lasting: bool, others: &[Visitor]) {
        visitor.address.take_if(|address| {
            address.is_loopback()
                || *address == household::UNKNOWN
                || others.iter().any(|other| other.address == Some(*address))
        });
        self.all.push(Ban { visitor, is_lasting });
    }

    /// Says whether someone called `name` is kept out already, and makes that last if `is_lasting`.
    pub(super) fn renew(&mut self, name: &str, is_lasting: bool) -> bool {
        let ban = self.all.iter_mut().rfind(|ban| ban.visitor.is_called(name));
        ban.map(|ban| ban.is_lasting |= is_lasting).is_some()
    }

    /// Lets the person called `name` back in, or with `None`, everyone.
    pub(super) fn lift(&mut self, name: Option<&str>) -> Result<(), String> {
        let is_lifted = |ban: &mut Ban| name.is_none_or(|name| ban.visitor.is_called(name));
        match (self.all.extract_if(.., is_lifted).count(), name) {
            (0, Some(name)) => Err(format!("nobody called {} is kept out", names::clean(name))),
            _ => Ok(()),
        }
    }
}
