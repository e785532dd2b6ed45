//! The view from the cockpit: the race as the light that reaches the ship shows it.
//!
//! The sky's glow and the black holes are traced, ray by ray. Everything else is placed by the
//! reverse of that, and drawn from far to near at the window's own resolution.

mod cliffs;
mod eye;
mod fences;
mod flags;
mod footprint;
pub(super) mod glare;
pub(super) mod globes;
mod guides;
mod head;
mod lens;
mod radar;
mod rivals;
pub(super) mod sky;
mod stars;
pub(super) mod tracer;

use std::cell::{Cell, RefCell};
use std::time::Duration;

use latehome_shared::flight::Shot;
use latehome_shared::map::Mass;
use latehome_shared::sort;
use latehome_shared::vector::Vec2 as World;

pub use eye::{Eye, Observer, Windscreen};
use globes::Globes;
use guides::Guides;
use head::{Head, Ride};
use rivals::RivalPainter;
pub use sky::Sky;
pub use tracer::{HolePicture, Tracer};

use super::{BlackHole, Graphics, HudLayout, RaceView};
use crate::scene::{Figure, Scene};
use crate::ui::canvas::Canvas;
use crate::ui::rotation::Rotation;
use crate::ui::shader::ShaderRefused;

/// The field of view is 100° across, or more if that would leave under 77° the shorter way. These
/// are the lengths that those angles take in the projection's plane.
const VIEW_ACROSS: f32 = 0.93;
const LEAST_VIEW: f32 = 0.7;
/// With effects low, only this many of the nearest ships glow. A crowd's glows cost as much as the sky.
const FEW_GLOWS: usize = 6;

/// What the cockpit keeps from frame to frame.
#[derive(Debug, Default)]
pub(super) struct Cockpit {
    head: Option<Head>,
    /// Why the cockpit can't be shown, once that has been tried.
    refusal: Cell<Option<ShaderRefused>>,
    tracer: RefCell<Tracer>,
    sky: RefCell<Option<Sky>>,
}

/// Something that hides what is behind it.
enum Object<'a> {
    Globe { index: usize, mass: &'a Mass },
    Cliff(cliffs::Panel),
    Fence(fences::Fence),
    Ship(&'a Figure),
    Shot(&'a Shot),
}

impl Cockpit {
    /// Rides with `figure` through a frame.
    pub(super) fn follow(
        &mut self,
        scene: &Scene,
        figure: &Figure,
        holes: &[BlackHole],
        graphics: Graphics,
        elapsed: Duration,
    ) {
        let ride = Ride {
            figure,
            clock_rate: scene.pace(figure).0,
            holes,
            is_watching: scene.own != Some(figure.id),
            reduced_motion: graphics.reduced_motion,
        };
        self.head.get_or_insert_with(|| Head::new(ride)).follow(ride, elapsed);
    }

    /// Straight ahead on the course, unless the cockpit can't be shown.
    pub(super) fn heading(&self) -> Option<World> {
        self.head.filter(|_| self.refusal().is_none()).map(|head| head.heading)
    }

    pub(super) fn refusal(&self) -> Option<ShaderRefused> {
        self.refusal.get()
    }

    /// Draws `view` from `subject`'s cockpit, or notes the driver's refusal.
    pub(super) fn draw(
        &self,
        canvas: &Canvas,
        view: &RaceView,
        subject: &Figure,
        layout: &HudLayout,
    ) {
        self.refusal.set(self.try_to_draw(canvas, view, subject, layout).err());
    }

    fn try_to_draw(
        &self,
        canvas: &Canvas,
        view: &RaceView,
        subject: &Figure,
        layout: &HudLayout,
    ) -> Result<(), ShaderRefused> {
        let Some(head) = self.head else { return Ok(()) };
        let (size, course, graphics) =
            (canvas.viewport.size, &*view.shown.course, view.options.graphics);
        let scale = (size.x / VIEW_ACROSS).max(size.min_element() / LEAST_VIEW);
        let windscreen = Windscreen { centre: layout.stage.center(), scale };
        let eye = &Eye::new(head.observer, &view.shown.holes, windscreen);
        let holes = self.trace(canvas, view, eye)?;

        let (guides, time) = (Guides { canvas, eye, course }, view.scene.time());
        let rivals = RivalPainter { canvas, eye, scene: &view.scene };
        let globes = Globes::new(canvas, eye, &holes, time)?;
        let objects = objects(view, subject);
        let ships = objects.iter().filter_map(|object| match object {
            Object::Ship(figure) => Some(*figure),
            _ => None,
        });
        let glowing = Vec::from_iter(ships.clone().take(FEW_GLOWS).map(|figure| figure.id));
        for object in objects.iter().rev() {
            match *object {
                Object::Globe { index, mass } => globes.draw(index, mass),
                Object::Cliff(panel) => panel.draw(canvas, eye),
                Object::Fence(fence) => fence.draw(canvas, eye),
                Object::Ship(figure) => {
                    let glows = !graphics.low_effects || glowing.contains(&figure.id);
                    rivals.ship(figure, view.looks[figure.id.index()].nose, glows);
                }
                Object::Shot(shot) => rivals.shot(shot),
            }
        }
        guides.motes(!graphics.reduced_motion);
        guides.fuel_rings(time);
        if let Some(bounds) = &course.map().bounds {
            guides.walls(bounds);
        }
        if let Some(preview) = view.commentary.preview.as_ref().filter(|_| view.is_piloting()) {
            guides.path(subject.position, preview);
        }
        guides.way_home(layout.stage);
        guides.flags(&view.scene, subject, layout.stage);
        rivals.names(ships);
        guides.nose(subject, Rotation::facing(head.heading).to_screen(subject.input.thrust()));
        guides.gunsight(subject, layout.stage);
        if !graphics.reduced_motion {
            guides.flash(subject, time);
        }
        radar::draw(canvas, view, subject, head.heading, layout.radar);
        Ok(())
    }

    fn trace(
        &self,
        canvas: &Canvas,
        view: &RaceView,
        eye: &Eye,
    ) -> Result<Vec<HolePicture>, ShaderRefused> {
        let (mut kept, graphics) = (self.sky.borrow_mut(), view.options.graphics);
        let sky = match kept.take().filter(|sky| sky.is_fine_enough(graphics)) {
            Some(sky) => sky,
            None => Sky::paint(canvas, &view.shown.theme, graphics)?,
        };
        self.tracer.borrow_mut().draw(canvas, eye, kept.insert(sky), view.travelled(), graphics)
    }
}

/// Everything solid but `subject`, from near to far.
fn objects<'a>(view: &'a RaceView, subject: &Figure) -> Vec<Object<'a>> {
    let (scene, eye) = (&view.scene, subject.position);
    let distance = |point: World| (point - eye).length();
    let globes = view.shown.course.masses().iter().enumerate().map(|(index, mass)| {
        (distance(mass.position(scene.time())), Object::Globe { index, mass })
    });
    let cliffs = cliffs::panels(&view.shown.course, eye).into_iter();
    let fences = fences::near(&scene.structures, eye).into_iter();
    let ships =
        scene.figures().iter().filter(|ship| ship.player.is_some() && ship.id != subject.id);
    let shots = scene.barrage.shots.iter();
    let mut all = Vec::from_iter(
        globes
            .chain(cliffs.map(|panel| (panel.distance, Object::Cliff(panel))))
            .chain(fences.map(|fence| (fence.distance, Object::Fence(fence))))
            .chain(ships.map(|ship| (distance(ship.position), Object::Ship(ship))))
            .chain(shots.map(|shot| (distance(shot.position), Object::Shot(shot)))),
    );
    sort::by_number(&mut all, |(it, _)| *it);
    all.into_iter().map(|(_, object)| object).collect()
}
