//! The view from above the course, with its camera and its scenery.

use std::time::Duration;

use latehome_net::wire::Occasion;
use latehome_shared::map::Course;
use latehome_shared::time::EarthTime;
use latehome_shared::vector::Vec2 as World;
use macroquad::prelude::Rect;

use super::camera::{Camera, Projection};
use super::holes::Holes;
use super::ships::Painter;
use super::sky::{Starfield, tile_filter};
use super::{Graphics, RaceView, bodies, bot_drawing, dust, structures, terrain};
use crate::scene::scenery::{HeightMap, Particles};
use crate::scene::{Figure, Scene, smoothing};
use crate::ui::canvas::Canvas;
use crate::ui::rotation::Rotation;

/// Specks of dust, with effects low and high.
const LITTLE_DUST: usize = 300;
const MUCH_DUST: usize = 2500;
/// Dust is too fine to show that its wells lag, so they are laid out afresh only after this many ticks, or
/// when the camera has gone this many px.
const HEIGHTS_LAST: f64 = 6.0;
const HEIGHTS_REACH: f64 = 100.0;
/// The time constant with which the sky takes up a change of speed.
const SKY_EASE: Duration = Duration::from_millis(150);

/// What the view from overhead keeps from frame to frame.
pub struct Overhead {
    /// The dust and the comets.
    pub particles: Particles,
    heights: HeightMap,
    /// When the height map was last laid out, and round where.
    surveyed: Option<(EarthTime, World)>,
    camera: Camera,
    /// The subject's velocity over c, eased.
    pace: World,
    /// The moment that the last frame showed, and the ticks since the frame before that.
    time: EarthTime,
    ticks: f64,
}

impl Overhead {
    pub(super) fn new(scene: &Scene, graphics: Graphics) -> Self {
        let mut particles =
            Particles::new(if graphics.low_effects { LITTLE_DUST } else { MUCH_DUST });
        if scene.arena.is_some() {
            // Comets would be taken for shots.
            particles.comets.clear();
        }
        Self {
            particles,
            heights: HeightMap::default(),
            surveyed: None,
            camera: Camera::at_start(scene.own_course()),
            pace: World::ZERO,
            time: EarthTime(0.0),
            ticks: 0.0,
        }
    }

    /// Moves the camera on with `subject`, through a frame that took `elapsed`.
    pub(super) fn follow(&mut self, scene: &Scene, subject: Option<&Figure>, elapsed: Duration) {
        self.ticks = scene.time().0 - std::mem::replace(&mut self.time, scene.time()).0;
        let Some(subject) = subject else { return };
        let is_piloting = scene.own == Some(subject.id);
        if scene.arena.is_some() {
            self.camera.follow_fight(subject, is_piloting, elapsed, self.ticks.abs());
        } else {
            self.camera.follow(subject, is_piloting, elapsed, self.ticks.abs());
        }
        let pace = subject.ship.velocity.unit() * scene.pace(subject).1.min(0.99);
        self.pace = self.pace.lerp(pace, smoothing::share(elapsed, SKY_EASE));
    }

    /// Points the camera at `centre`, with `breadth` px of the course across the window.
    pub(crate) fn aim(&mut self, centre: World, breadth: f64) {
        (self.camera.centre, self.camera.breadth) = (centre, breadth);
    }

    /// Lets the dust and the comets fall through the frame that has just been followed.
    pub(super) fn move_scenery(&mut self, course: &Course, graphics: Graphics) {
        if graphics.low_effects {
            self.particles.dust.truncate(LITTLE_DUST);
        }
        let is_stale = |(then, centre): (EarthTime, World)| {
            (self.time.0 - then.0).abs() >= HEIGHTS_LAST
                || (self.camera.centre - centre).length() > HEIGHTS_REACH
        };
        if self.surveyed.is_none_or(is_stale) {
            self.heights.update(course, self.time, self.camera.centre);
            self.surveyed = Some((self.time, self.camera.centre));
        }
        self.particles.step(&self.heights, self.ticks.clamp(0.0, 5.0) as f32);
    }

    /// Where the course lies on the canvas in this frame of `view`.
    pub(super) fn projection(&self, canvas: &Canvas, view: &RaceView) -> Projection {
        let course = &view.shown.course;
        if let (Some(playground), Some(bounds)) = (view.options.playground, &course.map().bounds) {
            return Projection::framing(bounds, playground);
        }
        let (size, stage) = (canvas.viewport.size, view.layout(canvas).stage);
        let projection =
            self.camera.project(size, stage.center(), Rotation::to_suit(size, course.axis()));
        let walls = course.map().bounds.filter(|_| view.scene.arena.is_some());
        let projection = walls.map_or(projection, |walls| projection.held_within(&walls, stage));
        let own = view.scene.own_figure().filter(|_| view.is_piloting());
        own.map_or(projection, |own| projection.keeping(own.position, view.ship_zone(canvas)))
    }

    /// Draws everything but the ships.
    pub(super) fn draw_course(&self, canvas: &Canvas, view: &RaceView, graphics: Graphics) {
        let (shown, projection) = (&view.shown, self.projection(canvas, view));
        let ship = view.subject().map_or(projection.centre, |subject| subject.position);
        let (ship_radius, travelled) = (shown.course.map().ship.radius as f32, view.travelled());
        let holes = Holes { canvas, projection, graphics, ship, ship_radius, travelled };
        let sky = Starfield {
            theme: shown.theme,
            travel: projection.way(projection.centre) * f32::from(!graphics.reduced_motion),
            ship: projection.place(ship),
            pace: projection.way(self.pace),
            lenses: shown.holes.iter().filter_map(|hole| holes.lens(hole)).collect(),
        };
        sky.draw(canvas, graphics);
        if view.options.contours {
            dust::contours(canvas, &projection, &self.heights);
        }
        dust::draw(canvas, &projection, &self.heights, &self.particles);
        terrain::draw(canvas, &projection, &shown.course, tile_filter(canvas, graphics));
        holes.draw(&shown.holes);
        bodies::draw(
            canvas,
            &projection,
            &shown.course,
            view.scene.time(),
            !graphics.reduced_motion,
        );
        structures::draw(canvas, &projection, &view.scene.structures);
    }
}

/// Draws the ships, and all that goes with them.
pub(super) fn draw_ships(canvas: &Canvas, view: &RaceView, projection: Projection, stage: Rect) {
    let scene = &view.scene;
    let (course, fleet, time) = (&*view.shown.course, &*scene.fleet, scene.time());
    let all = Vec::from_iter(scene.figures().iter().filter(|ship| ship.player.is_some()));
    let (is_warm_up, is_for_a_room) =
        (scene.occasion == Occasion::WarmUp, view.options.stage.is_some());
    let ships = all.len();
    let painter =
        Painter { canvas, projection, course, fleet, time, ships, is_for_a_room, is_warm_up };
    let looks = |figure: &Figure| &view.looks[figure.id.index()];
    let followed = if is_warm_up { scene.own_figure() } else { view.subject() };
    let is_followed = |figure: &Figure| followed.is_some_and(|it| it.id == figure.id);
    let rivals = all.iter().copied().filter(|ship| !is_followed(ship));

    painter.bases(scene);
    bot_drawing::draw(canvas, &projection, &scene.bot_drawing);
    rivals.clone().chain(followed).for_each(|it| painter.trail(it, looks(it), is_followed(it)));
    all.iter().for_each(|ship| painter.fire(ship, is_followed(ship)));
    painter.flags(scene);
    painter.shots(scene);
    rivals.for_each(|ship| painter.ship(ship, looks(ship), false));
    if let Some(preview) = &view.commentary.preview {
        painter.preview(preview);
    }
    let room = view.options.playground.unwrap_or(stage);
    painter.labels(&all, &view.looks, followed, scene.own_figure(), room);
    if let Some(ship) = followed {
        painter.ship(ship, looks(ship), true);
        painter.pointers(scene, ship, stage);
    }
    all.iter().for_each(|ship| painter.condition(ship, is_followed(ship)));
}
