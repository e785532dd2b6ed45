//! The background of the view from overhead: a nebula and stars, which show the ship's speed and are bent
//! round black holes.

mod theme;

use macroquad::prelude::{Color, FilterMode, Rect, Vec2, Vec3, Vec4, ivec2, vec2, vec3, vec4};
pub(crate) use theme::Theme;

use super::Graphics;
use crate::ui::canvas::Canvas;
use crate::ui::shader::{Blend, COPY, Shader, WHOLE, offscreen};
use crate::ui::sprites::scatter;

const SOURCE: &str = include_str!("nebula.glsl");
pub(super) const NEBULA: Shader =
    Shader { name: "nebula", source: &[SOURCE], blend: Blend::Replace };
pub(super) const FINE_NEBULA: Shader =
    Shader { name: "fine nebula", source: &["#define FINE\n", SOURCE], blend: Blend::Replace };

/// Canvas units that the nebula slides for each px that the camera travels.
const SLIDE: f32 = 0.03;
/// A lens reaches this many times its Einstein radius, as in the shader.
const LENS_REACH: f32 = 3.0;
/// A star this far ahead of the ship or behind it shows most of the Doppler shift.
const DOPPLER_REACH: f32 = 300.0;

/// A nearer layer of stars, with one in each square of a grid.
struct StarLayer {
    slide: f32,
    spacing: f32,
    size: f32,
    /// A streak's length at the speed of light.
    streak: f32,
}

const LAYERS: [StarLayer; 3] = [
    StarLayer { slide: 0.07, spacing: 80.0, size: 1.1, streak: 16.0 },
    StarLayer { slide: 0.14, spacing: 135.0, size: 1.4, streak: 46.0 },
    StarLayer { slide: 0.26, spacing: 240.0, size: 1.8, streak: 110.0 },
];

/// The colour of white light whose frequency has been multiplied by `shift`.
pub(super) fn starlight(shift: f32) -> Color {
    let tilt = (shift.ln() * 1.3).clamp(-1.0, 1.0);
    let end = if tilt < 0.0 { vec3(1.0, 0.36, 0.2) } else { vec3(0.42, 0.66, 1.0) };
    Color::from_vec(Vec3::ONE.lerp(end, tilt.abs()).extend(1.0))
}

/// A black hole, as the sky feels it.
#[derive(Clone, Copy, Debug)]
pub(super) struct SkyLens {
    pub(super) centre: Vec2,
    /// The radius of the hole's Einstein ring.
    pub(super) radius: f32,
    pub(super) spin: f32,
}

impl SkyLens {
    /// How far it moves a star that would be at `at`.
    fn displacement(&self, at: Vec2) -> Vec2 {
        let (offset, distance) = (at - self.centre, at.distance(self.centre));
        let ease = (1.0 - (distance / (LENS_REACH * self.radius)).powi(2)).max(0.0);
        offset.normalize_or_zero() * (distance.hypot(2.0 * self.radius) - distance) / 2.0
            * ease
            * ease
    }
}

/// The sky of one frame. All of it is in the canvas's terms.
#[derive(Clone, Debug)]
pub(crate) struct Starfield {
    pub(super) theme: Theme,
    /// How far the camera has travelled, in px.
    pub(super) travel: Vec2,
    /// Where the ship is, and its velocity over c.
    pub(super) ship: Vec2,
    pub(super) pace: Vec2,
    pub(super) lenses: Vec<SkyLens>,
}

impl Starfield {
    /// A sky with no ship and no holes.
    pub(crate) fn still(theme: Theme, travel: Vec2) -> Self {
        Self { theme, travel, ship: Vec2::ZERO, pace: Vec2::ZERO, lenses: Vec::new() }
    }

    pub(crate) fn draw(mut self, canvas: &Canvas, graphics: Graphics) {
        let whole = canvas.viewport.whole();
        let remoteness = |lens: &SkyLens| lens.centre.distance(whole.center()) - lens.radius;
        self.lenses.retain(|lens| canvas.shows(lens.centre, LENS_REACH * lens.radius));
        self.lenses.sort_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
        self.nebula(canvas, whole, graphics);
        for (seed, layer) in (0..).zip(&LAYERS) {
            self.stars(canvas, layer, seed, graphics);
        }
    }

    /// If the driver refuses the shader, the stars are all that there is.
    fn nebula(&self, canvas: &Canvas, whole: Rect, graphics: Graphics) {
        let shader = if graphics.low_effects { &NEBULA } else { &FINE_NEBULA };
        let Ok(program) = canvas.shaders.load(shader) else { return };
        let Theme { warm, cool, luck } = self.theme;
        let slid = self.travel * SLIDE + vec2(luck.x, luck.y) * 4000.0;
        let grain = Vec2::from_angle(luck.z * std::f32::consts::TAU);
        program.set("Warm", warm);
        program.set("Cool", cool);
        program.set("Place", vec4(slid.x, slid.y, grain.x, grain.y));
        program.set("Ship", vec4(self.ship.x, self.ship.y, self.pace.x, self.pace.y));
        for (index, name) in ["First", "Second", "Third"].into_iter().enumerate() {
            let lens = self.lenses.get(index).map(|it| it.centre.extend(it.radius).extend(it.spin));
            program.set(name, lens.unwrap_or(Vec4::ZERO));
        }
        if graphics.low_effects
            && let Ok(copy) = canvas.shaders.load(&COPY)
        {
            // In software, blending and smoothing the copy would cost more than painting it.
            let half = canvas.shaders.scratch((whole.size() / 2.0).as_uvec2());
            half.texture.set_filter(if canvas.pixels_per_unit() > 1.0 {
                FilterMode::Linear
            } else {
                FilterMode::Nearest
            });
            offscreen(&half, || program.quad(WHOLE, whole, None));
            copy.quad(canvas.in_window(whole), WHOLE, Some(&half.texture));
        } else {
            program.quad(canvas.in_window(whole), whole, None);
        }
    }

    fn stars(&self, canvas: &Canvas, layer: &StarLayer, seed: u64, graphics: Graphics) {
        let slid = self.travel * layer.slide;
        let first = (slid / layer.spacing).floor().as_ivec2() - 1;
        let cells = (canvas.viewport.size / layer.spacing).as_ivec2() + 3;
        let speed = self.pace.length();
        let streak = self.pace * speed * layer.streak * f32::from(!graphics.reduced_motion);
        for cell in (0..=cells.x).flat_map(|x| (0..=cells.y).map(move |y| ivec2(x, y))) {
            let cell = first.wrapping_add(cell);
            let [across, down, luck] =
                [0, 1, 2].map(|part| scatter(cell.x, cell.y, seed * 3 + part));
            let at = (cell.as_vec2() + vec2(across, down)) * layer.spacing - slid;
            let at = at + self.lenses.iter().map(|lens| lens.displacement(at)).sum::<Vec2>();
            let way = at - self.ship;
            let approach = way.dot(self.pace) / way.length().hypot(DOPPLER_REACH);
            let shift = ((1.0 + approach) / (1.0 - approach)).sqrt() * (0.9 + 0.3 * across);
            let colour = starlight(shift).with_alpha(0.2 + (0.45 + 0.3 * speed) * luck * luck);
            canvas.streak(at, at + streak, layer.size, colour);
        }
    }
}
