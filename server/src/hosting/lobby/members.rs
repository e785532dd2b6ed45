//! Who belongs to a lobby, including those who have dropped out and may be back.

use std::collections::{BTreeSet, VecDeque};
use std::net::IpAddr;
use std::time::Duration;

use latehome_net::Timestamp;
use latehome_net::seat::{SeatClaim, SeatId};
use latehome_net::wire::{Farewell, Join, Lesson, Role};
use latehome_shared::craft::Craft;
use latehome_shared::flight::{MOST_SHIPS, ShipId};
use latehome_shared::livery::Livery;
use latehome_shared::names::Names;

use crate::hosting::bans::Visitor;
use crate::hosting::cup::SavedCup;
use crate::hosting::host_mode::{Newcomer, Parting};
use crate::hosting::outbox::Peer;
use crate::hosting::settings::Settings;

/// How long a seat is kept for a pilot who has gone. It covers an outage of 30 s and the way back.
const SEAT_KEPT: Duration = Duration::from_secs(35);

/// How many pilots who have lost their seats are remembered with their names, and how many without.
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
    /// Whether their client says that a program is at the controls.
    pub(super) automatic: bool,
    /// Whether they fly with steering help wherever that is allowed.
    pub(super) wants_assist: bool,
    /// What they have tried on this server, in a lesson or in earnest.
    pub(super) tried: BTreeSet<Lesson>,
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

    /// A member may come back to watch instead of flying, or to fly instead, unless they are in a race.
    fn role_on_return(&self, join: &Join) -> Role {
        if self.ship.is_some() { self.role } else { join.role }
    }
}

#[derive(Debug, Default)]
pub(in crate::hosting) struct Members {
    /// Every member, in order of arrival.
    pub(in crate::hosting) all: Vec<Member>,
    pub(in crate::hosting) names: Names,
    /// Pilots who are members no more, the latest last. One who returns has their colour back, and is
    /// as ready as they were.
    former: VecDeque<Member>,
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
        let role = known.map_or(join.role, |member| member.role_on_return(join));
        let (places, refusal) = match role {
            Role::Pilot => (settings.max_players, Farewell::Full(settings.max_players)),
            Role::Spectator => {
                (settings.max_spectators, Farewell::NoRoomToWatch(settings.max_spectators))
            }
        };
        let full = self.seated(role).count() >= places.into();
        (full && !known.is_some_and(|member| member.has_seat() && member.role == role))
            .then_some(refusal)
    }

    /// Gives `newcomer` the place that their key holds, or a new one.
    pub(in crate::hosting) fn seat(&mut self, newcomer: &Newcomer) -> &mut Member {
        let join = &newcomer.join;
        let (key, known) = (Some(join.seat.id()), self.index_of(&join.seat));
        let index = known.unwrap_or_else(|| self.add(key, &join.name, join.role));
        let Member { livery, .. } = self.all[index];
        let was_flying = self.all[index].is_pilot() && self.all[index].has_seat();
        if !was_flying && self.seated(Role::Pilot).any(|other| other.livery == livery) {
            self.all[index].livery = self.spare_livery();
        }
        let member = &mut self.all[index];
        (member.key, member.role, member.automatic) =
            (key, member.role_on_return(join), join.automatic);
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
        let former = self.former.iter().position(|member| member.key == key);
        let (livery, ready, tried) = match former.and_then(|index| self.former.remove(index)) {
            Some(Member { livery, ready, tried, .. }) => (livery, ready, tried),
            None => (self.spare_livery(), false, BTreeSet::new()),
        };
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
            ready,
            automatic: false,
            wants_assist: false,
            tried,
            ship: None,
        });
        self.all.len() - 1
    }

    /// The seated pilots' liveries, and those of the latest to leave while that leaves a colour free.
    pub(super) fn worn_liveries(&self) -> Vec<Livery> {
        let mut worn = Vec::from_iter(self.seated(Role::Pilot).map(|member| member.livery));
        let absent = self.all.iter().filter(|member| member.is_pilot() && !member.has_seat());
        let room = usize::from(Livery::COLOURS - 1).saturating_sub(worn.len());
        worn.extend(absent.chain(self.former.iter().rev()).take(room).map(|member| member.livery));
        worn
    }

    fn spare_livery(&self) -> Livery {
        Livery::spare(self.worn_liveries()).next().expect("liveries go round for ever")
    }

    /// The pilots of a saved cup, each waiting for their key to come back. A knockout would put out
    /// those who are slow to, so their seats are kept as if they had dropped out `now`.
    pub(in crate::hosting) fn restored(cup: &SavedCup, now: Timestamp) -> Self {
        let mut members = Self::default();
        for pilot in cup.pilots.iter().take(MOST_SHIPS) {
            let index = members.add(pilot.key.parse().ok(), &pilot.name, Role::Pilot);
            let member = &mut members.all[index];
            member.livery = pilot.livery.map_or(member.livery, Livery::reduced);
            if cup.rules.is_knockout() && pilot.out.is_none() {
                member.presence = Presence::Expected(now + SEAT_KEPT);
            }
        }
        members
    }

    /// A race has begun, so nobody has yet asked for the next.
    pub(super) fn clear_readiness(&mut self) {
        self.all.iter_mut().chain(&mut self.former).for_each(|member| member.ready = false);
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
        member.wants_assist = false;
        if parting == Parting::Removed {
            member.key = None;
        }
        Some(member.name.clone())
    }

    /// Frees the seats that have been kept long enough, and says whether there were any.
    pub(in crate::hosting) fn expire(&mut self, now: Timestamp) -> bool {
        let mut expired = false;
        for member in &mut self.all {
            if matches!(member.presence, Presence::Expected(until) if until <= now) {
                (member.presence, expired) = (Presence::Gone, true);
            }
        }
        expired
    }

    /// Drops the members who have lost their seats, but for those whose name `is_in_cup`. If there are
    /// too many of those, the earliest go too. It gives the names that are now free.
    pub(super) fn drop_the_absent(&mut self, is_in_cup: impl Fn(&str) -> bool) -> Vec<String> {
        let remembered = self.all.iter().filter(|m| !m.has_seat() && is_in_cup(&m.name)).count();
        let (mut surplus, mut freed) = (remembered.saturating_sub(MOST_REMEMBERED), Vec::new());
        let goes = |member: &mut Member| {
            let is_in_cup = is_in_cup(&member.name);
            let goes = !member.has_seat() && (!is_in_cup || surplus > 0);
            surplus -= usize::from(goes && is_in_cup);
            goes
        };
        for member in self.all.extract_if(.., goes) {
            self.names.release(&member.name);
            freed.push(member.name.clone());
            if member.is_pilot() && member.key.is_some() {
                self.former.push_back(Member { craft: None, ..member });
            }
        }
        self.former.drain(..self.former.len().saturating_sub(MOST_REMEMBERED));
        freed
    }
}
