//! Requests to stop: Ctrl-C, SIGTERM, and the terminal closing.

use std::io;
use std::time::Duration;

#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};
#[cfg(windows)]
use tokio::signal::windows::{CtrlBreak, CtrlC, CtrlClose, ctrl_break, ctrl_c, ctrl_close};

use crate::Failure;

/// How long a command has to stop once it is asked to. One that takes longer is stuck, perhaps on a
/// disk or a pipe, and nothing stored is harmed by an exit at any moment.
const LONGEST_STOP: Duration = Duration::from_secs(20);

/// Calls `react` on another thread at the first request to stop. A second Ctrl-C or SIGTERM ends the
/// process at once, so `react` should itself kill any bots.
pub fn on_interrupt(react: impl FnOnce() + Send + 'static) -> Result<(), Failure> {
    let watch = || -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (mut interrupt, mut terminate, hang_up) = runtime.block_on(async { signals() })?;
        let mut asked = async move || {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
            }
        };
        let hung_up = async move {
            match hang_up {
                Some(mut signal) => signal.recv().await,
                None => std::future::pending().await,
            }
        };
        let watching = async move {
            tokio::select! {
                () = asked() => {}
                _ = hung_up => {}
            }
            react();
            // A closing terminal often sends its signal twice, so that doesn't count as a second.
            tokio::time::timeout(LONGEST_STOP, asked()).await.ok();
            std::process::exit(1);
        };
        let thread = std::thread::Builder::new().name("signals".into());
        thread.spawn(move || runtime.block_on(watching)).map(drop)
    };
    watch().map_err(|error| Failure::Failed(format!("can't watch for Ctrl-C: {error}")))
}

/// Catches Ctrl-C, SIGTERM and the terminal closing.
#[cfg(unix)]
fn signals() -> io::Result<(Signal, Signal, Option<Signal>)> {
    let hang_up = (!is_under_nohup()).then(|| signal(SignalKind::hangup())).transpose()?;
    Ok((signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?, hang_up))
}

/// Whether SIGHUP was being ignored when the program started. Catching it would undo that.
#[cfg(unix)]
#[allow(unsafe_code, reason = "no safe interface reads a signal's disposition")]
fn is_under_nohup() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(windows)]
fn signals() -> io::Result<(CtrlC, CtrlBreak, Option<CtrlClose>)> {
    Ok((ctrl_c()?, ctrl_break()?, Some(ctrl_close()?)))
}
