//! Hosting races and tournaments, and the `latehome-server` command.
//!
//! This library exists for its sibling crates and makes no promise to other programs.
//!
//! [`hosting`] and `tournament` make every decision, as state machines, and `club` is what an open
//! server adds to be run with nobody at it. [`runtime`] gives them
//! sockets, a clock, a disk and threads, and `web` serves pages.

mod access_key;
mod admin;
mod answer;
mod authors;
mod bot_files;
pub mod cli;
mod club;
mod crowding;
pub mod hosting;
mod household;
mod metrics;
mod retry;
mod rule_flags;
pub mod runtime;
mod tournament;
pub mod untrusted;
mod web;
