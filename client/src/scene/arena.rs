//! What a scene has in a match: the score, the flags and what has just happened.

use std::cmp::Reverse;
use std::time::Duration;

use latehome_shared::arena::{Arena, Event, Flag, FlagState, Tally};
use latehome_shared::flight::ShipId;
use latehome_shared::map::Course;
use latehome_shared::race::Race;
use latehome_shared::ranking::with_places;
use latehome_shared::time::EarthTime;
use latehome_shared::vector::Vec2;

use super::live::SNAP;
use super::{Scene, smoothing};
use crate::session::{ArenaNews, OwnShip};

/// How many of the latest events a scene has.
const EVENTS_SHOWN: usize = 16;

/// A match at one instant.
#[derive(Debug)]
pub struct ArenaScene {
    /// The teams, the score and the clock.
    pub tally: Tally,
    /// Each team's flag. Only capture the flag has any.
    pub flags: Vec<FlagFigure>,
    /// The latest events, oldest first, with when they were first shown.
    pub events: Vec<(EarthTime, Event)>,
}

/// One flag, as it is drawn.
#[derive(Clone, Copy, Debug)]
pub struct FlagFigure {
    /// The flag at the end of the tick that is shown.
    pub flag: Flag,
    /// Where to draw it.
    pub position: Vec2,
}

/// Every event of a match that is being flown here, as far as it has got.
#[derive(Debug, Default)]
pub struct EventLog {
    events: Vec<(EarthTime, Event)>,
    ticks: u32,
}

impl EventLog {
    /// Notes the tick that `race` has just flown, unless it has been flown before.
    pub(super) fn note(&mut self, race: &Race) {
        if let Some(arena) = race.arena().filter(|_| race.tick().0 > self.ticks) {
            self.ticks = race.tick().0;
            self.events.extend(arena.events.iter().map(|&event| (race.tick().at(-1.0), event)));
        }
    }
}

impl ArenaScene {
    pub(super) fn new(Arena { tally, flags, .. }: Arena) -> Self {
        let flags = flags.into_iter().map(|flag| FlagFigure { flag, position: flag.position() });
        Self { tally, flags: flags.collect(), events: Vec::new() }
    }

    /// The flag that ship `id` is towing.
    pub fn towed_by(&self, id: ShipId) -> Option<&FlagFigure> {
        self.flags.iter().find(|figure| figure.flag.carrier() == Some(id))
    }

    /// The ships of `ids` with their places: each team together, and its best first.
    pub(super) fn order(&self, ids: impl Iterator<Item = ShipId>) -> Vec<(usize, ShipId)> {
        let mut ids = Vec::from_iter(ids);
        ids.sort_by_key(|&id| {
            let fighter = self.tally.fighter(id);
            (fighter.team, Reverse(fighter.kills), fighter.deaths)
        });
        let ranked = with_places(ids, |&id| self.tally.outcome(id).rank());
        ranked.into_iter().map(|(place, id)| (place as usize, id)).collect()
    }
}

/// How fast `flag` moves, in px a tick of Earth's clock.
fn pace(flag: &Flag, course: &Course) -> Vec2 {
    let c = course.map().physics.c;
    flag.velocity() * (c / c.hypot(flag.velocity().length()))
}

impl Scene {
    /// Shows the match, if `race` is one. It must be at the end of the tick that has been posed.
    pub(super) fn show_arena(&mut self, race: &Race, log: &EventLog) {
        let Some(arena) = race.arena() else { return };
        let so_far = log.events.partition_point(|(at, _)| at.0 <= self.time().0);
        let ahead = (race.tick().at(0.0).0 - self.time().0).max(0.0);
        let flags = arena.flags.iter().map(|&flag| FlagFigure {
            flag,
            position: flag.position() - pace(&flag, &self.course) * ahead,
        });
        self.set_arena(&arena.tally, flags.collect(), &log.events[..so_far]);
    }

    /// Follows a live match through a frame, in which it has moved on by `ticks`. The ships must have
    /// been moved first.
    pub(super) fn follow_arena(
        &mut self,
        news: &ArenaNews,
        own: Option<&OwnShip>,
        ticks: f64,
        elapsed: Duration,
    ) {
        let (Some(shown), Some(layout)) = (&self.arena, self.course.arena()) else { return };
        let predicted = own.and_then(|own| own.prediction().flag());
        let flags = std::iter::zip(&shown.flags, &news.arena.flags).map(|(drawn, &known)| {
            let flag = predicted.filter(|flag| flag.team == known.team).copied();
            let flag = flag.unwrap_or_else(|| self.flown_on(known, news));
            let pace = pace(&flag, &self.course);
            let target = flag.position() - pace * (1.0 - self.time().0.fract());
            let smoothed = smoothing::follow(drawn.position, pace * ticks, target, elapsed);
            let position = if (smoothed - target).length() < SNAP { smoothed } else { target };
            // Another pilot's pull on it is known only by where their ship has got to.
            let carrier = flag.carrier().and_then(|id| self.figures.get(id.index()));
            let position = carrier.map_or(position, |ship| {
                ship.position + (position - ship.position).capped(layout.flag.tether)
            });
            FlagFigure { flag, position }
        });
        self.set_arena(&news.arena.tally, flags.collect(), &news.events);
    }

    /// `flag`, fallen freely from the last news of it to the end of the tick that is shown.
    fn flown_on(&self, mut flag: Flag, news: &ArenaNews) -> Flag {
        if flag.state != FlagState::Home {
            self.skies.since(news.flags_at).all(|sky| flag.particle.step(&self.course, sky));
        }
        flag
    }

    fn set_arena(&mut self, tally: &Tally, flags: Vec<FlagFigure>, events: &[(EarthTime, Event)]) {
        for figure in &mut self.figures {
            figure.team = tally.team_of(figure.id);
        }
        let events = events[events.len().saturating_sub(EVENTS_SHOWN)..].to_vec();
        self.arena = Some(ArenaScene { tally: tally.clone(), flags, events });
    }

    /// Whether the viewer's own ship has a flag in tow.
    pub fn is_towing(&self) -> bool {
        self.arena.as_ref().zip(self.own).is_some_and(|(arena, own)| arena.towed_by(own).is_some())
    }
}
