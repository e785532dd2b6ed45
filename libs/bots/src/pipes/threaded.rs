//! Pipes with a thread each, which keep moving while the race does something else.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::ChildStdout;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;

use super::{Heard, LONGEST_LINE, MOST_UNREAD, Pipes, Tail};
use crate::process::Streams;

/// How long the last of a log may take to arrive.
const LAST_WORDS: Duration = Duration::from_millis(500);
/// Only one channel can be waited on, so among several the others are looked at this often.
const GLANCE: Duration = Duration::from_millis(1);

pub(crate) struct Threaded {
    /// Dropping this closes the bot's input.
    input: Option<SyncSender<Arc<str>>>,
    output: Receiver<Vec<u8>>,
    /// What the last wait took from `output`.
    heard: Heard,
    log: Arc<Mutex<Tail>>,
    /// This channel is disconnected when the last of the log has been read.
    logging: Receiver<()>,
}

impl Threaded {
    fn listen(&mut self, longest: Duration) {
        if self.heard == Heard::Nothing {
            self.heard = match self.output.recv_timeout(longest) {
                Ok(line) => Heard::Line(line),
                Err(RecvTimeoutError::Timeout) => Heard::Nothing,
                Err(RecvTimeoutError::Disconnected) => Heard::End,
            };
        }
    }
}

impl Pipes for Threaded {
    fn open(Streams { mut stdin, stdout, stderr }: Streams) -> io::Result<Self> {
        let (input, unread) = mpsc::sync_channel::<Arc<str>>(MOST_UNREAD);
        thread::Builder::new()
            .spawn(move || unread.iter().try_for_each(|line| stdin.write_all(line.as_bytes())))?;

        // This channel holds nothing, so a bot that floods its output only fills its own pipe.
        let (lines, output) = mpsc::sync_channel(0);
        thread::Builder::new().spawn(move || pass_lines(stdout, &lines))?;

        let (log, (until_done, logging)) = (Arc::<Mutex<Tail>>::default(), mpsc::channel());
        if let Some(stderr) = stderr {
            let log = log.clone();
            thread::Builder::new().spawn(move || keep_tail(stderr, &log, until_done))?;
        }
        Ok(Self { input: Some(input), output, heard: Heard::Nothing, log, logging })
    }

    fn send(&mut self, line: Arc<str>) {
        if let Some(input) = &self.input {
            input.try_send(line).ok();
        }
    }

    fn close_input(&mut self) {
        self.input = None;
    }

    fn wait(all: &mut [&mut Self], longest: Duration) {
        match all {
            [] => {}
            [only] => only.listen(longest),
            [first, ..] => first.listen(longest.min(GLANCE)),
        }
    }

    fn receive(&mut self) -> Heard {
        self.listen(Duration::ZERO);
        std::mem::take(&mut self.heard)
    }

    fn take_log(&mut self) -> Vec<u8> {
        std::mem::take(&mut *self.log.lock()).into_bytes()
    }

    fn take_last_of_log(&mut self) -> Vec<u8> {
        self.logging.recv_timeout(LAST_WORDS).ok();
        self.take_log()
    }
}

/// Passes on each line of `stdout`, until either end is closed.
fn pass_lines(stdout: ChildStdout, lines: &SyncSender<Vec<u8>>) {
    let mut stdout = BufReader::new(stdout);
    loop {
        let mut line = Vec::new();
        let read = (&mut stdout).take(LONGEST_LINE as u64).read_until(b'\n', &mut line);
        if !matches!(read, Ok(1..)) || lines.send(line).is_err() {
            return;
        }
    }
}

fn keep_tail(mut stream: impl Read, log: &Mutex<Tail>, _until_done: Sender<()>) {
    let mut chunk = vec![0; 64 << 10];
    while let Ok(read @ 1..) = stream.read(&mut chunk) {
        log.lock().push(&chunk[..read]);
    }
}
