//! A flag: one particle, which an enemy tows on one of a structure's links.

use bincode::{Decode, Encode};

use super::{Event, Team};
use crate::flight::{Input, Ship, ShipId, Sky, Status, Weapon};
use crate::map::{ArenaLayout, Course};
use crate::random::Digest;
use crate::structure::{Link, MovedShip, Particle};
use crate::time::{TICKS_PER_SECOND, Tick};
use crate::vector::Vec2;

/// A ship can't take back a flag for this many ticks after losing it, so that it can be thrown clear.
const OUT_OF_HAND: u32 = TICKS_PER_SECOND;
/// A shot that passes within this many px of a tether cuts it.
const CUT_WITHIN: f64 = 4.0;

/// One team's flag.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Flag {
    /// The team that defends it.
    pub team: Team,
    /// Who has the flag.
    pub state: FlagState,
    /// Where it is and how it moves.
    pub particle: Particle,
}

/// Who has a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum FlagState {
    /// The flag stands at its base.
    Home,
    /// An enemy has it on a tether.
    Towed {
        /// The ship that is towing the flag.
        by: ShipId,
    },
    /// The flag is falling freely.
    Loose {
        /// The tick in which it came loose.
        since: Tick,
        /// The ship that had it.
        last: ShipId,
    },
}

impl Flag {
    /// `team`'s flag, standing at its base.
    pub fn at_home(team: Team, layout: &ArenaLayout) -> Self {
        let particle =
            Particle { position: layout.base(team), velocity: Vec2::ZERO, mass: layout.flag.mass };
        Self { team, state: FlagState::Home, particle }
    }

    /// Where the flag is, in px.
    pub fn position(&self) -> Vec2 {
        self.particle.position
    }

    /// The flag's proper velocity.
    pub fn velocity(&self) -> Vec2 {
        self.particle.velocity
    }

    /// The ship that is towing it.
    pub fn carrier(&self) -> Option<ShipId> {
        if let FlagState::Towed { by } = self.state { Some(by) } else { None }
    }

    /// Flies the tick that its `carrier` has just flown with `input`, and drags on that ship. The mass
    /// driver's trigger lets go of it.
    pub fn tow(&mut self, carrier: MovedShip<'_>, input: Input, sky: &Sky) -> Option<Event> {
        let (course, layout) = (carrier.course, carrier.course.arena()?);
        if input.trigger() == Some(Weapon::Driver) || carrier.ship.status != Status::Flying {
            let dropped = self.free(sky.tick(), None);
            return self.drift(course, sky).or(dropped);
        }
        let tether =
            Link { length: layout.flag.tether, strength: f64::INFINITY, can_slacken: true };
        let is_lost = !self.particle.step_towed(tether, carrier, sky);
        is_lost.then(|| self.send_home(None, layout))
    }

    /// Flies the tick that `sky` shows, with nothing towing it. One that is lost or left lying goes home.
    pub fn drift(&mut self, course: &Course, sky: &Sky) -> Option<Event> {
        let (FlagState::Loose { since, .. }, Some(layout)) = (self.state, course.arena()) else {
            return None;
        };
        let is_lost =
            !self.particle.step(course, sky) || sky.tick().since(since) >= layout.flag.wait;
        is_lost.then(|| self.send_home(None, layout))
    }

    /// Lets ship `id` of `team` touch the flag, if it is within reach. An enemy takes it in tow, and a
    /// defender sends a loose one home.
    pub(crate) fn touch(
        &mut self,
        (id, team): (ShipId, Team),
        ship: &Ship,
        input: Input,
        course: &Course,
        during: Tick,
    ) -> Option<Event> {
        let layout = course.arena()?;
        let is_able = ship.status == Status::Flying && ship.body?.truce == 0;
        if !is_able || (ship.position - self.position()).length() > layout.flag.reach {
            return None;
        }
        match (self.state, team == self.team) {
            (FlagState::Towed { .. }, _) | (FlagState::Home, true) => None,
            (FlagState::Loose { .. }, true) => Some(self.send_home(Some(id), layout)),
            (FlagState::Loose { since, last }, false)
                if last == id && during.since(since) < OUT_OF_HAND =>
            {
                None
            }
            _ if input.trigger() == Some(Weapon::Driver) => None,
            _ => {
                self.state = FlagState::Towed { by: id };
                Some(Event::Taken { flag: self.team, by: id })
            }
        }
    }

    /// Captures the flag if it has reached the enemy's base, whether towed there or thrown.
    pub(crate) fn capture(&mut self, course: &Course) -> Option<Event> {
        let (FlagState::Towed { by } | FlagState::Loose { last: by, .. }) = self.state else {
            return None;
        };
        let layout = course.arena()?;
        ((self.position() - layout.base(self.team.other())).length() <= layout.flag.goal).then(
            || {
                *self = Self::at_home(self.team, layout);
                Event::Captured { flag: self.team, by }
            },
        )
    }

    /// Whether a shot that goes `from` one point `to` another cuts its tether to a ship at `hitch`.
    pub(super) fn is_cut_by(&self, from: Vec2, to: Vec2, hitch: Vec2) -> bool {
        let flag = self.position();
        let are_parted = |(start, end): (Vec2, Vec2), a: Vec2, b: Vec2| {
            (end - start).cross(a - start) * (end - start).cross(b - start) < 0.0
        };
        (are_parted((hitch, flag), from, to) && are_parted((from, to), hitch, flag))
            || to.distance_to_segment(hitch, flag) < CUT_WITHIN
    }

    pub(super) fn free(&mut self, during: Tick, cut_by: Option<ShipId>) -> Option<Event> {
        let carrier = self.carrier()?;
        self.state = FlagState::Loose { since: during, last: carrier };
        Some(Event::Dropped { flag: self.team, carrier, cut_by })
    }

    fn send_home(&mut self, by: Option<ShipId>, layout: &ArenaLayout) -> Event {
        *self = Self::at_home(self.team, layout);
        Event::Returned { flag: self.team, by }
    }

    pub(super) fn digest(&self, digest: Digest) -> Digest {
        let digest = self.particle.digest(digest);
        match self.state {
            FlagState::Home => digest.word(0),
            FlagState::Towed { by } => digest.word(1).word(by.0.into()),
            FlagState::Loose { since, last } => {
                digest.word(2).word(since.0.into()).word(last.0.into())
            }
        }
    }
}
