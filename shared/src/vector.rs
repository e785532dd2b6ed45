//! Plane vectors, and comparisons that give the same bits on every processor.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use bincode::{Decode, Encode};
use serde::{Deserialize, Serialize};

/// A point or direction, with x to the right and y down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Encode, Decode, Serialize, Deserialize)]
#[serde(try_from = "Vec<f64>", into = "[f64; 2]")]
pub struct Vec2 {
    /// Rightwards.
    pub x: f64,
    /// Downwards.
    pub y: f64,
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

    /// The scalar product.
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// The z part of the vector product.
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// The length, squared.
    pub fn length_squared(self) -> f64 {
        self.dot(self)
    }

    /// The length.
    pub fn length(self) -> f64 {
        self.length_squared().sqrt()
    }

    /// The same direction at length 1, or zero if there is no direction.
    pub fn unit(self) -> Self {
        let length = self.length();
        if length > 0.0 { self / length } else { Self::ZERO }
    }

    /// The same direction, no longer than `limit`.
    pub fn capped(self, limit: f64) -> Self {
        if self.length_squared() > limit * limit { self.unit() * limit } else { self }
    }

    /// Turned a quarter, from +x towards +y.
    pub fn perpendicular(self) -> Self {
        vec2(-self.y, self.x)
    }

    /// Turned as far as the unit vector `nose` is from +x.
    pub fn turned(self, nose: Self) -> Self {
        nose * self.x + nose.perpendicular() * self.y
    }

    /// The angle through which this must turn to point along `other`, from −π to π.
    pub fn angle_to(self, other: Self) -> f64 {
        libm::atan2(self.cross(other), self.dot(other))
    }

    /// The point `share` of the way to `other`.
    pub fn lerp(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    /// How far this point is from the line segment between `from` and `to`.
    pub fn distance_to_segment(self, from: Self, to: Self) -> f64 {
        let span = to - from;
        let share = (self - from).dot(span) / greater(span.length_squared(), f64::MIN_POSITIVE);
        (self - from.lerp(to, share.clamp(0.0, 1.0))).length()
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

impl Add for Vec2 {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        vec2(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Vec2 {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vec2 {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        vec2(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Vec2 {
    type Output = Self;
    fn neg(self) -> Self {
        vec2(-self.x, -self.y)
    }
}

impl Mul<f64> for Vec2 {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        vec2(self.x * factor, self.y * factor)
    }
}

impl Div<f64> for Vec2 {
    type Output = Self;
    fn div(self, divisor: f64) -> Self {
        vec2(self.x / divisor, self.y / divisor)
    }
}

// Through a list rather than an array, because TOML's reader drops an array's extra items unseen.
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
