//! A running bot. Its pipes are worked by threads of their own, so nothing that it does or fails to
//! do can block the race.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use latehome_net::names;
use latehome_shared::flight::Input;
use latehome_shared::race::ShipId;
use latehome_shared::time::Tick;
use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::{BotCommand, protocol};

/// The most bytes in a line from a bot, and of its standard error that are kept.
const LONGEST_LINE: u64 = 64 << 10;
const LOG_KEPT: usize = 1 << 20;
/// How long a bot has to exit by itself after the race, before it is killed.
const GRACE: Duration = Duration::from_millis(500);
const POLL: Duration = Duration::from_millis(20);

static STOPPING: AtomicBool = AtomicBool::new(false);

/// Retires every bot, now and from now on. They have process groups of their own, so a Ctrl-C at the
/// terminal doesn't reach them.
pub fn stop_all() {
    STOPPING.store(true, Ordering::Relaxed);
}

/// Whether [`stop_all`] has been called. A race that was flown since then is no fair result.
pub fn are_stopped() -> bool {
    STOPPING.load(Ordering::Relaxed)
}

/// Where the standard error of `ship`'s program is kept, beside its race's `replay`.
pub fn log_beside(replay: &Path, ship: ShipId) -> PathBuf {
    replay.with_file_name(format!(
        "{}-{}.log",
        replay.file_stem().unwrap_or_default().display(),
        ship.0
    ))
}

/// How long a bot may keep a race waiting for an answer, unless someone says otherwise.
pub const PATIENCE: Duration = Duration::from_secs(10);

/// The first answer gets three times as long, for the bot to start up in.
pub(super) fn allowing_for_start_up(patience: Duration, is_first: bool) -> Duration {
    patience * if is_first { 3 } else { 1 }
}

impl Retired {
    pub(super) fn hung(tick: Tick, waited: Duration) -> Self {
        Self { tick, why: format!("it gave no answer in {} s", waited.as_secs_f64()) }
    }
}

/// Why a bot takes no further part. Its ship coasts.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("retired at tick {tick}: {why}")]
pub struct Retired {
    pub(super) tick: Tick,
    pub(super) why: String,
}

/// Dropping it kills the bot, and every process that it started.
pub(super) struct Program {
    child: Box<dyn ChildWrapper>,
    /// Dropping this closes the bot's input.
    input: Option<Sender<String>>,
    output: Receiver<Vec<u8>>,
    lines_read: u64,
    log: Arc<Mutex<Vec<u8>>>,
    /// It is hung up when the last of the log has been read.
    logging: Receiver<()>,
}

impl Program {
    /// With `keep_log`, its standard error is kept for [`Program::finish`] rather than passed on.
    pub(super) fn start(command: &BotCommand, keep_log: bool) -> io::Result<Self> {
        let mut wrapped = CommandWrap::with_new(command.locate()?, |process| {
            let stderr = if keep_log { Stdio::piped() } else { Stdio::inherit() };
            process
                .args(&command.arguments)
                .current_dir(&command.folder)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(stderr);
        });
        #[cfg(unix)]
        wrapped.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        wrapped.wrap(process_wrap::std::JobObject);
        let mut child = wrapped.spawn().map_err(|error| {
            io::Error::new(
                error.kind(),
                format!("can't run `{}`: {}", command.program, error.kind()),
            )
        })?;
        let (stdin, stdout, stderr) =
            (child.stdin().take(), child.stdout().take(), child.stderr().take());
        // The output's channel holds nothing, so a bot that floods it only fills its own pipe.
        let ((input, lines), (post, output), (logged, logging)) =
            (mpsc::channel::<String>(), mpsc::sync_channel(0), mpsc::channel());
        let program =
            Self { child, input: Some(input), output, lines_read: 0, log: Arc::default(), logging };

        if let (Some(mut stdin), Some(stdout)) = (stdin, stdout) {
            thread::Builder::new().spawn(move || {
                lines.iter().try_for_each(|line| stdin.write_all((line + "\n").as_bytes()))
            })?;
            let mut stdout = BufReader::new(stdout);
            let next_line = move || {
                let mut line = Vec::new();
                (&mut stdout)
                    .take(LONGEST_LINE)
                    .read_until(b'\n', &mut line)
                    .ok()
                    .filter(|&read| read > 0)
                    .map(|_| line)
            };
            thread::Builder::new().spawn(move || {
                std::iter::from_fn(next_line).try_for_each(|line| post.send(line))
            })?;
        }
        if let Some(stderr) = stderr {
            let log = program.log.clone();
            thread::Builder::new().spawn(move || keep_tail(stderr, &log, logged))?;
        }
        Ok(program)
    }

    pub(super) fn tell(&self, line: String) {
        self.input.iter().for_each(|input| drop(input.send(line.clone())));
    }

    /// Its answer for `tick`, or `None` if there is none by `deadline`.
    pub(super) fn answer(
        &mut self,
        tick: Tick,
        deadline: Instant,
    ) -> Result<Option<Input>, Retired> {
        let retire = |why: String| Err(Retired { tick, why });
        let line = loop {
            if are_stopped() {
                return retire("the race was interrupted".to_owned());
            }
            let wait = deadline.saturating_duration_since(Instant::now());
            match self.output.recv_timeout(wait.min(POLL)) {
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
            let shown: String =
                names::printable(&String::from_utf8_lossy(&line)).chars().take(80).collect();
            retire(format!(
                "line {} of its output is `{shown}`, and {}",
                self.lines_read,
                names::printable(&why)
            ))
        })
    }

    /// Closes its input, lets it exit if `patiently`, and gives the end of its standard error.
    pub(super) fn finish(mut self, patiently: bool) -> Vec<u8> {
        self.input = None;
        let deadline = Instant::now() + if patiently { GRACE } else { Duration::ZERO };
        while Instant::now() < deadline
            && self.output.recv_timeout(POLL) != Err(RecvTimeoutError::Disconnected)
        {}
        self.child.start_kill().ok();
        self.logging.recv_timeout(GRACE).ok();
        self.log.lock().map(|mut log| std::mem::take(&mut *log)).unwrap_or_default()
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.child.start_kill().ok();
        self.child.wait().ok();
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
