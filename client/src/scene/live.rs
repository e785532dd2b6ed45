//! A scene that follows a race over the network: predicted, flown on, and smoothed.

use latehome_net::Timestamp;
use latehome_net::wire::LobbyView;
use latehome_shared::flight::Status;
use latehome_shared::race::Outcome;
use latehome_shared::time::{EarthTime, TICKS_PER_SECOND, Tick};
use latehome_shared::vector::Vec2;

use super::track::{Skies, Track};
use super::{Figure, Player, Scene, smoothing};
use crate::session::{Flight, OwnShip};

/// An error of more px than this is not smoothed: the ship is simply somewhere else.
const SNAP: f64 = 150.0;

impl Scene {
    /// Everyone in `flight`, on the start line.
    pub fn new(flight: &Flight) -> Self {
        let players = std::iter::zip(flight.entrants(), flight.liveries())
            .map(|(entrant, &livery)| Player { name: entrant.name.clone(), livery, ghost: false });
        let own = flight.cockpit().map(OwnShip::id);
        Self { occasion: flight.occasion(), ..Self::staged(flight.fleet().clone(), players, own) }
    }

    /// Gives the warm-up's ships to those whom `lobby` says have them.
    pub fn recast(&mut self, lobby: &LobbyView) {
        for figure in &mut self.figures {
            let member = lobby.pilots.iter().find(|member| member.warm_up == Some(figure.id));
            figure.player =
                member.map(|m| Player { name: m.name.clone(), livery: m.livery, ghost: false });
        }
    }

    /// Moves on to the frame at `now`. The session must have been given that time first.
    pub fn update(&mut self, flight: &Flight, now: Timestamp) {
        let elapsed = now.since(self.last_frame.replace(now).unwrap_or(now));
        (self.reading, self.cutoff) = (flight.reading(), flight.cutoff());
        let Some(reading) = self.reading.filter(|&reading| reading >= 0.0) else { return };
        let share = reading.fract();
        self.skies.reach(Tick(reading as u32), &self.course);

        self.tracers.follow(flight.gunfire(), &self.skies, &self.course);
        for figure in &mut self.figures {
            let was_flying = figure.ship.status == Status::Flying;
            let jump = match flight.cockpit().filter(|cockpit| cockpit.id() == figure.id) {
                Some(cockpit) => {
                    figure.track = own_track(cockpit);
                    cockpit.corrections()
                        - std::mem::replace(&mut self.corrections, cockpit.corrections())
                }
                None => fly_rival(figure, flight, &self.skies, share),
            };
            let target = figure.track.pose.position(share);
            let motion = target - std::mem::replace(&mut figure.target, target) - jump;
            (figure.ship, figure.input) = (figure.track.pose.before, figure.track.pose.input);
            figure.arrival = flight.arrival(figure.id);
            if let (Status::Home(at), Some(Outcome::Finished { earth, .. })) =
                (&mut figure.ship.status, figure.arrival)
            {
                // A sighting says that a rival is home, but not since when.
                *at = EarthTime(earth.seconds() * f64::from(TICKS_PER_SECOND));
            }
            let smoothed = smoothing::follow(figure.position, motion, target, elapsed);
            let respawned = !was_flying && figure.ship.status == Status::Flying;
            let near = (smoothed - target).length() < SNAP;
            figure.position = if near && !respawned { smoothed } else { target };
        }
    }
}

/// Flies a rival on, takes in any news of it, and gives the jump that the news caused.
fn fly_rival(figure: &mut Figure, flight: &Flight, skies: &Skies, share: f64) -> Vec2 {
    let course = flight.fleet().course_of(figure.id);
    figure.track.fly(course, skies);
    let expected = figure.track.pose.position(share);
    if let Some((tick, sighting)) = flight.sighting(figure.id)
        && figure.seen.replace(tick) != Some(tick)
    {
        figure.track = Track::new(tick, sighting.ship(tick, course), sighting.input());
        figure.track.fly(course, skies);
    }
    figure.track.pose.position(share) - expected
}

fn own_track(cockpit: &OwnShip) -> Track {
    let prediction = cockpit.prediction();
    let mut track = Track::new(prediction.tick(), *prediction.ship(), cockpit.input());
    track.pose.before = prediction.previous().map_or(track.pose.after, |&(ship, _)| ship);
    track
}
