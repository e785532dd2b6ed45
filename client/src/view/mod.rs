//! A race on the screen: its scene, and the camera, scenery and instruments that go with it.

mod black_hole;
mod bodies;
mod camera;
pub(crate) mod charts;
pub mod cockpit;
mod debug;
mod dust;
mod fight;
mod flags;
mod graphics;
mod hidden_holes;
mod holes;
mod hud;
mod labels;
mod looks;
mod minimap;
mod ships;
pub(crate) mod sky;
mod sounds;
mod structures;
mod terrain;

use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;

use latehome_net::wire::{BestTimes, Occasion};
use latehome_shared::flight::Status;
use latehome_shared::map::Course;
use latehome_shared::race::ShipId;
use latehome_shared::vector::Vec2 as World;
use macroquad::prelude::{Rect, Vec2};

pub use black_hole::BlackHole;
use camera::{Camera, FIGHTERS_BREADTH, PILOTS_LEAD, Projection, RINGSIDE_BREADTH, WATCHERS_LEAD};
use cockpit::Cockpit;
pub use graphics::{Graphics, Viewpoint};
use holes::Holes;
use hud::Hud;
pub(crate) use hud::{Controls, HudLayout, fuel_gauge, team_name, what_was_hit};
use looks::Looks;
pub(crate) use minimap::{Minimap, draw_sketch};
use ships::Painter;
use sky::{Sky, Theme};

use crate::scene::scenery::{HeightMap, Particles};
use crate::scene::{
    Coach, Figure, FlybyWatch, Lesson, Preview, Scene, SpectatorCamera, Splits, smoothing,
};
use crate::session::FlightView;
use crate::ui::canvas::Canvas;
use crate::ui::layout::Area;
use crate::ui::shader::ShaderRefused;
use crate::ui::turn::Turn;

/// Specks of dust, with effects low and high.
const LITTLE_DUST: usize = 300;
const MUCH_DUST: usize = 2500;
/// The time constant with which the sky takes up a change of speed.
const SKY_EASE: Duration = Duration::from_millis(150);

/// One scene, and all that is needed to show it.
pub struct RaceView {
    /// What is shown. Bring it up to date, and then call [`RaceView::update`].
    pub scene: Scene,
    /// The dust and the comets.
    pub particles: Particles,
    /// Where it is to be seen from.
    pub viewpoint: Viewpoint,
    pub(crate) spectator: SpectatorCamera,
    /// The ships from first to last, with their places.
    pub(crate) order: Vec<(usize, ShipId)>,
    /// What the instruments must leave room for.
    pub(crate) controls: Controls,
    /// For the lobby's warm-up: the part of the canvas in which all of it is shown, with no instruments.
    pub(crate) playground: Option<Rect>,
    /// In a time attack: how it stands now. It is shown in place of the order.
    pub(crate) best_times: Option<BestTimes>,
    pub(crate) contours: bool,
    pub(crate) debug: bool,
    /// The course as the viewer flies it, without whatever is hidden. Only the bending of light may go by any other.
    shown: Arc<Course>,
    /// In a nightmare, the holes that have shown themselves, as indices into the course's masses.
    revealed: Vec<usize>,
    graphics: Graphics,
    theme: Theme,
    /// Whether the minimap goes in a corner, and not in a strip.
    has_square_map: bool,
    holes: Vec<BlackHole>,
    camera: Camera,
    cockpit: Cockpit,
    /// Why the cockpit can't be shown, once that has been tried.
    refusal: Cell<Option<ShaderRefused>>,
    /// The subject's velocity over c, eased.
    pace: World,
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
        let mut particles =
            Particles::new(if graphics.low_effects { LITTLE_DUST } else { MUCH_DUST });
        if scene.arena.is_some() {
            // They would be taken for shots.
            particles.comets.clear();
        }
        Self {
            particles,
            viewpoint: Viewpoint::Overhead,
            graphics,
            theme: Theme::of(course.map()),
            has_square_map: scene.arena.is_some() || Minimap::wants_a_square(&course),
            holes: Vec::new(),
            cockpit: Cockpit::default(),
            refusal: Cell::new(None),
            pace: World::ZERO,
            spectator: SpectatorCamera::default(),
            order: Vec::new(),
            controls: Controls::None,
            playground: None,
            best_times: None,
            contours: false,
            debug: false,
            camera: Camera::at_start(&course),
            shown: match scene.occasion {
                Occasion::Nightmare => Arc::new(course.without_holes()),
                _ => course,
            },
            revealed: Vec::new(),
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

    /// Takes up settings, which may change in mid-race.
    pub(crate) fn suit(&mut self, graphics: Graphics) {
        self.graphics = graphics;
        if graphics.low_effects {
            self.particles.dust.truncate(LITTLE_DUST);
        }
    }

    /// Goes on showing the holes that `earlier` did, if this is another attempt at the same nightmare.
    pub(crate) fn carry_on_from(&mut self, earlier: &Self) {
        if self.scene.course.map() == earlier.scene.course.map() {
            earlier.revealed.iter().for_each(|&hole| self.reveal(hole));
        }
    }

    fn reveal(&mut self, hole: usize) {
        if self.scene.occasion == Occasion::Nightmare && !self.revealed.contains(&hole) {
            self.revealed.push(hole);
            let course = self.scene.own_figure().map_or(&self.scene.course, |own| &own.course);
            self.shown = Arc::new(course.without_holes_but(&self.revealed));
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
        let layout = HudLayout::new(canvas.viewport, self.is_piloting(), self.controls);
        let has_corner_map = self.has_square_map || self.cockpit_heading().is_some();
        if has_corner_map { layout.with_corner_map(canvas.viewport) } else { layout }
    }

    fn projection(&self, canvas: &Canvas) -> Projection {
        if let (Some(playground), Some(bounds)) = (self.playground, &self.shown.map().bounds) {
            return Projection::framing(bounds, playground);
        }
        let (size, stage) = (canvas.viewport.size, self.layout(canvas).stage);
        let projection =
            self.camera.project(size, stage.center(), Turn::to_suit(size, self.shown.axis()));
        let walls = self.shown.map().bounds.filter(|_| self.scene.arena.is_some());
        walls.map_or(projection, |walls| projection.held_within(&walls, stage))
    }

    /// Why the race is shown from overhead although the cockpit was asked for.
    pub(crate) fn refusal(&self) -> Option<ShaderRefused> {
        self.refusal.get().filter(|_| self.viewpoint == Viewpoint::Cockpit)
    }

    /// Straight ahead, if the view is from the cockpit. A warm-up's never is.
    fn cockpit_heading(&self) -> Option<World> {
        let is_inside = self.viewpoint == Viewpoint::Cockpit && self.refusal.get().is_none();
        self.cockpit.heading().filter(|_| is_inside)
    }

    /// How a direction on the course is shown, and so how the controls point.
    pub(crate) fn turn(&self, canvas: &Canvas) -> Turn {
        self.cockpit_heading().map_or_else(|| self.projection(canvas).turn, Turn::facing)
    }

    /// The way that a boost goes when the pilot doesn't say.
    pub(crate) fn ahead(&self) -> World {
        let body = self.scene.own_figure().and_then(|own| own.ship.body);
        let nose = body.filter(|_| self.scene.arena.is_some()).map(|body| body.nose);
        self.cockpit_heading().or(nose).unwrap_or(self.scene.course.axis())
    }

    /// Where the viewer's own ship is on the canvas. From the cockpit, it is under the view.
    pub(crate) fn own_place(&self, canvas: &Canvas) -> Option<Vec2> {
        let (own, stage) = (self.scene.own_figure()?, self.layout(canvas).stage);
        Some(match self.cockpit_heading() {
            Some(_) => stage.center() + Vec2::Y * stage.h / 3.0,
            None => self.projection(canvas).place(own.position),
        })
    }

    /// How far light has gone since the start, in px: the clock by which discs and dust turn. With
    /// reduced motion it stands still.
    fn travelled(&self) -> f64 {
        let ticks = if self.graphics.reduced_motion { 0.0 } else { self.scene.time().0 };
        ticks * self.shown.map().physics.c
    }

    /// Where the ship of the pilot called `name` is on the canvas, if it is in plain view.
    pub(crate) fn place_of(&self, canvas: &Canvas, name: &str) -> Option<Vec2> {
        let mut figures = self.scene.figures().iter();
        let figure =
            figures.find(|it| it.player.as_ref().is_some_and(|it| it.name == name && !it.ghost))?;
        let at = self.projection(canvas).place(figure.position);
        (self.cockpit_heading().is_none() && self.layout(canvas).stage.contains(at)).then_some(at)
    }

    /// Moves everything on to match the scene. `elapsed` is real time, which goes on in a pause.
    pub fn update(&mut self, elapsed: Duration) {
        if let Some(hole) = self.subject().and_then(|it| hidden_holes::captor(&it.ship, &it.course))
        {
            self.reveal(hole);
        }
        let (scene, time) = (&self.scene, self.scene.time());
        let ticks = time.0 - self.last_reading.max(0.0);
        self.frame_time = self.frame_time.mul_f64(0.9) + elapsed / 10;
        self.order = scene.order();
        for (looks, figure) in self.looks.iter_mut().zip(scene.figures()) {
            looks.update(figure, time, elapsed);
        }
        self.holes = BlackHole::all(&scene.course, &self.shown, time);
        self.subject = self.spectator.subject(scene, &self.order);
        if let Some(subject) = self.subject.map(|id| scene.figure(id))
            && scene.occasion != Occasion::WarmUp
        {
            if scene.arena.is_some() {
                let breadth = if self.is_piloting() { FIGHTERS_BREADTH } else { RINGSIDE_BREADTH };
                self.camera.follow_fight(subject, breadth, elapsed, ticks.abs());
            } else {
                let lead = if self.is_piloting() { PILOTS_LEAD } else { WATCHERS_LEAD };
                self.camera.follow(subject, lead, elapsed, ticks.abs());
                self.flybys.update(scene, &self.shown, subject);
                self.splits.update(scene);
            }
            self.cockpit.follow(scene, subject, &self.holes, self.graphics, elapsed);
            let pace = subject.ship.velocity.unit() * scene.pace(subject).1.min(0.99);
            self.pace = self.pace.lerp(pace, smoothing::share(elapsed, SKY_EASE));
        }
        self.preview = scene.preview(&self.shown);
        if self.cockpit_heading().is_none() {
            self.heights.update(&self.shown, time, self.camera.centre);
            self.particles.step(&self.heights, ticks.clamp(0.0, 5.0) as f32);
        }
    }

    /// Ends a frame in silence.
    pub fn end_frame(&mut self) {
        self.last_reading = self.scene.reading.unwrap_or(f64::MIN);
        self.last_subject = self.subject().cloned();
    }

    /// What a first-timer should be told now. The lessons are about racing.
    pub(crate) fn lesson(&mut self) -> Option<Lesson> {
        if self.scene.arena.is_some() {
            return None;
        }
        let end = self.preview.as_ref().map(|preview| preview.end);
        let is_doomed = matches!(end, Some(Status::Wrecked { .. }));
        self.coach.advise(&self.scene, &self.shown, is_doomed, self.flybys.latest)
    }

    /// Who knows which lessons have been done.
    pub(crate) fn coach(&self) -> &Coach {
        &self.coach
    }

    /// The course alone from overhead, as a backdrop.
    pub(crate) fn draw_course(&self, canvas: &Canvas, graphics: Graphics) {
        let (time, projection) = (self.scene.time(), self.projection(canvas));
        let ship = self.subject().map_or(projection.centre, |subject| subject.position);
        let (ship_radius, travelled) = (self.shown.map().ship.radius as f32, self.travelled());
        let holes = Holes { canvas, projection, graphics, ship, ship_radius, travelled };
        let sky = Sky {
            theme: self.theme,
            travel: projection.way(projection.centre) * f32::from(!graphics.reduced_motion),
            ship: projection.place(ship),
            pace: projection.way(self.pace),
            lenses: self.holes.iter().filter_map(|hole| holes.lens(hole)).collect(),
        };
        sky.draw(canvas, graphics);
        if self.contours {
            dust::contours(canvas, &projection, &self.heights);
        }
        dust::draw(canvas, &projection, &self.heights, &self.particles);
        terrain::draw(canvas, &projection, &self.shown);
        self.holes.iter().for_each(|hole| holes.draw(hole));
        bodies::draw(canvas, &projection, &self.shown, time);
        structures::draw(canvas, &projection, &self.scene.structures);
    }

    /// The course, the ships and, in a race, the instruments. `flight` is for the debug overlay.
    pub fn draw(&self, canvas: &Canvas, flight: Option<&FlightView>) {
        let layout = self.layout(canvas);
        if let Some(subject) = self.subject().filter(|_| self.cockpit_heading().is_some()) {
            self.refusal.set(self.cockpit.draw(canvas, self, subject, &layout).err());
        }
        let projection = self.cockpit_heading().is_none().then(|| self.projection(canvas));
        if let Some(projection) = projection {
            self.draw_course(canvas, self.graphics);
            self.draw_ships(canvas, projection, layout.stage);
        }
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

        painter.bases(scene);
        all.iter().for_each(|ship| painter.trail(ship, looks(ship)));
        if let Some(preview) = &self.preview {
            painter.preview(preview);
        }
        painter.flags(scene);
        painter.shots(scene);
        rivals.clone().for_each(|ship| painter.ship(ship, looks(ship), false));
        let watched = highlighted.filter(|ship| Some(ship.id) != scene.own);
        painter.labels(watched.into_iter().chain(rivals), &all);
        if let Some(ship) = highlighted {
            painter.ship(ship, looks(ship), true);
            painter.markers(ship, &all, stage);
            painter.pointers(scene, ship, stage);
        }
        all.iter().for_each(|ship| painter.condition(ship));
    }
}
