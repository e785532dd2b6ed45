//! The system's limit on how many files, sockets and pipes one process may have open.

use std::io;

/// What [`raise_limit`] asks for. A bot takes three, and a browser one.
#[cfg(unix)]
const WANTED: u64 = 65_536;

/// Raises the limit as far as is useful and allowed. It starts as low as 256 on macOS.
pub fn raise_limit() {
    #[cfg(unix)]
    rlimit::increase_nofile_limit(WANTED).ok();
}

/// The limit, on a system that has one.
pub fn limit() -> Option<u64> {
    #[cfg(unix)]
    return rlimit::Resource::NOFILE.get_soft().ok();
    #[cfg(not(unix))]
    None
}

/// If `error` came of reaching the limit, says so and how to raise it.
pub fn blame(error: &io::Error) -> Option<String> {
    /// `EMFILE`, which is the same on every Unix.
    const TOO_MANY_OPEN_FILES: i32 = 24;
    let limit = limit().filter(|_| error.raw_os_error() == Some(TOO_MANY_OPEN_FILES))?;
    Some(format!(
        "this process has reached its limit of {limit} open files, which `ulimit -n` or systemd's \
         `LimitNOFILE` raises"
    ))
}
