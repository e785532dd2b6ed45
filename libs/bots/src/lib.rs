//! Bots in any language: programs that read and write JSON lines. `docs/bots.md` gives the protocol.
//!
//! This library exists for its sibling crates and makes no promise to other programs.

mod build;
mod command;
mod fault;
mod files;
mod limits;
mod live;
mod meter;
mod notebook;
mod offline;
mod pipes;
mod post_mortem;
mod process;
mod program;
mod protocol;
mod sandbox;
mod toolchain;
mod trial;
mod usage;
mod worker;

pub use build::{BuildError, BuildRules, Built, build};
pub use command::{BotCommand, Driver};
pub use fault::{Shortage, StartError};
pub use limits::Limits;
pub use live::LivePilot;
pub use offline::race;
pub use process::{are_stopped, stop_all};
pub use program::{PATIENCE, log_beside};
pub use protocol::is_first_answer;
pub use trial::{TrialRace, TrialResult, trial, trial_of_copy, trial_race};
pub use worker::{Launcher, Worker, work};
