//! The log: `tracing` events as plain lines on standard error, written by a thread of their own.

use std::fmt;
use std::io::{self, Write};
use std::sync::LazyLock;
use std::time::Duration;

use latehome_formats::printable_lines;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::prelude::*;
use tracing_subscriber::registry::LookupSpan;

use crate::queue::LineQueue;

/// How many bytes may wait for a reader.
const BACKLOG: usize = 8 << 20;

static LOG: LazyLock<LineQueue> = LazyLock::new(|| {
    LineQueue::start(io::stderr(), BACKLOG, |stderr, count| {
        writeln!(
            stderr,
            "warning: {count} lines of this log were dropped, as nothing was reading it"
        )
        .ok();
    })
});

/// Starts logging. No event ever waits for standard error.
pub(crate) fn open() {
    // The thread is started now, while the system surely has one to spare.
    LazyLock::force(&LOG);
    let lines = tracing_subscriber::fmt::layer().event_format(PlainLine).with_writer(|| ToQueue);
    let asked_for: Option<Targets> =
        std::env::var("LATEHOME_LOG").ok().and_then(|targets| targets.parse().ok());
    let ours = asked_for.unwrap_or_default().with_target("latehome", LevelFilter::INFO);
    tracing_subscriber::registry().with(ours).with(lines).init();
}

/// Waits until the log is written, unless nothing has read it for `patience`.
pub(crate) fn flush(patience: Duration) {
    LOG.flush(patience);
}

/// Queues each write as a line, since `tracing_subscriber` hands an event over in a single write.
struct ToQueue;

impl Write for ToQueue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        LOG.push(line.to_vec());
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The message alone, after `warning: ` or `error: ` if it is one. It may quote any file, so
/// whatever could upset a terminal is taken out.
struct PlainLine;

impl<S, N> FormatEvent<S, N> for PlainLine
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(
        &self,
        context: &FmtContext<'_, S, N>,
        mut writer: Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        writer.write_str(match *event.metadata().level() {
            Level::ERROR => "error: ",
            Level::WARN => "warning: ",
            _ => "",
        })?;
        let mut message = String::new();
        context.format_fields(Writer::new(&mut message), event)?;
        writeln!(writer, "{}", printable_lines(&message))
    }
}
