//! A race on the screen: its scene, and the camera, scenery and instruments that go with it.

mod black_hole;
mod bodies;
mod bot_drawing;
mod camera;
pub(crate) mod charts;
pub mod cockpit;
mod debug;
mod dust;
mod fight;
mod flags;
mod graphics;
mod holes;
mod hud;
mod labels;
mod looks;
mod minimap;
mod overhead;
mod shaders;
mod ships;
mod shown_course;
pub(crate) mod sky;
mod sounds;
mod structures;
mod terrain;

use std::time::Duration;

use latehome_net::wire::Occasion;
use latehome_shared::flight::ShipId;
use latehome_shared::vector::Vec2 as World;
use macroquad::prelude::{Rect, Vec2};

pub use black_hole::BlackHole;
pub(crate) use bodies::draw_earth;
use camera::Projection;
use cockpit::Cockpit;
use debug::DebugOverlay;
pub use graphics::{Graphics, Viewpoint};
use hud::Hud;
pub(crate) use hud::{HudLayout, OnScreenControls, fuel_gauge, team_name, what_was_hit};
use looks::Looks;
pub(crate) use minimap::{Minimap, draw_sketch};
pub use overhead::Overhead;
pub(crate) use shaders::SHADERS;
pub use shaders::prepare_shaders;
use shown_course::ShownCourse;
use sounds::RaceSounds;

use crate::scene::{Commentary, Figure, Lesson, Scene};
use crate::sound::Sound;
use crate::ui::canvas::Canvas;
use crate::ui::layout::Area;
use crate::ui::rotation::Rotation;
use crate::ui::shader::ShaderRefused;

/// One scene, and the parts that show it. Each part keeps its own state from frame to frame.
pub struct RaceView {
    /// What is shown. Bring it up to date, and then call [`RaceView::update`].
    pub scene: Scene,
    /// How the screen wants it shown.
    pub options: ViewOptions,
    /// The view from above.
    pub overhead: Overhead,
    pub(crate) commentary: Commentary,
    pub(crate) debug: DebugOverlay,
    shown: ShownCourse,
    cockpit: Cockpit,
    /// One for each ship.
    looks: Vec<Looks>,
    sounds: RaceSounds,
}

/// What a screen decides about its view of a race. Any of it may change in mid-race.
#[derive(Debug, Default)]
pub struct ViewOptions {
    /// Where the race is to be seen from.
    pub viewpoint: Viewpoint,
    pub(crate) graphics: Graphics,
    /// What the instruments must leave room for.
    pub(crate) controls: OnScreenControls,
    /// For the lobby's warm-up: the part of the canvas that shows the whole course, with no instruments.
    pub(crate) playground: Option<Rect>,
    /// At a party, times are rounded to what people care about.
    pub(crate) is_party: bool,
    /// The ships that would go out of a knockout, if the race ended now.
    pub(crate) in_danger: Vec<ShipId>,
    /// For a screen with instruments of its own: the part of the canvas that they leave clear.
    pub(crate) stage: Option<Rect>,
    /// Whether gravity's contours are drawn.
    pub(crate) contours: bool,
}

/// Where a line from `from` along `way` meets the edge of `area`.
fn edge_towards(from: Vec2, way: Vec2, area: Rect) -> Vec2 {
    let from = area.nearest(from);
    let room =
        Vec2::select(way.cmpgt(Vec2::ZERO), area.point() + area.size() - from, from - area.point());
    from + way * (room.max(Vec2::splat(1e-3)) / way.abs().max(Vec2::splat(1e-9))).min_element()
}

impl RaceView {
    /// A view of `scene` from its start.
    pub fn new(scene: Scene, graphics: Graphics) -> Self {
        Self {
            options: ViewOptions { graphics, ..ViewOptions::default() },
            overhead: Overhead::new(&scene, graphics),
            commentary: Commentary::default(),
            debug: DebugOverlay::default(),
            shown: ShownCourse::new(&scene),
            cockpit: Cockpit::default(),
            looks: vec![Looks::at_start(); scene.figures().len()],
            sounds: RaceSounds::default(),
            scene,
        }
    }

    /// Goes on showing the holes that `earlier` did, if this is another attempt at the same nightmare.
    pub(crate) fn carry_on_from(&mut self, earlier: &Self) {
        if self.scene.course.map() == earlier.scene.course.map() {
            self.shown.remember(&earlier.shown, &self.scene);
        }
    }

    /// Moves every part on to match the scene. `elapsed` is real time, which goes on in a pause.
    pub fn update(&mut self, elapsed: Duration) {
        let (scene, graphics) = (&self.scene, self.options.graphics);
        self.shown.update(scene, self.commentary.subject.map(|id| scene.figure(id)));
        self.commentary.update(scene, &self.shown.course);
        self.sounds.update(scene, &self.commentary);
        self.debug.update(elapsed);
        for (looks, figure) in self.looks.iter_mut().zip(scene.figures()) {
            looks.update(figure, scene.time(), elapsed);
        }
        // A warm-up is shown whole, so nothing follows a ship in it.
        let followed = self.commentary.subject.filter(|_| scene.occasion != Occasion::WarmUp);
        let followed = followed.map(|id| scene.figure(id));
        self.overhead.follow(scene, followed, elapsed);
        if let Some(figure) = followed {
            self.cockpit.follow(scene, figure, &self.shown.holes, graphics, elapsed);
        }
        if self.cockpit_heading().is_none() {
            self.overhead.move_scenery(&self.shown.course, graphics);
        }
    }

    /// Plays whatever happened in the last update.
    pub(crate) fn listen(&self, sound: &mut Sound) {
        self.sounds.play(sound);
    }

    /// What a first-timer should be told now.
    pub(crate) fn lesson(&mut self) -> Option<Lesson> {
        self.commentary.lesson(&self.scene, &self.shown.course)
    }

    /// Draws the course, the ships and, in a race, the instruments.
    pub fn draw(&self, canvas: &Canvas) {
        if self.scene.occasion != Occasion::WarmUp {
            // Whatever is left is done as the race begins, so that nothing is in mid-race.
            prepare_shaders(canvas);
        }
        let layout = self.layout(canvas);
        if let Some(subject) = self.subject().filter(|_| self.cockpit_heading().is_some()) {
            self.cockpit.draw(canvas, self, subject, &layout);
        }
        // The cockpit may just have found that it can't be shown.
        let projection = self.cockpit_heading().is_none().then(|| self.projection(canvas));
        if let Some(projection) = projection {
            self.draw_course(canvas, self.options.graphics);
            overhead::draw_ships(canvas, self, projection, layout.stage);
        }
        let has_hud = self.scene.occasion != Occasion::WarmUp && self.options.stage.is_none();
        if let Some(subject) = self.subject().filter(|_| has_hud) {
            Hud { canvas, view: self, projection, layout, subject }.draw();
        }
        self.debug.draw(canvas, self);
    }

    /// Draws the course alone from overhead, as a backdrop.
    pub(crate) fn draw_course(&self, canvas: &Canvas, graphics: Graphics) {
        self.overhead.draw_course(canvas, self, graphics);
    }

    /// Whether the camera is on the viewer's own ship.
    pub(crate) fn is_piloting(&self) -> bool {
        self.scene.own.is_some_and(|own| self.commentary.subject.is_none_or(|id| id == own))
    }

    pub(crate) fn layout(&self, canvas: &Canvas) -> HudLayout {
        let mut layout = HudLayout::new(canvas.viewport, self.is_piloting(), self.options.controls);
        layout.stage = self.options.stage.unwrap_or(layout.stage);
        layout
    }

    /// Why the race is shown from overhead although the cockpit was asked for.
    pub(crate) fn refusal(&self) -> Option<ShaderRefused> {
        self.cockpit.refusal().filter(|_| self.options.viewpoint == Viewpoint::Cockpit)
    }

    /// How a direction on the course is shown, and so how the controls point.
    pub(crate) fn turn(&self, canvas: &Canvas) -> Rotation {
        self.cockpit_heading().map_or_else(|| self.projection(canvas).turn, Rotation::facing)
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

    /// Where the ship of the pilot called `name` is on the canvas, if it is in plain view.
    pub(crate) fn place_of(&self, canvas: &Canvas, name: &str) -> Option<Vec2> {
        let mut figures = self.scene.figures().iter();
        let figure =
            figures.find(|it| it.player.as_ref().is_some_and(|it| it.name == name && !it.ghost))?;
        let at = self.projection(canvas).place(figure.position);
        (self.cockpit_heading().is_none() && self.layout(canvas).stage.contains(at)).then_some(at)
    }

    /// The ship that the camera is on.
    fn subject(&self) -> Option<&Figure> {
        self.commentary.subject.map(|id| self.scene.figure(id))
    }

    fn projection(&self, canvas: &Canvas) -> Projection {
        self.overhead.projection(canvas, self)
    }

    /// Straight ahead, if the view is from the cockpit. A warm-up's never is.
    fn cockpit_heading(&self) -> Option<World> {
        self.cockpit.heading().filter(|_| self.options.viewpoint == Viewpoint::Cockpit)
    }

    /// How far light has gone since the start, in px: the clock by which discs and dust turn. With
    /// reduced motion it stands still.
    fn travelled(&self) -> f64 {
        let ticks = if self.options.graphics.reduced_motion { 0.0 } else { self.scene.time().0 };
        ticks * self.scene.course.map().physics.c
    }
}
