//! A race on the screen: its scene, and the camera and scenery that go with it.

use std::sync::Arc;
use std::time::Instant;

use latehome_shared::flight::{Sky, Status};
use latehome_shared::map::Course;
use latehome_shared::race::ShipId;
use latehome_shared::time::Tick;

use super::camera::Camera;
use super::canvas::Canvas;
use super::effects::Looks;
use super::ships::Painter;
use super::space;
use crate::scene::{Figure, Preview, Scene};
use crate::session::{Cockpit, Flight};

/// How many ticks the camera stays with a ship whose race has ended.
const LINGER: f64 = 100.0;

pub(super) struct RaceView {
    course: Arc<Course>,
    pub(super) scene: Scene,
    pub(super) camera: Camera,
    /// The ships from first to last, with their places.
    pub(super) order: Vec<(usize, ShipId)>,
    /// The ship that the camera follows.
    subject: Option<ShipId>,
    looks: Vec<Looks>,
    preview: Option<Preview>,
    last_frame: Option<Instant>,
}

impl RaceView {
    pub(super) fn new(flight: &Flight) -> Self {
        let course = flight.course().clone();
        Self {
            scene: Scene::new(flight),
            camera: Camera::at_start(&course),
            order: Vec::new(),
            subject: flight.cockpit().map(Cockpit::id),
            looks: vec![Looks::facing(course.axis()); flight.entrants().len()],
            preview: None,
            last_frame: None,
            course,
        }
    }

    /// Every briefing makes a course of its own, even for the same map.
    pub(super) fn shows(&self, flight: &Flight) -> bool {
        Arc::ptr_eq(&self.course, flight.course())
    }

    pub(super) fn subject(&self) -> Option<&Figure> {
        self.subject.map(|id| &self.scene.figures()[id.index()])
    }

    pub(super) fn update(&mut self, flight: &Flight, now: Instant) {
        let elapsed = now - self.last_frame.replace(now).unwrap_or(now);
        self.scene.update(flight, now);
        self.order = self.scene.order(flight);
        for (looks, figure) in self.looks.iter_mut().zip(self.scene.figures()) {
            looks.update(figure, self.scene.time(), elapsed);
        }
        self.choose_subject(flight);
        if let Some(&figure) = self.subject() {
            self.camera.follow(&figure, &self.course, elapsed);
        }
        self.preview = flight.cockpit().filter(|_| flight.results().is_none()).map(|cockpit| {
            let prediction = cockpit.prediction();
            Preview::of(*prediction.ship(), &self.course, prediction.sky().clone())
        });
    }

    /// Your own ship until its race has ended, and then the best of those still flying.
    fn choose_subject(&mut self, flight: &Flight) {
        let is_worth_watching = |figure: &Figure| match figure.ship.status {
            _ if !figure.ship.is_done(&self.course) => true,
            Status::Home(since) => {
                self.scene.time().0 < since.0 + LINGER
                    && Some(figure.id) == flight.cockpit().map(Cockpit::id)
            }
            Status::Wrecked { during, .. } => self.scene.time().0 < during.at(LINGER).0,
            Status::Flying => true,
        };
        let own = flight.cockpit().map(Cockpit::id);
        let mut candidates = own.into_iter().chain(self.order.iter().map(|&(_, id)| id));
        self.subject = candidates
            .find(|id| is_worth_watching(&self.scene.figures()[id.index()]))
            .or(self.subject);
    }

    /// How fast the subject's clock runs, beside Earth's.
    pub(super) fn clock_rate(&self, figure: &Figure) -> f64 {
        match self.scene.sky() {
            Some(sky) => figure.ship.clock_rate(&self.course, sky),
            None => figure.ship.clock_rate(&self.course, &Sky::at(&self.course, Tick(0))),
        }
    }

    pub(super) fn draw(&self, canvas: &Canvas, flight: &Flight) {
        let (time, own) = (self.scene.time(), flight.cockpit().map(Cockpit::id));
        space::draw(canvas, &self.camera, &self.course, time);
        if flight.results().is_some() {
            return;
        }
        let painter = Painter { canvas, camera: &self.camera, course: &self.course, time };
        let ships = || self.scene.figures().iter().zip(&self.looks);
        ships().for_each(|(figure, looks)| painter.trail(figure, looks));
        self.preview.iter().for_each(|preview| painter.preview(preview));
        let (mine, rivals): (Vec<_>, Vec<_>) =
            ships().partition(|(figure, _)| Some(figure.id) == own);
        let mut labels = Vec::new();
        for &(figure, looks) in &rivals {
            painter.ship(figure, looks, false);
        }
        for &(figure, _) in rivals.iter().filter(|_| time.0 > 0.0) {
            painter.label(figure, &flight.entrants()[figure.id.index()].name, &mut labels);
        }
        for (figure, looks) in mine {
            painter.ship(figure, looks, true);
        }
    }
}
