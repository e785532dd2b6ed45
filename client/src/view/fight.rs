//! Shots, sparks and damage.

use std::collections::BTreeMap;

use latehome_shared::flight::{RigidBody, Shot, Status, Weapon};
use macroquad::prelude::{Rect, Vec2, vec2};

use super::ships::{Painter, colour_of};
use crate::scene::{Figure, Scene};
use crate::ui::Ink;
use crate::ui::canvas::Canvas;
use crate::ui::layout::Area;
use crate::ui::palette::{DANGER, FAINT, FLAME, FUEL, GOOD, PATH, TEXT};
use crate::ui::sprites::scatter;

/// How long sparks last, in ticks.
const SPARK_TICKS: f64 = 16.0;

impl Painter<'_> {
    /// Drops of plasma that were fired one after another are joined up into a beam.
    pub(super) fn shots(&self, scene: &Scene) {
        let (canvas, map, mut latest) = (self.canvas, self.course.map(), BTreeMap::new());
        for &Shot { owner, born, weapon, position, velocity } in &scene.barrage.shots {
            let pace = velocity * (map.physics.c / map.physics.c.hypot(velocity.length()));
            // A shot's position is known at the end of the tick, or at its birth if that is later.
            let ahead = (self.time.0.floor() + 1.0).max(born.0.into()) - self.time.0;
            let (at, gun) =
                (self.projection.place(position - pace * ahead), map.weapons.gun(weapon));
            let fresh = (1.0 - ((self.time.0 - f64::from(born.0)) / f64::from(gun.life)).powi(3))
                .clamp(0.0, 1.0) as f32;
            let colour = scene.figures().get(owner.index()).map_or(PATH, colour_of);
            match weapon {
                Weapon::Driver => {
                    canvas.glow(at, 22.0, Ink::light(colour.with_alpha(fresh)));
                    canvas.line(
                        at,
                        at - self.projection.way(pace).normalize_or_zero() * 18.0,
                        3.0,
                        FLAME.with_alpha(0.7 * fresh),
                    );
                    canvas.dot(at, 3.6, TEXT.with_alpha(fresh));
                }
                Weapon::Beam => {
                    canvas.glow(at, 15.0, Ink::light(colour.with_alpha(0.7 * fresh)));
                    let before = latest
                        .insert(owner, (born, at))
                        .filter(|&(then, _)| born.since(then) <= gun.reload.into());
                    let from = before.map_or(
                        at - self.projection.way(pace).normalize_or_zero() * 5.0,
                        |(_, from)| from,
                    );
                    canvas.line(from, at, 4.5, colour.with_alpha(0.6 * fresh));
                    canvas.line(from, at, 1.6, TEXT.with_alpha(fresh));
                }
            }
        }
        for strike in &scene.barrage.strikes {
            let age = ((self.time.0 - f64::from(strike.during.0)) / SPARK_TICKS) as f32;
            let Some(target) =
                scene.figures().get(strike.target.index()).filter(|_| (0.0..1.0).contains(&age))
            else {
                continue;
            };
            let (at, size) = (
                self.projection.place(target.position),
                if strike.shot.weapon == Weapon::Driver { 60.0 } else { 28.0 },
            );
            canvas.glow(at, size, Ink::light(FLAME.with_alpha(0.8 * (1.0 - age))));
            canvas.dots((0..7).map(|spark| {
                let way = Vec2::from_angle(
                    scatter(spark, strike.during.0 as i32, 3) * std::f32::consts::TAU,
                );
                (at + way * (8.0 + size * age), 2.0, FUEL.with_alpha(1.0 - age))
            }));
        }
    }

    /// A ring round a ship that can't be shot yet, and a bar under one that is damaged.
    pub(super) fn condition(&self, figure: &Figure, is_followed: bool) {
        let Some(body) = figure.ship.body.filter(|_| figure.ship.status == Status::Flying) else {
            return;
        };
        let at = self.projection.place(figure.position);
        let radius = self.reach(figure, is_followed) + 4.0;
        if body.truce > 0 && self.course.map().weapons.enabled {
            self.canvas.dotted_circle(at, radius, 5.0, PATH.with_alpha(0.7));
        }
        hull_bar(self.canvas, &body, Rect::at(at + vec2(-16.0, radius), vec2(32.0, 4.0)));
    }
}

/// What is left of a damaged ship's hull.
pub(super) fn hull_bar(canvas: &Canvas, body: &RigidBody, bar: Rect) {
    if body.damage > 0.0 {
        let left = 1.0 - body.damage as f32;
        canvas.rectangle(bar, FAINT);
        canvas.rectangle(Rect { w: bar.w * left, ..bar }, if left > 0.5 { GOOD } else { DANGER });
    }
}
