//! What a bot's processes are using, as Linux's `/proc` tells it. Elsewhere it all reads as zero.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The unit of the times in `/proc/PID/stat`.
const CLOCK_TICK: Duration = Duration::from_millis(10);

/// What a process and all its descendants are using.
#[derive(Debug, Default)]
pub(crate) struct Usage {
    /// Processor time so far, with that of children which have ended.
    pub(crate) processor: Duration,
    /// How long its threads have been ready to run, with no core free for them. A wait counts only
    /// once it is over.
    pub(crate) queued: Duration,
    /// Whether any thread is running now, or ready to.
    pub(crate) is_awake: bool,
    pub(crate) threads: u64,
    processes: Vec<u32>,
}

impl Usage {
    pub(crate) fn of(root: u32) -> Self {
        let (mut usage, mut unread) = (Self::default(), vec![root]);
        while let Some(process) = unread.pop() {
            usage.processes.push(process);
            usage.processor += processor_time(&read(format!("/proc/{process}/stat")));
            for thread in threads(process) {
                usage.threads += 1;
                usage.is_awake |= fields(&read(thread.join("stat"))).next() == Some("R");
                usage.queued += time_queued(&thread);
                unread.extend(children_of_thread(&thread));
            }
        }
        usage
    }

    /// Whether the processes hold more than `mib` of memory that no file backs.
    pub(crate) fn holds_more_than(&self, mib: u64) -> bool {
        let quick = |id: &u32| kib(&read(format!("/proc/{id}/status")), ["RssAnon:", "RssShmem:"]);
        // `smaps_rollup` counts a shared page only once, but is slow, since it walks through every page.
        let exact = |id: &u32| match read(format!("/proc/{id}/smaps_rollup")) {
            hidden if hidden.is_empty() => quick(id),
            rollup => kib(&rollup, ["Pss_Anon:", "Pss_Shmem:"]),
        };
        self.processes.iter().map(quick).sum::<u64>() > mib << 10
            && self.processes.iter().map(exact).sum::<u64>() > mib << 10
    }
}

/// Whether this system tells all that is read here.
pub(crate) fn is_measurable() -> bool {
    Path::new("/proc/thread-self/children").exists()
}

/// As [`Usage::queued`], for the calling thread.
pub(crate) fn own_time_queued() -> Duration {
    time_queued(Path::new("/proc/thread-self"))
}

#[cfg(unix)]
pub(crate) fn children(process: u32) -> Vec<u32> {
    threads(process).flat_map(|thread| children_of_thread(&thread)).collect()
}

/// Reads a file of `/proc`, which is empty if its process has ended. A bot may give itself a name that
/// isn't UTF-8, and that mustn't make the figures beside it unreadable.
fn read(path: impl AsRef<Path>) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

fn threads(process: u32) -> impl Iterator<Item = PathBuf> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    threads.map(|thread| thread.path())
}

fn children_of_thread(thread: &Path) -> Vec<u32> {
    read(thread.join("children")).split_whitespace().flat_map(str::parse).collect()
}

fn time_queued(thread: &Path) -> Duration {
    let nanoseconds = read(thread.join("schedstat")).split(' ').nth(1).map(str::parse);
    Duration::from_nanos(nanoseconds.and_then(Result::ok).unwrap_or(0))
}

/// The fields that follow the process's name in a `stat` file. That name may hold anything.
fn fields(stat: &str) -> impl Iterator<Item = &str> {
    stat.rsplit(')').next().unwrap_or("").split_whitespace()
}

/// The sum of `utime`, `stime`, `cutime` and `cstime`.
fn processor_time(stat: &str) -> Duration {
    fields(stat).skip(11).take(4).flat_map(str::parse::<u32>).map(|ticks| CLOCK_TICK * ticks).sum()
}

fn kib(table: &str, keys: [&str; 2]) -> u64 {
    let values =
        table.lines().filter_map(|line| keys.iter().find_map(|key| line.strip_prefix(key)));
    values.filter_map(|value| value.split_whitespace().next()?.parse::<u64>().ok()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_process_cannot_hide_its_time_behind_its_name() {
        let stat = "7 (a) 0 0 0 0) R 1 7 7 0 -1 4194304 90 0 0 0 100 20 3 4 20 0 1 0 555";
        assert_eq!(processor_time(stat), Duration::from_millis(1270));
    }
}
