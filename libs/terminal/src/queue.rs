//! Writing to a stream that nobody may be reading, without ever waiting for it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

/// Lines on their way to a stream, which a thread of their own writes. When the queue is full, the
/// oldest lines are dropped and counted, so that a reader who comes back gets the latest news.
pub(crate) struct LineQueue {
    state: Mutex<State>,
    changed: Condvar,
    /// The most bytes that may wait.
    capacity: usize,
}

#[derive(Default)]
struct State {
    lines: VecDeque<String>,
    bytes: usize,
    /// Lines dropped since the last note about it.
    dropped: usize,
    /// When the write that is under way began.
    writing_since: Option<Instant>,
}

impl LineQueue {
    /// `write` is given each line in turn, after the number of lines that were dropped before it.
    pub(crate) fn start(
        capacity: usize,
        write: impl Fn(usize, &str) + Send + 'static,
    ) -> Arc<Self> {
        let queue = Arc::new(Self { state: Mutex::default(), changed: Condvar::new(), capacity });
        let shared = queue.clone();
        std::thread::spawn(move || {
            loop {
                let (dropped, line) = shared.next();
                write(dropped, &line);
            }
        });
        queue
    }

    /// Adds a line, with its ending. The newest is always kept, however long it is.
    pub(crate) fn push(&self, line: String) {
        let mut state = self.state.lock();
        while state.bytes + line.len() > self.capacity && state.pop().is_some() {
            state.dropped += 1;
        }
        state.bytes += line.len();
        state.lines.push_back(line);
        self.changed.notify_all();
    }

    /// Waits until all is written, or until one line has been waiting for a reader for `patience`.
    /// Gives the number of lines that haven't been written, and that no note has told of.
    pub(crate) fn flush(&self, patience: Duration) -> usize {
        let mut state = self.state.lock();
        loop {
            let waited = state.writing_since.map(|since| since.elapsed());
            let left = patience.saturating_sub(waited.unwrap_or_default());
            let unwritten = state.dropped + state.lines.len() + usize::from(waited.is_some());
            if unwritten == 0 || left.is_zero() {
                return unwritten;
            }
            self.changed.wait_for(&mut state, left);
        }
    }

    /// Waits for a line to write, and gives it with the number that were dropped before it.
    fn next(&self) -> (usize, String) {
        let mut state = self.state.lock();
        loop {
            let line = state.pop();
            state.writing_since = line.is_some().then(Instant::now);
            self.changed.notify_all();
            match line {
                Some(line) => return (std::mem::take(&mut state.dropped), line),
                None => self.changed.wait(&mut state),
            }
        }
    }
}

impl State {
    fn pop(&mut self) -> Option<String> {
        self.lines.pop_front().inspect(|line| self.bytes -= line.len())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn a_reader_who_comes_back_is_told_what_was_dropped_and_gets_the_latest_lines() {
        // Each write waits until the test reads it.
        let (pipe, reader) = mpsc::sync_channel(0);
        let queue = LineQueue::start(4, move |dropped, line| {
            pipe.send(format!("{dropped} dropped, {line}")).unwrap();
        });
        queue.push("first".into());
        assert_eq!(queue.flush(Duration::from_millis(1)), 1);
        for number in 10..20 {
            queue.push(number.to_string());
        }
        assert_eq!(queue.flush(Duration::from_millis(1)), 11);
        let written = Vec::from_iter(reader.iter().take(3));
        assert_eq!(written, ["0 dropped, first", "8 dropped, 18", "0 dropped, 19"]);
        assert_eq!(queue.flush(Duration::from_secs(60)), 0);
    }
}
