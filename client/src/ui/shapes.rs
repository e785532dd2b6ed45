//! The shapes that the canvas draws.

use std::f32::consts::TAU;

use latehome_shared::livery::Livery;
use latehome_shared::map::Team;
use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::atlas::Picture;
use super::canvas::Canvas;
use super::gpu::corners;
use super::layout::Area;
use super::layout_audit::Kind;
use super::palette;
use super::sprites::Sprite;

const CORNER_RADIUS: f32 = 7.0;
/// The corners of a picture, clockwise from the top left one, and its middle.
const CORNERS: [Vec2; 4] = corners(Rect::new(0.0, 0.0, 1.0, 1.0));
const MIDDLE: Vec2 = Vec2::splat(0.5);
/// A glow is so soft that a picture of this many pixels serves for any size.
const GLOW_PIXELS: f32 = 96.0;
/// Beyond this share of its radius a glow can't be seen, so one that is larger than this isn't drawn there.
const GLOW_REACH: f32 = 0.82;
const LARGE_GLOW: f32 = 30.0;
/// On a ship with a radius of no more pixels than this, the glints would be too fine to see.
const LEAST_GLINT: f32 = 10.0;

/// What a shape adds to the canvas, and how much it hides of what was there. A colour makes paint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ink([u8; 4]);

impl Ink {
    pub(crate) const NONE: Self = Self([0; 4]);

    /// Light, which hides nothing. Its colour's alpha is its strength.
    pub(crate) fn light(colour: Color) -> Self {
        let Self([red, green, blue, _]) = colour.into();
        Self([red, green, blue, 0])
    }
}

impl From<Color> for Ink {
    fn from(Color { r, g, b, a }: Color) -> Self {
        let strength = 255.0 * a.clamp(0.0, 1.0);
        let byte = |part: f32| (part * strength + 0.5) as u8;
        Self([byte(r), byte(g), byte(b), byte(1.0)])
    }
}

impl From<Ink> for [u8; 4] {
    fn from(ink: Ink) -> Self {
        ink.0
    }
}

impl Canvas {
    /// Fills `place` with `picture`.
    pub(super) fn upright(&self, picture: &Picture, place: Rect, ink: Ink) {
        self.stretched(picture, corners(place), ink);
    }

    fn stretched(&self, picture: &Picture, [a, b, c, d]: [Vec2; 4], ink: Ink) {
        let [e, f, g, h] = CORNERS;
        self.quad(picture, &[(a, e, ink), (b, f, ink), (c, g, ink), (d, h, ink)]);
    }

    /// Draws `picture`, whose right goes along the unit vector `way`.
    pub(crate) fn picture(
        &self,
        picture: &Picture,
        centre: Vec2,
        radii: Vec2,
        way: Vec2,
        ink: Ink,
    ) {
        if self.shows(centre, radii.x + radii.y) {
            let (along, across) = (way * radii.x, way.perp() * radii.y);
            let (back, front) = (centre - along, centre + along);
            let corners = [back - across, front - across, front + across, back + across];
            self.stretched(picture, corners, ink);
        }
    }

    pub(crate) fn sprite(&self, sprite: &Sprite, centre: Vec2, radius: f32, ink: impl Into<Ink>) {
        self.turned_sprite(sprite, centre, Vec2::splat(radius), Vec2::X, ink.into());
    }

    /// Draws `sprite`, whose right goes along the unit vector `way`.
    pub(crate) fn turned_sprite(
        &self,
        sprite: &Sprite,
        centre: Vec2,
        radii: Vec2,
        way: Vec2,
        ink: Ink,
    ) {
        if self.shows(centre, radii.x + radii.y) {
            let picture = sprite.at(2.0 * radii.min_element() * self.pixels_per_unit());
            self.picture(picture, centre, radii, way, ink);
        }
    }

    pub(crate) fn dot(&self, centre: Vec2, radius: f32, ink: impl Into<Ink>) {
        self.sprite(&self.sprites.disc, centre, radius, ink);
    }

    /// Many dots, each with its centre, radius and colour.
    pub(crate) fn dots(&self, dots: impl IntoIterator<Item = (Vec2, f32, Color)>) {
        dots.into_iter().for_each(|(centre, radius, colour)| self.dot(centre, radius, colour));
    }

    pub(crate) fn glow(&self, centre: Vec2, radius: f32, ink: impl Into<Ink>) {
        self.haze(&self.sprites.glow, centre, radius, ink.into());
    }

    /// A glow whose first radius lies along the unit vector `way`.
    pub(crate) fn long_glow(&self, centre: Vec2, radii: Vec2, way: Vec2, ink: Ink) {
        self.picture(self.sprites.glow.at(GLOW_PIXELS), centre, radii, way, ink);
    }

    /// Draws a soft `sprite` that fades away within [`GLOW_REACH`]. Its corners are most of its pixels, so a
    /// large one is cut to an octagon.
    pub(crate) fn haze(&self, sprite: &Sprite, centre: Vec2, radius: f32, ink: Ink) {
        if !self.shows(centre, GLOW_REACH * radius) {
            return;
        }
        let picture = sprite.at(GLOW_PIXELS);
        if radius < LARGE_GLOW {
            return self.picture(picture, centre, Vec2::splat(radius), Vec2::X, ink);
        }
        let (far, near) = (GLOW_REACH, GLOW_REACH * (TAU / 16.0).tan());
        let corner =
            |x: f32, y: f32| (centre + vec2(x, y) * radius, MIDDLE + vec2(x, y) / 2.0, ink);
        for rows in [(-far, near), (-near, far), (near, far), (far, near)].windows(2) {
            let [(top, upper), (bottom, lower)] = [rows[0], rows[1]];
            let band = [
                corner(-upper, top),
                corner(upper, top),
                corner(lower, bottom),
                corner(-lower, bottom),
            ];
            self.quad(picture, &band);
        }
    }

    /// A smooth line through `points`, each of which has its own width and ink.
    pub(crate) fn ribbon(&self, points: &[(Vec2, f32, Ink)]) {
        let section = self.sprites.disc.at(0.0);
        let sides = |index: usize| {
            let (at, width, ink) = points[index];
            let along =
                points[(index + 1).min(points.len() - 1)].0 - points[index.saturating_sub(1)].0;
            let out = along.perp().normalize_or_zero() * (width / 2.0 + 0.5);
            [(at - out, vec2(0.5, -0.1), ink), (at + out, vec2(0.5, 1.1), ink)]
        };
        let mut all = (0..points.len()).map(sides);
        let Some(mut last) = all.next() else { return };
        for [left, right] in all {
            if self.shows(left.0, left.0.distance(last[1].0)) {
                self.quad(section, &[last[0], last[1], right, left]);
            }
            last = [left, right];
        }
    }

    /// A dot that is drawn out from one point to another.
    pub(crate) fn streak(&self, from: Vec2, to: Vec2, radius: f32, ink: impl Into<Ink>) {
        let radii = vec2(from.distance(to) / 2.0 + radius, radius);
        let way = (to - from).normalize_or(Vec2::X);
        self.turned_sprite(&self.sprites.disc, from.midpoint(to), radii, way, ink.into());
    }

    /// A flat shape of four corners, with an ink at each.
    pub(crate) fn patch(&self, [a, b, c, d]: [(Vec2, Ink); 4]) {
        let solid = |(at, ink)| (at, MIDDLE, ink);
        self.quad(self.sprites.stroke(3.0), &[solid(a), solid(b), solid(c), solid(d)]);
    }

    /// Many triangles, with a colour at each corner.
    pub(crate) fn triangles(&self, triangles: impl IntoIterator<Item = [(Vec2, Color); 3]>) {
        triangles.into_iter().for_each(|corners| self.triangle(corners));
    }

    fn triangle(&self, corners: [(Vec2, Color); 3]) {
        let [a, b, c] = corners.map(|(at, colour)| (at, colour.into()));
        self.patch([a, b, c, c]);
    }

    /// A ship's picture, pointing right.
    pub(crate) fn badge(&self, livery: Livery, centre: Vec2, radius: f32) {
        self.ship(livery, centre, radius, Vec2::X, palette::ship(livery));
    }

    /// A ship with the shape of `livery`, pointing along the unit vector `way`.
    pub(crate) fn ship(&self, livery: Livery, centre: Vec2, radius: f32, way: Vec2, colour: Color) {
        let (radii, light) = (Vec2::splat(radius), Ink::light(palette::TEXT.with_alpha(colour.a)));
        self.turned_sprite(self.sprites.ship(livery), centre, radii, way, colour.into());
        if radius * self.pixels_per_unit() > LEAST_GLINT {
            self.turned_sprite(self.sprites.glint(livery), centre, radii, way, light);
        }
    }

    /// A sun or a moon.
    pub(crate) fn emblem(&self, team: Team, centre: Vec2, radius: f32, colour: Color) {
        self.sprite(&self.sprites.emblems[team.index()], centre, radius, colour);
    }

    /// An arrowhead that points along the unit vector `way`.
    pub(crate) fn chevron(&self, centre: Vec2, way: Vec2, size: f32, colour: Color) {
        for side in [1.0, -1.0] {
            let wing = centre + (way.perp() * side - way * 0.5) * size;
            self.line(centre + way * size * 0.6, wing, size / 3.0, colour);
        }
    }

    /// A circle of dots about `spacing` apart.
    pub(crate) fn dotted_circle(&self, centre: Vec2, radius: f32, spacing: f32, colour: Color) {
        if self.shows(centre, radius) {
            let dots = (TAU * radius / spacing).clamp(8.0, 400.0).round();
            let (step, ink) = (Vec2::from_angle(TAU / dots), Ink::from(colour));
            let spokes = std::iter::successors(Some(Vec2::X * radius), |it| Some(step.rotate(*it)));
            spokes.take(dots as usize).for_each(|spoke| self.dot(centre + spoke, 1.3, ink));
        }
    }

    pub(crate) fn tick(&self, centre: Vec2, colour: Color) {
        self.line(centre + vec2(-6.0, 0.0), centre + vec2(-1.5, 5.5), 2.5, colour);
        self.line(centre + vec2(-2.5, 5.5), centre + vec2(6.0, -6.0), 2.5, colour);
    }

    /// A line with smooth sides. It is a pixel wider than `width`, and fades into its stroke's border.
    pub(crate) fn line(&self, from: Vec2, to: Vec2, width: f32, colour: Color) {
        let pixels = self.pixels_per_unit();
        let stroke = self.sprites.stroke(width * pixels);
        let out = (to - from).perp().normalize_or_zero() * (width + 1.0 / pixels) / 2.0;
        let (beyond, ink) = (vec2(0.5 + 0.5 / stroke.size().x, 0.0), colour.into());
        let corner = |end: Vec2, side: f32| (end + out * side, MIDDLE + beyond * side, ink);
        self.quad(
            stroke,
            &[corner(from, 1.0), corner(to, 1.0), corner(to, -1.0), corner(from, -1.0)],
        );
    }

    /// A thin line round `place`.
    pub(crate) fn outline(&self, place: Rect, colour: Color) {
        let (inner, outer, ink) = (corners(place), corners(place.inset(-1.0)), colour.into());
        for (from, to) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            self.patch([outer[from], outer[to], inner[to], inner[from]].map(|at| (at, ink)));
        }
    }

    /// A rectangle with rounded corners.
    pub(crate) fn panel(&self, place: Rect, colour: Color) {
        self.audit.borrow_mut().add(Kind::Panel, "", place);
        self.rounded(place, CORNER_RADIUS, colour);
    }

    /// A disc of `radius`, cut in quarters that are pulled apart to fill `place`.
    pub(crate) fn rounded(&self, place: Rect, radius: f32, colour: Color) {
        let radius = radius.min(place.size().min_element() / 2.0);
        let (disc, ink) =
            (self.sprites.corners.at(2.0 * radius * self.pixels_per_unit()), colour.into());
        let [start, _, end, _] = corners(place);
        let stops = [start, start + radius, end - radius, end];
        let within = [0.0, 0.5, 0.5, 1.0];
        let node =
            |x: usize, y: usize| (vec2(stops[x].x, stops[y].y), vec2(within[x], within[y]), ink);
        self.rectangle(place.inset(radius), colour);
        for (x, y) in [0, 1, 2, 3, 5, 6, 7, 8].map(|cell| (cell % 3, cell / 3)) {
            self.quad(disc, &[node(x, y), node(x + 1, y), node(x + 1, y + 1), node(x, y + 1)]);
        }
    }
}
