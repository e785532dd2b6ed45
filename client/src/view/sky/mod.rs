//! The background of the view from overhead: a nebula and stars, which show the ship's speed and are bent
//! round black holes.

mod theme;

use latehome_shared::sort;
use macroquad::prelude::{Color, FilterMode, Rect, Vec2, Vec3, Vec4, ivec2, vec2, vec3, vec4};
pub(crate) use theme::Theme;

use super::Graphics;
use crate::ui::Ink;
use crate::ui::canvas::Canvas;
use crate::ui::layout::Area;
use crate::ui::shader::{Blend, Shader, ShaderRefused};
use crate::ui::sprites::scatter;

const SKY: &str = include_str!("sky.glsl");
const LENSED: &str = "#define LENSED\n";

pub(super) const NEBULA: Shader =
    Shader { name: "nebula", source: &[include_str!("nebula.glsl")], blend: Blend::Replace };
pub(super) const PLAIN_SKY: Shader =
    Shader { name: "plain sky", source: &[SKY], blend: Blend::Replace };
pub(super) const LENSED_SKY: Shader =
    Shader { name: "lensed sky", source: &[LENSED, SKY], blend: Blend::Replace };
pub(super) const FINE_SKY: Shader =
    Shader { name: "fine sky", source: &[LENSED, "#define FINE\n", SKY], blend: Blend::Replace };

/// The side of the nebula's tile, in its own pixels and in canvas units.
const TILE_PIXELS: u32 = 1024;
const TILE: f32 = 2048.0;
/// The lenses that the shader takes.
const LENSES: [&str; 3] = ["First", "Second", "Third"];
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

/// How a tile is read between its pixels. In software, smoothing costs more than all the rest of a tile's
/// drawing.
pub(super) fn tile_filter(canvas: &Canvas, graphics: Graphics) -> FilterMode {
    match graphics.low_effects && canvas.may_be_software() {
        true => FilterMode::Nearest,
        false => FilterMode::Linear,
    }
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
        sort::by_number(&mut self.lenses, |lens| remoteness(lens).into());
        // If the driver refuses the shaders, the stars are all that there is.
        self.nebula(canvas, whole, graphics).ok();
        // With effects low, the stars in the tile stand for the farthest layer.
        for (seed, layer) in (0..).zip(&LAYERS).skip(graphics.low_effects.into()) {
            self.stars(canvas, layer, seed, graphics);
        }
    }

    /// The nebula is painted once, and each frame only looks it up. With effects low the lenses are worked
    /// out only as far as they reach.
    fn nebula(
        &self,
        canvas: &Canvas,
        whole: Rect,
        graphics: Graphics,
    ) -> Result<(), ShaderRefused> {
        let (Theme { warm, cool, luck }, is_low) = (self.theme, graphics.low_effects);
        let theme =
            [("Warm", warm.extend(is_low.into())), ("Cool", cool.extend(0.0)), ("Luck", luck)];
        let tile = canvas.tile(&NEBULA, TILE_PIXELS, &theme)?;
        tile.set_filter(tile_filter(canvas, graphics));
        let slid = (self.travel * SLIDE + vec2(luck.w, luck.x) * TILE) % TILE;
        let fill = |shader: &Shader, places: &[Rect]| {
            let program = canvas.shaders.load(shader)?;
            program.set("Place", slid.extend(1.0 / TILE));
            program.set("Ship", vec4(self.ship.x, self.ship.y, self.pace.x, self.pace.y));
            for (index, name) in LENSES.into_iter().enumerate() {
                let lens =
                    self.lenses.get(index).map(|it| it.centre.extend(it.radius).extend(it.spin));
                program.set(name, lens.unwrap_or(Vec4::ZERO));
            }
            places.iter().for_each(|&it| program.quad(canvas.in_window(it), it, Some(&tile)));
            Ok(())
        };
        if !is_low {
            return fill(&FINE_SKY, &[whole]);
        }
        let reach =
            |lens: &SkyLens| Rect::around(lens.centre, Vec2::splat(2.0 * LENS_REACH * lens.radius));
        fill(&PLAIN_SKY, &[whole])?;
        // Mesa compiles a shader again for each way of reading a texture. The empty rectangle has it do that
        // in the menus, and not at the first hole.
        let reaches = self.lenses.iter().take(LENSES.len()).map(reach).chain([Rect::default()]);
        fill(&LENSED_SKY, &Vec::from_iter(reaches))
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
            canvas.streak(at, at + streak, layer.size, Ink::light(colour));
        }
    }
}
