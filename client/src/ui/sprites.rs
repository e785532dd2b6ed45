//! Every picture in the game, painted by formula at the size at which it is drawn.

use std::cell::OnceCell;

use latehome_shared::craft::Craft;
use latehome_shared::livery::Livery;
use latehome_shared::random::Digest;
use macroquad::prelude::{UVec2, Vec2, Vec3, Vec4, uvec2, vec2, vec3};

use super::atlas::Picture;

/// The sides, in pixels, at which a sprite may be painted.
const SIDES: [u16; 13] = [4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256];
/// A line of up to this many pixels has an edge that is smoothed over just one.
const WIDEST_STROKE: usize = 16;
/// Where the light comes from: the upper left, and in front.
const LIGHT: Vec3 = vec3(-0.72, -0.38, 0.58);

/// The share of the Earth sprite's radius that is ground. The rest is air.
const EARTH_GROUND: f32 = 0.94;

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

/// A pixel of a sprite that is being painted.
#[derive(Clone, Copy)]
struct Pixel {
    /// The pixel's centre, from −1 to 1 each way.
    at: Vec2,
    width: f32,
}

impl Pixel {
    /// How much of the pixel a shape covers, if the pixel's centre is `depth` inside it.
    fn cover(self, depth: f32) -> f32 {
        (depth / self.width + 0.5).clamp(0.0, 1.0)
    }

    /// How much of it is covered by the largest disc that fits in the sprite with a smooth edge.
    fn disc(self) -> f32 {
        self.cover(1.0 - self.width / 2.0 - self.at.length())
    }
}

/// A square picture that is sharp at any size.
pub(crate) struct Sprite {
    /// Red, green, blue and opacity.
    formula: Box<dyn Fn(Pixel) -> Vec4>,
    /// The sprite at each of the [`SIDES`] that has been needed.
    painted: [OnceCell<Picture>; SIDES.len()],
}

impl Sprite {
    fn new(formula: impl Fn(Pixel) -> Vec4 + 'static) -> Self {
        Self { formula: Box::new(formula), painted: Default::default() }
    }

    fn white(opacity: impl Fn(Pixel) -> f32 + 'static) -> Self {
        Self::new(move |pixel| Vec3::ONE.extend(opacity(pixel)))
    }

    /// The picture to draw `pixels` across.
    pub(super) fn at(&self, pixels: f32) -> &Picture {
        let is_enough = |&side: &u16| f32::from(side) >= pixels;
        let index = SIDES.iter().position(is_enough).unwrap_or(SIDES.len() - 1);
        self.painted[index].get_or_init(|| {
            let width = 2.0 / f32::from(SIDES[index]);
            Picture::new(UVec2::splat(SIDES[index].into()), &|at| {
                let pixel = Pixel { at: (at.as_vec2() + 0.5) * width - 1.0, width };
                ((self.formula)(pixel) * 255.0 + 0.5).to_array().map(|part| part as u8)
            })
        })
    }
}

/// The pictures. All but Earth and the fires are white or grey, to be tinted.
pub(crate) struct Sprites {
    pub(crate) disc: Sprite,
    /// A disc that reaches the sprite's edges, whose quarters round off panels.
    pub(super) corners: Sprite,
    pub(crate) glow: Sprite,
    /// The ships point right.
    ships: [Sprite; SHAPES.len()],
    /// What shines on each ship, whatever its colour.
    glints: [Sprite; SHAPES.len()],
    /// An engine's flame, from its nozzle on the left.
    pub(crate) flame: Sprite,
    /// The light round a star.
    pub(crate) corona: Sprite,
    pub(crate) ring: Sprite,
    /// An arrowhead that points right.
    pub(crate) arrow: Sprite,
    /// Earth as a mark, for maps.
    pub(crate) earth: Sprite,
    /// Each team's mark, and the same opened out so as to go round a ship.
    pub(crate) emblems: [Sprite; 2],
    pub(crate) halos: [Sprite; 2],
    /// Solid blocks, each a pixel wider than the last.
    strokes: [Picture; WIDEST_STROKE],
}

impl Sprites {
    pub(super) fn new() -> Self {
        Self {
            disc: Sprite::white(Pixel::disc),
            corners: Sprite::white(|pixel| pixel.cover(1.0 - pixel.at.length())),
            glow: Sprite::white(|pixel| (1.0 - pixel.at.length()).max(0.0).powf(2.6)),
            ships: SHAPES.map(|shape| Sprite::new(move |pixel| hull(pixel, shape.outline))),
            glints: SHAPES.map(|shape| Sprite::new(move |pixel| glint(pixel, shape.outline))),
            flame: Sprite::new(|pixel| flame(pixel.at)),
            corona: Sprite::new(|pixel| corona(pixel.at)),
            ring: Sprite::white(|it| it.cover(0.035 - (it.at.length() - 0.92).abs())),
            arrow: Sprite::new(arrow),
            earth: Sprite::new(|pixel| earth(pixel.at)),
            emblems: [
                Sprite::white(|it| it.cover(rays(it.at, 0.62).max(0.5 - it.at.length()))),
                Sprite::white(|it| it.cover(crescent(it.at, 0.45))),
            ],
            halos: [
                Sprite::white(|it| it.cover(rays(it.at, 0.66))),
                Sprite::white(|it| it.cover(crescent(it.at, 0.14))),
            ],
            strokes: std::array::from_fn(|index| {
                Picture::new(uvec2(index as u32 + 1, 3), &|_| [u8::MAX; 4])
            }),
        }
    }

    pub(crate) fn ship(&self, livery: Livery) -> &Sprite {
        &self.ships[usize::from(livery.reduced().shape)]
    }

    pub(super) fn glint(&self, livery: Livery) -> &Sprite {
        &self.glints[usize::from(livery.reduced().shape)]
    }

    /// A solid block that is as near to `pixels` wide as there is.
    pub(super) fn stroke(&self, pixels: f32) -> &Picture {
        &self.strokes[((pixels - 0.5) as usize).min(WIDEST_STROKE - 1)]
    }
}

/// A ship that was made from a picture. It points right.
pub(crate) fn picture_of(craft: &Craft) -> Picture {
    Picture::of_rows(craft.size(), &craft.design().pixels)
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

/// How far `at` is inside a ship's `outline`, and the unit vector out through the nearest edge.
fn depth_in(outline: &[[f32; 2]], at: Vec2) -> (f32, Vec2) {
    let point = vec2(at.x, at.y.abs());
    let (mut way_out, mut side) = (Vec2::MAX, -1.0);
    for edge in outline.windows(2) {
        let (a, b) = (Vec2::from(edge[0]), Vec2::from(edge[1]));
        let along = ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0);
        let gap = a.lerp(b, along) - point;
        if gap.length_squared() < way_out.length_squared() {
            way_out = gap;
        }
        let spans = (a.y > point.y) != (b.y > point.y);
        if spans && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y) {
            side = -side;
        }
    }
    (side * way_out.length(), side * way_out.normalize_or_zero() * vec2(1.0, at.y.signum()))
}

/// How far `at` is inside a ship's canopy, which is just behind the nose of the shortest.
fn depth_in_canopy(outline: &[[f32; 2]], at: Vec2) -> f32 {
    let centre = vec2((outline[0][0] - 0.36).min(0.1), 0.0);
    0.15 - ((at - centre) * vec2(0.52, 1.0)).length()
}

/// A ship's plates, which slope down to its edges. A dark line round them parts it from its neighbours.
fn hull(pixel: Pixel, outline: &[[f32; 2]]) -> Vec4 {
    let (depth, outward) = depth_in(outline, pixel.at);
    let light = outward.dot(vec2(0.45, -0.89));
    let bevel = 1.0 - pixel.cover(depth - 0.13);
    let deck = 0.9 - 0.08 * pixel.at.y.signum() + 0.06 * pixel.at.x;
    let plate = deck + bevel * (0.84 + 0.16 * light - deck);
    let glass = pixel.cover(depth_in_canopy(outline, pixel.at));
    let shade = plate * (1.0 - 0.85 * glass) * pixel.cover(depth);
    let border = (1.2 * pixel.width).clamp(0.035, 0.1);
    Vec3::splat(shade).extend(pixel.cover(depth).max(0.8 * pixel.cover(depth + border)))
}

/// The light on a ship's leading edges and in its canopy.
fn glint(pixel: Pixel, outline: &[[f32; 2]]) -> Vec4 {
    let (depth, outward) = depth_in(outline, pixel.at);
    let edge = pixel.cover(depth) * ramp(0.09 + pixel.width, 0.0, depth);
    let lit = 0.12 + 0.6 * ramp(-0.2, 1.0, outward.dot(vec2(0.6, -0.8)));
    let glass = pixel.cover(depth_in_canopy(outline, pixel.at) - 0.04);
    let sheen = glass * ramp(0.14, -0.12, pixel.at.y);
    Vec3::ONE.lerp(vec3(0.55, 0.85, 1.0), glass).extend((edge * lit).max(0.9 * sheen))
}

/// How far `at` is inside eight spikes, which go from the radius `foot` outwards.
fn rays(at: Vec2, foot: f32) -> f32 {
    const SECTOR: f32 = std::f32::consts::TAU / 8.0;
    let aside = (at.to_angle().rem_euclid(SECTOR) - SECTOR / 2.0).abs() * at.length();
    (0.5 * (1.0 - at.length()) - aside).min(at.length() - foot)
}

/// How far `at` is inside a disc, less one that is moved `shift` up and to the right.
fn crescent(at: Vec2, shift: f32) -> f32 {
    let bite = at.distance(vec2(0.9, -0.44) * shift) - (0.9 - 0.3 * shift);
    bite.min(0.95 - at.length())
}

fn arrow(pixel: Pixel) -> Vec4 {
    let depth = depth_in(SHAPES[0].outline, 1.15 * pixel.at).0;
    Vec3::splat(pixel.cover(depth)).extend(pixel.cover(depth + pixel.width))
}

fn flame(at: Vec2) -> Vec4 {
    let along = (at.x + 1.0) / 2.0;
    let girth = 2.3 * along.sqrt() * (1.0 - along).powf(1.1);
    let heat = ramp(girth + 0.05, 0.0, at.y.abs()) * (1.0 - along * along);
    vec3(1.0, 0.42, 0.12)
        .lerp(vec3(1.0, 0.95, 0.8), ramp(0.45, 1.0, heat))
        .extend(ramp(0.0, 0.6, heat))
}

fn corona(at: Vec2) -> Vec4 {
    let streamers = 0.55 + 0.9 * noise(at.normalize_or_zero() * 3.5 + 9.0, 2, 6);
    let heat = (1.0 - at.length() / 0.84).max(0.0);
    let light = 1.5 * heat.powi(5) + 0.5 * heat.powi(2) * streamers;
    vec3(1.0, 0.4, 0.14).lerp(vec3(1.0, 0.84, 0.5), ramp(0.3, 0.9, heat)).extend(light)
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
