//! Black holes from overhead, and the signs of their spin: a lopsided disc, dragged dust and the
//! ergosphere.

use std::f32::consts::TAU;

use latehome_shared::vector::Vec2 as World;
use macroquad::prelude::{BLACK, Color, Rect, Vec2, vec4};

use super::camera::Projection;
use super::sky::SkyLens;
use super::{BlackHole, Graphics};
use crate::ui::Ink;
use crate::ui::canvas::Canvas;
use crate::ui::layout::Area;
use crate::ui::palette::{TEXT, WARP};
use crate::ui::shader::{Blend, Shader};
use crate::ui::sprites::scatter;

pub(super) const DISC: Shader =
    Shader { name: "disc", source: &[include_str!("disc.glsl")], blend: Blend::Over };

/// The sky is bent as if it were seen from this many px above the course.
const LENS_DISTANCE: f32 = 300.0;
/// A ship is near a hole at this M/r. As it comes in, the ring widens and the disc glows by this share.
const NEAR: f32 = 0.04;
const SWELL: f32 = 0.3;
/// Dust falls in from this many M, in the time that light takes to go this many.
const DUST_FROM: f32 = 17.0;
const DUST_FALL: f64 = 90.0;
/// Specks of that dust, with effects low and high.
const LITTLE_DUST: i32 = 50;
const MUCH_DUST: i32 = 130;
/// The ergosphere's radius on the course, in M. It is the same for every spin.
const ERGOSPHERE: f32 = 2.0;
/// The arrows round a hole of the greatest spin, and the M that light goes while they turn once.
const MOST_ARROWS: f32 = 10.0;
const ARROW_LAP: f64 = 60.0;

/// The stars that show in the ring of a hidden hole.
const ARCS: i32 = 18;

/// What drawing a hole needs.
#[derive(Clone, Copy)]
pub(super) struct Holes<'a> {
    pub(super) canvas: &'a Canvas,
    pub(super) projection: Projection,
    pub(super) graphics: Graphics,
    /// Where the ship that the camera follows is, and its radius in px.
    pub(super) ship: World,
    pub(super) ship_radius: f32,
    /// How far light has gone since the start, in px. It is the clock by which things turn.
    pub(super) travelled: f64,
}

impl Holes<'_> {
    /// How much `hole` is magnified: from 1 when the ship is far from it, to 1 + [`SWELL`] beside it.
    fn swell(&self, hole: &BlackHole) -> f32 {
        1.0 + SWELL / (1.0 + (NEAR / hole.depth_at(self.ship)).powi(2))
    }

    /// How far `hole` is through a cycle in which light goes `length` M.
    fn phase(&self, hole: &BlackHole, length: f64) -> f32 {
        (self.travelled / f64::from(hole.size) / length).rem_euclid(1.0) as f32
    }

    /// How `hole` bends the sky. A hidden hole does so whatever the settings, since there is nothing else to know it by.
    pub(super) fn lens(&self, hole: &BlackHole) -> Option<SkyLens> {
        let radius = (4.0 * hole.size * LENS_DISTANCE).sqrt().max(6.0 * hole.size);
        (self.graphics.lensing || hole.is_hidden).then(|| SkyLens {
            centre: self.projection.place(hole.position),
            radius: radius * self.projection.scale * self.swell(hole),
            spin: hole.spin,
        })
    }

    /// Draws `holes` in layers, so that only their discs take a call each.
    pub(super) fn draw(&self, holes: &[BlackHole]) {
        let Self { canvas, projection, graphics, .. } = *self;
        let mut shown = Vec::new();
        for hole in holes {
            let (at, unit) = (projection.place(hole.position), hole.size * projection.scale);
            let capture = hole.horizon() * unit + self.ship_radius * projection.scale;
            if hole.is_hidden {
                self.arcs(hole);
            } else if canvas.shows(at, DUST_FROM * unit + capture) {
                // Light that has gone round the hole. With no disc there would be nothing else to see.
                canvas.glow(at, capture * 3.0 * self.swell(hole), Ink::light(WARP));
                shown.push((hole, at, unit, capture));
            }
        }
        if graphics.accretion_disc {
            shown.iter().for_each(|&(hole, at, unit, _)| self.disc(hole, at, unit));
        }
        shown.iter().for_each(|&(hole, at, unit, capture)| self.core(hole, at, unit, capture));
    }

    /// The shadow, which is of radius `capture`, and what goes round it.
    fn core(&self, hole: &BlackHole, at: Vec2, unit: f32, capture: f32) {
        let Self { canvas, graphics, .. } = *self;
        self.dust(hole, at, unit);
        if hole.spin != 0.0 {
            self.ergosphere(hole, at, (ERGOSPHERE * unit).max(capture));
        }
        canvas.dot(at, capture + 1.2, TEXT.with_alpha(0.8));
        canvas.dot(at, capture, BLACK);
        if graphics.horizon {
            canvas.dotted_circle(at, hole.horizon() * unit, 5.0, WARP.with_alpha(0.8));
        }
    }

    /// Stars behind a hidden hole, drawn out along its Einstein ring. They need no shader, so they are
    /// as plain with effects low, on any driver, and however many holes are in view.
    fn arcs(&self, hole: &BlackHole) {
        let ring = self.lens(hole).filter(|ring| self.canvas.shows(ring.centre, 1.2 * ring.radius));
        let Some(SkyLens { centre, radius, .. }) = ring else { return };
        for star in 0..ARCS {
            let [along, out, luck] = [2, 3, 4].map(|part| scatter(star, 0, part));
            let (middle, length) = ((star as f32 + along) / ARCS as f32 * TAU, 0.05 + 0.1 * luck);
            let points = [-1.5, -0.5, 0.5, 1.5].map(|step| {
                centre + Vec2::from_angle(middle + step * length) * radius * (0.88 + 0.24 * out)
            });
            for (ends, strength) in points.windows(2).zip([0.5, 1.0, 0.5]) {
                let colour = TEXT.with_alpha(strength * (0.25 + 0.4 * luck));
                self.canvas.streak(ends[0], ends[1], 1.2, colour);
            }
        }
    }

    fn disc(&self, hole: &BlackHole, at: Vec2, unit: f32) {
        let Ok(program) = self.canvas.shaders.load(&DISC) else { return };
        let (inside, outside) = (hole.disc_inside(), hole.disc_outside());
        let viewer = self.projection.way((self.ship - hole.position).unit()) * hole.spin.abs();
        let age = self.phase(hole, BlackHole::DISC_CYCLE);
        program.set("Disc", vec4(inside, outside, hole.sense(), age));
        program.set("Viewer", viewer.extend(self.swell(hole) - SWELL / 2.0));
        let square = |centre, half: f32| Rect::around(centre, Vec2::splat(2.0 * half));
        let place = self.canvas.in_window(square(at, outside * unit));
        program.quad(place, square(Vec2::ZERO, outside), None);
    }

    /// Dust falls straight at a hole that doesn't spin, and is wound round one that does. The winding
    /// has the true power of r, and is exaggerated so as to show far out.
    fn dust(&self, hole: &BlackHole, at: Vec2, unit: f32) {
        const TAIL: [f32; 3] = [0.0, 0.022, 0.045];
        for speck in 0..if self.graphics.low_effects { LITTLE_DUST } else { MUCH_DUST } {
            let [bearing, start] = [0, 1].map(|part| scatter(speck, 0, part));
            let fallen = (self.phase(hole, DUST_FALL) + start).fract();
            let points = TAIL.map(|lag| {
                let r = (DUST_FROM * (1.0 - fallen + lag).powf(2.0 / 3.0)).max(hole.horizon());
                at + Vec2::from_angle(bearing * TAU + hole.spin * 45.0 / r.powf(1.5)) * r * unit
            });
            let ink = |strength: f32| Ink::light(Color::new(0.9, 0.8, 1.0, strength * fallen));
            let [head, middle, end] = points;
            self.canvas.ribbon(&[
                (head, 1.6, ink(0.8)),
                (middle, 1.3, ink(0.4)),
                (end, 1.0, Ink::NONE),
            ]);
        }
    }

    /// Where nothing can stand still. The harder the spin, the more arrows go round it, and the faster.
    fn ergosphere(&self, hole: &BlackHole, at: Vec2, radius: f32) {
        let canvas = self.canvas;
        canvas.dot(at, radius, WARP.with_alpha(0.75));
        canvas.dot(at, radius - 1.5, Color::new(0.2, 0.08, 0.4, 0.9));
        let arrows = (MOST_ARROWS * hole.spin.abs()).ceil().max(2.0);
        let turned = self.phase(hole, ARROW_LAP / f64::from(hole.spin));
        for arrow in 0..arrows as u8 {
            let way = Vec2::from_angle(TAU * (turned + f32::from(arrow) / arrows));
            let (place, onward) = (at + way * (radius + 10.0), way.perp() * hole.sense());
            canvas.dot(place, 7.5, BLACK.with_alpha(0.45));
            canvas.chevron(place, onward, 5.0, TEXT);
        }
    }
}
