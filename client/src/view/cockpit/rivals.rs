//! The other ships and their shots.

use latehome_shared::flight::{Shot, Status, Weapon};
use latehome_shared::sort;
use latehome_shared::time::EarthTime;
use latehome_shared::vector::Vec2 as World;
use macroquad::prelude::{Color, Rect, Vec2, Vec3, vec2, vec3};

use super::eye::{Apparent, Eye, level};
use crate::scene::{Figure, Scene};
use crate::ui::Style;
use crate::ui::canvas::Canvas;
use crate::ui::layout::Area;
use crate::ui::palette::{EARTH, FLAME, PATH, TEXT};
use crate::ui::sprites::SHAPES;
use crate::view::fight::hull_bar;
use crate::view::ships::{BLAST_TICKS, colour_of, supply};
use crate::view::terrain::shade;

/// A hull's ridge and keel, in its radii.
const RIDGE: Vec3 = vec3(-0.15, 0.0, 0.42);
const KEEL: Vec3 = vec3(-0.15, 0.0, -0.25);
const SUNLIGHT: Vec3 = vec3(-0.4, -0.5, 0.77);
/// A ship that is smaller than this on the canvas is only a light.
const SMALLEST_HULL: f32 = 2.5;
/// The most ships that are named, which are the nearest.
const MOST_NAMES: usize = 6;

/// Where something was when the light that reaches the eye left it, if it is at `offset` now and has
/// kept its `pace`, a share of c. Without this, aberration would show a ship alongside as ahead.
fn delayed(offset: Vec3, pace: Vec3) -> Vec3 {
    let (receding, slowness) = (offset.dot(pace), (1.0 - pace.length_squared()).max(1e-3));
    let root = (receding * receding + slowness * offset.length_squared()).sqrt();
    offset - pace * (root - receding) / slowness
}

/// A corner of a hull: from its centre in px, and on the canvas.
#[derive(Clone, Copy)]
struct HullPoint {
    within: Vec3,
    at: Vec2,
}

#[derive(Clone, Copy)]
pub(super) struct RivalPainter<'a> {
    pub(super) canvas: &'a Canvas,
    pub(super) eye: &'a Eye,
    pub(super) scene: &'a Scene,
}

impl RivalPainter<'_> {
    /// A point that is `within` px from something at `position` with proper velocity `velocity`.
    fn see(&self, position: World, velocity: World, within: Vec3) -> Option<Apparent> {
        let pace = level(velocity / self.scene.course.map().physics.c.hypot(velocity.length()));
        // A moving body is shortened along its motion.
        let squash = 1.0 / (1.0 + (1.0 - pace.length_squared()).max(0.0).sqrt());
        let within = within - pace * within.dot(pace) * squash;
        self.eye.see(delayed(self.eye.offset(position) + within, pace))
    }

    /// `nose` is the way that it points. Without `glows` it has no halo and no flame.
    pub(super) fn ship(&self, figure: &Figure, nose: World, glows: bool) {
        match figure.ship.status {
            Status::Flying => self.flying(figure, nose, glows),
            Status::Wrecked { during, .. } => self.blast(figure.position, during.at(0.0), FLAME),
            Status::Home(since) => self.blast(figure.position, since, EARTH),
        }
    }

    fn flying(&self, figure: &Figure, nose: World, glows: bool) {
        let see = |within| self.see(figure.position, figure.ship.velocity, within);
        let (Some(player), Some(seen)) = (&figure.player, see(Vec3::ZERO)) else { return };
        let (canvas, colour, rules) = (self.canvas, colour_of(figure), &figure.course.map().ship);
        let radius = rules.radius as f32;
        let size = radius * seen.scale;
        if !canvas.shows(seen.at, 2.0 * size) {
            return;
        }
        if glows {
            canvas.glow(seen.at, (7.0 + 2.0 * size).min(40.0), colour.with_alpha(0.6 * colour.a));
        }
        if size < SMALLEST_HULL {
            return canvas.dot(seen.at, SMALLEST_HULL, colour);
        }
        let turn = level(nose).truncate();
        let placed = |point: Vec3| turn.rotate(point.truncate()).extend(point.z) * radius;
        let half = SHAPES[usize::from(player.livery.reduced().shape)].outline;
        let mirrored = half.iter().rev().map(|&[x, y]| [x, -y]);
        let outline = half.iter().copied().chain(mirrored).map(|[x, y]| vec3(x, y, 0.0));
        let corner = |point| Some(HullPoint { within: placed(point), at: see(placed(point))?.at });
        let Some(rim) = outline.map(corner).collect::<Option<Vec<_>>>() else { return };
        let away = self.eye.offset(figure.position);
        let depth = |edge: &[HullPoint]| (edge[0].within + edge[1].within).dot(away);
        let mut edges = Vec::from_iter(rim.windows(2));
        sort::by_number(&mut edges, |it| -f64::from(depth(it)));
        for apex in [KEEL, RIDGE].into_iter().filter_map(corner) {
            canvas.triangles(edges.iter().map(|edge| {
                let [from, to] = [edge[0], edge[1]].map(|end| end.within - apex.within);
                let normal = from.cross(to).normalize_or_zero() * apex.within.z.signum();
                let light = 0.25 + 0.75 * normal.dot(SUNLIGHT).max(0.0).powi(2);
                [apex.at, edge[0].at, edge[1].at]
                    .map(|at| (at, shade(colour, light).with_alpha(colour.a)))
            }));
        }
        let burn = level(figure.input.thrust()) * supply(&figure.ship, rules);
        if let Some(flame) =
            see(-burn.normalize_or_zero() * radius).filter(|_| glows && burn != Vec3::ZERO)
        {
            let reach = (size * burn.length()).min(60.0);
            canvas.glow(flame.at, 1.3 * reach, FLAME.with_alpha(colour.a));
            canvas.glow(flame.at, 0.6 * reach, TEXT.with_alpha(colour.a));
        }
    }

    fn blast(&self, position: World, since: EarthTime, colour: Color) {
        let age = ((self.scene.time().0 - since.0) / BLAST_TICKS) as f32;
        if let Some(seen) = self.eye.see(self.eye.offset(position)).filter(|_| age < 1.0) {
            let radius = (10.0 + (30.0 + 60.0 * age.max(0.0).sqrt()) * seen.scale).min(300.0);
            self.canvas.glow(seen.at, radius, colour.with_alpha(1.0 - age));
            self.canvas.glow(seen.at, radius / 2.0, TEXT.with_alpha(1.0 - age));
        }
    }

    pub(super) fn shot(&self, shot: &Shot) {
        let Some(seen) = self.see(shot.position, shot.velocity, Vec3::ZERO) else { return };
        let colour = self.scene.figures().get(shot.owner.index()).map_or(PATH, colour_of);
        let radius = if shot.weapon == Weapon::Driver { 2.5 } else { 1.2 };
        let size = (radius * seen.scale).clamp(1.5, 12.0);
        self.canvas.glow(seen.at, 5.0 * size, colour);
        self.canvas.dot(seen.at, size, TEXT);
    }

    /// Names the first few of `ships` that are in view, and shows their damage.
    pub(super) fn names<'f>(&self, ships: impl Iterator<Item = &'f Figure>) {
        let (canvas, mut taken) = (self.canvas, Vec::<Rect>::new());
        for figure in ships.filter(|figure| figure.ship.status == Status::Flying) {
            let over = Vec3::Z * 0.6 * figure.course.map().ship.radius as f32;
            let Some(seen) = self.see(figure.position, figure.ship.velocity, over) else {
                continue;
            };
            let style = Style::SMALL.tinted(colour_of(figure)).centred();
            let size = vec2(canvas.width(figure.name(), style) + 6.0, 16.0);
            let label = Rect::around(seen.at - Vec2::Y * 16.0, size);
            if !canvas.shows(seen.at, 0.0) || taken.iter().any(|other| other.overlaps(&label)) {
                continue;
            }
            canvas.text(figure.name(), label.center(), style);
            if let Some(team) = figure.team {
                canvas.emblem(team, vec2(label.x - 7.0, label.center().y), 7.0, colour_of(figure));
            }
            if let Some(body) = &figure.ship.body {
                hull_bar(
                    canvas,
                    body,
                    Rect::around(vec2(seen.at.x, label.y - 3.0), vec2(32.0, 4.0)),
                );
            }
            taken.push(label);
            if taken.len() == MOST_NAMES {
                break;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use latehome_shared::vector::vec2 as world;

    use super::super::{Observer, Windscreen};
    use super::*;

    #[test]
    fn a_ship_that_keeps_pace_alongside_is_seen_alongside() {
        let (velocity, gaze) = (world(4.0 / 3.0, 0.0), world(1.0, 0.0));
        let observer = Observer {
            position: World::ZERO,
            height: 0.0,
            velocity,
            dilation: 5.0 / 3.0,
            gaze,
            bank: 0.0,
        };
        let eye = Eye::new(observer, &[], Windscreen { centre: Vec2::ZERO, scale: 100.0 });
        let seen = eye.see(delayed(vec3(0.0, 50.0, 0.0), vec3(0.8, 0.0, 0.0))).unwrap();
        assert!(seen.at.distance(vec2(100.0, 0.0)) < 0.1, "{seen:?}");
    }
}
