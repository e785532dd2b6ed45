//! The log: `tracing` events as plain lines on standard error, written by a thread of their own.

use std::{fmt, io};

use tracing::{Event, Level, Subscriber};
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::prelude::*;
use tracing_subscriber::registry::LookupSpan;

/// Lines that may wait for a reader. Later ones are dropped, so that logging never blocks.
const BACKLOG: usize = 10_000;

/// Starts logging. Dropping the guard writes out what is waiting.
pub(crate) fn open() -> WorkerGuard {
    let (writer, guard) =
        NonBlockingBuilder::default().buffered_lines_limit(BACKLOG).finish(io::stderr());
    let lines = tracing_subscriber::fmt::layer().event_format(PlainLine).with_writer(writer);
    let ours = Targets::new().with_target("latehome", LevelFilter::INFO);
    tracing_subscriber::registry().with(ours).with(lines).init();
    guard
}

/// The message alone, after `warning: ` or `error: ` if it is one.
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
        context.format_fields(writer.by_ref(), event)?;
        writeln!(writer)
    }
}
