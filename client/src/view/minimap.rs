//! A whole course in a small box. In an upright box it runs from the bottom to the top.

use latehome_shared::map::{BodyKind, Course, Landmark};
use latehome_shared::time::EarthTime;
use latehome_shared::vector::Vec2 as World;
use macroquad::prelude::{Rect, Vec2};

use crate::ui::canvas::Canvas;
use crate::ui::layout::Area;
use crate::ui::palette;
use crate::ui::turn::Turn;

/// A long course is drawn up to this many times broader than it is, so that its lanes can be seen.
const STRETCH: f32 = 2.5;
/// The px of space shown round a course that has no walls.
const MARGIN: f64 = 400.0;

pub(crate) struct Minimap<'a> {
    course: &'a Course,
    /// The point of the course that is in the middle of the frame.
    centre: World,
    frame: Rect,
    scale: Vec2,
    turn: Turn,
}

impl<'a> Minimap<'a> {
    /// As large as fits in `room`.
    pub(crate) fn new(course: &'a Course, room: Rect) -> Self {
        let ((min, max), turn) = (course.extent(MARGIN), Turn::to_suit(room.size(), course.axis()));
        let size = turn.to_screen(max - min).abs();
        let fit = room.size() / size;
        let most_stretch =
            if room.h > room.w { Vec2::new(STRETCH, 1.0) } else { Vec2::new(1.0, STRETCH) };
        let scale = fit.min(most_stretch * fit.min_element());
        Self { course, centre: min.lerp(max, 0.5), frame: room.middle(size * scale), scale, turn }
    }

    pub(super) fn frame(&self) -> Rect {
        self.frame
    }

    /// Draws the course as it is at `time`, on a background of that `opacity`.
    pub(crate) fn draw(&self, canvas: &Canvas, time: EarthTime, opacity: f32) {
        canvas.rectangle(self.frame, palette::SPACE.with_alpha(opacity));
        canvas.outline(self.frame, palette::FAINT);
        for terrain in &self.course.map().terrain {
            let colour = super::terrain::hue(terrain).with_alpha(0.45);
            let triangles = terrain.triangles.iter().map(|triangle| triangle.corners());
            canvas.triangles(triangles.map(|corners| corners.map(|at| (self.place(at), colour))));
        }
        let largest = self.frame.size().min_element() / 2.0;
        for mass in self.course.masses() {
            let at = self.place(mass.position(time));
            let true_size = (mass.radius as f32 * self.scale.min_element()).min(largest);
            match mass.landmark {
                Landmark::Body(BodyKind::Planet) => {
                    canvas.dot(at, true_size.max(1.6), palette::DIM)
                }
                Landmark::Body(BodyKind::Star) => canvas.dot(at, true_size.max(3.2), palette::FUEL),
                Landmark::Body(BodyKind::BlackHole) => {
                    canvas.dot(at, 4.4, palette::WARP);
                    canvas.dot(at, 2.4, palette::SPACE);
                }
                Landmark::Earth => {
                    let radius = true_size.max(9.0);
                    let at = self.frame.inset(radius.min(largest)).nearest(at);
                    canvas.sprite(&canvas.sprites.earth, at, radius, palette::TEXT);
                }
            }
        }
    }

    /// Where a point of the course is, kept within the frame.
    pub(crate) fn place(&self, point: World) -> Vec2 {
        let offset = self.turn.to_screen(point - self.centre) * self.scale;
        self.frame.nearest(self.frame.center() + offset)
    }
}
