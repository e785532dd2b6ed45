//! Eight numbers in vector registers, as a [`Real`], and the instruction sets that have such registers.

mod sines;

use std::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{Level, f64x8, mask64x8};

use crate::real::{Arithmetic, Mask, Real};

/// Eight lanes fill one register of AVX-512, two of AVX2 or four of NEON.
pub const LANES: usize = 8;

/// A kind of vector instructions that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet(pub(crate) Level);

impl InstructionSet {
    /// The fastest instruction set on this processor, or plain code if none is of use.
    pub fn best() -> Self {
        Self(Level::new())
    }

    /// Each instruction set that has lanes here, with its name, for tests and benchmarks.
    pub fn all() -> Vec<(&'static str, Self)> {
        let levels: [(_, Option<Level>); _] = [
            #[cfg(target_arch = "x86_64")]
            ("AVX-512", Level::new().as_avx512().map(Level::Avx512)),
            #[cfg(target_arch = "x86_64")]
            ("AVX2", Level::new().as_avx2().map(Level::Avx2)),
            #[cfg(target_arch = "aarch64")]
            ("NEON", Level::new().as_neon().map(Level::Neon)),
        ];
        levels.into_iter().filter_map(|(name, level)| Some((name, Self(level?)))).collect()
    }
}

/// `in_lanes!(set, simd => work, else plain)` does `work` with the instructions of `set` enabled, and
/// `simd` to make [`Lanes`] with. If `set` has no lanes, it does `plain`.
macro_rules! in_lanes {
    ($set:expr, $simd:ident => $work:expr, else $plain:expr) => {
        match $set.0 {
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx512($simd) => in_lanes!($simd => $work),
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx2($simd) => in_lanes!($simd => $work),
            #[cfg(target_arch = "aarch64")]
            fearless_simd::Level::Neon($simd) => in_lanes!($simd => $work),
            _ => $plain,
        }
    };
    ($simd:ident => $work:expr) => {
        fearless_simd::Simd::vectorize($simd, #[inline(always)] || $work)
    };
}
pub(crate) use in_lanes;

/// `S` is an instruction set, and a value of it is proof that this processor has it.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<S: Simd>(f64x8<S>);

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, numbers: [f64; LANES]) -> Self {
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
    fn columns(self, row: impl Fn(usize) -> [f64; 8]) -> [Self; 8] {
        let mut rows = [self; LANES];
        for (lane, loaded) in rows.iter_mut().enumerate() {
            *loaded = Self::new(self.0.simd, row(lane));
        }
        // Three perfect shuffles of a square of eight turn its rows into its columns.
        for _ in 0..3 {
            let before = rows;
            for pair in 0..LANES / 2 {
                let (low, high) = before[pair].0.interleave(before[pair + LANES / 2].0);
                (rows[2 * pair], rows[2 * pair + 1]) = (Self(low), Self(high));
            }
        }
        rows
    }

    #[inline(always)]
    fn sine_and_cosine(self) -> (Self, Self) {
        sines::of(self)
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
