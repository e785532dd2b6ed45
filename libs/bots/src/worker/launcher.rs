//! Starting a worker, and having it fly a race.

use std::io::{self, BufReader};
use std::path::PathBuf;
use std::process::{ChildStdin, ChildStdout, Command};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use latehome_shared::contest::FlownRace;
use latehome_shared::fleet::Fleet;
use latehome_shared::flight::ShipId;
use process_wrap::std::ChildWrapper;
use tracing::info;

use super::audit::Audit;
use super::message::{self, DriverOrder, FromWorker, ToWorker, VERSION};
use crate::process::{self, Streams};
use crate::program::{POLL, excerpt};
use crate::{BotCommand, Driver, are_stopped};

/// How long a launcher may take to start a worker before the log says that it is still waiting.
const QUIET_START: Duration = Duration::from_secs(30);
/// How long a worker may say nothing at all, at the first try.
const LONGEST_SILENCE: Duration = Duration::from_secs(10);
/// How long a race may take at the first try, although its worker is still there.
const LONGEST_RACE: Duration = Duration::from_secs(30 * 60);
/// Those two times double with each further try, this many times at most. So whatever is only slow gets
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
    /// What the worker says its machine is called.
    host: String,
    /// Dropping this closes the worker's input.
    races: Option<Sender<Consignment>>,
    reports: Receiver<Result<FromWorker, String>>,
}

/// A race on its way to a worker.
struct Consignment {
    start: Vec<u8>,
    drivers: Vec<Driver>,
}

impl Launcher {
    /// A launcher that runs the words of `prefix`, and then this very program with `arguments`.
    pub fn new(prefix: &BotCommand, arguments: &[&str]) -> Result<Self, String> {
        let program = prefix.locate().map_err(|error| error.to_string())?;
        let own = std::env::current_exe()
            .map_err(|error| format!("can't tell where this program is: {error}"))?;
        let words = prefix.arguments.iter().map(Into::into).chain([own.into()]);
        Ok(Self { program, arguments: words.chain(arguments.iter().map(Into::into)).collect() })
    }

    /// Starts a worker, and waits until it is ready or the launcher has given up. A cluster's queue may
    /// take days, and to launch it again would lose its place there. The launcher shares this program's
    /// standard error.
    pub fn launch(&self) -> Result<Worker, String> {
        self.launch_quietly_for(QUIET_START)
    }

    fn launch_quietly_for(&self, quiet: Duration) -> Result<Worker, String> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        let mut worker = Worker::start(command)
            .map_err(|error| format!("can't run {}: {error}", self.program.display()))?;
        let first = worker.hear(quiet).or_else(|| {
            info!("A worker has yet to start. It may be in a queue, and is waited for");
            worker.hear(Duration::MAX)
        });
        let why = match first.expect("a wait without end has no timeout") {
            Ok(FromWorker::Ready { version, host }) if version == VERSION => {
                worker.host = excerpt(&host, 64);
                return Ok(worker);
            }
            Ok(FromWorker::Ready { version, .. }) => {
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
    ) -> Result<FlownRace, String> {
        let audit = Audit::new(fleet, field);
        if let Some(races) = &self.races {
            let drivers = field.iter().map(|(_, driver)| driver.clone()).collect();
            races.send(Consignment { start: audit.start.to_bytes(), drivers }).ok();
        }
        self.outcome(audit, retries).map_err(|why| match self.host.as_str() {
            "" => format!("a worker failed: {why}"),
            host => format!("a worker on {host} failed: {why}"),
        })
    }

    fn outcome(&mut self, mut audit: Audit<'_>, retries: u32) -> Result<FlownRace, String> {
        let (began, longest) = (Instant::now(), doubled(LONGEST_RACE, retries));
        let patience = doubled(LONGEST_SILENCE, retries);
        while began.elapsed() < longest {
            let silent = || Err(format!("it said nothing for {} s", patience.as_secs()));
            match self.hear(patience).unwrap_or_else(silent)? {
                FromWorker::Heartbeat => {}
                FromWorker::Notes { ship, bytes } => audit.add_notes(ShipId(ship), &bytes)?,
                FromWorker::Flown { replay, faults, thinking } => {
                    return audit.conclude(&replay, faults, thinking);
                }
                FromWorker::Failed(why) => return Err(excerpt(&why, 800)),
                FromWorker::Ready { .. } => return Err("it started afresh".to_owned()),
            }
        }
        Err(format!("its race wasn't over in {} min", longest.as_secs() / 60))
    }

    /// The worker's next report, or why there will be none. It is `None` if nothing has come within
    /// `patience`.
    fn hear(&mut self, patience: Duration) -> Option<Result<FromWorker, String>> {
        // Waits are counted, so that time for which this process was held up isn't the worker's.
        (0..patience.as_millis() / POLL.as_millis()).find_map(|_| {
            match self.reports.recv_timeout(POLL) {
                _ if are_stopped() => Some(Err("it was interrupted".to_owned())),
                Ok(report) => Some(report),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => Some(Err("it exited".to_owned())),
            }
        })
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
    /// The launcher is given time to exit, since an `srun` that is killed doesn't give its node back.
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
    failures: &SyncSender<Result<FromWorker, String>>,
) {
    // A broken pipe isn't reported, since the worker's output or its silence will give the cause.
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
                        message::write(stdin, &ToWorker::File { ship, file: file? })?;
                    }
                    let (line, limits) = (command.line.clone(), command.limits);
                    DriverOrder::Command { line, limits, is_found: command.locate().is_ok() }
                }
            });
        }
        message::write(stdin, &ToWorker::Race { start: self.start, drivers })
    }
}

fn pass_reports(stdout: ChildStdout, reports: &SyncSender<Result<FromWorker, String>>) {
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

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn time_in_a_queue_is_no_failure_but_a_launcher_that_gives_up_is() {
        let after_queueing = |then: &str| {
            let arguments = vec!["-c".into(), format!("sleep 0.2; {then}").into()];
            Launcher { program: "sh".into(), arguments }.launch_quietly_for(POLL)
        };
        let ready = format!(r#"echo '{{"ready":{{"version":"{VERSION}","host":"node7"}}}}'; cat"#);
        assert_eq!(after_queueing(&ready).unwrap().host, "node7");
        assert_eq!(after_queueing("exit 1").err().unwrap(), "a worker didn't start: it exited");
    }
}
