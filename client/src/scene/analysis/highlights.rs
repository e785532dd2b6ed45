//! What a commentator would shout about. A live race and its replay are watched in the same way.

use latehome_shared::arena::Event;
use latehome_shared::flight::{Hazard, ShipId, Status};
use latehome_shared::map::{BodyKind, Course, Team};
use latehome_shared::names;
use latehome_shared::outcome::Outcome;
use latehome_shared::time::{EarthTime, TICKS_PER_SECOND};

use crate::scene::{ArenaScene, Figure, Flyby, FlybyWatch, Scene};

const SECOND: f64 = TICKS_PER_SECOND as f64;
/// The pack is too close for there to be a leader until this many ticks have gone.
const SCRAMBLE: f64 = 3.0 * SECOND;
/// A lead counts once it has been held for this many ticks.
const HELD: f64 = 0.6 * SECOND;
/// A flyby is worth naming if it gains this share of c, and ends at this share.
const GREAT_GAIN: f64 = 0.12;
const GREAT_SPEED: f64 = 0.6;
/// A flyby is known only as it ends, about this many ticks after its closest point.
const FLYBY_LAG: f64 = 30.0;
/// A crash is news if the ship was in one of this many first places.
const FRONT_RUNNERS: usize = 3;
/// A highlight that is more ticks old than this is no longer news.
const FRESH: f64 = 2.5 * SECOND;
/// Kills that come within this many ticks of each other make a streak.
const STREAK: f64 = 5.0 * SECOND;

/// Something that one pilot did, or had happen to them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Highlight {
    /// When it was at its height.
    pub at: EarthTime,
    /// Whose it is.
    pub ship: ShipId,
    /// What it was.
    pub feat: Feat,
}

/// The kinds of highlight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feat {
    /// The ship took the lead.
    Lead {
        /// The ship that lost it.
        from: ShipId,
    },
    /// The ship came out of a flyby much faster than it went in.
    Flyby {
        /// The speed that it gained, as a share of c.
        gain: f64,
        /// The speed that it came out with, as a share of c.
        speed: f64,
    },
    /// A ship near the front was wrecked.
    Crash {
        /// Its place at the time.
        place: usize,
        /// What wrecked it.
        by: Hazard,
    },
    /// The ship was the first home.
    Win,
    /// The ship wrecked an enemy.
    Kill {
        /// The enemy.
        victim: ShipId,
        /// What wrecked the enemy in the end.
        by: Hazard,
        /// How many it has wrecked in quick succession, with this one.
        streak: u32,
    },
    /// The ship brought the enemy's flag home.
    Capture {
        /// The team that scored.
        team: Team,
    },
}

impl Highlight {
    /// The highlight in a few words.
    pub fn caption(&self, scene: &Scene) -> String {
        let name =
            |id: ShipId| names::short(scene.figures().get(id.index()).map_or("", Figure::name));
        let pilot = name(self.ship);
        const HOLE: Hazard = Hazard::Body(BodyKind::BlackHole);
        match self.feat {
            Feat::Lead { from } => format!("{pilot} takes the lead from {}", name(from)),
            Feat::Flyby { speed, .. } => {
                format!("{pilot} slingshots to {:.0}% of light speed", (100.0 * speed).min(99.0))
            }
            Feat::Crash { by: HOLE, .. } => format!("A black hole swallows {pilot}"),
            Feat::Crash { place: 1, .. } => format!("{pilot} crashes out of the lead"),
            Feat::Crash { .. } => format!("{pilot} crashes"),
            Feat::Win if scene.course.mode().has_attempts() => format!("{pilot}'s fastest run"),
            Feat::Win => format!("{pilot} is first home"),
            Feat::Kill { streak: streak @ 2.., .. } => format!("{pilot} gets {streak} in a row"),
            Feat::Kill { victim, by: HOLE, .. } => {
                format!("{pilot} sends {} down a black hole", name(victim))
            }
            Feat::Kill { victim, by: Hazard::Ship(_), .. } => {
                format!("{pilot} rams {}", name(victim))
            }
            Feat::Kill { victim, .. } => format!("{pilot} shoots down {}", name(victim)),
            Feat::Capture { .. } => format!("{pilot} brings the flag home"),
        }
    }

    /// How much a room would enjoy it. A plain kill is worth 1.
    pub fn worth(&self) -> f64 {
        let is_a_hole = |by| f64::from(by == Hazard::Body(BodyKind::BlackHole));
        match self.feat {
            Feat::Win => 1.0,
            Feat::Lead { .. } => 2.5,
            Feat::Flyby { gain, .. } => 8.0 * gain,
            Feat::Crash { place, by } => (2.0 + is_a_hole(by)) / place as f64,
            Feat::Kill { by, streak, .. } => f64::from(streak) + 1.5 * is_a_hole(by),
            Feat::Capture { .. } => 5.0,
        }
    }
}

/// Watches every ship of a scene for highlights. Time must only go forwards.
#[derive(Debug, Default)]
pub struct Highlights {
    /// The highlights so far, in the order that they were noticed.
    pub found: Vec<Highlight>,
    ships: Vec<ShipWatch>,
    leader: Option<ShipId>,
    /// The ship that is in front, and since when.
    in_front: Option<(ShipId, EarthTime)>,
    is_won: bool,
    /// When the latest of a match's events that has been taken in was shown.
    heard_until: f64,
}

#[derive(Debug, Default)]
struct ShipWatch {
    flybys: FlybyWatch,
    /// The ship's place when it was last seen, unless it wasn't flying then.
    place: Option<usize>,
    /// The ship's streak of kills, and when that was last added to.
    streak: u32,
    killed_at: f64,
}

impl Highlights {
    /// Catches up with `scene`, whose ships are in this `order`. Only the bodies in `shown` count.
    pub fn update(&mut self, scene: &Scene, shown: &Course, order: &[(usize, ShipId)]) {
        self.ships.resize_with(scene.figures().len(), ShipWatch::default);
        if let Some(arena) = &scene.arena {
            return self.watch_match(arena);
        }
        let is_contender = |id| scene.figure(id).player.as_ref().is_some_and(|it| !it.ghost);
        let mut contenders = order.iter().copied().filter(|&(_, id)| is_contender(id)).peekable();
        if let Some(&(_, first)) = contenders.peek() {
            self.watch_front(scene, scene.figure(first));
        }
        contenders.for_each(|(place, id)| self.watch_ship(scene, shown, scene.figure(id), place));
    }

    /// The worthiest highlight that is still fresh at `now`. It and all the others are then forgotten.
    pub fn take_news(&mut self, now: EarthTime) -> Option<Highlight> {
        let fresh =
            self.found.drain(..).filter(|it| now.0 < it.at.0 + FRESH || it.feat == Feat::Win);
        fresh.max_by_key(|it| (it.feat == Feat::Win, (100.0 * it.worth()) as u32))
    }

    fn watch_front(&mut self, scene: &Scene, first: &Figure) {
        let (now, ship) = (scene.time(), first.id);
        if self.is_won {
            return;
        } else if let Some(Outcome::Finished { earth, .. }) = first.arrival {
            self.is_won = true;
            let at = EarthTime(earth.seconds() * SECOND);
            return self.found.push(Highlight { at, ship, feat: Feat::Win });
        }
        if now.0 < SCRAMBLE {
            return;
        }
        self.in_front.take_if(|&mut (id, _)| id != ship);
        let &mut (_, since) = self.in_front.get_or_insert((ship, now));
        // The runs of a time attack were never flown together, so nobody passed anybody.
        if now.0 >= since.0 + HELD
            && let Some(from) = self.leader.replace(ship).filter(|&from| from != ship)
            && !scene.course.mode().has_attempts()
        {
            self.found.push(Highlight { at: since, ship, feat: Feat::Lead { from } });
        }
    }

    fn watch_ship(&mut self, scene: &Scene, shown: &Course, figure: &Figure, place: usize) {
        let (now, watch) = (scene.time(), &mut self.ships[figure.id.index()]);
        let mut note = |at, feat| self.found.push(Highlight { at, ship: figure.id, feat });
        watch.flybys.update(scene, shown, figure);
        if let Some(Flyby { gain: gain @ GREAT_GAIN.., .. }) = watch.flybys.latest.take()
            && let (_, speed @ GREAT_SPEED..) = scene.pace(figure)
        {
            note(EarthTime(now.0 - FLYBY_LAG), Feat::Flyby { gain, speed });
        }
        let is_flying = figure.ship.status == Status::Flying;
        let before = std::mem::replace(&mut watch.place, is_flying.then_some(place));
        if let (Status::Wrecked { by, .. }, Some(place @ ..=FRONT_RUNNERS)) =
            (figure.ship.status, before)
            && !matches!(by, Hazard::Pilot(_))
        {
            note(now, Feat::Crash { place, by });
        }
    }

    fn watch_match(&mut self, arena: &ArenaScene) {
        let heard_until = self.heard_until;
        for &(at, event) in arena.events.iter().filter(|(at, _)| at.0 > heard_until) {
            self.heard_until = at.0;
            let (ship, feat) = match event {
                Event::Death { victim, by, blow: Some(blow) } => {
                    let Some(killer) = self.ships.get_mut(blow.by.index()) else { continue };
                    let goes_on = at.0 <= killer.killed_at + STREAK;
                    killer.streak = if goes_on { killer.streak + 1 } else { 1 };
                    killer.killed_at = at.0;
                    (blow.by, Feat::Kill { victim, by, streak: killer.streak })
                }
                Event::Captured { flag, by } if by.index() < self.ships.len() => {
                    (by, Feat::Capture { team: flag.other() })
                }
                _ => continue,
            };
            self.found.push(Highlight { at, ship, feat });
        }
    }
}
