//! Bots' processes, and making sure that none outlives the program that started it.

use std::io;
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::{Mutex, RwLock};
use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::files::FolderCopy;
use crate::{BotCommand, Shortage, StartError, sandbox};

static STOPPED: AtomicBool = AtomicBool::new(false);
static RUNNING: Mutex<Vec<Weak<Mutex<Child>>>> = Mutex::new(Vec::new());
/// Each thread that is starting a process holds this for reading. See [`wait_for_spawns`].
static SPAWNING: RwLock<()> = RwLock::new(());

/// Kills every bot, and any that is started later. Bots have process groups of their own, so the
/// terminal's signals don't reach them.
pub fn stop_all() {
    STOPPED.store(true, Ordering::SeqCst);
    for child in RUNNING.lock().iter().filter_map(Weak::upgrade) {
        child.lock().kill();
    }
}

/// Whether [`stop_all`] has been called. A race that ended since then is no fair result.
pub fn are_stopped() -> bool {
    STOPPED.load(Ordering::SeqCst)
}

/// A bot's process. Dropping it kills the bot, and every process that the bot started.
pub(crate) struct Process {
    child: Arc<Mutex<Child>>,
    /// The temporary folders that its sandbox shows, which must last as long as the process.
    _files: Vec<FolderCopy>,
}

struct Child {
    group: Box<dyn ChildWrapper>,
    is_sandbox: bool,
}

pub(crate) struct Streams {
    pub(crate) stdin: ChildStdin,
    pub(crate) stdout: ChildStdout,
    pub(crate) stderr: Option<ChildStderr>,
}

impl Process {
    /// Starts `bot`. Without `pipe_stderr`, the bot shares this program's standard error.
    pub(crate) fn start(
        bot: &BotCommand,
        pipe_stderr: bool,
    ) -> Result<(Self, Streams), StartError> {
        let ((command, files), is_sandbox) = (sandbox::command_for(bot)?, bot.limits.sandbox);
        let (group, streams) = spawn(command, pipe_stderr).map_err(|error| {
            if is_sandbox && error.kind() == io::ErrorKind::PermissionDenied {
                return Shortage::new(bot, format!("`bwrap` can't be run: {error}")).into();
            }
            StartError::of(bot, &error)
        })?;
        let child = Arc::new(Mutex::new(Child { group, is_sandbox }));
        let mut running = RUNNING.lock();
        running.retain(|child| child.strong_count() > 0);
        running.push(Arc::downgrade(&child));
        if are_stopped() {
            child.lock().kill();
        }
        Ok((Self { child, _files: files }, streams))
    }

    pub(crate) fn kill(&self) {
        self.child.lock().kill();
    }

    /// How the process ended, if it has.
    pub(crate) fn exit_status(&self) -> Option<ExitStatus> {
        self.child.lock().group.try_wait().ok().flatten()
    }

    pub(crate) fn id(&self) -> u32 {
        self.child.lock().group.id()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let mut child = self.child.lock();
        child.kill();
        child.group.wait().ok();
    }
}

impl Child {
    fn kill(&mut self) {
        if !(self.is_sandbox && empty_sandbox(self.group.id())) {
            self.group.start_kill().ok();
        }
    }
}

/// Kills the first process in the sandbox that `bubblewrap` holds, and says whether there was one.
/// Bubblewrap then exits when the last of the others is gone, so waiting for it is waiting for them.
#[cfg(unix)]
fn empty_sandbox(bubblewrap: u32) -> bool {
    use nix::sys::signal::{Signal, kill};
    let mut first = crate::usage::children(bubblewrap).into_iter();
    first.any(|id| kill(nix::unistd::Pid::from_raw(id as i32), Signal::SIGKILL).is_ok())
}

#[cfg(not(unix))]
fn empty_sandbox(_: u32) -> bool {
    false
}

/// Starts `command` in a group of its own, with pipes for its input and output.
pub(crate) fn spawn(
    mut command: Command,
    pipe_stderr: bool,
) -> io::Result<(Box<dyn ChildWrapper>, Streams)> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    command.stderr(if pipe_stderr { Stdio::piped() } else { Stdio::inherit() });
    let mut wrapped = CommandWrap::from(command);
    own_group(&mut wrapped);
    let _spawning = SPAWNING.read();
    let mut child = wrapped.spawn()?;
    let streams = Streams {
        stdin: child.stdin().take().expect("it was piped"),
        stdout: child.stdout().take().expect("it was piped"),
        stderr: child.stderr().take(),
    };
    Ok((child, streams))
}

/// A process that is being started holds every file that any thread had open, and Linux won't run a
/// file that is open for writing. So this waits until a file that was just closed can be run.
pub(crate) fn wait_for_spawns() {
    drop(SPAWNING.write());
}

/// Keeps Ctrl-C from the bot, and lets it be killed together with whatever it starts.
#[cfg(unix)]
fn own_group(command: &mut CommandWrap) {
    command.wrap(process_wrap::std::ProcessGroup::leader());
}

/// Keeps Ctrl-C from the bot, and kills all that it starts together with it, or with this program.
#[cfg(windows)]
fn own_group(command: &mut CommandWrap) {
    use process_wrap::std::{CreationFlags, JobObject, KillOnDrop};
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    command.wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP)).wrap(KillOnDrop).wrap(JobObject);
}
