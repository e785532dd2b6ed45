//! Matches: deathmatch and capture the flag. `docs/playing.md` gives the rules.
//!
//! A match is a [`Race`](crate::race::Race) with an [`Arena`] in it, which does the scoring, flies the
//! flags, brings wrecks back and says when it is over.

mod attendance;
mod flag;
mod spawn;
mod tally;

use attendance::Attendance;
pub use flag::{Flag, FlagState};
pub use tally::{Event, Fighter, Tally};

use crate::contact::Mover;
use crate::fleet::{Entrant, Fleet};
use crate::flight::{Input, Ship, ShipId, Shot, Sky, Status};
use crate::map::RulesVersion;
use crate::map::Team;
use crate::outcome::Outcome;
use crate::random::Digest;
use crate::structure::MovedShip;
use crate::time::{Millis, Tick};
use crate::vector::Vec2;

/// What a match has that a race doesn't.
#[derive(Clone, Debug, PartialEq)]
pub struct Arena {
    /// The teams, the score and the clock.
    pub tally: Tally,
    /// Each team's flag, in the order of [`Team::ALL`]. A deathmatch has none.
    pub flags: Vec<Flag>,
    /// What happened in the last tick, in order. The tally has taken them all in.
    pub events: Vec<Event>,
    attendance: Attendance,
}

/// The tick that the ships have just flown.
pub(crate) struct FlownTick<'a> {
    /// The ships as it began.
    pub(crate) before: &'a [Ship],
    pub(crate) inputs: &'a [Input],
    pub(crate) fleet: &'a Fleet,
    pub(crate) entrants: &'a [Entrant],
    pub(crate) during: Tick,
}

impl FlownTick<'_> {
    /// Under the first rules, a pilot who leaves a match is ranked like any other.
    fn penalises_leaving(&self) -> bool {
        self.fleet.course().rules_version() >= RulesVersion::V2
    }
}

impl Arena {
    /// The arena as `fleet`'s match begins, or `None` if the fleet is racing.
    pub fn new(fleet: &Fleet) -> Option<Self> {
        let (layout, mode) = (fleet.course().arena()?, fleet.course().mode());
        let teams = Team::ALL.into_iter().filter(|_| mode.has_flags());
        let flags = teams.map(|team| Flag::at_home(team, layout)).collect();
        let (events, attendance) = Default::default();
        Some(Self { tally: Tally::new(fleet), flags, events, attendance })
    }

    /// The flag that ship `id` is towing.
    pub fn flag_towed_by(&self, id: ShipId) -> Option<&Flag> {
        self.flags.iter().find(|flag| flag.carrier() == Some(id))
    }

    /// Begins a tick, once the ships have flown it: the flags follow them, and drag on their carriers.
    pub(crate) fn fly_flags(&mut self, ships: &mut [Ship], tick: &FlownTick<'_>, sky: &Sky) {
        self.events.clear();
        for flag in &mut self.flags {
            let event = match flag.carrier() {
                Some(id) => {
                    let (before, ship) = (&tick.before[id.index()], &mut ships[id.index()]);
                    let carrier = MovedShip { before, ship, course: tick.fleet.course_of(id) };
                    flag.tow(carrier, tick.inputs[id.index()], sky)
                }
                None => flag.drift(tick.fleet.course(), sky),
            };
            self.events.extend(event);
        }
    }

    /// Frees the flag of `shot`'s team, if the shot has crossed its tether on the way from `from`.
    pub(crate) fn cut_tether(
        &mut self,
        shot: &Shot,
        from: Vec2,
        movers: &[Mover<'_>],
        during: Tick,
    ) {
        let team = self.tally.team_of(shot.owner);
        if let Some(flag) = self.flags.iter_mut().find(|flag| Some(flag.team) == team)
            && let Some(carrier) = movers.iter().find(|mover| Some(mover.id) == flag.carrier())
            && flag.is_cut_by(from, shot.position, carrier.ship.position)
        {
            self.events.extend(flag.free(during, Some(shot.owner)));
        }
    }

    /// Ends the tick, once the ships have fought: scores it, and brings back the wrecks that are due.
    pub(crate) fn settle(&mut self, ships: &mut [Ship], tick: &FlownTick<'_>) {
        let deaths = ShipId::all().zip(tick.before).zip(&*ships);
        self.events.extend(deaths.filter_map(|((id, before), ship)| death(id, before, ship)));
        self.handle_flags(ships, tick);
        self.events.iter().for_each(|event| self.tally.take_in(event));
        for id in ShipId::all().take(ships.len()) {
            if ships[id.index()].respawn_wait(tick.during + 1, tick.fleet.course()) == Some(0) {
                self.balance_teams(id, ships, tick);
                ships[id.index()] = spawn::respawned(id, ships, &self.tally, tick);
            }
        }
        if tick.penalises_leaving() {
            self.attendance.take(ships, tick.during);
        }
        let now = tick.during + 1;
        if !self.tally.is_overtime() && now >= self.tally.deadline() && self.is_tied(now) {
            self.announce(Event::Overtime);
        }
    }

    /// Of several ships that touch a flag at once, the nearest has its way.
    fn handle_flags(&mut self, ships: &[Ship], tick: &FlownTick<'_>) {
        let course = tick.fleet.course();
        for flag in &mut self.flags {
            if flag.carrier().is_some_and(|id| ships[id.index()].status != Status::Flying) {
                self.events.extend(flag.free(tick.during, None));
            }
            let touches =
                ShipId::all().zip(ships).zip(tick.inputs).filter_map(|((id, ship), &input)| {
                    let mut touched = *flag;
                    let event = touched.touch(
                        (id, self.tally.team_of(id)?),
                        ship,
                        input,
                        course,
                        tick.during,
                    )?;
                    Some(((ship.position - flag.position()).length(), touched, event))
                });
            if let Some((_, touched, event)) = touches.min_by(|a, b| a.0.total_cmp(&b.0)) {
                *flag = touched;
                self.events.push(event);
            }
            self.events.extend(flag.capture(course));
        }
    }

    /// Ship `id`, which is about to return, changes sides if its own has two more pilots than the other.
    /// A person is moved only if the side has no filler to move instead. Nobody is moved to a side
    /// that everyone has left, since that side is about to lose.
    fn balance_teams(&mut self, id: ShipId, ships: &[Ship], tick: &FlownTick<'_>) {
        let Some(team) = self.tally.team_of(id) else { return };
        let present =
            |team| self.tally.members(team).filter(|id| !ships[id.index()].has_given_up());
        let is_filler = |id: ShipId| tick.entrants[id.index()].filler;
        let rivals = present(team.other()).count();
        if present(team).count() >= rivals + 2
            && (rivals > 0 || !tick.penalises_leaving())
            && (is_filler(id) || !present(team).any(is_filler))
        {
            self.announce(Event::ChangedTeam { ship: id, team: team.other() });
        }
    }

    fn announce(&mut self, event: Event) {
        self.tally.take_in(&event);
        self.events.push(event);
    }

    /// Whether the clock has ended the match by `now`, or too few are left in it to go on.
    pub(crate) fn is_over(&self, now: Tick, ships: &[Ship]) -> bool {
        now >= self.tally.deadline()
            || (self.tally.is_overtime() && !self.is_tied(now))
            || ships.iter().all(Ship::has_given_up)
            || self.is_walkover(now)
    }

    /// Whether enemies share the lead, among the pilots who haven't left.
    fn is_tied(&self, now: Tick) -> bool {
        let stayed = || self.tally.ships().filter(|&id| self.attendance.left_at(id, now).is_none());
        let score = |id| self.tally.score(id);
        stayed().max_by_key(|&id| score(id)).is_some_and(|leader| {
            stayed().any(|id| self.tally.are_enemies(id, leader) && score(id) == score(leader))
        })
    }

    /// Whether some pilots are gone, and those who remain have no enemy among them.
    fn is_walkover(&self, now: Tick) -> bool {
        let is_gone = |id| self.attendance.is_gone(id, now);
        let mut remaining = self.tally.ships().filter(|&id| !is_gone(id));
        self.tally.ships().any(is_gone)
            && (remaining.next())
                .is_none_or(|first| !remaining.any(|id| self.tally.are_enemies(id, first)))
    }

    /// The result of ship `id`, if the match ended `now`.
    pub(crate) fn outcome(&self, id: ShipId, now: Tick) -> Outcome {
        let Fighter { team, kills, deaths } = self.tally.fighter(id);
        let left = self.attendance.left_at(id, now).map(|tick| Millis::from_ticks(tick.0.into()));
        Outcome::Fought { score: self.tally.score(id), kills, deaths, team, left }
    }

    pub(crate) fn digest(&self, digest: Digest) -> Digest {
        let Self { tally, flags, events: _, attendance: _ } = self;
        flags.iter().fold(tally.digest(digest), |digest, flag| flag.digest(digest))
    }
}

/// The death of ship `victim`, if it was wrecked since it was as `before`. Leaving is no death, unless
/// it is done to escape a blow.
fn death(victim: ShipId, before: &Ship, ship: &Ship) -> Option<Event> {
    let (Status::Flying, Status::Wrecked { by, .. }) = (before.status, ship.status) else {
        return None;
    };
    let blow = ship.body?.blow;
    (blow.is_some() || !ship.has_given_up()).then_some(Event::Death { victim, by, blow })
}
