//! Bots in any language: programs that read and write JSON lines. `docs/bots.md` gives the protocol.
//!
//! This library exists for its sibling crates and makes no promise to other programs.

mod command;
mod live;
mod offline;
mod program;
mod protocol;

pub use command::BotCommand;
pub use live::LivePilot;
pub use offline::{Driver, Flown, race};
pub use program::{PATIENCE, Retired, are_stopped, log_beside, stop_all};
