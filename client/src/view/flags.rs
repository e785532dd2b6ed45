//! Capture the flag from overhead: the bases, the flags, their tethers, and pointers to those that are
//! out of sight.

use std::f32::consts::TAU;

use latehome_shared::arena::FlagState;
use latehome_shared::map::Team;
use latehome_shared::time::EarthTime;
use latehome_shared::vector::Vec2 as World;
use macroquad::prelude::{Rect, Vec2, vec2};

use super::edge_towards;
use super::ships::Painter;
use crate::scene::{Figure, FlagFigure, Scene};
use crate::ui::Style;
use crate::ui::canvas::Canvas;
use crate::ui::layout::Area;
use crate::ui::palette::{self, SPACE, TEXT};

/// A flag's height on the canvas, where there is room, and the least that it shrinks to.
const FLAG_HEIGHT: f32 = 52.0;
const SMALLEST_FLAG: f32 = 30.0;
/// The straight pieces in a flag's cloth, and in a tether.
const FOLDS: u8 = 6;
const TETHER_PIECES: u8 = 10;
/// The dots round a loose flag, which go out as its time runs down.
const TIMER_DOTS: u8 = 30;
/// How far inside the stage a pointer keeps, so that its words fit.
const POINTER_MARGIN: f32 = 58.0;

/// Somewhere that a pilot needs to find.
#[derive(Clone, Copy, Debug)]
struct Objective {
    position: World,
    /// Whose flag or base it is.
    team: Team,
    caption: &'static str,
    is_flag: bool,
}

/// For `subject`: the enemy's flag, or its own base if it has that in tow; and its own flag, if that is
/// away.
fn objectives(scene: &Scene, subject: &Figure) -> Vec<Objective> {
    let (Some(arena), Some(layout), Some(team)) =
        (&scene.arena, scene.course.arena(), subject.team)
    else {
        return Vec::new();
    };
    let objectives = arena.flags.iter().filter_map(|&FlagFigure { flag, position }| {
        let caption = match (flag.team == team, flag.state) {
            (false, FlagState::Towed { by }) if by == subject.id => {
                let position = layout.base(team);
                return Some(Objective { position, team, caption: "Your base", is_flag: false });
            }
            (false, FlagState::Towed { .. }) => "Escort",
            (false, _) => "Take",
            (true, FlagState::Home) => return None,
            (true, FlagState::Towed { .. }) => "Chase",
            (true, FlagState::Loose { .. }) => "Rescue",
        };
        Some(Objective { position, team: flag.team, caption, is_flag: true })
    });
    objectives.collect()
}

/// Points to each of `subject`'s objectives that is out of sight, from the edge of `stage` as seen from
/// `from`. For such a position, `way_to` gives the unit vector towards it on the canvas.
pub(super) fn draw_pointers(
    canvas: &Canvas,
    scene: &Scene,
    subject: &Figure,
    stage: Rect,
    from: Vec2,
    way_to: impl Fn(World) -> Option<Vec2>,
) {
    let mut last: Option<Vec2> = None;
    for Objective { position, team, caption, is_flag } in objectives(scene, subject) {
        let Some(way) = way_to(position) else { continue };
        let mut at = edge_towards(from, way, stage.inset(POINTER_MARGIN));
        if let Some(other) = last.replace(at).filter(|other| other.distance(at) < POINTER_MARGIN) {
            at = other + way.perp() * POINTER_MARGIN;
        }
        let colour = palette::team(team);
        canvas.dot(at, 18.0, SPACE.with_alpha(0.75));
        canvas.chevron(at + way * 27.0, way, 10.0, colour);
        match is_flag {
            true => draw_flag(canvas, team, at + vec2(-9.0, 12.0), 25.0, EarthTime(0.0)),
            false => canvas.emblem(team, at, 14.0, colour),
        }
        if scene.own == Some(subject.id) {
            let behind = if way.y > 0.5 { -28.0 } else { 28.0 };
            canvas.text(caption, at + vec2(0.0, behind), Style::SMALL.tinted(colour).centred());
        }
    }
}

/// `team`'s flag, on a pole that stands at `foot`. It waves as `time` goes by.
pub(super) fn draw_flag(canvas: &Canvas, team: Team, foot: Vec2, height: f32, time: EarthTime) {
    let (top, cloth) = (foot - Vec2::Y * height, vec2(0.85, 0.6) * height);
    let edge = |along: f32| {
        let phase = along * 5.0 - (time.0 * 0.14).rem_euclid(TAU.into()) as f32;
        let shade = super::terrain::shade(palette::team(team), 0.88 + 0.12 * phase.cos());
        (top + vec2(cloth.x, 0.07 * height * phase.sin()) * along, shade)
    };
    canvas.triangles((0..FOLDS).flat_map(|fold| {
        let [a, b] = [fold, fold + 1].map(|fold| edge(f32::from(fold) / f32::from(FOLDS)));
        let [c, d] = [a, b].map(|(at, colour)| (at + Vec2::Y * cloth.y, colour));
        [[a, b, c], [b, c, d]]
    }));
    canvas.line(foot, top, (height / 20.0).max(1.5), TEXT);
    canvas.emblem(team, edge(0.5).0 + Vec2::Y * cloth.y / 2.0, 0.42 * cloth.y, SPACE);
}

impl Painter<'_> {
    /// The ring within which each team captures.
    pub(super) fn bases(&self, scene: &Scene) {
        let (Some(arena), Some(layout)) = (&scene.arena, self.course.arena()) else { return };
        for team in arena.flags.iter().map(|figure| figure.flag.team) {
            let (at, colour) = (self.projection.place(layout.base(team)), palette::team(team));
            let radius = layout.flag.goal as f32 * self.projection.scale;
            self.canvas.dot(at, radius, colour.with_alpha(0.07));
            self.canvas.emblem(team, at, 0.6 * radius, colour.with_alpha(0.16));
            self.canvas.dotted_circle(at, radius, 4.0, colour.with_alpha(0.8));
        }
    }

    pub(super) fn flags(&self, scene: &Scene) {
        let (Some(arena), Some(layout)) = (&scene.arena, self.course.arena()) else { return };
        let (canvas, scale) = (self.canvas, self.projection.scale);
        for &FlagFigure { flag, position } in &arena.flags {
            let (at, colour) = (self.projection.place(position), palette::team(flag.team));
            match flag.state {
                FlagState::Home => {}
                FlagState::Towed { by } => {
                    if let Some(carrier) = scene.figures().get(by.index()) {
                        let hitch = self.projection.place(carrier.position);
                        self.tether(hitch, at, layout.flag.tether as f32 * scale, flag.team);
                    }
                }
                FlagState::Loose { since, .. } => {
                    let left =
                        1.0 - (self.time.0 - f64::from(since.0)) / f64::from(layout.flag.wait);
                    canvas.dots((0..(left.min(1.0) * f64::from(TIMER_DOTS)) as u8).map(|dot| {
                        let way =
                            Vec2::from_angle(TAU * (f32::from(dot) / f32::from(TIMER_DOTS) - 0.25));
                        (at + way * layout.flag.reach as f32 * scale, 2.0, colour)
                    }));
                }
            }
            canvas.glow(at, 70.0 * scale, colour);
            draw_flag(canvas, flag.team, at, (FLAG_HEIGHT * scale).max(SMALLEST_FLAG), self.time);
            canvas.dot(at, 5.5, TEXT);
        }
    }

    /// Draws a tether, which is straight and bright when taut, and bows when slack.
    fn tether(&self, hitch: Vec2, flag: Vec2, length: f32, team: Team) {
        let slack = (length * length - hitch.distance_squared(flag)).max(0.0).sqrt();
        let bow = (flag - hitch).normalize_or_zero().perp() * slack;
        let point = |piece: u8| {
            let along = f32::from(piece) / f32::from(TETHER_PIECES);
            hitch.lerp(flag, along) + bow * along * (1.0 - along)
        };
        for (width, colour) in [(5.0, palette::team(team).with_alpha(0.35)), (1.6, TEXT)] {
            let colour = colour.with_alpha(colour.a * (1.0 - 0.5 * slack / length));
            (0..TETHER_PIECES)
                .for_each(|it| self.canvas.line(point(it), point(it + 1), width, colour));
        }
    }

    /// Draws a pointer at the edge of `stage` for each of `subject`'s objectives that is beyond it.
    pub(super) fn pointers(&self, scene: &Scene, subject: &Figure, stage: Rect) {
        let from = self.projection.place(subject.position);
        draw_pointers(self.canvas, scene, subject, stage, from, |position| {
            let at = self.projection.place(position);
            (!stage.contains(at)).then(|| (at - from).normalize_or(Vec2::X))
        });
    }
}
