//! `worker`: fly a tournament's offline races, wherever a launcher has put this process.

use latehome_shared::limits::ReadLimits;
use latehome_terminal::{Failure, on_interrupt};

pub(super) fn run(limits: ReadLimits) -> Result<(), Failure> {
    on_interrupt(latehome_bots::stop_all)?;
    latehome_bots::work(limits).map_err(Failure::Failed)
}
