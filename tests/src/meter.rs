//! A process's use of the machine, from `/proc`.

use std::fs;
use std::time::{Duration, Instant};

use crate::process::Process;

/// The seconds of processor time that a process has taken so far.
#[derive(Clone, Copy, Debug)]
pub struct Spent {
    /// By all its own threads.
    pub own: f64,
    /// By the children that it has waited for, and by theirs.
    pub children: f64,
    /// Whether the process has exited, so that these are final.
    pub has_ended: bool,
}

impl Spent {
    /// By the process with this `id`, which nothing has waited for yet.
    pub fn by(id: u32) -> Self {
        let stat = fs::read_to_string(format!("/proc/{id}/stat")).unwrap();
        let fields = Vec::from_iter(stat.rsplit(')').next().unwrap().split_whitespace());
        let seconds = |at: usize| {
            fields[at..at + 2].iter().flat_map(|it| it.parse::<f64>()).sum::<f64>() / 100.0
        };
        Self { own: seconds(11), children: seconds(13), has_ended: fields[0] == "Z" }
    }

    /// By the process and its children together.
    pub fn total(self) -> f64 {
        self.own + self.children
    }
}

/// Waits for `span`, and gives the share of one core that `process` used meanwhile.
pub fn cpu(process: &Process, span: Duration) -> f64 {
    let used = || -> f64 {
        let threads = fs::read_dir(format!("/proc/{}/task", process.id())).unwrap();
        let stats = threads
            .map(|thread| fs::read_to_string(thread.unwrap().path().join("schedstat")).unwrap());
        stats.map(|stat| stat.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e9).sum()
    };
    let (began, before) = (Instant::now(), used());
    std::thread::sleep(span);
    (used() - before) / began.elapsed().as_secs_f64()
}

/// In MiB: `VmRSS` for its resident memory now, and `VmHWM` for the most that it has had.
pub fn memory(process: &Process, field: &str) -> f64 {
    try_memory(process, field).expect("the process is running")
}

/// As [`memory`], or `None` if the process has ended.
pub fn try_memory(process: &Process, field: &str) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{}/status", process.id())).ok()?;
    let line = status.lines().find(|line| line.starts_with(field))?;
    Some(line.split_whitespace().nth(1)?.parse::<f64>().ok()? / 1024.0)
}
