//! Writing to a stream that nobody may be reading, without ever waiting for it.

use std::collections::VecDeque;
use std::io::Write;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Lines on their way to a stream, which a thread of their own writes. When the queue is full, the
/// oldest lines are dropped and counted, so that a reader who comes back gets the latest news.
#[derive(Clone)]
pub(crate) struct LineQueue(Arc<QueueState>);

struct QueueState {
    state: Mutex<State>,
    changed: Condvar,
    /// The most bytes that may wait.
    capacity: usize,
}

#[derive(Default)]
struct State {
    lines: VecDeque<Vec<u8>>,
    bytes: usize,
    /// Lines dropped since the last note about it.
    dropped: usize,
    /// When the write that is under way began.
    writing_since: Option<Instant>,
}

impl LineQueue {
    /// `note_dropped` is given the stream and a count, where lines are missing from it.
    pub(crate) fn start<W: Write + Send + 'static>(
        mut stream: W,
        capacity: usize,
        note_dropped: fn(&mut W, usize),
    ) -> Self {
        let shared = QueueState { state: Mutex::default(), changed: Condvar::new(), capacity };
        let queue = Self(Arc::new(shared));
        let shared = queue.0.clone();
        std::thread::spawn(move || {
            loop {
                let (dropped, line) = shared.next();
                if dropped > 0 {
                    note_dropped(&mut stream, dropped);
                }
                stream.write_all(&line).and_then(|()| stream.flush()).ok();
            }
        });
        queue
    }

    /// Adds a line, with its ending. The newest is always kept, however long it is.
    pub(crate) fn push(&self, line: Vec<u8>) {
        let mut state = self.0.lock();
        while state.bytes + line.len() > self.0.capacity && state.pop().is_some() {
            state.dropped += 1;
        }
        state.bytes += line.len();
        state.lines.push_back(line);
        self.0.changed.notify_all();
    }

    /// Waits until all is written, or until one line has been waiting for a reader for `patience`.
    /// Gives the number of lines that haven't been written, and that no note has told of.
    pub(crate) fn flush(&self, patience: Duration) -> usize {
        let mut state = self.0.lock();
        loop {
            let waited = state.writing_since.map(|since| since.elapsed());
            let left = patience.saturating_sub(waited.unwrap_or_default());
            let unwritten = state.dropped + state.lines.len() + usize::from(waited.is_some());
            if unwritten == 0 || left.is_zero() {
                return unwritten;
            }
            let woken = self.0.changed.wait_timeout(state, left);
            (state, _) = woken.unwrap_or_else(PoisonError::into_inner);
        }
    }
}

impl QueueState {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a line to write, and gives it with the number that were dropped before it.
    fn next(&self) -> (usize, Vec<u8>) {
        let mut state = self.lock();
        loop {
            let line = state.pop();
            state.writing_since = line.is_some().then(Instant::now);
            self.changed.notify_all();
            match line {
                Some(line) => return (std::mem::take(&mut state.dropped), line),
                None => state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner),
            }
        }
    }
}

impl State {
    fn pop(&mut self) -> Option<Vec<u8>> {
        self.lines.pop_front().inspect(|line| self.bytes -= line.len())
    }
}

#[cfg(test)]
mod tests {
    use std::io;
    use std::sync::mpsc::{self, SyncSender};

    use super::*;

    /// Each write waits until the test reads it.
    struct Pipe(SyncSender<String>);

    impl Write for Pipe {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.send(String::from_utf8_lossy(bytes).into_owned()).ok();
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn a_reader_who_comes_back_is_told_what_was_dropped_and_gets_the_latest_lines() {
        let (pipe, reader) = mpsc::sync_channel(0);
        let note = |pipe: &mut Pipe, count| pipe.0.send(format!("{count} dropped")).unwrap();
        let queue = LineQueue::start(Pipe(pipe), 4, note);
        queue.push(b"first".into());
        assert_eq!(queue.flush(Duration::from_millis(1)), 1);
        for number in 10..20 {
            queue.push(number.to_string().into());
        }
        assert_eq!(queue.flush(Duration::from_millis(1)), 11);
        assert_eq!(Vec::from_iter(reader.iter().take(4)), ["first", "8 dropped", "18", "19"]);
        assert_eq!(queue.flush(Duration::from_secs(60)), 0);
    }
}
