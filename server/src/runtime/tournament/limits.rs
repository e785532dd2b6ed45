//! A tournament's `[limits]`: reading them, and refusing to go on where they can't be kept.

use std::path::Path;
use std::time::Duration;

use latehome_bots::Limits;
use latehome_formats::Keys;
use latehome_terminal::Failure;

const MOST_SECONDS: f64 = 86_400.0;

pub(super) fn read(keys: &mut Keys<'_>) -> Limits {
    let sandbox = keys.optional("sandbox").unwrap_or_default();
    let memory_mib = keys.count("memory_mib", 16..=1 << 20);
    let processes = keys.count("processes", 1..=4096);
    let seconds = keys.optional::<f64>("seconds");
    let in_range = seconds.filter(|&seconds| seconds > 0.0 && seconds <= MOST_SECONDS);
    if seconds.is_some() && in_range.is_none() {
        keys.fault("seconds", format!("`seconds` must be over 0, and at most {MOST_SECONDS}"));
    }
    Limits { sandbox, memory_mib, processes, thinking: in_range.map(Duration::from_secs_f64) }
}

/// Fails unless this machine can run bots under `limits`.
pub(super) fn check_machine(limits: Limits) -> Result<(), Failure> {
    limits.check_machine().map_err(|why| {
        Failure::Failed(format!("this machine can't keep bots to the file's [limits]: {why}"))
    })
}

/// Fails if a sandbox would show any of the organiser's `folders`.
pub(super) fn check_hidden(limits: Limits, folders: &[&Path]) -> Result<(), Failure> {
    folders.iter().try_for_each(|folder| limits.check_hides(folder)).map_err(Failure::BadInput)
}
