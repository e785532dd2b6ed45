//! Bots in any language: programs that read and write JSON lines. `docs/bots.md` gives the protocol.

mod command;
mod live;
mod offline;
mod program;
mod protocol;

pub use command::BotCommand;
pub use live::LivePilot;
pub use offline::{Driver, Flown, Limits, race};
pub use program::{Retired, stop_all};
