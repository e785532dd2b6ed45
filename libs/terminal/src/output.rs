//! Standard output, which may be closed, or have nobody reading it.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tracing::warn;

use crate::queue::LineQueue;
use crate::{Failure, log};

/// How many bytes of a server's output may wait for a reader.
const BACKLOG: usize = 8 << 20;
/// How long [`print`] waits for a log that nothing is reading.
const LOG_PATIENCE: Duration = Duration::from_secs(1);

static PUBLISHED: OnceLock<Arc<LineQueue>> = OnceLock::new();

/// Writes a line of results, after whatever has been logged, and waits for it to be taken.
pub fn print(line: impl Display) -> Result<(), Failure> {
    log::flush(LOG_PATIENCE);
    write(&format!("{line}\n"))
}

/// As [`print`], for a server, whose races go on even if nobody is reading about them. It never
/// waits. If the reader falls far behind, the oldest lines are dropped, and the log says how many.
pub fn publish(line: impl Display) {
    let write = |dropped, line: &str| {
        note(dropped);
        if let Err(Failure::Failed(why)) = write(line) {
            warn!("{why}");
        }
    };
    PUBLISHED.get_or_init(|| LineQueue::start(BACKLOG, write)).push(format!("{line}\n"));
}

/// Waits until what was published is written, unless nothing has read it for `patience`.
pub(crate) fn flush(patience: Duration) {
    note(PUBLISHED.get().map_or(0, |queue| queue.flush(patience)));
}

fn note(dropped: usize) {
    if dropped > 0 {
        warn!("{dropped} lines of output were dropped, as nothing was reading them");
    }
}

fn write(text: &str) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).map_err(|error| {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::Unread,
            _ => Failure::Failed(format!("can't write the output: {error}")),
        }
    })
}
