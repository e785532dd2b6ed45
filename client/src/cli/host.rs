//! `latehome host`: a server, with a window on it.

use clap::Args;
use latehome_shared::limits::ReadLimits;
use latehome_terminal::Failure;

use super::launch::{enter, person, prepare};
use crate::platform::native::window::hosting::{Hosted, RaceOptions, Runner};

#[derive(Debug, Args)]
pub(crate) struct Host {
    /// Your own name in the race [default: as in Settings]
    #[arg(long, value_name = "N")]
    player: Option<String>,
    /// Be ready for every race without pressing Enter
    #[arg(long)]
    ready: bool,
    #[command(flatten)]
    race: RaceOptions,
}

impl Host {
    pub(crate) fn run(self, limits: ReadLimits) -> Result<(), Failure> {
        let options = self.race.prepare(Runner::Window, limits)?;
        prepare()?;
        enter(Hosted::start_with(person(self.player, self.ready, limits), options)?, limits)
    }
}
