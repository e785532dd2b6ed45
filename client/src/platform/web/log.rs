//! The log, in the browser's console.

use std::io::{self, Write};

use tracing::Level;

use super::js::{self, Slice};

/// Sends the game's `tracing` events to the console, with the layout audit's if the address has `audit`.
pub(crate) fn start_logging() {
    // Reading the system's clock would panic.
    let plain = tracing_subscriber::fmt().without_time().with_level(false).with_target(false);
    let level = if js::log_has_audit() { Level::TRACE } else { Level::DEBUG };
    plain.with_max_level(level).with_writer(|| Console).init();
}

struct Console;

impl Write for Console {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        js::log(&Slice::of(line.trim_ascii_end()));
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
