//! A whole course in a small box.

use latehome_shared::map::{BodyKind, Course, Landmark};
use latehome_shared::time::EarthTime;
use latehome_shared::vector::Vec2 as World;
use macroquad::prelude::{Rect, Vec2};

use super::camera::flat;
use crate::ui::canvas::Canvas;
use crate::ui::palette;

/// A long course is drawn up to this many times taller than it is, so that its lanes can be seen.
const STRETCH: f32 = 2.5;

pub(crate) struct Minimap {
    min: World,
    frame: Rect,
    scale: Vec2,
}

impl Minimap {
    /// Draws `course` as it is at `time`, within `room`.
    pub(crate) fn draw(canvas: &Canvas, course: &Course, time: EarthTime, room: Rect) -> Self {
        let (min, max) = course.extent(400.0);
        let fit = room.size() / flat(max - min);
        let scale = if fit.x < fit.y {
            Vec2::new(fit.x, fit.y.min(fit.x * STRETCH))
        } else {
            Vec2::splat(fit.y)
        };
        let size = flat(max - min) * scale;
        let corner = room.center() - size / 2.0;
        let map = Self { min, frame: Rect::new(corner.x, corner.y, size.x, size.y), scale };

        canvas.rectangle(corner - 1.0, size + 2.0, palette::FAINT.with_alpha(0.7));
        canvas.rectangle(corner, size, palette::SPACE.with_alpha(0.8));
        for terrain in &course.map().terrain {
            let colour = super::terrain::hue(terrain).with_alpha(0.45);
            canvas.triangles(
                terrain
                    .triangles
                    .iter()
                    .map(|triangle| triangle.corners().map(|corner| (map.place(corner), colour))),
            );
        }
        for mass in course.masses() {
            let (at, true_size) =
                (map.place(mass.position(time)), (mass.radius as f32 * scale.x).min(size.y / 2.0));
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
                    let at = at.clamp(
                        corner + radius.min(size.y / 2.0),
                        (corner + size - radius).max(corner + radius),
                    );
                    canvas.sprite(&canvas.sprites.earth, at, radius, palette::TEXT);
                }
            }
        }
        map
    }

    /// Where a point of the course is, kept within the frame.
    pub(crate) fn place(&self, point: World) -> Vec2 {
        self.frame.point()
            + (flat(point - self.min) * self.scale).min(self.frame.size()).max(Vec2::ZERO)
    }
}
