//! A club's memory, and its answers to `admin`.

pub(crate) mod orders;
mod store;
mod tables;

pub use store::{Club, latest_cup, unfinished_cup};
