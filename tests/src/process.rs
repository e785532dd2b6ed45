//! A program run as a user would run it, which never outlives its test.

use std::io::{self, BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

/// Far longer than anything should take: it is here to turn a hang into a failure.
pub const PATIENCE: Duration = Duration::from_secs(150);

/// Asks until there is an answer.
#[track_caller]
pub fn eventually<T>(mut ask: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(answer) = ask() {
            return answer;
        }
        assert!(Instant::now() < deadline, "it never happened");
        thread::sleep(Duration::from_millis(20));
    }
}

/// A running program. Dropping it kills it.
pub struct Process {
    child: Child,
    stdout: Receiver<String>,
    stderr: Receiver<String>,
}

/// How a program ended, with what it wrote that hadn't been read.
#[derive(Debug)]
pub struct Ended {
    /// Its exit status, unless a signal killed it.
    pub status: Option<i32>,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

impl Process {
    /// Starts `command`.
    pub fn start(command: &mut Command) -> Self {
        let started =
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        Self::adopt(started.unwrap_or_else(|error| panic!("can't run {command:?}: {error}")))
    }

    /// Takes charge of a program that has been started. Only streams that were piped are read.
    pub fn adopt(mut child: Child) -> Self {
        let stdout = child.stdout.take().map_or_else(|| lines(io::empty()), lines);
        let stderr = child.stderr.take().map_or_else(|| lines(io::empty()), lines);
        Self { child, stdout, stderr }
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// The next line of its standard output.
    #[track_caller]
    pub fn line(&self) -> String {
        let Ok(line) = self.stdout.recv_timeout(PATIENCE) else {
            panic!("no more output; it said {:?}", Vec::from_iter(self.stderr.try_iter()));
        };
        line
    }

    /// The lines of its standard output that are waiting to be read.
    pub fn unread(&self) -> Vec<String> {
        self.stdout.try_iter().collect()
    }

    /// The next line of its log, if one comes by `deadline`.
    pub fn next_log(&self, deadline: Instant) -> Option<String> {
        self.stderr.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok()
    }

    /// Skips its log up to the next line that has `words`, and gives that.
    #[track_caller]
    pub fn log(&self, words: &str) -> String {
        let mut lines = std::iter::from_fn(|| self.stderr.recv_timeout(PATIENCE).ok());
        lines.find(|line| line.contains(words)).unwrap_or_else(|| panic!("it never said {words:?}"))
    }

    /// Skips its JSON events up to the next one of this `kind`.
    #[track_caller]
    pub fn event(&self, kind: &str) -> Value {
        loop {
            let event: Value = serde_json::from_str(&self.line()).unwrap();
            if event["event"] == kind {
                return event;
            }
        }
    }

    /// Sends it a signal, such as `TERM`.
    pub fn signal(&self, name: &str) {
        let sent =
            Command::new("sh").args(["-c", &format!("kill -s {name} {}", self.id())]).status();
        assert!(sent.unwrap().success());
    }

    /// Kills it outright, unless it has already ended.
    pub fn kill(mut self) -> Ended {
        self.child.kill().unwrap();
        self.finish()
    }

    /// Waits for it to end by itself.
    #[track_caller]
    pub fn finish(mut self) -> Ended {
        let deadline = Instant::now() + PATIENCE;
        while self.child.try_wait().unwrap().is_none() {
            assert!(Instant::now() < deadline, "it is still running");
            thread::sleep(Duration::from_millis(5));
        }
        let [stdout, stderr] = [&self.stdout, &self.stderr]
            .map(|lines| lines.iter().map(|line| line + "\n").collect());
        Ended { status: self.child.wait().unwrap().code(), stdout, stderr }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

impl Ended {
    /// Its standard output as JSON lines. It must have succeeded.
    #[track_caller]
    pub fn json(&self) -> Vec<Value> {
        assert_eq!(self.status, Some(0), "{self:?}");
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Checks that it ended with `status`, and that its log has each of `words`.
    #[track_caller]
    pub fn assert(&self, status: i32, words: &[&str]) {
        assert_eq!(self.status, Some(status), "{self:?}");
        assert!(!self.stderr.contains("panicked"), "{self:?}");
        for each in words {
            assert!(self.stderr.contains(each), "no {each:?} in {:?}", self.stderr);
        }
    }
}

fn lines(stream: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        BufReader::new(stream).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    receiver
}
