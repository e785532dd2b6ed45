//! Arithmetic that reads the same for one number and for several side by side.
//!
//! A formula that is generic over [`Real`] serves one ship as `f64`, and a group of ships as the lanes of
//! a vector register. Each lane takes the same operations in the same order, so it gets the same bits.
//!
//! Where lanes would part ways at an `if`, work out both sides and [`select`](Real::select). Asking first
//! whether [`any`](Mask::any) lane needs a side saves that work, and for `f64` is the plain `if` again.
//!
//! Vector instructions are enabled a function at a time, so a generic formula must be `#[inline(always)]`,
//! and uses loops rather than closures. Breaking that rule costs speed, and never changes a result.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

/// A truth for each lane.
pub trait Mask: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    /// Whether it holds in some lane.
    fn any(self) -> bool;

    /// Whether it holds in every lane.
    #[inline(always)]
    fn all(self) -> bool {
        !(!self).any()
    }
}

/// A number that can be combined with a `T`: either its own kind, or an `f64` for every lane alike.
pub trait Arithmetic<T>:
    Sized
    + Add<T, Output = Self>
    + Sub<T, Output = Self>
    + Mul<T, Output = Self>
    + Div<T, Output = Self>
{
    /// `value`, as the same kind of number as this one.
    fn like(self, value: T) -> Self;
}

/// An `f64` in each of some lanes.
pub trait Real: Copy + Arithmetic<Self> + Arithmetic<f64> + Neg<Output = Self> {
    /// What a comparison gives.
    type Mask: Mask;

    /// Its numbers.
    fn lanes(&self) -> &[f64];

    /// Its numbers, to be set one at a time.
    fn lanes_mut(&mut self) -> &mut [f64];

    /// Eight numbers of this kind, which hold in each lane the `row` of that lane.
    fn columns(self, row: impl Fn(usize) -> [f64; 8]) -> [Self; 8];

    /// The sine and the cosine, of an angle in radians.
    fn sine_and_cosine(self) -> (Self, Self);

    /// The square root.
    fn sqrt(self) -> Self;

    /// Rounded down to a whole number.
    fn floor(self) -> Self;

    /// `self < other`.
    fn is_below<T>(self, other: T) -> Self::Mask
    where
        Self: Arithmetic<T>;

    /// `self <= other`.
    fn is_at_most<T>(self, other: T) -> Self::Mask
    where
        Self: Arithmetic<T>;

    /// `yes` where `mask` holds, and `no` elsewhere.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;

    /// Does `work` in a function of its own, so that a long formula is compiled once however often it is
    /// used. `work` must be `#[inline(always)]`.
    fn out_of_line<T>(self, work: impl FnOnce() -> T) -> T;

    /// `self > other`.
    #[inline(always)]
    fn is_above<T>(self, other: T) -> Self::Mask
    where
        Self: Arithmetic<T>,
    {
        self.like(other).is_below::<Self>(self)
    }

    /// `self >= other`.
    #[inline(always)]
    fn is_at_least<T>(self, other: T) -> Self::Mask
    where
        Self: Arithmetic<T>,
    {
        self.like(other).is_at_most::<Self>(self)
    }

    /// As [`greater`](crate::vector::greater).
    #[inline(always)]
    fn at_least<T>(self, least: T) -> Self
    where
        Self: Arithmetic<T>,
    {
        let least = self.like(least);
        Self::select(least.is_below::<Self>(self), self, least)
    }

    /// As [`lesser`](crate::vector::lesser).
    #[inline(always)]
    fn at_most<T>(self, most: T) -> Self
    where
        Self: Arithmetic<T>,
    {
        let most = self.like(most);
        Self::select(self.is_below::<Self>(most), self, most)
    }

    /// The least and the greatest of its numbers. A NaN in one lane hides no other.
    #[inline(always)]
    fn span(self) -> (f64, f64) {
        let mut span = (f64::INFINITY, f64::NEG_INFINITY);
        for &number in self.lanes() {
            span = (number.at_most(span.0), number.at_least(span.1));
        }
        span
    }

    /// The mask that holds in none of its lanes.
    #[inline(always)]
    fn in_no_lane(self) -> Self::Mask {
        self.like(0.0).is_below(0.0)
    }

    /// `1 / self`.
    #[inline(always)]
    fn recip(self) -> Self {
        self.like(1.0) / self
    }

    /// `1 - self`.
    #[inline(always)]
    fn complement(self) -> Self {
        self.like(1.0) - self
    }
}

impl Mask for bool {
    #[inline(always)]
    fn any(self) -> bool {
        self
    }
}

impl Arithmetic<f64> for f64 {
    #[inline(always)]
    fn like(self, value: f64) -> f64 {
        value
    }
}

impl Real for f64 {
    type Mask = bool;

    #[inline(always)]
    fn lanes(&self) -> &[f64] {
        std::slice::from_ref(self)
    }

    #[inline(always)]
    fn lanes_mut(&mut self) -> &mut [f64] {
        std::slice::from_mut(self)
    }

    #[inline(always)]
    fn columns(self, row: impl Fn(usize) -> [f64; 8]) -> [f64; 8] {
        row(0)
    }

    #[inline(always)]
    fn sine_and_cosine(self) -> (f64, f64) {
        libm::sincos(self)
    }

    #[inline(always)]
    fn sqrt(self) -> f64 {
        f64::sqrt(self)
    }

    #[inline(always)]
    fn floor(self) -> f64 {
        libm::floor(self)
    }

    #[inline(always)]
    fn is_below<T>(self, other: T) -> bool
    where
        f64: Arithmetic<T>,
    {
        self < self.like(other)
    }

    #[inline(always)]
    fn is_at_most<T>(self, other: T) -> bool
    where
        f64: Arithmetic<T>,
    {
        self <= self.like(other)
    }

    #[inline(always)]
    fn select(mask: bool, yes: f64, no: f64) -> f64 {
        if mask { yes } else { no }
    }

    #[inline(never)]
    fn out_of_line<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}
