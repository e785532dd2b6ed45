//! All that differs from one system to another.

pub mod native;
