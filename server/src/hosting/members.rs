//! Who belongs to a lobby, including those who have dropped out and may be back.

use std::time::Duration;

use latehome_net::Timestamp;
use latehome_net::names::Names;
use latehome_net::secret;
use latehome_net::wire::{Farewell, Join, Role, Token};
use latehome_shared::craft::Craft;
use latehome_shared::livery::Livery;
use latehome_shared::race::{MOST_SHIPS, ShipId};

use super::cup::SavedPilot;
use super::{Peer, Settings};

/// How long a seat is kept for a pilot who has gone. It covers an outage of 30 s and the way back.
const SEAT_KEPT: Duration = Duration::from_secs(35);

/// How many pilots who have lost their seats are remembered, with their names and points.
const MOST_REMEMBERED: usize = 256;

/// A hash of a token. It is all that the server keeps of one, so a saved cup gives no seats away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Key([u8; 16]);

impl Key {
    fn of(token: Token) -> Self {
        Self(secret::derive(&token.0, b"seat"))
    }
}

#[derive(Debug)]
pub(super) struct Member {
    /// A member who has been removed has none, so that no token gets their seat back.
    key: Option<Key>,
    pub(super) name: String,
    pub(super) role: Role,
    presence: Presence,
    pub(super) livery: Livery,
    /// The ship that they have brought.
    pub(super) craft: Option<Craft>,
    /// In milliseconds.
    pub(super) ping: u16,
    pub(super) ready: bool,
    pub(super) points: u32,
    /// Their ship in the race under way.
    pub(super) ship: Option<ShipId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Presence {
    Here(Peer),
    /// Their seat is kept until this time.
    Expected(Timestamp),
    Gone,
}

/// How a connection ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Parting {
    /// The client said goodbye.
    Left,
    /// It didn't, so it is probably trying to get back.
    Lost,
    /// The member is not wanted back.
    Removed,
}

impl Member {
    pub(super) fn peer(&self) -> Option<Peer> {
        if let Presence::Here(peer) = self.presence { Some(peer) } else { None }
    }

    pub(super) fn has_token(&self, token: Token) -> bool {
        self.key == Some(Key::of(token))
    }

    pub(super) fn is_pilot(&self) -> bool {
        self.role == Role::Pilot
    }

    /// Whether they are here, or may well be back.
    pub(super) fn is_expected(&self) -> bool {
        self.presence != Presence::Gone
    }

    pub(super) fn has_seat(&self) -> bool {
        self.is_expected() || self.ship.is_some()
    }
}

#[derive(Debug, Default)]
pub(super) struct Members {
    /// In order of arrival.
    pub(super) all: Vec<Member>,
    pub(super) names: Names,
}

impl Members {
    pub(super) fn by_token(&self, token: Token) -> Option<&Member> {
        let key = Some(Key::of(token));
        self.all.iter().find(|member| member.key == key)
    }

    pub(super) fn by_peer(&mut self, peer: Peer) -> Option<&mut Member> {
        self.all.iter_mut().find(|member| member.peer() == Some(peer))
    }

    pub(super) fn peers(&self) -> impl Iterator<Item = Peer> {
        self.all.iter().filter_map(Member::peer)
    }

    pub(super) fn pilots_here(&self) -> impl Iterator<Item = &Member> {
        self.all.iter().filter(|member| member.is_pilot() && member.peer().is_some())
    }

    pub(super) fn seated(&self, role: Role) -> impl Iterator<Item = &Member> {
        self.all.iter().filter(move |member| member.role == role && member.has_seat())
    }

    /// Why `join` can't have a place, if it can't.
    pub(super) fn refusal(&self, join: &Join, settings: &Settings) -> Option<Farewell> {
        let known = self.by_token(join.token);
        let role = known.map_or(join.role, |member| member.role);
        let (places, refusal) = match role {
            Role::Pilot => (settings.max_players, Farewell::Full(settings.max_players)),
            Role::Spectator => {
                (settings.max_spectators, Farewell::GalleryFull(settings.max_spectators))
            }
        };
        let full = self.seated(role).count() >= places.into();
        (full && !known.is_some_and(Member::has_seat)).then_some(refusal)
    }

    /// Gives `peer` the place that its token holds, or a new one.
    pub(super) fn seat(&mut self, peer: Peer, join: &Join) -> &Member {
        let key = Some(Key::of(join.token));
        let known = self.all.iter().position(|member| member.key == key);
        let index = known.unwrap_or_else(|| self.add(key, &join.name, join.role));
        self.all[index].presence = Presence::Here(peer);
        &self.all[index]
    }

    fn add(&mut self, key: Option<Key>, name: &str, role: Role) -> usize {
        let livery = self.spare_liveries().next().expect("liveries go round for ever");
        let (name, presence) = (self.names.claim(name), Presence::Gone);
        self.all.push(Member {
            key,
            name,
            role,
            presence,
            livery,
            craft: None,
            ping: 0,
            ready: false,
            points: 0,
            ship: None,
        });
        self.all.len() - 1
    }

    /// The liveries that no pilot has, and then all of them, round and round.
    pub(super) fn spare_liveries(&self) -> impl Iterator<Item = Livery> {
        let is_spare =
            |livery: &Livery| self.seated(Role::Pilot).all(|member| member.livery != *livery);
        let different = usize::from(Livery::COLOURS * Livery::SHAPES);
        Livery::all().take(different).filter(is_spare).chain(Livery::all().skip(self.all.len()))
    }

    /// The pilots of a saved cup, each waiting for their token to come back.
    pub(super) fn restored(pilots: &[SavedPilot]) -> Self {
        let mut members = Self::default();
        for pilot in pilots.iter().take(MOST_SHIPS) {
            let key = hex::decode(&pilot.key).ok().and_then(|bytes| bytes.try_into().ok());
            let index = members.add(key.map(Key), &pilot.name, Role::Pilot);
            members.all[index].points = pilot.points;
        }
        members
    }

    pub(super) fn saved(&self) -> Vec<SavedPilot> {
        let scorers = self.all.iter().filter(|member| member.points > 0);
        scorers
            .map(|m| SavedPilot {
                name: m.name.clone(),
                key: m.key.map(|key| hex::encode(key.0)).unwrap_or_default(),
                points: m.points,
            })
            .collect()
    }

    /// The race is over, so its ships no longer hold anyone's seat.
    pub(super) fn release_ships(&mut self) {
        self.all.iter_mut().for_each(|member| member.ship = None);
        self.forget_the_absent();
    }

    /// Notes that `peer` has gone, and gives its name.
    pub(super) fn part(&mut self, now: Timestamp, peer: Peer, parting: Parting) -> Option<String> {
        let member = self.by_peer(peer)?;
        let may_return = match parting {
            Parting::Lost => member.is_pilot(),
            // Quitting in mid-race may be a restart.
            Parting::Left => member.ship.is_some(),
            Parting::Removed => false,
        };
        member.presence =
            if may_return { Presence::Expected(now + SEAT_KEPT) } else { Presence::Gone };
        member.ready = false;
        let name = member.name.clone();
        if parting == Parting::Removed {
            member.key = None;
            member.points = 0;
        }
        self.forget_the_absent();
        Some(name)
    }

    /// Frees the seats that have been kept long enough, and says whether there were any.
    pub(super) fn expire(&mut self, now: Timestamp) -> bool {
        let mut expired = false;
        for member in &mut self.all {
            if matches!(member.presence, Presence::Expected(until) if until <= now) {
                (member.presence, expired) = (Presence::Gone, true);
            }
        }
        if expired {
            self.forget_the_absent();
        }
        expired
    }

    /// Forgets members who have lost their seats and have no points. If too many who do have points
    /// are left, the earliest of them go too.
    pub(super) fn forget_the_absent(&mut self) {
        let remembered = self.all.iter().filter(|m| !m.has_seat() && m.points > 0).count();
        let mut surplus = remembered.saturating_sub(MOST_REMEMBERED);
        self.all.retain(|member| {
            let keep = member.has_seat() || (member.points > 0 && surplus == 0);
            if !keep {
                surplus -= usize::from(member.points > 0);
                self.names.release(&member.name);
            }
            keep
        });
    }
}
