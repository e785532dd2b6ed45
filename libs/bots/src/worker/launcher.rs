//! Starting a worker, and having it fly a race.

use std::io::{self, BufReader};
use std::path::PathBuf;
use std::process::{ChildStdin, ChildStdout, Command};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use latehome_shared::race::{Fleet, ShipId};
use process_wrap::std::ChildWrapper;

use super::audit::Audit;
use super::message::{self, DriverOrder, Order, Report, VERSION};
use crate::process::{self, Streams};
use crate::program::{POLL, excerpt};
use crate::{BotCommand, Driver, Flown, are_stopped};

/// How long a launcher may take to start a worker, at the first try.
const LONGEST_START: Duration = Duration::from_secs(30);
/// How long a worker may say nothing at all, at the first try.
const LONGEST_SILENCE: Duration = Duration::from_secs(10);
/// How long a race may take at the first try, although its worker is still there.
const LONGEST_RACE: Duration = Duration::from_secs(30 * 60);
/// Those times double with each further try, this many times at most. So whatever is only slow gets
/// done in the end.
const MOST_DOUBLINGS: u32 = 8;
/// How long a launcher has to exit, once its input is closed, and again once it is told to.
const GRACE: Duration = Duration::from_secs(1);

/// A whole command line that starts a worker somewhere.
#[derive(Clone, Debug)]
pub struct Launcher {
    program: PathBuf,
    arguments: Vec<std::ffi::OsString>,
}

/// A running worker. Dropping it ends it.
pub struct Worker {
    launcher: Box<dyn ChildWrapper>,
    /// What it says its machine is called.
    host: String,
    /// Dropping this closes its input.
    races: Option<Sender<Consignment>>,
    reports: Receiver<Result<Report, String>>,
}

/// A race on its way to a worker.
struct Consignment {
    start: Vec<u8>,
    drivers: Vec<Driver>,
}

impl Launcher {
    /// It runs the words of `prefix`, and then this very program with `arguments`.
    pub fn new(prefix: &BotCommand, arguments: &[&str]) -> Result<Self, String> {
        let program = prefix.locate().map_err(|error| error.to_string())?;
        let own = std::env::current_exe()
            .map_err(|error| format!("can't tell where this program is: {error}"))?;
        let words = prefix.arguments.iter().map(Into::into).chain([own.into()]);
        Ok(Self { program, arguments: words.chain(arguments.iter().map(Into::into)).collect() })
    }

    /// Starts a worker, and waits until it is ready. `retries` is how many starts have just failed.
    /// The launcher shares this program's standard error.
    pub fn launch(&self, retries: u32) -> Result<Worker, String> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        let mut worker = Worker::start(command)
            .map_err(|error| format!("can't run {}: {error}", self.program.display()))?;
        let why = match worker.hear(doubled(LONGEST_START, retries)) {
            Ok(Report::Ready { version, host }) if version == VERSION => {
                worker.host = excerpt(&host, 64);
                return Ok(worker);
            }
            Ok(Report::Ready { version, .. }) => {
                format!("it is Late Home {}, and this is {VERSION}", excerpt(&version, 20))
            }
            Ok(_) => "it spoke out of turn".to_owned(),
            Err(why) => why,
        };
        Err(format!("a worker didn't start: {why}"))
    }
}

impl Worker {
    fn start(command: Command) -> io::Result<Self> {
        let (launcher, Streams { stdin, stdout, .. }) = process::spawn(command, false)?;
        let ((races, unsent), (sender, reports)) = (mpsc::channel(), mpsc::sync_channel(0));
        let worker = Self { launcher, host: String::new(), races: Some(races), reports };
        let failures = sender.clone();
        thread::Builder::new().spawn(move || send_races(stdin, &unsent, &failures))?;
        thread::Builder::new().spawn(move || pass_reports(stdout, &sender))?;
        Ok(worker)
    }

    /// As [`crate::race`], with the outcome checked against the order and flown again here. `retries`
    /// is how often this race has failed. After a failure, the worker is of no more use.
    pub fn fly(
        &mut self,
        fleet: &Arc<Fleet>,
        field: &[(String, Driver)],
        retries: u32,
    ) -> Result<Flown, String> {
        let audit = Audit::new(fleet, field);
        if let Some(races) = &self.races {
            let drivers = field.iter().map(|(_, driver)| driver.clone()).collect();
            races.send(Consignment { start: audit.start().to_bytes(), drivers }).ok();
        }
        self.outcome(audit, retries).map_err(|why| match self.host.as_str() {
            "" => format!("a worker failed: {why}"),
            host => format!("a worker on {host} failed: {why}"),
        })
    }

    fn outcome(&mut self, mut audit: Audit<'_>, retries: u32) -> Result<Flown, String> {
        let (began, longest) = (Instant::now(), doubled(LONGEST_RACE, retries));
        while began.elapsed() < longest {
            match self.hear(doubled(LONGEST_SILENCE, retries))? {
                Report::Heartbeat => {}
                Report::Log { ship, bytes } => audit.add_log(ShipId(ship), bytes)?,
                Report::Flown { replay, faults } => return audit.conclude(&replay, faults),
                Report::Failed(why) => return Err(excerpt(&why, 400)),
                Report::Ready { .. } => return Err("it started afresh".to_owned()),
            }
        }
        Err(format!("its race wasn't over in {} min", longest.as_secs() / 60))
    }

    fn hear(&mut self, patience: Duration) -> Result<Report, String> {
        // Waits are counted, so that time for which this process was held up isn't the worker's.
        for _ in 0..patience.as_millis() / POLL.as_millis() {
            match self.reports.recv_timeout(POLL) {
                _ if are_stopped() => return Err("it was interrupted".to_owned()),
                Ok(report) => return report,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Err(format!("it said nothing for {} s", patience.as_secs()))
    }

    fn exits_in_time(&mut self) -> bool {
        let began = Instant::now();
        while matches!(self.launcher.try_wait(), Ok(None)) {
            if began.elapsed() > GRACE {
                return false;
            }
            // A launcher may not exit while it has output to pass on.
            self.reports.try_recv().ok();
            thread::sleep(POLL);
        }
        true
    }
}

impl Drop for Worker {
    /// `srun` gives its node back only if it gets the chance.
    fn drop(&mut self) {
        self.races = None;
        if !self.exits_in_time() {
            #[cfg(unix)]
            self.launcher.signal(nix::sys::signal::Signal::SIGTERM as i32).ok();
            self.exits_in_time();
        }
        self.launcher.start_kill().ok();
        self.launcher.wait().ok();
    }
}

fn doubled(time: Duration, retries: u32) -> Duration {
    time * (1 << retries.min(MOST_DOUBLINGS))
}

fn send_races(
    mut stdin: ChildStdin,
    races: &Receiver<Consignment>,
    failures: &SyncSender<Result<Report, String>>,
) {
    // A worker that no longer reads has its own story, which its output or its silence will tell.
    if let Err(error) = races.iter().try_for_each(|race| race.send(&mut stdin))
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        failures.send(Err(format!("its race couldn't be sent: {error}"))).ok();
    }
}

impl Consignment {
    fn send(self, stdin: &mut ChildStdin) -> io::Result<()> {
        let mut drivers = Vec::new();
        for (ship, driver) in (0..).zip(self.drivers) {
            drivers.push(match driver {
                Driver::BuiltIn(kind) => DriverOrder::BuiltIn(kind),
                Driver::Command(command) => {
                    for file in command.files() {
                        message::write(stdin, &Order::File { ship, file: file? })?;
                    }
                    let (line, limits) = (command.line().to_owned(), command.limits);
                    DriverOrder::Command { line, limits, is_found: command.locate().is_ok() }
                }
            });
        }
        message::write(stdin, &Order::Race { start: self.start, drivers })
    }
}

fn pass_reports(stdout: ChildStdout, reports: &SyncSender<Result<Report, String>>) {
    let mut stdout = BufReader::new(stdout);
    loop {
        let report = message::read(&mut stdout).transpose();
        let report = report.unwrap_or_else(|| Err("it exited".to_owned()));
        let is_last = report.is_err();
        if reports.send(report).is_err() || is_last {
            return;
        }
    }
}
