//! Eight numbers in vector registers, as a [`Real`].

use std::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, mask64x8};

use crate::real::{Arithmetic, Mask, Real};

/// Eight lanes fill one register of AVX-512, two of AVX2 or four of NEON.
pub(super) const LANES: usize = 8;

/// `S` is an instruction set, and a value of it is proof that this processor has it.
#[derive(Clone, Copy)]
pub(super) struct Lanes<S: Simd>(f64x8<S>);

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, numbers: [f64; LANES]) -> Self {
        Self(f64x8::simd_from(simd, numbers))
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident) => {
        impl<S: Simd> $trait for Lanes<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl<S: Simd> $trait<f64> for Lanes<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                Self(self.0.$method(other))
            }
        }
    };
}

operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(Div, div);

impl<S: Simd> Neg for Lanes<S> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<S: Simd> Arithmetic<Self> for Lanes<S> {
    #[inline(always)]
    fn like(self, value: Self) -> Self {
        value
    }
}

impl<S: Simd> Arithmetic<f64> for Lanes<S> {
    #[inline(always)]
    fn like(self, value: f64) -> Self {
        Self(f64x8::splat(self.0.simd, value))
    }
}

impl<S: Simd> Mask for mask64x8<S> {
    #[inline(always)]
    fn any(self) -> bool {
        self.any_true()
    }
}

impl<S: Simd> Real for Lanes<S> {
    type Mask = mask64x8<S>;

    #[inline(always)]
    fn lanes(&self) -> &[f64] {
        self.0.as_slice()
    }

    #[inline(always)]
    fn lanes_mut(&mut self) -> &mut [f64] {
        self.0.as_mut_slice()
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    fn floor(self) -> Self {
        Self(self.0.floor())
    }

    #[inline(always)]
    fn is_below<T>(self, other: T) -> mask64x8<S>
    where
        Self: Arithmetic<T>,
    {
        self.0.simd_lt(self.like(other).0)
    }

    #[inline(always)]
    fn is_at_most<T>(self, other: T) -> mask64x8<S>
    where
        Self: Arithmetic<T>,
    {
        self.0.simd_le(self.like(other).0)
    }

    #[inline(always)]
    fn select(mask: mask64x8<S>, yes: Self, no: Self) -> Self {
        Self(mask.select(yes.0, no.0))
    }

    #[inline(never)]
    fn out_of_line<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.simd.vectorize(work)
    }
}
