//! Who belongs to a lobby, including those who have dropped out and may be back.

use std::net::IpAddr;
use std::time::Duration;

use latehome_net::Timestamp;
use latehome_net::seat::{SeatClaim, SeatId};
use latehome_net::wire::{Farewell, Join, Role};
use latehome_shared::craft::Craft;
use latehome_shared::flight::{MOST_SHIPS, ShipId};
use latehome_shared::livery::Livery;
use latehome_shared::names::Names;

use crate::hosting::bans::Visitor;
use crate::hosting::cup::SavedPilot;
use crate::hosting::host_mode::{Newcomer, Parting};
use crate::hosting::outbox::Peer;
use crate::hosting::settings::Settings;

/// How long a seat is kept for a pilot who has gone. It covers an outage of 30 s and the way back.
const SEAT_KEPT: Duration = Duration::from_secs(35);

/// How many pilots who have lost their seats are remembered, with their names and points.
const MOST_REMEMBERED: usize = 256;

#[derive(Debug)]
pub(in crate::hosting) struct Member {
    /// A member who has been removed has none, so that no key gets their seat back.
    key: Option<SeatId>,
    pub(in crate::hosting) name: String,
    /// The name that they last asked for, which someone else may have had.
    pub(super) asked_for: String,
    pub(in crate::hosting) role: Role,
    presence: Presence,
    /// Where they last came from.
    pub(in crate::hosting) address: Option<IpAddr>,
    pub(in crate::hosting) livery: Livery,
    /// The ship that they have brought.
    pub(in crate::hosting) craft: Option<Craft>,
    /// Their round trip to the server, in milliseconds.
    pub(in crate::hosting) ping: u16,
    pub(in crate::hosting) ready: bool,
    /// Which course on the ballot they want.
    pub(in crate::hosting) vote: Option<u8>,
    pub(in crate::hosting) points: u32,
    /// Their ship in the race under way.
    pub(in crate::hosting) ship: Option<ShipId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Presence {
    Here(Peer),
    /// Their seat is kept until this time.
    Expected(Timestamp),
    Gone,
}

impl Member {
    pub(in crate::hosting) fn peer(&self) -> Option<Peer> {
        if let Presence::Here(peer) = self.presence { Some(peer) } else { None }
    }

    /// Their [`SeatId`] as it is stored, or nothing if they have been removed.
    pub(in crate::hosting) fn seat(&self) -> String {
        self.key.map(|key| key.to_string()).unwrap_or_default()
    }

    pub(in crate::hosting) fn visitor(&self) -> Visitor {
        Visitor { name: self.name.clone(), seat: self.seat(), address: self.address }
    }

    pub(in crate::hosting) fn is_pilot(&self) -> bool {
        self.role == Role::Pilot
    }

    /// Whether they are here, or may well be back.
    pub(in crate::hosting) fn is_expected(&self) -> bool {
        self.presence != Presence::Gone
    }

    pub(in crate::hosting) fn has_seat(&self) -> bool {
        self.is_expected() || self.ship.is_some()
    }
}

#[derive(Debug, Default)]
pub(in crate::hosting) struct Members {
    /// Every member, in order of arrival.
    pub(in crate::hosting) all: Vec<Member>,
    pub(in crate::hosting) names: Names,
}

impl Members {
    pub(in crate::hosting) fn by_seat(&self, claim: &SeatClaim) -> Option<&Member> {
        Some(&self.all[self.index_of(claim)?])
    }

    /// A member who has the claim's own key comes before one whose hashed seat it owns.
    fn index_of(&self, claim: &SeatClaim) -> Option<usize> {
        let keys = || self.all.iter().map(|member| member.key);
        let own = keys().position(|key| key == Some(claim.id()));
        own.or_else(|| keys().position(|key| key.is_some_and(|key| claim.owns(key))))
    }

    pub(in crate::hosting) fn by_peer(&mut self, peer: Peer) -> Option<&mut Member> {
        self.all.iter_mut().find(|member| member.peer() == Some(peer))
    }

    pub(in crate::hosting) fn peers(&self) -> impl Iterator<Item = Peer> {
        self.all.iter().filter_map(Member::peer)
    }

    pub(in crate::hosting) fn pilots_here(&self) -> impl Iterator<Item = &Member> {
        self.all.iter().filter(|member| member.is_pilot() && member.peer().is_some())
    }

    pub(in crate::hosting) fn seated(&self, role: Role) -> impl Iterator<Item = &Member> {
        self.all.iter().filter(move |member| member.role == role && member.has_seat())
    }

    /// Why `join` can't have a place, if it can't.
    pub(in crate::hosting) fn refusal(&self, join: &Join, settings: &Settings) -> Option<Farewell> {
        let known = self.by_seat(&join.seat);
        let role = known.map_or(join.role, |member| member.role);
        let (places, refusal) = match role {
            Role::Pilot => (settings.max_players, Farewell::Full(settings.max_players)),
            Role::Spectator => {
                (settings.max_spectators, Farewell::NoRoomToWatch(settings.max_spectators))
            }
        };
        let full = self.seated(role).count() >= places.into();
        (full && !known.is_some_and(Member::has_seat)).then_some(refusal)
    }

    /// Gives `newcomer` the place that their key holds, or a new one.
    pub(in crate::hosting) fn seat(&mut self, newcomer: &Newcomer) -> &mut Member {
        let join = &newcomer.join;
        let (key, known) = (Some(join.seat.id()), self.index_of(&join.seat));
        let index = known.unwrap_or_else(|| self.add(key, &join.name, join.role));
        let member = &mut self.all[index];
        member.key = key;
        (member.presence, member.address) = (Presence::Here(newcomer.peer), Some(newcomer.address));
        member
    }

    /// Gives `peer` the name `wanted`, or one like it. If that is a change, gives the old and the new.
    pub(in crate::hosting) fn rename(
        &mut self,
        peer: Peer,
        wanted: &str,
    ) -> Option<(String, String)> {
        let member = self.all.iter_mut().find(|member| member.peer() == Some(peer))?;
        wanted.clone_into(&mut member.asked_for);
        self.names.release(&member.name);
        let old = std::mem::replace(&mut member.name, self.names.claim(wanted));
        (old != member.name).then(|| (old, member.name.clone()))
    }

    fn add(&mut self, key: Option<SeatId>, name: &str, role: Role) -> usize {
        let livery = self.spare_liveries().next().expect("liveries go round for ever");
        let (asked_for, name, presence) = (name.to_owned(), self.names.claim(name), Presence::Gone);
        self.all.push(Member {
            key,
            name,
            asked_for,
            role,
            presence,
            livery,
            craft: None,
            ping: 0,
            address: None,
            vote: None,
            ready: false,
            points: 0,
            ship: None,
        });
        self.all.len() - 1
    }

    /// The liveries that no pilot has, and then all of them, round and round.
    pub(in crate::hosting) fn spare_liveries(&self) -> impl Iterator<Item = Livery> {
        Livery::spare(self.seated(Role::Pilot).map(|member| member.livery).collect())
    }

    /// The pilots of a saved cup, each waiting for their key to come back.
    pub(in crate::hosting) fn restored(pilots: &[SavedPilot]) -> Self {
        let mut members = Self::default();
        for pilot in pilots.iter().take(MOST_SHIPS) {
            let index = members.add(pilot.key.parse().ok(), &pilot.name, Role::Pilot);
            members.all[index].points = pilot.points;
        }
        members
    }

    pub(in crate::hosting) fn saved(&self) -> Vec<SavedPilot> {
        let scorers = self.all.iter().filter(|member| member.points > 0);
        scorers
            .map(|m| SavedPilot { name: m.name.clone(), key: m.seat(), points: m.points })
            .collect()
    }

    /// The race is over, so its ships no longer hold anyone's seat.
    pub(in crate::hosting) fn release_ships(&mut self) {
        self.all.iter_mut().for_each(|member| member.ship = None);
        self.forget_the_absent();
    }

    /// Notes that `peer` has gone, and gives its name.
    pub(in crate::hosting) fn part(
        &mut self,
        now: Timestamp,
        peer: Peer,
        parting: Parting,
    ) -> Option<String> {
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
    pub(in crate::hosting) fn expire(&mut self, now: Timestamp) -> bool {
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
    pub(in crate::hosting) fn forget_the_absent(&mut self) {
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
