//! What the whole-system tests and the benchmarks share. It exists only for them.

pub mod figures;
