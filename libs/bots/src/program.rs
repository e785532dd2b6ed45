//! Talking to a running bot. Its pipes are worked by threads of their own, so nothing that it does
//! or fails to do can block the race.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ChildStdout;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use latehome_net::names;
use latehome_shared::flight::Input;
use latehome_shared::race::ShipId;
use latehome_shared::time::Tick;

use crate::fault::Retired;
use crate::process::{Pipes, Process};
use crate::{BotCommand, StartError, are_stopped, protocol};

/// How long a bot may keep a race waiting for an answer, unless someone says otherwise.
pub const PATIENCE: Duration = Duration::from_secs(10);

/// The most bytes in a line from a bot.
const LONGEST_LINE: u64 = 64 << 10;
/// How many bytes of its standard error are kept.
const LOG_KEPT: usize = 1 << 20;
/// How many lines may wait for a bot to read them. Only one that answers without reading falls so
/// far behind, and it misses the later ones.
const MOST_UNREAD: usize = 64;
/// How long a bot has to exit by itself after the race, before it is killed.
const GRACE: Duration = Duration::from_millis(500);
const POLL: Duration = Duration::from_millis(20);

/// Where the standard error of `ship`'s program is kept, beside its race's `replay`.
pub fn log_beside(replay: &Path, ship: ShipId) -> PathBuf {
    replay.with_file_name(format!(
        "{}-{}.log",
        replay.file_stem().unwrap_or_default().display(),
        ship.0
    ))
}

/// The first answer gets three times as long, for the bot to start up in.
pub(crate) fn allowing_for_start_up(patience: Duration, is_first: bool) -> Duration {
    patience * if is_first { 3 } else { 1 }
}

/// A running bot. Dropping it kills it.
pub(crate) struct Program {
    process: Process,
    /// Dropping this closes the bot's input.
    input: Option<SyncSender<Arc<str>>>,
    output: Receiver<Vec<u8>>,
    lines_read: u64,
    log: Arc<Mutex<Vec<u8>>>,
    /// It is disconnected when the last of the log has been read.
    logging: Receiver<()>,
}

impl Program {
    /// With `keep_log`, its standard error is kept for [`Program::finish`] rather than passed on.
    pub(crate) fn start(command: &BotCommand, keep_log: bool) -> Result<Self, StartError> {
        let (process, pipes) = Process::start(command, keep_log)?;
        Self::attach(process, pipes).map_err(|error| StartError::of(&command.program, &error))
    }

    fn attach(process: Process, Pipes { mut stdin, stdout, stderr }: Pipes) -> io::Result<Self> {
        let (input, unread) = mpsc::sync_channel::<Arc<str>>(MOST_UNREAD);
        thread::Builder::new()
            .spawn(move || unread.iter().try_for_each(|line| stdin.write_all(line.as_bytes())))?;

        // This channel holds nothing, so a bot that floods its output only fills its own pipe.
        let (lines, output) = mpsc::sync_channel(0);
        thread::Builder::new().spawn(move || pass_lines(stdout, &lines))?;

        let (log, (until_done, logging)) = (Arc::<Mutex<Vec<u8>>>::default(), mpsc::channel());
        if let Some(stderr) = stderr {
            let log = log.clone();
            thread::Builder::new().spawn(move || keep_tail(stderr, &log, until_done))?;
        }
        Ok(Self { process, input: Some(input), output, lines_read: 0, log, logging })
    }

    /// Sends one of the protocol's lines, unless the bot is far behind with its reading.
    pub(crate) fn tell(&self, line: Arc<str>) {
        if let Some(input) = &self.input {
            input.try_send(line).ok();
        }
    }

    /// Its answer for `tick`, or `None` if there is none by `deadline`.
    pub(crate) fn answer(
        &mut self,
        tick: Tick,
        deadline: Instant,
    ) -> Result<Option<Input>, Retired> {
        let retire = |why: String| Err(Retired { tick, why });
        let line = loop {
            let wait = deadline.saturating_duration_since(Instant::now());
            match self.output.recv_timeout(wait.min(POLL)) {
                _ if are_stopped() => return retire("the race was interrupted".to_owned()),
                Ok(line) => break line,
                Err(RecvTimeoutError::Timeout) if wait <= POLL => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return retire(format!(
                        "it exited or closed its output, after {} lines",
                        self.lines_read
                    ));
                }
            }
        };
        self.lines_read += 1;
        let verdict = match line.len() as u64 {
            LONGEST_LINE => Err(format!("it is over {} KiB long", LONGEST_LINE >> 10)),
            _ => protocol::answer(&line, tick),
        };
        verdict.map(Some).or_else(|why| {
            retire(format!(
                "line {} of its output is `{}`, and {}",
                self.lines_read,
                excerpt(&String::from_utf8_lossy(&line), 80),
                excerpt(&why, 200)
            ))
        })
    }

    /// Whether it has written anything to its standard output.
    pub(crate) fn has_spoken(&self) -> bool {
        self.lines_read > 0
    }

    /// Closes its input, gives it a moment to exit if `patiently`, and kills it. Gives the end of
    /// its standard error.
    pub(crate) fn finish(mut self, patiently: bool) -> Vec<u8> {
        self.input = None;
        let deadline = Instant::now() + if patiently { GRACE } else { Duration::ZERO };
        while Instant::now() < deadline
            && self.output.recv_timeout(POLL) != Err(RecvTimeoutError::Disconnected)
        {}
        self.process.kill();
        self.logging.recv_timeout(GRACE).ok();
        self.log.lock().map(|mut log| std::mem::take(&mut *log)).unwrap_or_default()
    }
}

/// The first `length` characters of something that a bot wrote, made safe to print.
pub(crate) fn excerpt(text: &str, length: usize) -> String {
    names::printable(text).chars().take(length).collect()
}

/// Passes on each line of `stdout`, cut at [`LONGEST_LINE`], until either end is closed.
fn pass_lines(stdout: ChildStdout, lines: &SyncSender<Vec<u8>>) {
    let mut stdout = BufReader::new(stdout);
    loop {
        let mut line = Vec::new();
        let read = (&mut stdout).take(LONGEST_LINE).read_until(b'\n', &mut line);
        if !matches!(read, Ok(1..)) || lines.send(line).is_err() {
            return;
        }
    }
}

/// Keeps the end of `stream`, since that is where a program says why it died.
fn keep_tail(mut stream: impl Read, log: &Mutex<Vec<u8>>, _until_done: Sender<()>) {
    let mut chunk = vec![0; 64 << 10];
    while let (Ok(read @ 1..), Ok(mut log)) = (stream.read(&mut chunk), log.lock()) {
        log.extend(&chunk[..read]);
        let surplus = log.len().saturating_sub(LOG_KEPT);
        log.drain(..surplus);
    }
}
