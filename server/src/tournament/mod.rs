//! Everything that a tournament decides, with no disk, clock, thread or terminal of its own.
//! `docs/tournaments.md` and `docs/leagues.md` are the organiser's pages.
//!
//! The `record` holds only facts: who entered, what was drawn, what was flown and what was ruled.
//! The `bracket` and the `summary` follow from the record alone, so a running server, an export and
//! a restarted server always agree. The `director` decides what to fly next, and tells nobody of
//! anything until it is stored. `runtime::tournament` is its shell.

pub(crate) mod admin;
pub(crate) mod amendment;
pub(crate) mod bracket;
pub(crate) mod director;
pub(crate) mod export;
mod field;
pub(crate) mod folder;
pub(crate) mod intake;
pub(crate) mod live_status;
pub(crate) mod log_keys;
pub(crate) mod plan;
pub(crate) mod record;
pub(crate) mod ruling;
pub(crate) mod summary;
