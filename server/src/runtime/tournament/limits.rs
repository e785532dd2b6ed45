//! A tournament's `[limits]`: reading them, and refusing to go on where they can't be kept.

use std::path::Path;
use std::time::Duration;

use latehome_bots::Limits;
use latehome_formats::Keys;
use latehome_terminal::Failure;

use crate::tournament::BotSetup;

const BUILD_SECONDS: u64 = 60;
const WITHOUT_SANDBOX: &str = "If you trust every bot with all that you can do on this machine, \
                               `sandbox = false` under [limits] runs them unprotected";

/// Reads the file's `[limits]`, which it needn't have, into `bots`. Bots from folders are contained
/// unless it says `sandbox = false`, and a `[[bot]]` has only the limits that it gives.
pub(super) fn read(file: &mut Keys<'_>, bots: &mut BotSetup) {
    let read = |keys: &mut Keys<'_>| (keys_given(keys), keys.count("build_seconds", 1..=3600));
    let ((sandbox, given), build_seconds) = file.table("limits", read).unwrap_or_default();
    bots.build_time = Duration::from_secs(build_seconds.unwrap_or(BUILD_SECONDS));
    let usual = if sandbox == Some(false) { Limits::default() } else { Limits::CONTAINED };
    bots.listed = given;
    bots.from_folders = Limits {
        sandbox: usual.sandbox,
        memory_mib: given.memory_mib.or(usual.memory_mib),
        processes: given.processes.or(usual.processes),
        ..given
    };
}

/// `sandbox` as it is written, and the limits with nothing filled in.
fn keys_given(keys: &mut Keys<'_>) -> (Option<bool>, Limits) {
    let sandbox = keys.optional("sandbox");
    let memory_mib = keys.count("memory_mib", Limits::MEMORY_MIB);
    let processes = keys.count("processes", 1..=4096);
    let (thinking, thinking_per_minute) =
        (seconds(keys, "seconds"), seconds(keys, "seconds_per_minute"));
    let is_sandboxed = sandbox == Some(true);
    (
        sandbox,
        Limits { sandbox: is_sandboxed, memory_mib, processes, thinking, thinking_per_minute },
    )
}

/// The time that `key` gives, if it is there.
fn seconds(keys: &mut Keys<'_>, key: &'static str) -> Option<Duration> {
    let time = Limits::thinking_of(keys.optional(key)?);
    time.map_err(|why| keys.fault(key, format!("`{key}` {why}"))).ok()
}

/// Fails unless this machine can run the `bots` under their limits.
pub(super) fn check_machine(bots: &BotSetup) -> Result<(), Failure> {
    let limits = bots.strictest();
    limits.check_machine().map_err(|why| {
        let what = match limits.sandbox && !bots.listed.sandbox {
            true => "run the bots in the `bots` folder safely",
            false => "keep bots to the file's [limits]",
        };
        let otherwise = if limits.sandbox { format!("\n{WITHOUT_SANDBOX}") } else { String::new() };
        Failure::Failed(format!("this machine can't {what}: {why}{otherwise}"))
    })
}

/// Fails if a sandbox would show the folder that the tournament file is in, its `bots` folder, or its `data`.
pub(super) fn check_hidden(bots: &BotSetup, data: Option<&Path>) -> Result<(), Failure> {
    let mut folders = [bots.folders.as_deref(), Some(&bots.home), data].into_iter().flatten();
    folders.try_for_each(|folder| bots.strictest().check_hides(folder)).map_err(Failure::BadInput)
}
