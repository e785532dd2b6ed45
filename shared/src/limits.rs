//! The limits that keep any one file or peer within 400 MiB of memory, and the way to lift them.
//!
//! The first release had looser limits, and what it accepted must still open, so both programs take
//! `--allow-large`. Like any memory limit it applies to the whole process. It decides only whether
//! something is refused, and never what a race does.

use std::sync::atomic::{AtomicBool, Ordering};

/// What to add to every refusal that lifting the limits would avoid.
pub const ADVICE: &str = "if you trust it, --allow-large opens it anyway";

static LIFTED: AtomicBool = AtomicBool::new(false);

/// Lifts the limits for the rest of the process's life.
pub fn lift() {
    LIFTED.store(true, Ordering::Relaxed);
}

/// Whether [`lift`] has been called.
pub fn are_lifted() -> bool {
    LIFTED.load(Ordering::Relaxed)
}

/// `usual`, or no limit at all once the limits are lifted.
pub fn limit(usual: usize) -> usize {
    if are_lifted() { usize::MAX } else { usual }
}
