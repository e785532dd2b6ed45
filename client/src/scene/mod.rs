//! What to draw of a race at one instant. It reads a session's flight, and never changes it.

mod preview;
pub mod smoothing;
mod track;

use std::time::Instant;

use latehome_shared::flight::{Input, Ship, Sky, Status};
use latehome_shared::race::{Outcome, ShipId};
use latehome_shared::time::{EarthTime, TICKS_PER_SECOND, Tick};
use latehome_shared::vector::Vec2;

pub use preview::{PREVIEW_TICKS, Preview};
use track::{Skies, Track};

use crate::session::{Cockpit, Flight};

/// An error of more px than this is not smoothed: the ship is simply somewhere else.
const SNAP: f64 = 150.0;

/// One ship, as it is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    /// Which.
    pub id: ShipId,
    /// Where to draw it.
    pub position: Vec2,
    /// Its state as the tick began. For a rival that is an estimate, with no clock.
    pub ship: Ship,
    /// What its pilot is doing.
    pub input: Input,
    /// Where it was believed to be in the last frame, before smoothing.
    target: Vec2,
    track: Track,
    /// The tick of the news that the track was flown from.
    seen: Option<Tick>,
}

/// Every ship of one race, moving smoothly.
#[derive(Debug)]
pub struct Scene {
    figures: Vec<Figure>,
    time: EarthTime,
    skies: Skies,
    last_frame: Option<Instant>,
    /// The cockpit's corrections as of the last frame.
    corrections: Vec2,
}

impl Scene {
    /// Everyone on the start line.
    pub fn new(flight: &Flight) -> Self {
        let (ship, input) = (Ship::at_start(flight.course()), Input::COAST);
        let (position, track) = (ship.position, Track::new(Tick(0), ship, input));
        let figure = |id| Figure { id, position, ship, input, target: position, track, seen: None };
        Self {
            figures: ShipId::all().take(flight.entrants().len()).map(figure).collect(),
            time: EarthTime(0.0),
            skies: Skies::default(),
            last_frame: None,
            corrections: Vec2::ZERO,
        }
    }

    /// The ships, in the order of their ids.
    pub fn figures(&self) -> &[Figure] {
        &self.figures
    }

    /// The moment shown. It stays at 0 through the countdown.
    pub fn time(&self) -> EarthTime {
        self.time
    }

    /// The sky of that moment's tick, once the race has started.
    pub fn sky(&self) -> Option<&Sky> {
        self.skies.latest()
    }

    /// The ships from first to last, as they stand, with their places.
    pub fn order(&self, flight: &Flight) -> Vec<(usize, ShipId)> {
        let rank = |figure: &Figure| {
            let left = flight.course().distance_left(figure.position);
            flight
                .arrival(figure.id)
                .unwrap_or(Outcome::Unfinished { distance_left: left as u64 })
                .rank()
        };
        let mut ranked: Vec<_> =
            self.figures.iter().map(|figure| (rank(figure), figure.id)).collect();
        ranked.sort();
        let place = |rank| ranked.partition_point(|(other, _)| other < rank) + 1;
        ranked.iter().map(|(rank, id)| (place(rank), *id)).collect()
    }

    /// Moves on to the frame at `now`. The session must have been given that time first.
    pub fn update(&mut self, flight: &Flight, now: Instant) {
        let elapsed = now.saturating_duration_since(self.last_frame.replace(now).unwrap_or(now));
        let Some(reading) = flight.reading().filter(|&reading| reading >= 0.0) else { return };
        let (course, share) = (flight.course(), reading.fract());
        self.time = EarthTime(reading);
        self.skies.reach(Tick(reading as u32), course);

        for figure in &mut self.figures {
            let was_flying = figure.ship.status == Status::Flying;
            let jump = match flight.cockpit().filter(|cockpit| cockpit.id() == figure.id) {
                Some(cockpit) => {
                    figure.track = own_track(cockpit);
                    cockpit.corrections()
                        - std::mem::replace(&mut self.corrections, cockpit.corrections())
                }
                None => {
                    figure.track.fly(course, &self.skies);
                    let expected = figure.track.position(share);
                    if let Some((tick, sighting)) = flight.sighting(figure.id)
                        && figure.seen.replace(tick) != Some(tick)
                    {
                        figure.track =
                            Track::new(tick, sighting.ship(tick, course), sighting.input());
                        figure.track.fly(course, &self.skies);
                    }
                    figure.track.position(share) - expected
                }
            };
            let target = figure.track.position(share);
            let motion = target - std::mem::replace(&mut figure.target, target) - jump;
            (figure.ship, figure.input) = (figure.track.before, figure.track.input);
            if let (Status::Home(at), Some(Outcome::Finished { earth, .. })) =
                (&mut figure.ship.status, flight.arrival(figure.id))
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

fn own_track(cockpit: &Cockpit) -> Track {
    let prediction = cockpit.prediction();
    let mut track = Track::new(prediction.tick(), *prediction.ship(), cockpit.input());
    track.before = prediction.previous().map_or(track.after, |&(ship, _)| ship);
    track
}
