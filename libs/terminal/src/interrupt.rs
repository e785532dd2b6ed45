//! Ctrl-C, and its like.

use std::io;

use crate::Failure;

/// Calls `react` on another thread at the first Ctrl-C or SIGTERM. A second ends the process at once.
pub fn on_interrupt(react: impl FnOnce() + Send + 'static) -> Result<(), Failure> {
    let watch = || -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
        let (mut first, mut second) = runtime.block_on(async { signals() })?;
        let mut next = async move || {
            tokio::select! {
                _ = first.recv() => {}
                _ = second.recv() => {}
            }
        };
        std::thread::Builder::new().name("signals".into()).spawn(move || {
            runtime.block_on(next());
            react();
            runtime.block_on(next());
            std::process::exit(1);
        })?;
        Ok(())
    };
    watch().map_err(|error| Failure::Failed(format!("can't watch for Ctrl-C: {error}")))
}

#[cfg(unix)]
fn signals() -> io::Result<(tokio::signal::unix::Signal, tokio::signal::unix::Signal)> {
    use tokio::signal::unix::{SignalKind, signal};
    Ok((signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?))
}

#[cfg(windows)]
fn signals() -> io::Result<(tokio::signal::windows::CtrlC, tokio::signal::windows::CtrlBreak)> {
    Ok((tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_break()?))
}
