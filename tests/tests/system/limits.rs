//! `[limits]` and the sandbox, tried by small bots on files and listeners that each test makes.

use std::fs;
use std::net::TcpListener;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::net::{SocketAddr, UnixListener};
use std::os::unix::process::CommandExt;
use std::process::Command;

use latehome_tests::process::{Process, eventually};
use serde_json::{Value, json};

use crate::bot_faults::{FINAL, entered, fault_of};
use crate::event::{Event, RUN, export, planned};
use crate::scratch::Scratch;

/// The end of each bot here: it flies straight ahead, calling `think` for each answer.
pub(crate) const FLY: &str = r#"
import json, sys
for message in map(json.loads, sys.stdin):
    if message["type"] == "tick":
        globals().get("think", lambda: None)()
        print(json.dumps({"tick": message["tick"], "thrust": [1, 0]}), flush=True)
"#;

/// Logs which of the things in `targets.json` it could do.
const PROBE: &str = r#"
import json, os, socket, sys
targets = json.load(open("targets.json"))
def can(attempt):
    try:
        attempt()
        return True
    except (OSError, KeyError):
        return False
print(json.dumps({
    "read the roster": can(lambda: open(targets["folder"] + "people.csv")),
    "read a rival": can(lambda: open("rival.py")),
    "change itself": can(lambda: open("probe.py", "a")),
    "see the test": can(lambda: os.stat(f"/proc/{targets['process']}")),
    "read the environment": can(lambda: os.environ["LATEHOME_DIR"]),
    "call a port": can(lambda: socket.create_connection(("127.0.0.1", targets["port"]))),
    "call a socket": can(lambda: socket.socket(socket.AF_UNIX).connect("\0" + targets["folder"])),
}), file=sys.stderr, flush=True)
"#;

/// Logs how many processes it could start, of 12.
const FORKER: &str = r#"
import os, sys, time
started = 0
try:
    while started < 12:
        if os.fork() == 0:
            time.sleep(100)
            os._exit(0)
        started += 1
except OSError:
    pass
print(started, file=sys.stderr, flush=True)
if started == 12:
    time.sleep(100)
"#;

/// Has four processes that each fill as many MiB as it is told, and waits to be caught.
const HOGS: &str = r#"
import os, sys, time
os.fork(), os.fork()
held = b"x" * (int(sys.argv[1]) << 20)
time.sleep(100)
"#;

/// Its three processes share 40 MiB, which counts once.
const SHARER: &str = r#"
import os, time
held = b"x" * (40 << 20)
for _ in range(2):
    if os.fork() == 0:
        time.sleep(100)
        os._exit(0)
time.sleep(1)
"#;

/// Leaves a process in a session of its own, named after its first argument. Then it hangs or exits.
pub(crate) const LINGERER: &str = r#"
import subprocess, sys, time
subprocess.Popen([sys.argv[1] + "-child", "1000"], executable="sleep", start_new_session=True,
                 stdout=subprocess.DEVNULL)
print("started", file=sys.stderr, flush=True)
if sys.argv[2] == "hang":
    time.sleep(1000)
"#;

/// Whether any process has `mark` in its command line.
pub(crate) fn running(mark: &str) -> bool {
    let lines = fs::read_dir("/proc").unwrap().flatten().map(|each| each.path().join("cmdline"));
    lines.flat_map(fs::read).any(|line| String::from_utf8_lossy(&line).contains(mark))
}

/// Who runs the server.
#[derive(Clone, Copy, Debug)]
enum User {
    Tester,
    /// Only a test that is run by root can become this one.
    Ordinary,
}

impl User {
    fn all() -> Vec<Self> {
        let is_root = fs::metadata("/proc/self").unwrap().uid() == 0;
        [Self::Tester].into_iter().chain(is_root.then_some(Self::Ordinary)).collect()
    }

    fn server(self, scratch: &Scratch, arguments: &str) -> Command {
        const ORDINARY: u32 = 54_321;
        let Self::Ordinary = self else { return scratch.server(arguments) };
        let copy = r#"ln "$0" server || cp "$0" server"#;
        let mut shell = scratch.command("sh", "-c");
        Process::start(shell.args([copy, env!("CARGO_BIN_EXE_server")])).finish().assert(0, &[]);
        chown(scratch.path(""), Some(ORDINARY), None).unwrap();
        let mut server = scratch.command("./server", arguments);
        server.uid(ORDINARY).gid(ORDINARY).env("PATH", "/usr/bin:/bin");
        server
    }

    /// Flies the tournament, and gives its one race.
    fn race(self, scratch: &Scratch) -> Value {
        let mut server = self.server(scratch, &format!("{RUN} --bind 127.0.0.1:0 --until-done"));
        Process::start(&mut server).finish().assert(0, &[]);
        export(scratch, "data")["races"][0].take()
    }
}

/// A final under `limits` for `people`, and a Python bot for each name, arguments and source.
fn final_of(people: &[&str], limits: &str, bots: &[(&str, &str, &str)]) -> Scratch {
    let entries = bots.iter().map(|(name, arguments, _)| {
        entered(name, &format!("/usr/bin/python3 {name}.py {arguments}"))
    });
    let scratch =
        planned(people, &format!("[limits]\n{limits}\n{}{FINAL}", String::from_iter(entries)));
    for (name, _, source) in bots {
        scratch.write(&format!("{name}.py"), format!("{source}\n{FLY}"));
    }
    scratch
}

/// All that the bots of the first race logged, sorted.
pub(crate) fn logs(scratch: &Scratch) -> Vec<String> {
    let paths = (0..8).map(|ship| scratch.path(&format!("data/replays/0001-{ship}.log")));
    let mut logs = Vec::from_iter(paths.flat_map(fs::read_to_string));
    logs.sort();
    logs
}

#[track_caller]
pub(crate) fn assert_fault(race: &Value, name: &str, words: &str) {
    assert!(fault_of(race, name).as_str().is_some_and(|why| why.contains(words)), "{name}: {race}");
}

/// Sets out what [`PROBE`] looks for. The listeners last as long as what this gives.
fn set_targets(scratch: &Scratch) -> (TcpListener, UnixListener) {
    let (port, folder) = (TcpListener::bind("127.0.0.1:0").unwrap(), scratch.path(""));
    let name = SocketAddr::from_abstract_name(folder.to_str().unwrap()).unwrap();
    let number = port.local_addr().unwrap().port();
    // A sandbox has low ids of its own, but not this thread of this process.
    let thread = fs::read_link("/proc/thread-self").unwrap();
    let targets = json!({ "folder": folder, "port": number, "process": thread });
    scratch.write("targets.json", targets.to_string());
    (port, UnixListener::bind_addr(&name).unwrap())
}

#[track_caller]
fn assert_probe_could(scratch: &Scratch, could: bool) {
    let log = eventually(|| logs(scratch).pop());
    let found: serde_json::Map<_, _> = serde_json::from_str(&log).expect(&log);
    assert!(found.len() == 7 && found.values().all(|each| each == could), "{found:?}");
}

#[test]
fn in_the_sandbox_a_bot_reaches_nothing_of_what_it_reaches_outside() {
    let inside = User::all().into_iter().map(|user| (user, true));
    for (user, sandbox) in inside.chain([(User::Tester, false)]) {
        let bots = [("probe", "targets.json", PROBE), ("rival", "", "")];
        let scratch = final_of(&[], &format!("sandbox = {sandbox}"), &bots);
        let _listeners = set_targets(&scratch);
        assert_eq!(fault_of(&user.race(&scratch), "probe"), &Value::Null);
        assert_probe_could(&scratch, !sandbox);
    }
}

#[test]
fn each_sandbox_has_its_own_count_of_processes_whoever_runs_the_server() {
    for user in User::all() {
        let bots = [("one", "", FORKER), ("other", "", FORKER)];
        let scratch = final_of(&[], "sandbox = true\nprocesses = 5", &bots);
        user.race(&scratch);
        assert_eq!(logs(&scratch), ["4\n", "4\n"], "{user:?}");

        let race = user.race(&final_of(&[], "processes = 5", &bots[..1]));
        assert_fault(&race, "one", "it ran more than its 5 processes");
    }
}

#[test]
fn memory_is_capped_for_each_process_and_for_all_together_whoever_runs_the_server() {
    for (user, sandbox) in User::all().into_iter().flat_map(|user| [(user, true), (user, false)]) {
        let bots = [("large", "100", HOGS), ("many", "30", HOGS), ("sharer", "", SHARER)];
        let scratch = final_of(&[], &format!("sandbox = {sandbox}\nmemory_mib = 80"), &bots);
        let race = user.race(&scratch);
        assert_fault(&race, "large", "it ran out of memory: `memory_mib` is 80");
        assert!(logs(&scratch)[0].contains("MemoryError"));
        assert_fault(&race, "many", "it used more than its 80 MiB");
        assert_eq!(fault_of(&race, "sharer"), &Value::Null);
    }
}

#[test]
fn a_bot_is_kept_to_its_memory_while_the_race_waits_for_a_rival() {
    // It gives its first answer unasked, and its rival waits for it to let go of the pipe.
    let answer = r#"print('{"tick":0,"thrust":[1,0]}', flush=True)"#;
    let early = format!("pipe = open('pipe', 'w')\n{answer}\n{HOGS}");
    let bots = [("early", "30", &*early), ("slow", "", "open('pipe').read()")];
    let scratch = final_of(&[], "memory_mib = 80", &bots);
    Process::start(&mut scratch.command("mkfifo", "pipe")).finish().assert(0, &[]);
    let race = User::Tester.race(&scratch);
    assert_eq!(fault_of(&race, "slow"), &Value::Null);
    assert_fault(&race, "early", "retired at tick 0: it used more than its 80 MiB");
}

#[test]
fn thinking_time_runs_out_for_a_bot_that_sleeps_or_works_and_not_for_their_rival() {
    let sleeper = "import time\ndef think(): time.sleep(0.5)";
    let worker = "import time\ndef think():\n  until = time.process_time() + 0.5\n  while time.process_time() < until: pass";
    let bots = [("sleeper", "", sleeper), ("worker", "", worker), ("quick", "", "")];
    let race = User::Tester.race(&final_of(&[], "sandbox = true\nseconds = 1.5", &bots));
    assert_fault(&race, "sleeper", "it used up its 1.5 s of thinking");
    assert_fault(&race, "worker", "it used up its 1.5 s of thinking");
    assert_eq!(fault_of(&race, "quick"), &Value::Null);
}

#[test]
fn a_live_race_has_the_same_sandbox_and_caps() {
    let bots = [("probe", "targets.json", PROBE), ("rival", "30", HOGS)];
    let scratch = final_of(&["Ann"], "sandbox = true\nmemory_mib = 80", &bots);
    let _listeners = set_targets(&scratch);
    let event = Event::open(&scratch);
    let _ann = event.check_in("Ann", "forward");
    event.admin("start");
    assert_fault(&event.server.event("results"), "rival", "it used more than its 80 MiB");
    assert_probe_could(&scratch, false);
}

#[test]
fn nothing_in_a_sandbox_outlives_its_race_or_a_killed_server() {
    for (user, then) in User::all().into_iter().flat_map(|user| [(user, "fly"), (user, "hang")]) {
        let unique = Scratch::new();
        let mark = unique.path("lingerer").display().to_string();
        let bots = [("lingerer", &*format!("{mark} {then}"), LINGERER)];
        let scratch = final_of(&[], "sandbox = true", &bots);
        let mut server = user.server(&scratch, &format!("{RUN} --bind 127.0.0.1:0"));
        let server = Process::start(server.env("TMPDIR", scratch.path("")));
        if then == "fly" {
            server.event("results");
            assert!(logs(&scratch) == ["started\n"] && !running(&mark));
        } else {
            eventually(|| running(&format!("{mark}-child")).then_some(()));
            server.kill();
            eventually(|| (!running(&mark)).then_some(()));
        }
    }
}

#[test]
fn a_trial_is_in_the_sandbox_too() {
    let scratch = final_of(&[], "sandbox = true", &[("nosy", "", "open('people.csv')")]);
    let words =
        ["the bot nosy", "FileNotFoundError", "only the files and folders that its command"];
    scratch.run("tournament check cup.toml").assert(2, &words);
}

#[test]
fn a_sandbox_that_cannot_be_had_or_would_show_the_tournament_is_refused_with_the_reason() {
    let scratch = final_of(&[], "sandbox = true", &[("bot", "", "")]);
    let run = format!("{RUN} --bind 127.0.0.1:0");
    for arguments in ["tournament check cup.toml", &run] {
        Process::start(scratch.server(arguments).env("PATH", "/nowhere"))
            .finish()
            .assert(1, &["can't keep bots to the file's [limits]", "install bubblewrap"]);
        let forbidding = "--unshare-user --uid 1000 --disable-userns --dev-bind / /";
        let mut server = scratch.command("bwrap", forbidding);
        Process::start(server.arg(env!("CARGO_BIN_EXE_server")).args(arguments.split(' ')))
            .finish()
            .assert(1, &["the sandbox didn't start, saying: bwrap: "]);
    }
    assert!(!scratch.path("data").exists());
    // Nothing can be made there, even if the check were to let it through.
    scratch
        .run(&run.replace("--data data", "--data /usr/bin/env/data"))
        .assert(2, &["the sandbox shows every bot /usr"]);
}

#[test]
fn every_fault_in_the_limits_is_named() {
    let limits = "sandbox = 'yes'\nmemory_mib = 1\nprocesses = 0\nseconds = nan\nmemory = 5";
    let words = [
        "`sandbox`",
        "`memory_mib` must be a whole number from 16",
        "`processes` must be",
        "`seconds` must be over 0",
        "unknown key `memory`",
    ];
    final_of(&[], limits, &[("bot", "", "")]).run("tournament check cup.toml").assert(2, &words);
}
