//! Every picture in the game, painted by formula at start-up.

use latehome_shared::craft::Craft;
use latehome_shared::livery::Livery;
use latehome_shared::random::Digest;
use macroquad::prelude::{Texture2D, Vec2, Vec3, Vec4, vec2, vec3};

/// Where the light comes from: the upper left, and in front.
const LIGHT: Vec3 = vec3(-0.72, -0.38, 0.58);

/// The share of the Earth sprite's radius that is ground. The rest is air.
pub(crate) const EARTH_GROUND: f32 = 0.94;

/// One of the shapes that a ship can have.
pub(crate) struct ShipShape {
    pub(crate) name: &'static str,
    /// The lower half, from nose to tail.
    pub(crate) outline: &'static [[f32; 2]],
}

/// The shapes differ enough to tell ships apart without their colours.
pub(crate) const SHAPES: [ShipShape; Livery::SHAPES as usize] = [
    ShipShape { name: "Dart", outline: &[[0.95, 0.0], [-0.8, 0.72], [-0.35, 0.0]] },
    ShipShape { name: "Kite", outline: &[[0.95, 0.0], [-0.15, 0.62], [-0.9, 0.0]] },
    ShipShape {
        name: "Fork",
        outline: &[[0.0, 0.0], [0.92, 0.5], [0.2, 0.78], [-0.8, 0.45], [-0.8, 0.0]],
    },
    ShipShape {
        name: "Saucer",
        outline: &[
            [0.78, 0.0],
            [0.66, 0.38],
            [0.38, 0.66],
            [0.0, 0.76],
            [-0.38, 0.66],
            [-0.66, 0.38],
            [-0.76, 0.0],
        ],
    },
    ShipShape {
        name: "Cross",
        outline: &[
            [0.95, 0.0],
            [0.6, 0.2],
            [0.15, 0.22],
            [0.05, 0.92],
            [-0.35, 0.92],
            [-0.35, 0.22],
            [-0.9, 0.2],
            [-0.9, 0.0],
        ],
    },
    ShipShape {
        name: "Barge",
        outline: &[[0.85, 0.0], [0.85, 0.3], [0.6, 0.5], [-0.85, 0.5], [-0.85, 0.0]],
    },
];

/// The pictures. All but Earth are white, to be tinted.
pub(crate) struct Sprites {
    pub(crate) dot: Texture2D,
    pub(crate) disc: Texture2D,
    /// A small disc, whose quarters round off panels.
    pub(crate) corners: Texture2D,
    pub(crate) glow: Texture2D,
    /// The ships point right.
    ships: [Texture2D; SHAPES.len()],
    pub(crate) planets: [Texture2D; 3],
    pub(crate) earth: Texture2D,
    /// Each team's mark, and the same opened out so as to go round a ship.
    pub(crate) emblems: [Texture2D; 2],
    pub(crate) halos: [Texture2D; 2],
}

impl Sprites {
    pub(crate) fn ship(&self, livery: Livery) -> &Texture2D {
        &self.ships[usize::from(livery.reduced().shape)]
    }

    pub(crate) fn paint() -> Self {
        let white = |alpha: f32| Vec3::ONE.extend(alpha);
        Self {
            dot: paint(12, |at| white(ramp(1.0, 0.6, at.length()))),
            disc: paint(96, |at| white(ramp(1.0, 0.96, at.length()))),
            corners: paint(20, |at| white(ramp(1.08, 0.95, at.length()))),
            glow: paint(128, |at| white((1.0 - at.length()).max(0.0).powf(2.6))),
            ships: SHAPES.map(|shape| paint(56, |at| ship(at, shape.outline))),
            planets: [1, 2, 3].map(|seed| paint(96, |at| planet(at, seed))),
            earth: paint(768, earth),
            emblems: [
                paint(64, |at| white(rays(at, 0.62).max(ramp(0.53, 0.47, at.length())))),
                paint(64, |at| white(crescent(at, 0.45))),
            ],
            halos: [
                paint(64, |at| white(rays(at, 0.66))),
                paint(64, |at| white(crescent(at, 0.14))),
            ],
        }
    }
}

/// A ship that was made from a picture. It points right.
pub(crate) fn picture_of(craft: &Craft) -> Texture2D {
    let [width, height] = craft.size();
    Texture2D::from_rgba8(width, height, craft.design().pixels.as_flattened())
}

/// A square picture of `colour`, which is given points from −1 to 1.
fn paint(size: u16, colour: impl Fn(Vec2) -> Vec4) -> Texture2D {
    let place = |pixel: u16| (f32::from(pixel) + 0.5) / f32::from(size) * 2.0 - 1.0;
    let pixels = (0..size).flat_map(|y| (0..size).map(move |x| vec2(place(x), place(y))));
    let bytes: Vec<u8> =
        pixels.flat_map(|at| colour(at).to_array().map(|part| (part * 255.0) as u8)).collect();
    Texture2D::from_rgba8(size, size, &bytes)
}

/// Eases from 0 at `from` to 1 at `to`.
fn ramp(from: f32, to: f32, x: f32) -> f32 {
    let share = ((x - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// A number from 0 to 1 that depends only on its arguments.
pub(crate) fn scatter(x: i32, y: i32, seed: u64) -> f32 {
    let place = u64::from(x as u32) << 32 | u64::from(y as u32);
    (Digest::default().word(seed).word(place).finish() >> 40) as f32 / (1 << 24) as f32
}

/// Smooth noise with `octaves` of detail, from 0 to 1.
fn noise(at: Vec2, octaves: u64, seed: u64) -> f32 {
    let octave = |level: u64| {
        let scale = (1 << level) as f32;
        let (cell, within) = ((at * scale).floor(), at * scale - (at * scale).floor());
        let wrap = |cell: f32, step: i32| (cell as i32 + step).rem_euclid(256 << level);
        let corner = |x, y| scatter(wrap(cell.x, x), wrap(cell.y, y), seed * 8 + level);
        let blend = |a: f32, b: f32, share| a + (b - a) * ramp(0.0, 1.0, share);
        let [top, bottom] = [0, 1].map(|y| blend(corner(0, y), corner(1, y), within.x));
        (blend(top, bottom, within.y) - 0.5) / scale
    };
    0.5 + (0..octaves).map(octave).sum::<f32>() / 2.0
}

/// For a point on a unit disc: where it is on the globe's map, and how brightly it is lit.
fn globe(at: Vec2) -> (Vec2, f32) {
    let height = (1.0 - at.length_squared()).max(0.0).sqrt();
    (at / (0.7 + height), ramp(-0.35, 0.9, at.extend(height).dot(LIGHT)))
}

fn ship(at: Vec2, outline: &[[f32; 2]]) -> Vec4 {
    let point = vec2(at.x, at.y.abs());
    let edges = || outline.windows(2).map(|edge| (Vec2::from(edge[0]), Vec2::from(edge[1])));
    let gap = |(a, b): (Vec2, Vec2)| {
        point.distance(a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
    };
    let is_right_of = |&(a, b): &(Vec2, Vec2)| {
        (a.y > point.y) != (b.y > point.y)
            && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
    };
    let side = if edges().filter(is_right_of).count() % 2 == 1 { 1.0 } else { -1.0 };
    let inside = side * edges().map(gap).fold(1.0, f32::min);
    let canopy = ramp(0.2, 0.12, ((at - vec2(-0.05, 0.0)) * vec2(0.6, 1.3)).length());
    let shade = if at.y < 0.0 { 1.0 } else { 0.76 };
    Vec3::splat(shade - 0.6 * canopy).extend(ramp(-0.03, 0.05, inside))
}

/// Eight spikes, from the radius `foot` outwards.
fn rays(at: Vec2, foot: f32) -> f32 {
    const SECTOR: f32 = std::f32::consts::TAU / 8.0;
    let aside = (at.to_angle().rem_euclid(SECTOR) - SECTOR / 2.0).abs() * at.length();
    ramp(-0.03, 0.03, (0.5 * (1.0 - at.length()) - aside).min(at.length() - foot))
}

/// A disc, less one that is moved `shift` up and to the right.
fn crescent(at: Vec2, shift: f32) -> f32 {
    let bite = at.distance(vec2(0.9, -0.44) * shift) - (0.9 - 0.3 * shift);
    ramp(-0.03, 0.03, bite.min(0.95 - at.length()))
}

fn planet(at: Vec2, seed: u64) -> Vec4 {
    let (map, light) = globe(at);
    let bands = vec2(4.0 / (seed * seed) as f32, 2.5 + 1.5 * seed as f32);
    let surface = 0.45 + 0.9 * noise(map * bands, 3, seed);
    Vec3::splat((surface * (0.2 + 0.8 * light)).min(1.0)).extend(ramp(1.0, 0.95, at.length()))
}

fn earth(at: Vec2) -> Vec4 {
    let air = vec3(0.4, 0.68, 1.0);
    let radius = at.length() / EARTH_GROUND;
    if radius >= 1.0 {
        return air.extend(0.8 * ramp(1.0 / EARTH_GROUND, 0.99, radius).powi(2));
    }
    let (map, light) = globe(at / EARTH_GROUND);
    let height = noise(map * 3.2 + 11.0, 6, 4);
    let sea = vec3(0.03, 0.16, 0.45).lerp(vec3(0.08, 0.42, 0.66), ramp(0.44, 0.53, height));
    let land = vec3(0.16, 0.45, 0.18).lerp(vec3(0.72, 0.62, 0.38), ramp(0.56, 0.72, height));
    let ice = ramp(0.8, 0.86, at.y.abs() / EARTH_GROUND + 0.4 * (height - 0.5));
    let cloud = 0.85 * ramp(0.54, 0.74, noise(map * vec2(4.0, 8.0), 5, 5));
    let ground = sea.lerp(land, ramp(0.525, 0.535, height)).lerp(Vec3::ONE, ice.max(cloud));
    (ground * (0.12 + 0.95 * light)).lerp(air, 0.85 * radius.powi(28)).min(Vec3::ONE).extend(1.0)
}
