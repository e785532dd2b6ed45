//! A race on the screen: its scene, and the camera and scenery that go with it.

mod camera;
mod dashboard;
mod dust;
mod fight;
mod graphics;
mod hud;
mod looks;
mod minimap;
mod overlay;
mod ships;
pub(crate) mod sky;
mod space;
mod standings;
mod terrain;

use std::sync::Arc;
use std::time::Duration;

use latehome_net::wire::Occasion;
use latehome_shared::flight::{Ship, Status};
use latehome_shared::map::{BodyKind, Course, Landmark};
use latehome_shared::race::ShipId;
use macroquad::prelude::Vec2;

use camera::{Camera, flat};
pub(crate) use dashboard::fuel as draw_fuel;
pub use graphics::Graphics;
pub(crate) use hud::what_was_hit;
use looks::Looks;
pub(crate) use minimap::Minimap;
use ships::Painter;
pub(crate) use sky::lens_material;

use crate::scene::scenery::{HeightMap, Particles};
use crate::scene::{Coach, Figure, FlybyWatch, Lesson, Preview, Scene, SpectatorCamera, Splits};
use crate::session::FlightView;
use crate::sound::{Cue, Sound};
use crate::ui::canvas::Canvas;

/// Specks of dust, with effects low and high.
const DUST: (usize, usize) = (300, 2500);
/// A change of proper velocity of more than this in a tick is heard as a knock.
const KNOCK: f64 = 0.7;
/// The most rivals that are marked at the edge of the window.
const MARKERS: usize = 8;
/// The share of the window's height that the lobby's side panel is wide.
const SIDE_PANEL: f64 = 0.56;

/// One scene, and all that is needed to show it.
pub struct RaceView {
    /// What is shown. Bring it up to date, and then call [`RaceView::update`].
    pub scene: Scene,
    /// The dust and the comets.
    pub particles: Particles,
    pub(crate) director: SpectatorCamera,
    /// The ships from first to last, with their places.
    pub(crate) order: Vec<(usize, ShipId)>,
    pub(crate) contours: bool,
    pub(crate) debug: bool,
    /// The course as the viewer flies it, without whatever is hidden. Nothing that is drawn may use any other.
    shown: Arc<Course>,
    camera: Camera,
    subject: Option<ShipId>,
    looks: Vec<Looks>,
    preview: Option<Preview>,
    heights: HeightMap,
    splits: Splits,
    flybys: FlybyWatch,
    coach: Coach,
    frame_time: Duration,
    /// The reading and the subject in the frame before, for telling what has just happened.
    before: (f64, Option<Figure>),
}

/// Where a line from `from` along `way` meets the box from `min` to `max`.
fn edge_towards(from: Vec2, way: Vec2, min: Vec2, max: Vec2) -> Vec2 {
    let from = from.min(max).max(min);
    let room = Vec2::select(way.cmpgt(Vec2::ZERO), max - from, from - min);
    from + way * (room.max(Vec2::splat(1e-3)) / way.abs().max(Vec2::splat(1e-9))).min_element()
}

impl RaceView {
    /// Of `scene`, from its start.
    pub fn new(scene: Scene, graphics: Graphics) -> Self {
        let course = scene.own_figure().map_or(&scene.course, |own| &own.course).clone();
        Self {
            particles: Particles::new(if graphics.low_effects { DUST.0 } else { DUST.1 }),
            director: SpectatorCamera::default(),
            order: Vec::new(),
            contours: false,
            debug: false,
            shown: if scene.occasion == Occasion::Nightmare {
                Arc::new(course.without_holes())
            } else {
                course.clone()
            },
            camera: Camera::at_start(&course),
            subject: None,
            looks: vec![
                Looks::facing(latehome_shared::vector::vec2(1.0, 0.0));
                scene.figures().len()
            ],
            preview: None,
            heights: HeightMap::default(),
            splits: Splits::default(),
            flybys: FlybyWatch::default(),
            coach: Coach::default(),
            frame_time: Duration::ZERO,
            before: (f64::MIN, None),
            scene,
        }
    }

    fn subject(&self) -> Option<&Figure> {
        self.subject.map(|id| self.scene.figure(id))
    }

    /// Where the viewer's own ship is on the canvas.
    pub(crate) fn own_place(&self, canvas: &Canvas) -> Vec2 {
        self.scene
            .own_figure()
            .map_or(canvas.size / 2.0, |own| self.camera.place(own.position, canvas))
    }

    /// Moves everything on to match the scene. `elapsed` is real time, which goes on in a pause.
    pub fn update(&mut self, elapsed: Duration) {
        let (scene, time) = (&self.scene, self.scene.time());
        self.frame_time = self.frame_time.mul_f64(0.9) + elapsed / 10;
        self.order = scene.order();
        self.looks
            .iter_mut()
            .zip(scene.figures())
            .for_each(|(looks, figure)| looks.update(figure, time, elapsed));
        self.subject = self.director.subject(scene, &self.order);
        match (scene.occasion, scene.course.map().bounds, self.subject.map(|id| scene.figure(id))) {
            (Occasion::WarmUp, Some(bounds), _) => self.camera.frame(&bounds, SIDE_PANEL),
            (_, _, Some(subject)) => {
                let ticks = (time.0 - self.before.0.max(0.0)).abs();
                self.camera.follow(subject, &scene.course, elapsed, ticks);
                self.flybys.update(scene, &self.shown, subject);
                self.splits.update(scene);
            }
            _ => {}
        }
        self.preview = scene.preview(&self.shown);
        self.heights.update(&self.shown, time, self.camera.centre);
        self.particles
            .step(&self.heights, (time.0 - self.before.0.max(0.0)).clamp(0.0, 5.0) as f32);
    }

    /// Ends a frame, and plays whatever has happened in it.
    pub(crate) fn listen(&mut self, sound: &mut Sound) {
        let (Some(now), subject) = (self.scene.reading, self.subject()) else { return };
        let (then, before) = &self.before;
        if now > *then
            && now < 5.0
            && hud::seconds(now).floor() != hud::seconds(*then).floor()
            && self.scene.occasion != Occasion::WarmUp
        {
            sound.cues.push(if now < 0.0 { Cue::Count } else { Cue::Go });
        }
        if let Some((subject, before)) =
            subject.zip(before.as_ref()).filter(|(a, b)| a.id == b.id && now > *then)
        {
            let (ship, rules) = (&subject.ship, &subject.course.map().ship);
            match (before.ship.status, ship.status) {
                (Status::Flying, Status::Wrecked { .. }) => sound.cues.push(Cue::Crash),
                (Status::Flying, Status::Home(_)) => sound.cues.push(Cue::Arrival),
                (_, Status::Flying) => {
                    sound.thrust =
                        subject.input.thrust().length() as f32 * ships::supply(ship, rules)
                }
                _ => {}
            }
            sound.cues.extend((ship.boost_wait > before.ship.boost_wait).then_some(Cue::Boost));
            let reload = |ship: &Ship| ship.body.map_or(0, |body| body.reload);
            let beam = subject.course.map().weapons.beam.reload;
            sound.cues.extend((reload(ship) > reload(&before.ship).max(beam)).then_some(Cue::Shot));
            sound.thrust +=
                if (1..=beam).contains(&reload(ship)) && subject.input.trigger().is_some() {
                    0.5
                } else {
                    0.0
                };
            let is_in_reach = subject.course.is_fight() || subject.course.ground().is_some();
            let was_knocked = before.ship.status == ship.status
                && (ship.velocity - before.ship.velocity).length() > KNOCK * (now - then).max(1.0);
            sound.cues.extend((is_in_reach && was_knocked).then_some(Cue::Knock));
            let flyby = self
                .flybys
                .latest
                .filter(|flyby| flyby.ended.0 > *then && flyby.gain >= hud::NOTABLE_FLYBY);
            sound.cues.extend(flyby.map(|_| Cue::Flyby));
        }
        self.end_frame();
    }

    /// Ends a frame in silence.
    pub fn end_frame(&mut self) {
        self.before = (self.scene.reading.unwrap_or(f64::MIN), self.subject().cloned());
    }

    /// What a first-timer should be told now.
    pub(crate) fn lesson(&mut self) -> Option<Lesson> {
        let doomed = self
            .preview
            .as_ref()
            .is_some_and(|preview| matches!(preview.end, Status::Wrecked { .. }));
        self.coach.advise(&self.scene, &self.shown, doomed, self.flybys.latest)
    }

    /// The course alone, as a backdrop.
    pub(crate) fn draw_course(&self, canvas: &Canvas, graphics: Graphics) {
        let (time, scale) = (self.scene.time(), self.camera.scale(canvas));
        let holes = self.shown.masses().iter().filter(|mass| {
            graphics.lensing && mass.landmark == Landmark::Body(BodyKind::BlackHole)
        });
        let shadows = holes.map(|hole| {
            (
                self.camera.place(hole.position(time), canvas),
                (hole.radius + self.shown.map().ship.radius) as f32 * scale,
            )
        });
        sky::draw(canvas, flat(self.camera.centre), !graphics.low_effects, shadows);
        if self.contours {
            dust::contours(canvas, &self.camera, &self.heights);
        }
        dust::draw(canvas, &self.camera, &self.heights, &self.particles);
        terrain::draw(canvas, &self.camera, &self.shown);
        space::draw(canvas, &self.camera, &self.shown, time, graphics);
    }

    /// The course, the ships and, in a race, the instruments. `flight` is for the debug overlay.
    pub fn draw(&self, canvas: &Canvas, graphics: Graphics, flight: Option<&FlightView>) {
        self.draw_course(canvas, graphics);
        let scene = &self.scene;
        let painter = Painter {
            canvas,
            camera: &self.camera,
            course: &self.shown,
            fleet: &scene.fleet,
            time: scene.time(),
        };
        let ships = || {
            scene.figures().iter().zip(&self.looks).filter(|(figure, _)| figure.player.is_some())
        };
        ships().for_each(|(figure, looks)| painter.trail(figure, looks));
        self.preview.iter().for_each(|preview| painter.preview(preview));

        painter.shots(scene);
        let star = scene.own.filter(|_| scene.occasion == Occasion::WarmUp).or(self.subject);
        let (stars, mut rivals): (Vec<_>, Vec<_>) =
            ships().partition(|(figure, _)| Some(figure.id) == star);
        rivals.iter().for_each(|(figure, looks)| painter.ship(figure, looks, false));
        let mut labels = Vec::new();
        let named = stars.iter().filter(|(figure, _)| Some(figure.id) != scene.own).chain(&rivals);
        named
            .filter(|_| scene.time().0 > 0.0)
            .for_each(|(figure, _)| painter.label(figure, &mut labels));
        for (figure, looks) in stars {
            painter.ship(figure, looks, true);
            let gap = |rival: &Figure| (rival.position - figure.position).length();
            rivals
                .retain(|(rival, _)| !canvas.shows(self.camera.place(rival.position, canvas), 0.0));
            rivals.sort_by(|a, b| gap(a.0).total_cmp(&gap(b.0)));
            rivals.iter().take(MARKERS).for_each(|(rival, _)| {
                painter.marker(rival, self.camera.place(figure.position, canvas))
            });
        }
        ships().for_each(|(figure, _)| painter.condition(figure));
        if scene.occasion != Occasion::WarmUp {
            hud::draw(canvas, self);
        }
        if self.debug {
            overlay::draw(canvas, self, flight, self.frame_time);
        }
    }
}
