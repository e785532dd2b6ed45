//! Standard output, which may be closed, or have nobody reading it.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::OnceLock;
use std::time::Duration;

use tracing::warn;

use crate::queue::LineQueue;
use crate::{Failure, log};

/// How many bytes of a server's output may wait for a reader.
const BACKLOG: usize = 8 << 20;
/// How long [`print`] waits for a log that nothing is reading.
const LOG_PATIENCE: Duration = Duration::from_secs(1);

static PUBLISHED: OnceLock<LineQueue> = OnceLock::new();

/// Writes a line of results, after whatever has been logged, and waits for it to be taken.
pub fn print(line: impl Display) -> Result<(), Failure> {
    log::flush(LOG_PATIENCE);
    write(format!("{line}\n").as_bytes())
}

/// As [`print`], for a server, whose races go on even if nobody is reading about them. It never
/// waits. If the reader falls far behind, the oldest lines are dropped, and the log says how many.
pub fn publish(line: impl Display) {
    let queue = PUBLISHED.get_or_init(|| LineQueue::start(Stdout, BACKLOG, |_, count| note(count)));
    queue.push(format!("{line}\n").into_bytes());
}

/// Waits until what was published is written, unless nothing has read it for `patience`.
pub(crate) fn flush(patience: Duration) {
    if let Some(unwritten @ 1..) = PUBLISHED.get().map(|queue| queue.flush(patience)) {
        note(unwritten);
    }
}

fn note(dropped: usize) {
    warn!("{dropped} lines of output were dropped, as nothing was reading them");
}

fn write(bytes: &[u8]) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::Unread,
        _ => Failure::Failed(format!("can't write the output: {error}")),
    })
}

/// Standard output, with a failure to write it logged and otherwise ignored.
struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Err(Failure::Failed(why)) = write(bytes) {
            warn!("{why}");
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
