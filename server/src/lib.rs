//! Hosting races, reading and writing the project's files, and the `latehome-server` command.
//!
//! This library exists for its sibling crates and makes no promise to other programs.
//!
//! [`hosting`] holds every decision as state machines, and [`quic`] is the shell that gives them a
//! socket, a clock and threads.

pub mod bots;
mod chart;
pub mod cli;
pub mod code;
pub mod courses;
pub mod discovery;
pub mod files;
pub mod hex;
pub mod hosting;
pub mod names;
pub mod password;
pub mod quic;
pub mod secret;
pub mod tournament;
