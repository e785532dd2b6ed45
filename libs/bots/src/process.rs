//! Bots' processes, and making sure that none outlives the program that started it.

use std::process::{ChildStderr, ChildStdin, ChildStdout, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::{BotCommand, StartError};

type Child = Mutex<Box<dyn ChildWrapper>>;

static STOPPED: AtomicBool = AtomicBool::new(false);
static RUNNING: Mutex<Vec<Weak<Child>>> = Mutex::new(Vec::new());

/// Kills every bot, and any that is started later. Bots have process groups of their own, so the
/// terminal's signals don't reach them.
pub fn stop_all() {
    STOPPED.store(true, Ordering::SeqCst);
    for child in lock(&RUNNING).iter().filter_map(Weak::upgrade) {
        lock(&child).start_kill().ok();
    }
}

/// Whether [`stop_all`] has been called. A race that ended since then is no fair result.
pub fn are_stopped() -> bool {
    STOPPED.load(Ordering::SeqCst)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Dropping it kills the bot, and every process that the bot started.
pub(crate) struct Process(Arc<Child>);

pub(crate) struct Pipes {
    pub(crate) stdin: ChildStdin,
    pub(crate) stdout: ChildStdout,
    pub(crate) stderr: Option<ChildStderr>,
}

impl Process {
    /// Without `pipe_stderr`, the bot shares this program's standard error.
    pub(crate) fn start(
        command: &BotCommand,
        pipe_stderr: bool,
    ) -> Result<(Self, Pipes), StartError> {
        let mut wrapped = CommandWrap::with_new(command.locate()?, |process| {
            process
                .args(&command.arguments)
                .current_dir(&command.folder)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(if pipe_stderr { Stdio::piped() } else { Stdio::inherit() });
        });
        set_apart(&mut wrapped);
        let mut child =
            wrapped.spawn().map_err(|error| StartError::of(&command.program, &error))?;
        let pipes = Pipes {
            stdin: child.stdin().take().expect("it was piped"),
            stdout: child.stdout().take().expect("it was piped"),
            stderr: child.stderr().take(),
        };
        let process = Self(Arc::new(Mutex::new(child)));
        let mut running = lock(&RUNNING);
        running.retain(|child| child.strong_count() > 0);
        running.push(Arc::downgrade(&process.0));
        if are_stopped() {
            process.kill();
        }
        Ok((process, pipes))
    }

    pub(crate) fn kill(&self) {
        lock(&self.0).start_kill().ok();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        lock(&self.0).wait().ok();
    }
}

/// Keeps Ctrl-C from the bot, and lets it be killed together with whatever it starts.
#[cfg(unix)]
fn set_apart(command: &mut CommandWrap) {
    command.wrap(process_wrap::std::ProcessGroup::leader());
}

/// The same on Windows, where the bot also dies if this program is killed.
#[cfg(windows)]
fn set_apart(command: &mut CommandWrap) {
    use process_wrap::std::{CreationFlags, JobObject, KillOnDrop};
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    command.wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP)).wrap(KillOnDrop).wrap(JobObject);
}
