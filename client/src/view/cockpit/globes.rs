//! Planets, stars and Earth, as spheres.

use std::f32::consts::TAU;

use latehome_shared::map::{BodyKind, Landmark, Mass};
use latehome_shared::time::EarthTime;
use macroquad::prelude::{Color, Rect, Vec2, Vec3, vec3};

use super::eye::{Eye, level};
use super::lens::Image;
use super::tracer::{EYE, HolePicture, mapping};
use crate::ui::canvas::Canvas;
use crate::ui::layout::Area;
use crate::ui::palette;
use crate::ui::shader::{Blend, ReadyShader, Shader, ShaderRefused, WHOLE};
use crate::ui::sprites::scatter;

const SURFACES: &str = include_str!("../surfaces.glsl");
const GLOBE: &str = include_str!("shaders/globe.glsl");
pub(in crate::view) const PLANET: Shader =
    Shader { name: "planet", source: &[EYE, SURFACES, GLOBE], blend: Blend::Over };
pub(in crate::view) const STAR: Shader =
    Shader { name: "star", source: &["#define STAR\n", EYE, SURFACES, GLOBE], blend: Blend::Over };
pub(in crate::view) const EARTH: Shader = Shader {
    name: "Earth",
    source: &["#define EARTH\n", EYE, SURFACES, GLOBE],
    blend: Blend::Over,
};

/// A globe's outline is found at this many points, and its box has room for its air and this share more.
const OUTLINE_POINTS: u8 = 12;
const AIR: f32 = 1.06;
const SPARE: f32 = 0.08;
/// A globe that is smaller than this on the canvas is a dot.
const SMALLEST: f32 = 1.2;
/// A globe that is this far round the hole from the eye, in radians, has a second image worth drawing.
const BEHIND: f32 = 2.0;
/// The ticks in which a globe turns once.
const DAY: f64 = 6000.0;

pub(super) struct Globes<'a> {
    canvas: &'a Canvas,
    eye: &'a Eye,
    holes: &'a [HolePicture],
    time: EarthTime,
    planet: ReadyShader,
    star: ReadyShader,
    earth: ReadyShader,
}

impl<'a> Globes<'a> {
    /// By the pictures of `holes`, shadows and discs hide what is behind them.
    pub(super) fn new(
        canvas: &'a Canvas,
        eye: &'a Eye,
        holes: &'a [HolePicture],
        time: EarthTime,
    ) -> Result<Self, ShaderRefused> {
        let load = |shader| {
            let program = canvas.shaders.load(shader)?;
            eye.describe(&program);
            program.set("Pixel", 2.0 / (eye.windscreen.scale * canvas.pixels_per_unit()));
            program.set("Start", eye.lens.eye.normalize().extend(eye.lens.depth()));
            Ok(program)
        };
        Ok(Self {
            canvas,
            eye,
            holes,
            time,
            planet: load(&PLANET)?,
            star: load(&STAR)?,
            earth: load(&EARTH)?,
        })
    }

    /// Draws the course's mass number `index`.
    pub(super) fn draw(&self, index: usize, mass: &Mass) {
        let Self { canvas, eye, .. } = *self;
        let (program, colour) = match mass.landmark {
            Landmark::Body(BodyKind::BlackHole) => return,
            Landmark::Body(BodyKind::Star) => (&self.star, palette::FUEL),
            Landmark::Body(BodyKind::Planet) => {
                (&self.planet, palette::PLANETS[index % palette::PLANETS.len()])
            }
            Landmark::Earth => (&self.earth, palette::EARTH),
        };
        let (offset, radius) = (eye.offset(mass.position(self.time)), mass.radius as f32);
        let seen = eye.see_image(offset, Image::First);
        let size = radius * seen.scale;
        if mass.landmark == Landmark::Body(BodyKind::Star) && eye.see(offset).is_some() {
            self.halo(seen.at, size);
        }
        if size < SMALLEST {
            return canvas.dot(seen.at, SMALLEST, colour.with_alpha(size / SMALLEST));
        }
        let (lens, sweep) = (eye.lens, eye.lens.sweep(offset));
        let features = scatter(index as i32, 0, 0);
        program.set("Globe", (lens.eye + offset).extend(radius) / lens.size);
        program.set("Surface", Color { a: features, ..colour }.to_vec());
        let day = (self.time.0 / DAY).fract() as f32;
        let second = (sweep > BEHIND).then_some(Image::Second);
        let mut drawn = Rect::default();
        for image in [Image::First].into_iter().chain(second) {
            let Some(place) = self.bounds(offset, radius * AIR, image) else { continue };
            if drawn.combine_with(place) != drawn {
                let in_front = self.hole_over(place, offset.length() - radius);
                if let Some(hole) = in_front {
                    program.set("Window", mapping(eye.windscreen.points(hole.window), WHOLE));
                }
                program.set("State", vec3(day, in_front.is_some().into(), lens.squeeze()));
                let texture = in_front.map(|hole| &hole.texture);
                program.quad(canvas.in_window(place), eye.windscreen.points(place), texture);
            }
            drawn = place;
        }
    }

    /// Of the holes that are nearer than `distance`, the one that has most of `place`.
    fn hole_over(&self, place: Rect, distance: f32) -> Option<&HolePicture> {
        let nearer = self.holes.iter().filter(|hole| hole.offset.length() < distance);
        nearer.max_by_key(|hole| hole.area_within(place) as u32)
    }

    fn halo(&self, at: Vec2, size: f32) {
        let reach = (6.0 + 3.5 * size).min(size + 260.0);
        self.canvas.glow(at, reach * 1.25, palette::FLAME);
        self.canvas.glow(at, reach, palette::FUEL);
    }

    /// The part of the canvas that an image of a sphere lies within, if any.
    fn bounds(&self, offset: Vec3, radius: f32, image: Image) -> Option<Rect> {
        let (eye, whole) = (self.eye, self.canvas.viewport.whole());
        let sine = radius / offset.length();
        if sine >= 1.0 {
            return Some(whole);
        }
        let cosine = (1.0 - sine * sine).sqrt();
        let (one, other) = offset.normalize().any_orthonormal_pair();
        let (mut least, mut most, mut nearest) = (Vec2::MAX, Vec2::MIN, f32::MAX);
        for point in 0..OUTLINE_POINTS {
            let way = Vec2::from_angle(TAU * f32::from(point) / f32::from(OUTLINE_POINTS));
            let rim = (offset * cosine + (one * way.x + other * way.y) * radius) * cosine;
            let at = eye.see_image(rim, image).at;
            (least, most) = (least.min(at), most.max(at));
            nearest = nearest.min(at.distance(whole.center()));
        }
        let place =
            Rect::at(least, most - least).inset(-1.0 - SPARE * (most - least).max_element());
        // The outline of one that is dead astern goes round the whole picture, with the globe outside.
        let is_astern = offset.dot(level(eye.observer.gaze)) < 0.0;
        let is_clear = is_astern && nearest > whole.size().length() * 0.6;
        place.intersect(whole).filter(|_| !is_clear)
    }
}
