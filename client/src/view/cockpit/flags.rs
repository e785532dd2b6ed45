//! Capture the flag from the cockpit.

use latehome_shared::arena::Team;
use macroquad::prelude::{Rect, Vec2, Vec3};

use super::eye::level;
use super::guides::Guides;
use crate::scene::{Figure, FlagFigure, Scene};
use crate::ui::layout::Area;
use crate::ui::palette::{self, TEXT};
use crate::view::edge_towards;
use crate::view::flags::{draw_flag, waypoints};

/// A flag's height in px, and the least and the most that it takes on the canvas.
const HEIGHT: f32 = 40.0;
const SMALLEST: f32 = 20.0;
const LARGEST: f32 = 160.0;
/// How far inside the stage a pointer keeps.
const POINTER_MARGIN: f32 = 44.0;

impl Guides<'_> {
    /// The bases, the flags and their tethers, which show through rock so that they can be found. For
    /// any of `subject`'s waypoints that is out of view, there is a pointer at the edge of `stage`.
    pub(super) fn flags(&self, scene: &Scene, subject: &Figure, stage: Rect) {
        let (Some(arena), Some(layout)) = (&scene.arena, self.course.arena()) else { return };
        let Self { canvas, eye, .. } = *self;
        let over = |team: Team| eye.see(eye.offset(layout.base(team)) + Vec3::Z * 3.0 * HEIGHT);
        for &FlagFigure { flag, position } in &arena.flags {
            let colour = palette::team(flag.team);
            self.ring(layout.base(flag.team), layout.flag.goal, colour);
            if let Some(seen) = over(flag.team) {
                canvas.emblem(flag.team, seen.at, 12.0, colour);
            }
            let Some(seen) = eye.see(eye.offset(position)) else { continue };
            let carrier = flag.carrier().filter(|&id| id != subject.id);
            if let Some(ship) = carrier.and_then(|id| scene.figures().get(id.index())) {
                self.line(Some(seen.at), self.place(ship.position, 0.0), 1.6, TEXT);
            }
            let height = (HEIGHT * seen.scale).clamp(SMALLEST, LARGEST);
            draw_flag(canvas, flag.team, seen.at, height, scene.time());
        }
        for waypoint in waypoints(scene, subject) {
            let at = eye.see_along(level((waypoint.position - subject.position).unit()), 1.0).at;
            if !canvas.shows(at, 0.0) {
                let way = (at - stage.center()).normalize_or(Vec2::X);
                let edge = edge_towards(stage.center(), way, stage.inset(POINTER_MARGIN));
                waypoint.point_out(canvas, edge, way);
            }
        }
    }
}
