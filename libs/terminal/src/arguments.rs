//! Arguments that both programs take.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use latehome_shared::limits::ReadLimits;
use latehome_shared::pilot::PilotKind;

/// The flag that lifts the limits on what is read. Every command takes it.
#[derive(Debug, Args)]
pub struct LimitFlag {
    /// Open maps, replays and other files that need over 400 MiB of memory
    #[arg(long, global = true, help_heading = "Limits")]
    allow_large: bool,
}

impl LimitFlag {
    /// The limits that it asks for.
    pub fn limits(&self) -> ReadLimits {
        if self.allow_large { ReadLimits::Lifted } else { ReadLimits::Usual }
    }
}

/// Reads the name of a built-in pilot, and lists the names in the help.
pub fn pilot_parser() -> impl TypedValueParser<Value = PilotKind> {
    PossibleValuesParser::new(PilotKind::ALL.map(PilotKind::name))
        .try_map(|name| PilotKind::called(&name).ok_or("unknown"))
}
