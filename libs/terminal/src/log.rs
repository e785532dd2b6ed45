//! The log: `tracing` events as plain lines on standard error, written by a thread of their own.

use std::fmt::Debug;
use std::io::{self, Write};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use latehome_formats::printable_lines;
use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::layer::{Context, Layer};
use tracing_subscriber::prelude::*;

use crate::queue::LineQueue;

/// How many bytes may wait for a reader.
const BACKLOG: usize = 8 << 20;

static LOG: LazyLock<Arc<LineQueue>> = LazyLock::new(|| LineQueue::start(BACKLOG, write));

/// Starts logging. No event ever waits for standard error.
pub(crate) fn open() {
    // The thread is started now, while the system surely has one to spare.
    LazyLock::force(&LOG);
    let asked_for: Option<Targets> =
        std::env::var("LATEHOME_LOG").ok().and_then(|targets| targets.parse().ok());
    let ours = asked_for.unwrap_or_default().with_target("latehome", LevelFilter::INFO);
    tracing_subscriber::registry().with(ours).with(PlainLines).init();
}

/// Waits until the log is written, unless nothing has read it for `patience`.
pub(crate) fn flush(patience: Duration) {
    LOG.flush(patience);
}

fn write(dropped: usize, line: &str) {
    if dropped > 0 {
        let note = "lines of this log were dropped, as nothing was reading it";
        writeln!(io::stderr(), "warning: {dropped} {note}").ok();
    }
    io::stderr().write_all(line.as_bytes()).ok();
}

/// Logs an event's message, after `warning: ` or `error: ` if it is one. The message may quote any
/// file, so whatever could upset a terminal is taken out.
struct PlainLines;

impl<S: Subscriber> Layer<S> for PlainLines {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let level = match *event.metadata().level() {
            Level::ERROR => "error: ",
            Level::WARN => "warning: ",
            _ => "",
        };
        let mut parts = Vec::new();
        event.record(&mut |field: &Field, value: &dyn Debug| match field.name() {
            "message" => parts.push(format!("{value:?}")),
            name => parts.push(format!("{name}={value:?}")),
        });
        LOG.push(format!("{level}{}\n", printable_lines(&parts.join(" "))));
    }
}
