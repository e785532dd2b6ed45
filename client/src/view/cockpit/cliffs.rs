//! Terrain, as cliffs that stand on its outline.

use latehome_shared::map::Course;
use latehome_shared::terrain::OutlineEdge;
use latehome_shared::vector::{Vec2 as World, vec2 as world};
use macroquad::prelude::{Color, Vec3};

use super::eye::Eye;
use crate::ui::canvas::Canvas;
use crate::ui::sprites::scatter;
use crate::view::BlackHole;
use crate::view::terrain::{hue, shade};

/// Cliffs fade from sight at this distance, in px.
const RANGE: f64 = 2400.0;
/// The most panels that are drawn, which are the nearest.
const MOST_PANELS: usize = 900;
/// An edge is cut into panels of about this width, in px, since straight lines look curved.
const PANEL_WIDTH: f64 = 36.0;
/// How far a cliff reaches above and below the course, in px, and by what share that varies.
const HEIGHT: f32 = 44.0;
const RAGGEDNESS: f32 = 0.35;
const LIGHT: World = world(-0.6, -0.8);

/// An upright strip of a cliff.
#[derive(Clone, Copy, Debug)]
pub(super) struct Panel {
    ends: [World; 2],
    /// The distance from the eye, in px.
    pub(super) distance: f64,
    colour: Color,
    light: f32,
}

/// The panels that face `eye`, within range.
pub(super) fn panels(course: &Course, eye: World) -> Vec<Panel> {
    let Some(ground) = course.ground() else { return Vec::new() };
    let cut = |edge: &OutlineEdge| {
        let OutlineEdge { from, to, normal, terrain } = *edge;
        let count = ((to - from).length() / PANEL_WIDTH).ceil().max(1.0);
        let colour = hue(&course.map().terrain[terrain]);
        // An edge may be far longer than the range.
        let abeam = (eye - from).dot(to - from) / (to - from).length_squared() * count;
        let reach = RANGE * count / (to - from).length();
        ((abeam - reach) as u32..(abeam + reach + 1.0).min(count) as u32).map(move |index| {
            let ends = [index, index + 1].map(|end| from.lerp(to, f64::from(end) / count));
            let light = 0.3 + 0.14 * normal.dot(LIGHT) as f32 + 0.07 * luck(ends[0], 0);
            Panel { ends, distance: (ends[0].lerp(ends[1], 0.5) - eye).length(), colour, light }
        })
    };
    let near = ground.outline().near(eye, eye, RANGE);
    let facing = near.filter(|edge| edge.normal.dot(eye - edge.from) > 0.0);
    let mut panels = Vec::from_iter(facing.flat_map(cut).filter(|panel| panel.distance < RANGE));
    if panels.len() > MOST_PANELS {
        panels.select_nth_unstable_by(MOST_PANELS, |a, b| a.distance.total_cmp(&b.distance));
        panels.truncate(MOST_PANELS);
    }
    panels
}

fn luck(point: World, seed: u64) -> f32 {
    scatter(point.x.round() as i32, point.y.round() as i32, seed)
}

impl Panel {
    /// A panel fades with distance, and behind a hole, which it would otherwise be drawn over.
    fn opacity(&self, eye: &Eye) -> f32 {
        let offset = eye.offset(self.ends[0]);
        let cover = |hole: &BlackHole| {
            let centre = eye.offset(hole.position);
            let miss = centre.reject_from(offset).length() / (hole.disc_outside() * hole.size);
            let beyond = offset.dot(centre) / centre.length_squared() - 1.0;
            (2.0 - 2.0 * miss).clamp(0.0, 1.0) * (5.0 * beyond).clamp(0.0, 1.0)
        };
        let covered = eye.holes().map(cover).fold(0.0, f32::max);
        (4.0 * (1.0 - self.distance / RANGE) as f32).min(1.0 - covered)
    }

    pub(super) fn draw(&self, canvas: &Canvas, eye: &Eye) {
        let alpha = self.opacity(eye);
        if alpha <= 0.0 {
            return;
        }
        let column = |end: World| {
            let top = HEIGHT * (1.0 + RAGGEDNESS * (luck(end, 1) - 0.5));
            let fold = HEIGHT * (0.25 + 0.4 * luck(end, 2));
            let [a, b, c, d, e] = [-top, -fold, 0.0, fold, top]
                .map(|height| eye.see(eye.offset(end) + Vec3::Z * height).map(|seen| seen.at));
            Some([a?, b?, c?, d?, e?])
        };
        let [Some(left), Some(right)] = self.ends.map(column) else { return };
        let tone = |light: f32| shade(self.colour, light).with_alpha(alpha);
        canvas.triangles((0..4).flat_map(|row| {
            let facet = |corners: [_; 3], seed: u64| {
                let light = self.light * (0.4 + 0.2 * row as f32 + 0.25 * luck(self.ends[0], seed));
                corners.map(|corner| (corner, tone(light)))
            };
            [
                facet([left[row], right[row], left[row + 1]], 3 + row as u64),
                facet([right[row], right[row + 1], left[row + 1]], 7 + row as u64),
            ]
        }));
        canvas.line(left[4], right[4], 1.5, tone(0.7));
        // Where a ship would touch it.
        canvas.line(left[2], right[2], 2.0, tone(1.0));
    }
}
