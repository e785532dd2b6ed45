//! Structures, as lattice fences that stand on their rims.

use latehome_shared::map::Look;
use latehome_shared::sort;
use latehome_shared::vector::Vec2 as World;
use macroquad::prelude::{Color, Vec3};

use super::eye::Eye;
use crate::scene::ShownStructures;
use crate::ui::canvas::Canvas;
use crate::view::structures::hue;

/// Fences fade from sight at this distance, in px.
const RANGE: f64 = 2000.0;
/// The most fences that are drawn, which are the nearest.
const MOST: usize = 400;
/// How far a fence reaches above and below the course, in px.
const HEIGHT: f32 = 26.0;

/// The part of a fence that stands on one edge.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fence {
    ends: [World; 2],
    /// The distance from the eye, in px.
    pub(super) distance: f64,
    colour: Color,
    look: Look,
}

/// The fences within range of `eye`.
pub(super) fn near(structures: &ShownStructures, eye: World) -> Vec<Fence> {
    let near = structures.iter().filter(|structure| structure.live.distance_to(eye) < RANGE);
    let fences = near.flat_map(|structure| {
        let (colour, look) = (hue(structure.live), structure.live.mesh().structure().look());
        structure.live.rim().map(move |edge| {
            let ends = edge.ends.map(|end| structure.position(end));
            Fence { ends, distance: eye.distance_to_segment(ends[0], ends[1]), colour, look }
        })
    });
    let mut fences = Vec::from_iter(fences.filter(|fence| fence.distance < RANGE));
    sort::by_number(&mut fences, |it| it.distance);
    fences.truncate(MOST);
    fences
}

impl Fence {
    pub(super) fn draw(&self, canvas: &Canvas, eye: &Eye) {
        let post = |end: World| {
            let [low, high] = [-HEIGHT, HEIGHT]
                .map(|height| eye.see(eye.offset(end) + Vec3::Z * height).map(|seen| seen.at));
            Some([low?, high?])
        };
        let [Some([a, b]), Some([c, d])] = self.ends.map(post) else { return };
        let (opacity, width) = match self.look {
            Look::Net => (0.06, 1.2),
            Look::Jelly => (0.25, 1.0),
            Look::Girder | Look::Barricade => (0.3, 2.0),
        };
        let fade = (3.0 * (1.0 - self.distance / RANGE) as f32).min(1.0);
        let fill = self.colour.with_alpha(opacity * fade);
        canvas.triangles([[a, b, c], [b, c, d]].map(|corners| corners.map(|at| (at, fill))));
        for (from, to) in [(a, c), (b, d), (a, d), (b, c)] {
            canvas.line(from, to, width, self.colour.with_alpha(0.85 * fade));
        }
    }
}
