//! A whole course in a small box. In an upright box it runs from the bottom to the top.

use latehome_net::wire::Sketch;
use latehome_shared::map::{BodyKind, Course, Landmark, Team};
use latehome_shared::structure::Structures;
use latehome_shared::time::EarthTime;
use latehome_shared::vector::Vec2 as World;
use macroquad::prelude::{Color, Rect, Vec2};

use crate::scene::Figure;
use crate::ui::canvas::Canvas;
use crate::ui::layout::Area;
use crate::ui::palette;
use crate::ui::rotation::Rotation;

/// A long course is drawn up to this many times broader than it is, so that its lanes can be seen.
const STRETCH: f32 = 2.5;
/// The px of space shown round a course that has no walls.
const MARGIN: f64 = 400.0;
/// In a frame with less area than this, bodies are drawn smaller, so that they don't run together.
const FULL_SIZE_AREA: f32 = 160.0 * 160.0;
const SMALLEST_BODIES: f32 = 0.3;
/// A course that is less than this many times as long as it is broad doesn't suit a strip.
const LONG_COURSE: f64 = 3.0;

pub(crate) struct Minimap<'a> {
    course: &'a Course,
    fitting: Fitting,
    /// The structures as they now stand. With `None` they are drawn as they start.
    structures: Option<&'a Structures>,
}

impl<'a> Minimap<'a> {
    /// A map that is as large as fits in `room`.
    pub(crate) fn new(course: &'a Course, room: Rect) -> Self {
        let turn = Rotation::to_suit(room.size(), course.axis());
        Self {
            course,
            fitting: Fitting::new(course.extent(MARGIN), turn, room, course.map().arena.is_none()),
            structures: None,
        }
    }

    /// Has the map show the course's structures as they now stand.
    pub(super) fn among(self, structures: &'a Structures) -> Self {
        Self { structures: Some(structures), ..self }
    }

    /// Whether `course` is better shown in a square than in a strip.
    pub(crate) fn wants_a_square(course: &Course) -> bool {
        let (min, max) = course.extent(MARGIN);
        let size = max - min;
        size.x < LONG_COURSE * size.y && size.y < LONG_COURSE * size.x
    }

    pub(crate) fn frame(&self) -> Rect {
        self.fitting.frame
    }

    /// Draws the course as it is at `time`, on a background of that `opacity`.
    pub(crate) fn draw(&self, canvas: &Canvas, time: EarthTime, opacity: f32) {
        self.fitting.background(canvas, opacity);
        for terrain in &self.course.map().terrain {
            let triangles = terrain.triangles.iter().map(|triangle| triangle.corners());
            self.fitting.rock(canvas, triangles, super::terrain::hue(terrain));
        }
        let structures =
            self.structures.cloned().unwrap_or_else(|| Structures::at_start(self.course));
        canvas.dots(structures.iter().flat_map(|structure| {
            let colour = super::structures::hue(structure);
            structure
                .rim()
                .map(move |edge| (self.place(structure.position(edge.ends[0], 1.0)), 1.0, colour))
        }));
        for mass in self.course.masses() {
            self.fitting.landmark(canvas, mass.landmark, mass.position(time), mass.radius as f32);
        }
        if let Some(layout) = self.course.arena().filter(|_| self.course.mode().has_flags()) {
            for team in Team::ALL {
                canvas.emblem(
                    team,
                    self.place(layout.base(team)),
                    7.0,
                    palette::team(team).with_alpha(0.6),
                );
            }
        }
    }

    /// Draws a ship as an arrowhead, with a dark edge that parts it from a pack. All bodies are round, so no colour can make it look like one.
    pub(super) fn ship(&self, canvas: &Canvas, ship: &Figure, size: f32, colour: Color) {
        let way = (self.fitting.turn.to_screen(ship.ship.velocity) * self.fitting.scale)
            .normalize_or(Vec2::X);
        let (at, radii) = (self.place(ship.position), Vec2::splat(1.25 * size));
        canvas.turned_sprite(&canvas.sprites.arrow, at, radii, way, colour.into());
    }

    /// Where a point of the course is, kept within the frame.
    pub(crate) fn place(&self, point: World) -> Vec2 {
        self.fitting.place(point)
    }
}

/// Draws the minimap of a course that is known only by its `sketch`.
pub(crate) fn draw_sketch(canvas: &Canvas, sketch: &Sketch, room: Rect) {
    let world = |[x, y]: [f32; 2]| World { x: x.into(), y: y.into() };
    let centres = sketch.discs.iter().map(|disc| disc.centre);
    let points = centres.chain(sketch.rock.iter().flatten().copied()).map(Vec2::from);
    let start = Vec2::from(sketch.start);
    let (min, max) = points.fold((start, start), |(min, max), at| (min.min(at), max.max(at)));
    let margin = if sketch.mode.is_match() { 0.0 } else { MARGIN as f32 };
    let [min, max] = [min - margin, max + margin].map(|at| world(at.into()));
    let fitting = Fitting::new((min, max), Rotation::NONE, room, !sketch.mode.is_match());
    fitting.background(canvas, 1.0);
    fitting.rock(canvas, sketch.rock.iter().map(|corners| corners.map(world)), palette::DIM);
    for disc in &sketch.discs {
        let landmark = disc.kind.map_or(Landmark::Earth, Landmark::Body);
        fitting.landmark(canvas, landmark, world(disc.centre), disc.radius);
    }
}

/// A part of a course, fitted to a place on the canvas.
struct Fitting {
    /// The point of the course that is in the middle of the frame.
    centre: World,
    frame: Rect,
    scale: Vec2,
    turn: Rotation,
}

impl Fitting {
    fn new((min, max): (World, World), turn: Rotation, room: Rect, may_stretch: bool) -> Self {
        let size = turn.to_screen(max - min).abs();
        let fit = room.size() / size;
        let stretch = if may_stretch { STRETCH } else { 1.0 };
        let most_stretch =
            if room.h > room.w { Vec2::new(stretch, 1.0) } else { Vec2::new(1.0, stretch) };
        let scale = fit.min(most_stretch * fit.min_element());
        Self { centre: min.lerp(max, 0.5), frame: room.middle(size * scale), scale, turn }
    }

    fn place(&self, point: World) -> Vec2 {
        let offset = self.turn.to_screen(point - self.centre) * self.scale;
        self.frame.nearest(self.frame.center() + offset)
    }

    fn background(&self, canvas: &Canvas, opacity: f32) {
        canvas.rectangle(self.frame, palette::SPACE.with_alpha(opacity));
        canvas.outline(self.frame, palette::FAINT);
    }

    fn rock(&self, canvas: &Canvas, triangles: impl Iterator<Item = [World; 3]>, hue: Color) {
        let colour = hue.with_alpha(0.45);
        canvas.triangles(triangles.map(|corners| corners.map(|at| (self.place(at), colour))));
    }

    fn landmark(&self, canvas: &Canvas, landmark: Landmark, centre: World, radius: f32) {
        let (at, largest) = (self.place(centre), self.frame.size().min_element() / 2.0);
        let true_size = (radius * self.scale.min_element()).min(largest);
        let zoom =
            (self.frame.w * self.frame.h / FULL_SIZE_AREA).sqrt().clamp(SMALLEST_BODIES, 1.0);
        match landmark {
            Landmark::Body(BodyKind::Planet) => {
                canvas.dot(at, true_size.max(1.6 * zoom), palette::DIM)
            }
            Landmark::Body(BodyKind::Star) => {
                canvas.dot(at, true_size.max(3.2 * zoom), palette::FUEL)
            }
            Landmark::Body(BodyKind::BlackHole) => {
                canvas.dot(at, 4.4 * zoom, palette::WARP);
                canvas.dot(at, 2.4 * zoom, palette::SPACE);
            }
            Landmark::Earth => {
                let radius = true_size.max(9.0 * zoom.sqrt());
                let at = self.frame.inset(radius.min(largest)).nearest(at);
                canvas.sprite(&canvas.sprites.earth, at, radius, palette::TEXT);
            }
        }
    }
}
