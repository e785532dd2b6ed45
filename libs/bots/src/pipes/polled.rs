//! Pipes that never block, so that one thread can work those of a whole race. Bytes move only
//! while that thread sends or waits.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::process::{ChildStderr, ChildStdin, ChildStdout};
use std::sync::Arc;
use std::time::Duration;

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

use super::{Heard, LOG_KEPT, LONGEST_LINE, MOST_UNREAD, Pipes, Tail};
use crate::process::Streams;

/// The most bytes in one read.
const CHUNK: usize = 4 << 10;
/// All that a pipe holds. The log is polled after the output and read this far, so what a bot logs before an
/// answer has come by the time that the answer has.
const PIPEFUL: usize = 64 << 10;

/// One bot's pipes. A stream is `None` once it is closed.
pub(crate) struct Polled {
    stdin: Option<ChildStdin>,
    unsent: VecDeque<Arc<str>>,
    /// How many bytes of the first line in `unsent` have gone.
    sent: usize,
    is_closing: bool,
    stdout: Option<ChildStdout>,
    received: Vec<u8>,
    stderr: Option<ChildStderr>,
    log: Tail,
}

#[derive(Clone, Copy)]
enum Stream {
    Input,
    Output,
    Log,
}

impl Polled {
    /// The streams that have something to send, or may have something to read.
    fn awaited(&self) -> impl Iterator<Item = (Stream, PollFd<'_>)> {
        let input = self.stdin.as_ref().filter(|_| !self.unsent.is_empty());
        let streams = [
            (Stream::Input, input.map(AsFd::as_fd), PollFlags::POLLOUT),
            (Stream::Output, self.stdout.as_ref().map(AsFd::as_fd), PollFlags::POLLIN),
            (Stream::Log, self.stderr.as_ref().map(AsFd::as_fd), PollFlags::POLLIN),
        ];
        streams
            .into_iter()
            .filter_map(|(stream, fd, flags)| Some((stream, PollFd::new(fd?, flags))))
    }

    fn write(&mut self) {
        while let (Some(stdin), Some(line)) = (&mut self.stdin, self.unsent.front()) {
            match stdin.write(&line.as_bytes()[self.sent..]) {
                Ok(written) if self.sent + written < line.len() => self.sent += written,
                Ok(_) => {
                    self.unsent.pop_front();
                    self.sent = 0;
                }
                Err(error) if is_passing(&error) => return,
                Err(_) => self.stdin = None,
            }
        }
        self.stdin.take_if(|_| self.is_closing);
    }
}

impl Pipes for Polled {
    fn open(Streams { stdin, stdout, stderr }: Streams) -> io::Result<Self> {
        let log_fd = stderr.as_ref().map(AsFd::as_fd);
        for fd in [stdin.as_fd(), stdout.as_fd()].into_iter().chain(log_fd) {
            fcntl(fd, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        }
        let (stdin, stdout) = (Some(stdin), Some(stdout));
        let (unsent, received, log) = Default::default();
        Ok(Self { stdin, unsent, sent: 0, is_closing: false, stdout, received, stderr, log })
    }

    fn send(&mut self, line: Arc<str>) {
        if self.unsent.len() < MOST_UNREAD {
            self.unsent.push_back(line);
        }
        self.write();
    }

    fn close_input(&mut self) {
        self.is_closing = true;
        self.write();
    }

    fn wait(all: &mut [&mut Self], longest: Duration) {
        let awaited = all
            .iter()
            .enumerate()
            .flat_map(|(bot, pipes)| pipes.awaited().map(move |(stream, fd)| ((bot, stream), fd)));
        let (streams, mut fds): (Vec<_>, Vec<_>) = awaited.unzip();
        // If a signal cuts the poll short, nothing is ready, and the caller waits again.
        poll(&mut fds, PollTimeout::try_from(longest).unwrap_or(PollTimeout::MAX)).ok();
        let ready = streams.into_iter().zip(fds).filter(|(_, fd)| fd.any() != Some(false));
        for (bot, stream) in Vec::from_iter(ready.map(|(stream, _)| stream)) {
            let pipes = &mut *all[bot];
            match stream {
                Stream::Input => pipes.write(),
                Stream::Output => read(&mut pipes.stdout, CHUNK, |new| pipes.received.extend(new)),
                Stream::Log => read(&mut pipes.stderr, PIPEFUL, |new| pipes.log.push(new)),
            }
        }
    }

    fn receive(&mut self) -> Heard {
        let head = &self.received[..self.received.len().min(LONGEST_LINE)];
        let length = match head.iter().position(|&byte| byte == b'\n') {
            Some(last) => last + 1,
            None if self.stdout.is_some() && head.len() < LONGEST_LINE => return Heard::Nothing,
            None if head.is_empty() => return Heard::End,
            None => head.len(),
        };
        Heard::Line(self.received.drain(..length).collect())
    }

    fn take_log(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.log).into_bytes()
    }

    fn take_last_of_log(&mut self) -> Vec<u8> {
        read(&mut self.stderr, LOG_KEPT, |new| self.log.push(new));
        self.take_log()
    }
}

/// Hands `take` what is in `stream` now, up to about `most` bytes.
fn read(stream: &mut Option<impl Read>, most: usize, mut take: impl FnMut(&[u8])) {
    let mut chunk = [0; CHUNK];
    for _ in 0..most / CHUNK {
        match stream.as_mut().map(|stream| stream.read(&mut chunk)) {
            Some(Ok(read @ 1..)) => take(&chunk[..read]),
            Some(Err(error)) if is_passing(&error) => return,
            _ => return *stream = None,
        }
    }
}

fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
