//! A scene that follows a race over the network: predicted, flown on, and smoothed.

use std::time::Duration;

use latehome_net::Timestamp;
use latehome_shared::flight::{ShipId, Shot, Status};
use latehome_shared::outcome::Outcome;
use latehome_shared::prediction::Rival;
use latehome_shared::time::{EarthTime, TICKS_PER_SECOND, Tick, in_ticks};
use latehome_shared::vector::Vec2;

use super::skies::Skies;
use super::{Figure, Player, Pose, Scene, smoothing};
use crate::session::{Flight, News, OwnShip};

/// An error of more px than this is not smoothed: the ship is simply somewhere else.
pub(super) const SNAP: f64 = 150.0;

/// Shots that may be new, each with the tick at which it is known.
type Fired = Vec<(Shot, Tick)>;

/// How good the connection to the server is.
#[derive(Clone, Copy, Debug)]
pub struct LinkQuality {
    /// The time there and back.
    pub ping: Duration,
    /// The share of snapshots lately that never came. A spectator's isn't measured.
    pub loss: Option<f64>,
}

impl Scene {
    /// Everyone in `flight`, on the start line.
    pub fn new(flight: &Flight) -> Self {
        let (own, liveries) =
            (flight.own_ship().map(OwnShip::id), flight.liveries().iter().copied());
        let mut scene = Self::entered(flight.fleet(), flight.entrants(), liveries, own);
        // In a time attack, every ship but the first is the memory of a best run.
        let memories =
            scene.figures.iter_mut().skip(1).filter(|_| flight.course().mode().has_attempts());
        for player in memories.filter_map(|figure| figure.player.as_mut()) {
            player.ghost = true;
        }
        Self { occasion: flight.occasion(), ..scene }
    }

    /// Gives the ships of the warm-up `flight` to those whom the lobby or the tournament says have them.
    pub fn assign_warm_up_ships(&mut self, flight: &Flight, news: &News) {
        let members = news.lobby.iter().flat_map(|lobby| &lobby.pilots);
        let members = members.filter_map(|it| Some((it.warm_up?, &it.name, Some(it.livery))));
        let pilots =
            members.chain(news.warm_up_pilots.iter().map(|it| (it.ship, &it.name, it.livery)));
        for (figure, &usual) in self.figures.iter_mut().zip(flight.liveries()) {
            let pilot = pilots.clone().find(|&(ship, ..)| ship == figure.id);
            figure.player = pilot.map(|(_, name, livery)| Player {
                name: name.clone(),
                livery: livery.unwrap_or(usual),
                ghost: false,
            });
        }
    }

    /// Moves on to the frame at `now`. The session must have been given that time first.
    pub fn update(&mut self, flight: &Flight, now: Timestamp) {
        let elapsed = now.since(self.last_frame.replace(now).unwrap_or(now));
        let flown_until =
            self.reading.filter(|&last| last >= 0.0).map_or(0, |last| last as u32 + 1);
        let shown_before = self.time();
        (self.reading, self.cutoff) = (flight.reading(), flight.cutoff());
        let (ping, loss) =
            (flight.ping().unwrap_or_default(), flight.own_ship().map(|_| flight.loss()));
        self.link = Some(LinkQuality { ping, loss });
        let Some(reading) = self.reading.filter(|&reading| reading >= 0.0) else { return };
        self.skies.reach(Tick(reading as u32), &self.course);
        self.structures.follow(flight.structures(), reading, elapsed);

        let mut fired = Vec::new();
        for id in ShipId::all().take(self.figures.len()) {
            let jump = match flight.own_ship().filter(|own| own.id() == id) {
                Some(own) => self.follow_own(own, &mut fired),
                None => {
                    let jump = self.follow_rival(id, flight, &mut fired);
                    self.deflect(id, in_ticks(elapsed)).unwrap_or(jump)
                }
            };
            self.figures[id.index()].last_heard = flight.last_known(id);
            self.figures[id.index()].settle(flight.arrival(id), reading.fract(), jump, elapsed);
        }
        if let Some(news) = flight.arena() {
            self.follow_arena(news, flight.own_ship(), reading - shown_before.0, elapsed);
        }
        self.fly_shots(Tick(flown_until));
        fired.into_iter().for_each(|(shot, known)| self.fire(shot, known));
    }

    /// Takes the own ship from its prediction, and gives the jump that corrections have caused.
    fn follow_own(&mut self, own: &OwnShip, fired: &mut Fired) -> Vec2 {
        let after = *own.prediction().ship();
        let before = own.prediction().previous().map_or(after, |&(ship, _)| ship);
        self.figures[own.id().index()].pose = Pose { before, after, input: own.input() };
        fired.extend(own.shots().map(|shot| (shot, shot.born)));
        own.corrections() - std::mem::replace(&mut self.corrections, own.corrections())
    }

    /// Flies a rival on, takes in any news of it, and gives the jump that the news caused.
    fn follow_rival(&mut self, id: ShipId, flight: &Flight, fired: &mut Fired) -> Vec2 {
        let (share, fired_before) = (self.time().0.fract(), fired.len());
        let figure = &mut self.figures[id.index()];
        figure.fly_on(&self.skies, fired);
        let news = flight.sighting(id).filter(|&(tick, _)| figure.seen != Some(tick));
        let Some((tick, sighting)) = news else { return Vec2::ZERO };

        let expected = figure.pose.position(share);
        let has_let_go =
            figure.rival.input.trigger().is_some() && sighting.input().trigger().is_none();
        (figure.seen, figure.rival) = (Some(tick), Rival::seen(&self.fleet, tick, &sighting));
        figure.pose = Pose::still(figure.rival.ship, figure.rival.input);
        let mistaken = fired[fired_before..].partition_point(|(shot, _)| shot.born <= tick);
        fired.truncate(fired_before + mistaken);
        fired.extend(sighting.slug(tick, &self.course).map(|slug| (slug, tick)));
        figure.fly_on(&self.skies, fired);
        let jump = figure.pose.position(share) - expected;
        if has_let_go {
            self.cease_fire(id, tick);
        }
        jump
    }
}

impl Figure {
    /// Flies a rival to the end of the latest sky.
    fn fly_on(&mut self, skies: &Skies, fired: &mut Fired) {
        for sky in skies.since(self.rival.tick) {
            self.pose.before = self.rival.ship;
            fired.extend(self.rival.step(sky).map(|shot| (shot, shot.born)));
            self.pose.after = self.rival.ship;
        }
    }

    /// Moves it to `share` of the way through its pose, with the `jump` smoothed.
    fn settle(&mut self, arrival: Option<Outcome>, share: f64, jump: Vec2, elapsed: Duration) {
        let (was_flying, target) = (self.ship.status == Status::Flying, self.pose.position(share));
        let motion = target - std::mem::replace(&mut self.target, target) - jump;
        (self.ship, self.input, self.arrival) = (self.pose.before, self.pose.input, arrival);
        if let (Status::Home(at), Some(Outcome::Finished { earth, .. })) =
            (&mut self.ship.status, arrival)
        {
            // A sighting says that a rival is home, but not since when.
            *at = EarthTime(earth.seconds() * f64::from(TICKS_PER_SECOND));
        }
        let smoothed = smoothing::follow(self.position, motion, target, elapsed);
        let has_respawned = !was_flying && self.ship.status == Status::Flying;
        let is_near = (smoothed - target).length() < SNAP;
        self.position = if is_near && !has_respawned { smoothed } else { target };
    }
}
