//! Capture the flag from the cockpit.

use latehome_shared::map::Team;
use macroquad::prelude::{Rect, Vec2, Vec3};

use super::eye::level;
use super::guides::Guides;
use crate::scene::{Figure, FlagFigure, Scene};
use crate::ui::palette::{self, TEXT};
use crate::view::flags::{draw_flag, draw_pointers};

/// A flag's height in px, and the least and the most that it takes on the canvas.
const HEIGHT: f32 = 40.0;
const SMALLEST: f32 = 20.0;
const LARGEST: f32 = 160.0;

impl Guides<'_> {
    /// The bases, the flags and their tethers, which show through rock so that they can be found. For
    /// any of `subject`'s objectives that is out of view, there is a pointer at the edge of `stage`.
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
        draw_pointers(canvas, scene, subject, stage, stage.center(), |position| {
            let at = eye.see_along(level((position - subject.position).unit()), 1.0).at;
            (!canvas.shows(at, 0.0)).then(|| (at - stage.center()).normalize_or(Vec2::X))
        });
    }
}
