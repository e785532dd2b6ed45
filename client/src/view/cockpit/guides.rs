//! What is drawn over the view to fly by: the path, the walls, passing dust and the way home.

use std::f64::consts::TAU;

use latehome_shared::flight::Status;
use latehome_shared::map::{Bounds, Course, Walls};
use latehome_shared::time::EarthTime;
use latehome_shared::vector::{Vec2 as World, vec2 as world};
use macroquad::prelude::{Color, Rect, Vec2, Vec3, vec2};

use super::eye::{Eye, level};
use super::lens::Image;
use crate::scene::{Figure, Preview};
use crate::ui::Style;
use crate::ui::canvas::Canvas;
use crate::ui::layout::Area;
use crate::ui::palette::{DANGER, EARTH, FLAME, FUEL, SPACE};
use crate::ui::sprites::scatter;
use crate::view::edge_towards;
use crate::view::fight::hull_bar;
use crate::view::ships::{BLAST_TICKS, colour_of, path_colour};
use crate::view::sky::starlight;

/// Ticks between the rungs of the path.
const RUNG_EVERY: u32 = 8;
/// A wall is a fence with a post every so many px, which can be seen from this far.
const POST_SPACING: f64 = 70.0;
const POST_HEIGHT: f32 = 34.0;
const FENCE_RANGE: f64 = 800.0;
/// There is a mote of dust in each cube of this side, in px, out to this many cubes from the eye.
const MOTE_SPACING: f64 = 110.0;
const MOTE_RANGE: i32 = 3;
/// A mote's streak is this long at a proper velocity of c, in px.
const STREAK: f32 = 14.0;
/// The gunsight is on what a shot would hit this many px away.
const SIGHTED_AT: f64 = 400.0;
/// Earth is marked until it is this big on the canvas.
const PLAIN_TO_SEE: f32 = 60.0;

#[derive(Clone, Copy)]
pub(super) struct Guides<'a> {
    pub(super) canvas: &'a Canvas,
    pub(super) eye: &'a Eye,
    pub(super) course: &'a Course,
}

impl Guides<'_> {
    /// Where `point` of the course is on the canvas, if it is raised by `height`.
    pub(super) fn place(&self, point: World, height: f32) -> Option<Vec2> {
        Some(self.eye.see(self.eye.offset(point) + Vec3::Z * height)?.at)
    }

    pub(super) fn line(&self, from: Option<Vec2>, to: Option<Vec2>, width: f32, colour: Color) {
        if let Some((from, to)) = from.zip(to) {
            self.canvas.line(from, to, width, colour);
        }
    }

    /// A road as wide as the ship, from `start`, with a cross where it ends in a crash.
    pub(super) fn path(&self, start: World, preview: &Preview) {
        let (colour, radius) = (path_colour(preview), self.course.map().ship.radius);
        let (mut last, mut before) = (start, None);
        for (ahead, &(tick, point)) in preview.path.iter().enumerate() {
            let side = (point - last).unit().perpendicular() * radius;
            last = point;
            let edges = self.place(point - side, 0.0).zip(self.place(point + side, 0.0));
            let fade = if preview.end == Status::Flying {
                ahead as f32 / preview.path.len() as f32
            } else {
                0.0
            };
            let tone = |alpha: f32| colour.with_alpha(alpha * (1.0 - fade));
            if let Some(((a, b), (c, d))) = before.zip(edges) {
                let triangles = [[a, b, c], [b, c, d]];
                self.canvas.triangles(triangles.map(|corners| corners.map(|at| (at, tone(0.05)))));
                for (from, to) in [(a, c), (b, d)] {
                    // A dark border, to show against a hole's disc.
                    self.canvas.line(from, to, 4.0, SPACE.with_alpha(0.45 * (1.0 - fade)));
                    self.canvas.line(from, to, 1.5, tone(0.8));
                }
                if tick.0.is_multiple_of(RUNG_EVERY) {
                    self.canvas.line(c, d, 1.5, tone(0.5));
                }
            }
            before = edges;
        }
        if let (Status::Wrecked { .. }, Some(at)) = (preview.end, self.place(last, 0.0)) {
            for arm in [vec2(9.0, 9.0), vec2(9.0, -9.0)] {
                self.canvas.line(at - arm, at + arm, 3.0, DANGER);
            }
        }
    }

    /// Fences that come into sight as they are neared.
    pub(super) fn walls(&self, bounds: &Bounds) {
        let colour = if bounds.walls == Walls::Lost { DANGER } else { EARTH };
        let (eye, reach) = (self.eye.observer.position, self.course.map().ship.radius);
        let (min, max) = (bounds.min - world(reach, reach), bounds.max + world(reach, reach));
        let corners = [min, world(max.x, min.y), max, world(min.x, max.y), min];
        for side in corners.windows(2) {
            let (along, length) = ((side[1] - side[0]).unit(), (side[1] - side[0]).length());
            let abeam = (eye - side[0]).dot(along);
            let index = |at: f64| (at.clamp(0.0, length) / POST_SPACING).ceil() as u32;
            let post = |index| side[0] + along * (f64::from(index) * POST_SPACING).min(length);
            for index in index(abeam - FENCE_RANGE)..index(abeam + FENCE_RANGE) {
                let (here, next) = (post(index), post(index + 1));
                let nearness = 1.0 - ((here - eye).length() / FENCE_RANGE) as f32;
                if nearness > 0.0 {
                    let colour = colour.with_alpha(0.8 * nearness * nearness);
                    let rail = |height| self.place(here, height);
                    self.line(rail(0.0), rail(POST_HEIGHT), 1.5, colour);
                    for height in [0.0, POST_HEIGHT] {
                        self.line(rail(height), self.place(next, height), 1.5, colour);
                    }
                }
            }
        }
    }

    /// A dotted ring on the course round each star near by, within which it refuels a ship.
    pub(super) fn fuel_rings(&self, time: EarthTime) {
        let stars = self.course.masses().iter().filter(|mass| mass.refuels_within > 0.0);
        for star in stars.filter(|_| self.course.map().ship.star_refuel > 0.0) {
            let centre = star.position(time);
            let nearness =
                1.0 - self.eye.offset(centre).length() / (8.0 * star.refuels_within as f32);
            if nearness > 0.0 {
                self.ring(centre, star.refuels_within, FUEL.with_alpha(nearness));
            }
        }
    }

    /// A dotted circle on the course.
    pub(super) fn ring(&self, centre: World, radius: f64, colour: Color) {
        const DOTS: u8 = 72;
        self.canvas.dots((0..DOTS).filter_map(|dot| {
            let way = World::from_angle(TAU * f64::from(dot) / f64::from(DOTS));
            Some((self.place(centre + way * radius, 0.0)?, 1.6, colour))
        }));
    }

    /// Dust at rest on the course, which gives the eye its speed. `streaks` draws it out into lines.
    pub(super) fn motes(&self, streaks: bool) {
        let observer = self.eye.observer;
        let cube = |at: f64| (at / MOTE_SPACING).floor() as i32;
        let near =
            |at: f64| cube(at).saturating_sub(MOTE_RANGE)..=cube(at).saturating_add(MOTE_RANGE);
        let cubes =
            near(observer.position.x).flat_map(|x| near(observer.position.y).map(move |y| (x, y)));
        let streak = level(observer.velocity).clamp_length_max(2.0) * STREAK * f32::from(streaks);
        for ((x, y), layer) in cubes.flat_map(|cube| (0..4_u8).map(move |layer| (cube, layer))) {
            let [across, along, up] =
                [0, 1, 2].map(|part| scatter(x, y, u64::from(3 * layer + part)));
            let point = world(f64::from(x) + f64::from(across), f64::from(y) + f64::from(along));
            let height = (f32::from(layer) - 2.0 + up) * MOTE_SPACING as f32;
            let offset = self.eye.offset(point * MOTE_SPACING) + Vec3::Z * height;
            let nearness = 1.0 - offset.length() / (MOTE_SPACING as f32 * MOTE_RANGE as f32);
            if nearness > 0.0
                && let Some((head, tail)) = self.eye.see(offset).zip(self.eye.see(offset + streak))
            {
                self.canvas.streak(
                    head.at,
                    tail.at,
                    1.3,
                    starlight(head.shift).with_alpha(0.7 * nearness),
                );
            }
        }
    }

    /// Names Earth while it is small. When the way home is out of view, it points there from the edge
    /// of `stage`.
    pub(super) fn way_home(&self, stage: Rect) {
        let Self { canvas, eye, course } = *self;
        let (Some(earth), here) = (course.map().earth, eye.observer.position) else { return };
        let style = Style::SMALL.tinted(EARTH).centred();
        let seen = eye.see_image(eye.offset(earth.position), Image::First);
        let size = earth.radius as f32 * seen.scale;
        if size < PLAIN_TO_SEE && canvas.shows(seen.at, 0.0) {
            let at = seen.at - vec2(0.0, size + 34.0);
            canvas.chevron(at, Vec2::Y, 6.0, EARTH);
            canvas.text("Earth", at - vec2(0.0, 14.0), style);
        }
        let homeward = eye.see_along(level(course.homeward(here)), 1.0).at;
        if !canvas.shows(homeward, 0.0) && course.distance_left(here) > earth.radius {
            let way = (homeward - stage.center()).normalize_or(Vec2::X);
            let at = edge_towards(stage.center(), way, stage.inset(30.0));
            canvas.chevron(at, way, 12.0, EARTH);
            canvas.text("Home", at + vec2(0.0, 26.0), style);
        }
    }

    /// In a fight: where the guns point, and at the foot of `stage`, what is left of the hull.
    pub(super) fn gunsight(&self, figure: &Figure, stage: Rect) {
        let Some(body) = figure.ship.body else { return };
        if self.course.map().weapons.enabled
            && let Some(at) = self.place(figure.position + body.nose * SIGHTED_AT, 0.0)
        {
            for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
                self.canvas.line(at + way * 6.0, at + way * 14.0, 2.0, FLAME);
            }
        }
        let bar = Rect::around(vec2(stage.center().x, stage.bottom() - 4.0), vec2(160.0, 6.0));
        hull_bar(self.canvas, &body, bar);
    }

    /// The flash of the ship's own crash.
    pub(super) fn flash(&self, figure: &Figure, time: EarthTime) {
        if let Status::Wrecked { during, .. } = figure.ship.status {
            let fresh = (1.0 - (time.0 - during.at(0.0).0) / BLAST_TICKS).clamp(0.0, 1.0) as f32;
            if fresh > 0.0 {
                let whole = self.canvas.viewport.whole();
                self.canvas.rectangle(whole, FLAME.with_alpha(0.55 * fresh * fresh));
            }
        }
    }

    /// The rim of the ship's own nose along the foot of the view, which glows on the side that the
    /// engine pushes from. `thrust` is as the pilot points it, with forwards up.
    pub(super) fn nose(&self, figure: &Figure, thrust: Vec2) {
        const PIECES: u8 = 32;
        let (canvas, size) = (self.canvas, self.canvas.viewport.size);
        let rise = 0.13 * size.min_element();
        let rim = |piece: u8| {
            let across = 2.0 * f32::from(piece) / f32::from(PIECES) - 1.0;
            vec2(size.x * (0.5 + 0.5 * across), size.y - rise * (1.0 - across * across))
        };
        for piece in 0..PIECES {
            let (a, b) = (rim(piece), rim(piece + 1));
            let [c, d] = [a, b].map(|at| (at.with_y(size.y), SPACE));
            let [top_a, top_b] = [a, b].map(|at| (at, SPACE.with_alpha(0.8)));
            canvas.triangles([[top_a, top_b, c], [top_b, c, d]]);
            let across = (a.x + b.x) / size.x - 1.0;
            let heat =
                (-thrust.x * across * 1.5 + thrust.y.abs() * (0.7 - across.abs())).clamp(0.0, 1.0);
            canvas.line(a, b, 1.5, colour_of(figure).with_alpha(0.55));
            canvas.line(a, b, 3.0, FLAME.with_alpha(heat));
        }
    }
}
