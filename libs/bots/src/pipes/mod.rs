//! A bot's standard streams, worked so that nothing that it does or fails to do can block a race.

#[cfg(unix)]
mod polled;
mod threaded;

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use threaded::Threaded;

use crate::process::Streams;

/// The cheapest pipes for a race that does nothing but wait for its bots.
#[cfg(unix)]
pub(crate) type Lockstep = polled::Polled;
/// Windows can't wait for several pipes at once, so there every pipe has a thread.
#[cfg(not(unix))]
pub(crate) type Lockstep = Threaded;

/// The most bytes in a line from a bot. A longer one is cut there.
pub(crate) const LONGEST_LINE: usize = 64 << 10;
/// How many bytes of a bot's standard error are kept.
pub(crate) const LOG_KEPT: usize = 1 << 20;
/// How many lines may wait for a bot to read them. Only one that answers without reading falls so
/// far behind, and it misses the later ones.
const MOST_UNREAD: usize = 64;

pub(crate) trait Pipes: Sized {
    fn open(streams: Streams) -> io::Result<Self>;

    /// Sends a line, unless the bot is far behind with its reading.
    fn send(&mut self, line: Arc<str>);

    /// Closes the bot's input, after what has been sent.
    fn close_input(&mut self);

    /// Waits for `longest` at most, and less if any of `all` has something to receive.
    fn wait(all: &mut [&mut Self], longest: Duration);

    /// The next thing from the bot's output, without waiting.
    fn receive(&mut self) -> Heard;

    /// Takes the standard error that has come since it was last taken, without waiting.
    fn take_log(&mut self) -> Vec<u8>;

    /// Takes the rest of the standard error of a bot that has been killed.
    fn take_last_of_log(&mut self) -> Vec<u8>;
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) enum Heard {
    #[default]
    Nothing,
    Line(Vec<u8>),
    /// The bot's output is closed.
    End,
}

/// The end of a stream, since that is where a program says why it died.
#[derive(Default)]
pub(crate) struct Tail {
    kept: VecDeque<u8>,
    total: u64,
}

impl Tail {
    pub(crate) fn push(&mut self, bytes: &[u8]) {
        self.total += bytes.len() as u64;
        self.kept.extend(bytes);
        self.kept.drain(..self.kept.len().saturating_sub(LOG_KEPT));
    }

    /// Adds `line` on a line of its own.
    pub(crate) fn push_line(&mut self, line: &str) {
        let is_mid_line = self.kept.back().is_some_and(|&last| last != b'\n');
        self.push(format!("{}{line}\n", if is_mid_line { "\n" } else { "" }).as_bytes());
    }

    /// How many bytes the whole stream has had.
    pub(crate) fn total(&self) -> u64 {
        self.total
    }

    pub(crate) fn bytes(&self) -> impl Iterator<Item = u8> {
        self.kept.iter().copied()
    }

    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.kept.into()
    }
}
