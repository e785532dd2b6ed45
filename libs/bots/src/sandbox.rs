//! The command line that puts a bot under its limits: bubblewrap for the sandbox, and `prlimit` for
//! the caps that the kernel keeps.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::files::FolderCopy;
use crate::{BotCommand, Limits, Shortage, StartError, toolchain, usage};

/// The folders of this machine that a sandbox shows whole.
const SYSTEM: [&str; 7] = ["/usr", "/opt", "/bin", "/sbin", "/lib", "/lib32", "/lib64"];
/// What it shows of `/etc`: the loader's and the languages' own settings, which links in `/usr` lead
/// to. A name here may go on with a version or an ending, as in `java-17-openjdk` and `ld.so.cache`.
const FROM_ETC: [&str; 11] = [
    "alternatives",
    "crypto-policies",
    "java",
    "julia",
    "ld-musl",
    "ld.so",
    "mono",
    "perl",
    "php",
    "python",
    "R",
];
/// Where a bot finds its own files.
const HOME: &str = "/bot";
/// The size of each of `/tmp` and `/dev/shm`, which are kept in memory.
const SCRATCH_BYTES: u64 = 32 << 20;
/// Where a build finds the bot's files, which it copies to [`HOME`].
pub(crate) const SOURCE: &str = "/source";
/// Where a build finds rustup's toolchain.
const RUST: &str = "/rust";
/// The size of each of a build's [`HOME`] and `/tmp`.
pub(crate) const BUILD_BYTES: u64 = 256 << 20;
/// The most words in a command. Bubblewrap refuses a few thousand, which would look like this
/// machine's fault.
const MOST_ARGUMENTS: usize = 1000;

/// The sandbox's first process, with whose death the kernel kills all the rest. It prints an empty line to say
/// that the sandbox stands. If the server died before bubblewrap began to watch for that, the line
/// can't be written, and the bot never starts.
const FIRST_PROCESS: &str = r#"echo && (exec "$@"); exit"#;

/// What starts `bot`, and the temporary folders that have to last while it runs.
pub(crate) fn command_for(bot: &BotCommand) -> Result<(Command, Vec<FolderCopy>), StartError> {
    let limits = bot.limits;
    if limits.need_linux() && !usage::is_measurable() {
        let cause = "`sandbox`, `memory_mib` and `processes` need Linux, with a /proc that lists \
                     each process's children";
        return Err(Shortage::new(bot, cause.to_owned()).into());
    }
    let program = bot.locate()?;
    let (mut command, folders) = if limits.sandbox {
        sandboxed(bot)?
    } else if limits.memory_mib.is_some() {
        let mut command = tool("prlimit", "util-linux", bot)?;
        command.args(memory_cap(limits)).arg("--").arg(program).current_dir(&bot.folder);
        (command, Vec::new())
    } else {
        let mut command = Command::new(program);
        command.current_dir(&bot.folder);
        (command, Vec::new())
    };
    command.args(&bot.arguments);
    Ok((command, folders))
}

fn sandboxed(bot: &BotCommand) -> Result<(Command, Vec<FolderCopy>), StartError> {
    if bot.arguments.len() > MOST_ARGUMENTS {
        return Err(bot.unrunnable("the sandbox takes a command of 1,000 words at most"));
    }
    let mut command = tool("bwrap", "bubblewrap", bot)?;
    bot.limits.check_hides(&std::env::temp_dir()).map_err(|why| Shortage::new(bot, why))?;
    let copy = FolderCopy::of(bot).map_err(|error| Shortage::uncopied(bot, &error))?;
    let was_root = leave_root(&mut command, copy.path()).map_err(|error| {
        Shortage::new(bot, format!("root can't hand it to the user `nobody`: {error}"))
    })?;
    command.current_dir("/").env_clear().env("PATH", search_path());
    command.envs([("HOME", "/tmp"), ("USER", "bot"), ("LANG", "C.UTF-8")]);
    // Otherwise NumPy starts a thread for each core, and so reaches the caps sooner on a larger machine.
    command.env("OMP_NUM_THREADS", "1");
    // Otherwise Java sizes its heap by the machine's memory, and on a large machine can't start.
    if let Some(mib) = bot.limits.memory_mib {
        command.env("JAVA_TOOL_OPTIONS", format!("-Xmx{}m", mib / 2));
    }

    command.args(["--unshare-all", "--unshare-user", "--disable-userns", "--hostname", "sandbox"]);
    command.args(["--die-with-parent", "--new-session", "--as-pid-1"]);
    for path in shown() {
        command.arg("--ro-bind-try").args([&path, &path]);
    }
    command.args(["--proc", "/proc", "--dev", "/dev"]);
    let (files, writable): (_, &[_]) = match bot.is_build {
        true => (SOURCE, &[(HOME, BUILD_BYTES), ("/tmp", BUILD_BYTES)]),
        false => (HOME, &[("/tmp", SCRATCH_BYTES)]),
    };
    for (folder, bytes) in writable.iter().chain(&[("/dev/shm", SCRATCH_BYTES)]) {
        command.args(["--size", &bytes.to_string(), "--tmpfs", folder]);
    }
    command.arg("--ro-bind").arg(copy.path()).arg(files);
    let mut folders = vec![copy];
    if bot.is_build {
        show_rust(&mut command, was_root, &mut folders);
    }
    command.args(["--chdir", HOME, "--remount-ro", "/dev", "--remount-ro", "/", "--"]);

    // Set inside the user namespace, the cap counts only the bot's processes and the first process.
    let processes = bot.limits.kernel_processes().map(|most| format!("--nproc={}", most + 1));
    command.args(["prlimit", "--core=0"]).args(processes).args(memory_cap(bot.limits));
    command.args(["--", "sh", "-c", FIRST_PROCESS, "sh", &bot.program]);
    Ok((command, folders))
}

/// Puts rustup's toolchain in the sandbox and first on its path, if there is one and that can be done.
/// A temporary folder that this takes is added to `folders`.
fn show_rust(command: &mut Command, was_root: bool, folders: &mut Vec<FolderCopy>) {
    let Some(mut rust) = toolchain::of_rustup() else { return };
    if was_root {
        let Ok(links) = toolchain::linked(&rust) else { return };
        if leave_root(command, links.path()).is_err() {
            return;
        }
        rust = links.path().to_owned();
        folders.push(links);
    }
    let mut path = OsString::from(format!("{RUST}/bin:"));
    path.push(search_path());
    command.arg("--ro-bind").arg(rust).arg(RUST).env("PATH", path);
}

/// Puts bubblewrap's `last_words` together with what the organiser can do about them.
pub(crate) fn explain_failure(last_words: &str) -> String {
    let says = |words| last_words.contains(words);
    let remedy = if says("setting up uid map") || says("RTM_NEWADDR") {
        "Ubuntu 24.04 and later have AppArmor refuse bubblewrap its namespaces. To allow them, run: \
         echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' \
         | sudo tee /etc/apparmor.d/bwrap && sudo systemctl reload apparmor"
    } else if says("Unknown option") {
        "Install bubblewrap 0.8 or later"
    } else if says("Function not implemented") {
        "Under systemd, take `DynamicUser` and `RestrictSUIDSGID` out of the server's unit"
    } else {
        "It needs unprivileged user namespaces. Most containers forbid them, and so does a machine \
         on which `sysctl user.max_user_namespaces` or `kernel.unprivileged_userns_clone` is 0"
    };
    format!("the sandbox didn't start, saying: {last_words}. {remedy}")
}

/// `prlimit`'s cap on the memory that a process can write to. A cap on its address space would stop
/// Java and Go from starting.
fn memory_cap(limits: Limits) -> Option<String> {
    limits.memory_mib.map(|mib| format!("--data={}", mib << 20))
}

fn tool(name: &str, package: &str, bot: &BotCommand) -> Result<Command, Shortage> {
    let remedy = format!("install {package}, as with `sudo apt-get install {package}`");
    let missing = |_| Shortage::new(bot, format!("there is no `{name}`: {remedy}"));
    which::which(name).map(Command::new).map_err(missing)
}

/// The kernel doesn't count root's processes, and root can read all of the system. So if `copy`,
/// which this process made, is root's, both it and the sandbox go to the user `nobody`. It says
/// whether they did.
#[cfg(unix)]
fn leave_root(command: &mut Command, copy: &Path) -> io::Result<bool> {
    use std::os::unix::fs::{MetadataExt, chown};
    use std::os::unix::process::CommandExt;
    const NOBODY: u32 = 65_534;
    let is_roots = copy.metadata()?.uid() == 0;
    if is_roots {
        chown(copy, Some(NOBODY), Some(NOBODY))?;
        command.uid(NOBODY).gid(NOBODY);
    }
    Ok(is_roots)
}

#[cfg(not(unix))]
fn leave_root(_: &mut Command, _: &Path) -> io::Result<bool> {
    Ok(false)
}

/// As much of `PATH` as a sandbox shows.
pub(crate) fn search_path() -> OsString {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let shown = std::env::split_paths(&path).filter(|folder| is_shown(folder));
    std::env::join_paths(shown.chain(["/usr/bin".into(), "/bin".into()])).unwrap_or_default()
}

/// All that a sandbox shows of this machine.
fn shown() -> impl Iterator<Item = PathBuf> {
    let in_etc = std::iter::once("/etc").flat_map(std::fs::read_dir).flatten().flatten();
    let needed = in_etc.filter(|entry| entry.file_name().to_str().is_some_and(is_needed_from_etc));
    SYSTEM.into_iter().map(PathBuf::from).chain(needed.map(|entry| entry.path()))
}

fn is_needed_from_etc(name: &str) -> bool {
    let mut endings = FROM_ETC.iter().filter_map(|needed| name.strip_prefix(needed));
    endings.any(|ending| !ending.starts_with(char::is_alphabetic))
}

/// Whether a sandbox has the same thing at `path` as this machine has.
pub(crate) fn is_shown(path: &Path) -> bool {
    SYSTEM.iter().any(|system| path.starts_with(system)) && system_folder_of(path).is_some()
}

/// The shown folder in which `path` really lies, or would if it were made.
pub(crate) fn system_folder_of(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(Path::new(".").join(path)).ok()?;
    let real = path.ancestors().find_map(|path| path.canonicalize().ok())?;
    shown().find(|shown| shown.canonicalize().is_ok_and(|shown| real.starts_with(shown)))
}
