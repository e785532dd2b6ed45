//! A race on the screen: its scene, and the camera, scenery and instruments that go with it.

mod bodies;
mod camera;
mod debug;
mod dust;
mod fight;
mod graphics;
mod hud;
mod labels;
mod looks;
mod minimap;
mod ships;
pub(crate) mod sky;
mod sounds;
mod terrain;

use std::sync::Arc;
use std::time::Duration;

use latehome_net::wire::Occasion;
use latehome_shared::flight::Status;
use latehome_shared::map::{BodyKind, Course, Landmark};
use latehome_shared::race::ShipId;
use macroquad::prelude::{Rect, Vec2};

use camera::{Camera, PILOTS_LEAD, Projection, WATCHERS_LEAD};
pub use graphics::Graphics;
use hud::Hud;
pub(crate) use hud::{Controls, HudLayout, fuel_gauge, what_was_hit};
use looks::Looks;
pub(crate) use minimap::Minimap;
use ships::Painter;

use crate::scene::scenery::{HeightMap, Particles};
use crate::scene::{Coach, Figure, FlybyWatch, Lesson, Preview, Scene, SpectatorCamera, Splits};
use crate::session::FlightView;
use crate::ui::canvas::Canvas;
use crate::ui::layout::Area;
use crate::ui::turn::Turn;

/// Specks of dust, with effects low and high.
const LITTLE_DUST: usize = 300;
const MUCH_DUST: usize = 2500;

/// One scene, and all that is needed to show it.
pub struct RaceView {
    /// What is shown. Bring it up to date, and then call [`RaceView::update`].
    pub scene: Scene,
    /// The dust and the comets.
    pub particles: Particles,
    pub(crate) spectator: SpectatorCamera,
    /// The ships from first to last, with their places.
    pub(crate) order: Vec<(usize, ShipId)>,
    /// What the instruments must leave room for.
    pub(crate) controls: Controls,
    /// For the lobby's warm-up: the part of the canvas in which all of it is shown, with no instruments.
    pub(crate) arena: Option<Rect>,
    pub(crate) contours: bool,
    pub(crate) debug: bool,
    /// The course as the viewer flies it, without whatever is hidden. Nothing that is drawn may use any other.
    shown: Arc<Course>,
    camera: Camera,
    /// The ship that the camera is on.
    subject: Option<ShipId>,
    looks: Vec<Looks>,
    preview: Option<Preview>,
    heights: HeightMap,
    splits: Splits,
    flybys: FlybyWatch,
    coach: Coach,
    frame_time: Duration,
    /// The scene's reading and the subject in the frame before, for telling what has just happened.
    last_reading: f64,
    last_subject: Option<Figure>,
}

/// Where a line from `from` along `way` meets the edge of `area`.
fn edge_towards(from: Vec2, way: Vec2, area: Rect) -> Vec2 {
    let from = area.nearest(from);
    let room =
        Vec2::select(way.cmpgt(Vec2::ZERO), area.point() + area.size() - from, from - area.point());
    from + way * (room.max(Vec2::splat(1e-3)) / way.abs().max(Vec2::splat(1e-9))).min_element()
}

impl RaceView {
    /// Of `scene`, from its start.
    pub fn new(scene: Scene, graphics: Graphics) -> Self {
        let course = scene.own_figure().map_or(&scene.course, |own| &own.course).clone();
        let facing = Looks::facing(latehome_shared::vector::vec2(1.0, 0.0));
        Self {
            particles: Particles::new(if graphics.low_effects { LITTLE_DUST } else { MUCH_DUST }),
            spectator: SpectatorCamera::default(),
            order: Vec::new(),
            controls: Controls::None,
            arena: None,
            contours: false,
            debug: false,
            camera: Camera::at_start(&course),
            shown: match scene.occasion {
                Occasion::Nightmare => Arc::new(course.without_holes()),
                _ => course,
            },
            subject: None,
            looks: vec![facing; scene.figures().len()],
            preview: None,
            heights: HeightMap::default(),
            splits: Splits::default(),
            flybys: FlybyWatch::default(),
            coach: Coach::default(),
            frame_time: Duration::ZERO,
            last_reading: f64::MIN,
            last_subject: None,
            scene,
        }
    }

    /// Drops the dust that low effects do without, if they have been turned on in mid-race.
    pub(crate) fn suit(&mut self, graphics: Graphics) {
        if graphics.low_effects {
            self.particles.dust.truncate(LITTLE_DUST);
        }
    }

    fn subject(&self) -> Option<&Figure> {
        self.subject.map(|id| self.scene.figure(id))
    }

    /// Whether the camera is on the viewer's own ship.
    pub(crate) fn is_piloting(&self) -> bool {
        self.scene.own.is_some_and(|own| self.subject.is_none_or(|subject| subject == own))
    }

    pub(crate) fn layout(&self, canvas: &Canvas) -> HudLayout {
        HudLayout::new(canvas.viewport, self.is_piloting(), self.controls)
    }

    fn projection(&self, canvas: &Canvas) -> Projection {
        if let (Some(arena), Some(bounds)) = (self.arena, &self.shown.map().bounds) {
            return Projection::framing(bounds, arena);
        }
        let (size, stage) = (canvas.viewport.size, self.layout(canvas).stage);
        self.camera.project(size, stage.center(), Turn::to_suit(size, self.shown.axis()))
    }

    /// Which way up the course is shown.
    pub(crate) fn turn(&self, canvas: &Canvas) -> Turn {
        self.projection(canvas).turn
    }

    /// Where the viewer's own ship is on the canvas.
    pub(crate) fn own_place(&self, canvas: &Canvas) -> Option<Vec2> {
        Some(self.projection(canvas).place(self.scene.own_figure()?.position))
    }

    /// Moves everything on to match the scene. `elapsed` is real time, which goes on in a pause.
    pub fn update(&mut self, elapsed: Duration) {
        let (scene, time) = (&self.scene, self.scene.time());
        let ticks = time.0 - self.last_reading.max(0.0);
        self.frame_time = self.frame_time.mul_f64(0.9) + elapsed / 10;
        self.order = scene.order();
        for (looks, figure) in self.looks.iter_mut().zip(scene.figures()) {
            looks.update(figure, time, elapsed);
        }
        self.subject = self.spectator.subject(scene, &self.order);
        if let Some(subject) = self.subject.map(|id| scene.figure(id))
            && scene.occasion != Occasion::WarmUp
        {
            let lead = if self.is_piloting() { PILOTS_LEAD } else { WATCHERS_LEAD };
            self.camera.follow(subject, lead, elapsed, ticks.abs());
            self.flybys.update(scene, &self.shown, subject);
            self.splits.update(scene);
        }
        self.preview = scene.preview(&self.shown);
        self.heights.update(&self.shown, time, self.camera.centre);
        self.particles.step(&self.heights, ticks.clamp(0.0, 5.0) as f32);
    }

    /// Ends a frame in silence.
    pub fn end_frame(&mut self) {
        self.last_reading = self.scene.reading.unwrap_or(f64::MIN);
        self.last_subject = self.subject().cloned();
    }

    /// What a first-timer should be told now.
    pub(crate) fn lesson(&mut self) -> Option<Lesson> {
        let end = self.preview.as_ref().map(|preview| preview.end);
        let is_doomed = matches!(end, Some(Status::Wrecked { .. }));
        self.coach.advise(&self.scene, &self.shown, is_doomed, self.flybys.latest)
    }

    /// The course alone, as a backdrop.
    pub(crate) fn draw_course(&self, canvas: &Canvas, graphics: Graphics) {
        let (time, projection) = (self.scene.time(), self.projection(canvas));
        let holes = self.shown.masses().iter().filter(|mass| {
            graphics.lensing && mass.landmark == Landmark::Body(BodyKind::BlackHole)
        });
        let shadows = holes.map(|hole| {
            let radius = (hole.radius + self.shown.map().ship.radius) as f32 * projection.scale;
            (projection.place(hole.position(time)), radius)
        });
        sky::draw(canvas, projection.way(projection.centre), !graphics.low_effects, shadows);
        if self.contours {
            dust::contours(canvas, &projection, &self.heights);
        }
        dust::draw(canvas, &projection, &self.heights, &self.particles);
        terrain::draw(canvas, &projection, &self.shown);
        bodies::draw(canvas, &projection, &self.shown, time, graphics);
    }

    /// The course, the ships and, in a race, the instruments. `flight` is for the debug overlay.
    pub fn draw(&self, canvas: &Canvas, graphics: Graphics, flight: Option<&FlightView>) {
        self.draw_course(canvas, graphics);
        let (projection, layout) = (self.projection(canvas), self.layout(canvas));
        self.draw_ships(canvas, projection, layout.stage);
        if let Some(subject) = self.subject().filter(|_| self.scene.occasion != Occasion::WarmUp) {
            Hud { canvas, view: self, projection, layout, subject }.draw();
        }
        if self.debug {
            debug::draw(canvas, self, flight);
        }
    }

    fn draw_ships(&self, canvas: &Canvas, projection: Projection, stage: Rect) {
        let scene = &self.scene;
        let (course, fleet, time) = (&*self.shown, &*scene.fleet, scene.time());
        let painter = Painter { canvas, projection, course, fleet, time };
        let all = Vec::from_iter(scene.figures().iter().filter(|ship| ship.player.is_some()));
        let looks = |figure: &Figure| &self.looks[figure.id.index()];
        let is_warm_up = scene.occasion == Occasion::WarmUp;
        let highlighted = if is_warm_up { scene.own_figure() } else { self.subject() };
        let rivals =
            all.iter().copied().filter(|ship| Some(ship.id) != highlighted.map(|it| it.id));

        all.iter().for_each(|ship| painter.trail(ship, looks(ship)));
        if let Some(preview) = &self.preview {
            painter.preview(preview);
        }
        painter.shots(scene);
        rivals.clone().for_each(|ship| painter.ship(ship, looks(ship), false));
        let watched = highlighted.filter(|ship| Some(ship.id) != scene.own);
        painter.labels(watched.into_iter().chain(rivals), &all);
        if let Some(ship) = highlighted {
            painter.ship(ship, looks(ship), true);
            painter.markers(ship, &all, stage);
        }
        all.iter().for_each(|ship| painter.condition(ship));
    }
}
