//! Tournaments. `docs/tournaments.md` is the organiser's page.
//!
//! The `record` holds only facts: who entered, what was flown and what was ruled. The `bracket`
//! and everything that is published are derived from it afresh, so a restart is no special case. The
//! [`Director`] decides what to fly next, and tells nobody of anything until the `store` has it.

pub(crate) mod amendment;
pub(crate) mod bracket;
mod director;
pub(crate) mod export;
mod field;
pub(crate) mod file;
pub(crate) mod folder;
pub(crate) mod plan;
pub(crate) mod record;
mod slips;
pub(crate) mod summary;

pub use director::{Director, Options};
