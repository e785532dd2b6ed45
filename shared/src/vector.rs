//! Plane vectors, and comparisons that give the same bits on every processor.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use bincode::{Decode, Encode};
use serde::{Deserialize, Serialize};

use crate::real::{Mask, Real};

/// A point or direction, with x to the right and y down.
pub type Vec2 = Vector<f64>;

/// A [`Vec2`] in each lane of a [`Real`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Encode, Decode, Serialize, Deserialize)]
#[serde(try_from = "Vec<f64>", bound(deserialize = "Self: TryFrom<Vec<f64>, Error = String>"))]
#[serde(into = "[f64; 2]", bound(serialize = "Self: Clone + Into<[f64; 2]>"))]
pub struct Vector<R> {
    /// Rightwards.
    pub x: R,
    /// Downwards.
    pub y: R,
}

/// Makes a [`Vec2`].
pub const fn vec2(x: f64, y: f64) -> Vec2 {
    Vec2 { x, y }
}

impl Vec2 {
    /// The origin.
    pub const ZERO: Self = vec2(0.0, 0.0);

    /// The unit vector at `angle` radians from +x towards +y.
    pub fn from_angle(angle: f64) -> Self {
        let (sin, cos) = libm::sincos(angle);
        vec2(cos, sin)
    }

    /// Turned as far as the unit vector `nose` is from +x.
    pub fn turned(self, nose: Self) -> Self {
        nose * self.x + nose.perpendicular() * self.y
    }

    /// The angle through which this must turn to point along `other`, from −π to π.
    pub fn angle_to(self, other: Self) -> f64 {
        libm::atan2(self.cross(other), self.dot(other))
    }
}

impl<R: Real> Vector<R> {
    /// The scalar product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> R {
        self.x * other.x + self.y * other.y
    }

    /// The z part of the vector product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> R {
        self.x * other.y - self.y * other.x
    }

    /// The length, squared.
    #[inline(always)]
    pub fn length_squared(self) -> R {
        self.dot(self)
    }

    /// The length.
    #[inline(always)]
    pub fn length(self) -> R {
        self.length_squared().sqrt()
    }

    /// The same direction at length 1, or zero if there is no direction.
    #[inline(always)]
    pub fn unit(self) -> Self {
        let length = self.length();
        Self::select(length.is_above(0.0), self / length, self.like(Vec2::ZERO))
    }

    /// The same direction, no longer than `limit`.
    #[inline(always)]
    pub fn capped(self, limit: f64) -> Self {
        let is_over = self.length_squared().is_above(limit * limit);
        if !is_over.any() {
            return self;
        }
        Self::select(is_over, self.unit() * self.x.like(limit), self)
    }

    /// Turned a quarter, from +x towards +y.
    #[inline(always)]
    pub fn perpendicular(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    /// The point `share` of the way to `other`.
    #[inline(always)]
    pub fn lerp(self, other: Self, share: R) -> Self {
        self + (other - self) * share
    }

    /// How far this point is from the line segment between `from` and `to`.
    #[inline(always)]
    pub fn distance_to_segment(self, from: Self, to: Self) -> R {
        let span = to - from;
        let share = (self - from).dot(span) / span.length_squared().at_least(f64::MIN_POSITIVE);
        (self - from.lerp(to, share.at_least(0.0).at_most(1.0))).length()
    }

    /// `vector`, in as many lanes as this has.
    #[inline(always)]
    pub(crate) fn like(self, vector: Vec2) -> Self {
        Self::splat(self.x, vector)
    }

    /// `vector`, in as many lanes as `number` has.
    #[inline(always)]
    pub(crate) fn splat(number: R, vector: Vec2) -> Self {
        Self { x: number.like(vector.x), y: number.like(vector.y) }
    }

    /// The vector in one lane.
    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> Vec2 {
        vec2(self.x.lanes()[lane], self.y.lanes()[lane])
    }

    /// As [`Real::select`].
    #[inline(always)]
    pub(crate) fn select(mask: R::Mask, yes: Self, no: Self) -> Self {
        Self { x: R::select(mask, yes.x, no.x), y: R::select(mask, yes.y, no.y) }
    }
}

/// Like `f64::min`, but it chooses between 0 and −0 the same way on every processor.
pub fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// Like `f64::max`, but it chooses between 0 and −0 the same way on every processor.
pub fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The corners of the box round `points`.
pub fn bounding(points: impl IntoIterator<Item = Vec2>) -> (Vec2, Vec2) {
    let nothing = (vec2(f64::INFINITY, f64::INFINITY), vec2(f64::NEG_INFINITY, f64::NEG_INFINITY));
    points.into_iter().fold(nothing, |(min, max), at| {
        (
            vec2(lesser(min.x, at.x), lesser(min.y, at.y)),
            vec2(greater(max.x, at.x), greater(max.y, at.y)),
        )
    })
}

impl<R: Real> Add for Vector<R> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<R: Real> AddAssign for Vector<R> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<R: Real> Sub for Vector<R> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl<R: Real> Neg for Vector<R> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }
}

impl<R: Real> Mul<R> for Vector<R> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: R) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

impl<R: Real> Div<R> for Vector<R> {
    type Output = Self;
    #[inline(always)]
    fn div(self, divisor: R) -> Self {
        Self { x: self.x / divisor, y: self.y / divisor }
    }
}

// A vector is read as a list rather than an array, because TOML's reader drops an array's extra items unseen.
impl TryFrom<Vec<f64>> for Vec2 {
    type Error = String;
    fn try_from(numbers: Vec<f64>) -> Result<Self, String> {
        match numbers[..] {
            [x, y] => Ok(vec2(x, y)),
            _ => Err(format!("expected two numbers, [x, y], but found {}", numbers.len())),
        }
    }
}

impl From<Vec2> for [f64; 2] {
    fn from(vector: Vec2) -> Self {
        [vector.x, vector.y]
    }
}

/// 0, −1, 1, −2, 2 and so on, up to `most`.
pub(crate) fn outwards(most: i32) -> impl Iterator<Item = f64> {
    (0..=most).flat_map(|step| [-step, step]).skip(1).map(f64::from)
}
