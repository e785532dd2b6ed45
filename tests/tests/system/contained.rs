//! Bots from a `bots` folder, which may be anyone's: what they get by default, and what is said of them.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use latehome_tests::process::{Ended, Process};
use serde_json::{Value, json};

use crate::bot_faults::{FINAL, entered};
use crate::event::{column, export, planned};
use crate::limits::{FLY, assert_fault, logs};
use crate::scratch::{Scratch, kept};

const CHECK: &str = "tournament check cup.toml";
const REHEARSE: &str = "tournament run cup.toml --data data --rehearse";

/// Logs what it could do with the files of the scratch in its first argument, and its caps.
const NOSY: &str = r#"
import glob, json, resource, sys
def can(pattern, mode):
    try:
        return bool([open(path, mode) for path in glob.glob(sys.argv[1] + pattern)])
    except OSError:
        return False
print(json.dumps({
    "read the database": can("data/tournament.db", "rb"),
    "read a rival": can("bots/Rival/bot.py", "r"),
    "change a running copy": can("data/bot-copies/*/bot.py", "a"),
    "bytes": resource.getrlimit(resource.RLIMIT_DATA)[0],
    "processes": resource.getrlimit(resource.RLIMIT_NPROC)[0],
}), file=sys.stderr, flush=True)
"#;

/// A final for the `bots` folder, in a file that has `keys` too.
fn cup(keys: &str) -> Scratch {
    let scratch = planned(&[], &format!("bots = 'bots'\n{keys}\n{FINAL}"));
    fs::create_dir(scratch.path("bots")).unwrap();
    scratch
}

/// Enters the bot `name`, from a folder of that name which has one `file`.
fn submit(scratch: &Scratch, name: &str, command: &str, (file, text): (&str, &str)) {
    fs::create_dir_all(scratch.path(&format!("bots/{name}"))).unwrap();
    let manifest = format!("format = 1\nname = '{name}'\ncommand = '{command}'");
    scratch.write(&format!("bots/{name}/bot.toml"), manifest);
    scratch.script(&format!("bots/{name}/{file}"), text);
}

/// Enters a Python bot that runs `source`, and then flies straight ahead.
fn submit_python(scratch: &Scratch, name: &str, source: &str) {
    let command = format!("/usr/bin/python3 bot.py {}", scratch.path("").display());
    submit(scratch, name, &command, ("bot.py", &format!("{source}\n{FLY}")));
}

fn race(scratch: &Scratch) -> Value {
    scratch.run(REHEARSE).assert(0, &[]);
    export(scratch, "data")["races"][0].take()
}

/// What [`NOSY`] finds in a tournament with `keys`.
fn findings(keys: &str) -> Value {
    let scratch = cup(keys);
    submit_python(&scratch, "Nosy", NOSY);
    submit_python(&scratch, "Rival", "");
    race(&scratch);
    serde_json::from_str(&logs(&scratch).concat()).unwrap()
}

#[test]
fn bots_from_a_folder_are_contained_unless_the_file_says_otherwise() {
    // The sandbox's own first process counts towards the kernel's cap.
    let contained = |mib: u64, processes: u64| {
        json!({
            "read the database": false, "read a rival": false, "change a running copy": false,
            "bytes": mib << 20, "processes": processes + 1,
        })
    };
    assert_eq!(findings(""), contained(1024, 256));
    assert_eq!(findings("[limits]\nsandbox = true\nprocesses = 9"), contained(1024, 9));
    assert_eq!(findings("[limits]\nmemory_mib = 2000\nseconds = 20"), contained(2000, 256));

    let unprotected = findings("[limits]\nsandbox = false");
    for deed in ["read the database", "read a rival", "change a running copy"] {
        assert_eq!(unprotected[deed], true, "{deed}");
    }
    assert_eq!(unprotected["bytes"], -1);
}

#[test]
fn the_organisers_own_bot_is_not_put_in_the_sandbox_with_those_from_the_folder() {
    let scratch = cup(&entered("House", "/usr/bin/python3 house.py"));
    scratch.write("house.py", format!("open('people.csv')\n{FLY}"));
    submit_python(&scratch, "Guest", "");
    assert_eq!(column(&race(&scratch)["results"], "fault"), "null null");
}

/// The server as an ordinary user, on a machine whose `/etc` is the scratch's `etc`.
fn run_with_own_etc(scratch: &Scratch, arguments: &str) -> Ended {
    let machine = "--unshare-user --uid 1000 --dev-bind / / --bind etc /etc";
    let mut server = scratch.command("bwrap", machine);
    Process::start(server.arg(env!("CARGO_BIN_EXE_server")).args(arguments.split(' '))).finish()
}

#[test]
fn the_example_units_league_runs_from_etc_and_a_bot_sees_only_the_languages_settings_there() {
    let unit = fs::read_to_string(kept("examples/tournament/latehome-tournament.service")).unwrap();
    let file = unit.split_whitespace().find(|word| word.ends_with(".toml")).unwrap();
    assert_eq!(file, "/etc/latehome/cup.toml");

    let scratch = cup("");
    submit(&scratch, "Lister", "sh list.sh", ("list.sh", "echo /etc/* >&2"));
    for folder in ["latehome", "java-99-openjdk", "javascript-common", "ssh"] {
        fs::create_dir_all(scratch.path("etc").join(folder)).unwrap();
    }
    for name in ["cup.toml", "map.toml", "bots"] {
        fs::rename(scratch.path(name), scratch.path("etc/latehome").join(name)).unwrap();
    }
    scratch.write("etc/pip.conf", "password");
    scratch.write("etc/ld.so.conf", "");
    run_with_own_etc(&scratch, &REHEARSE.replace("cup.toml", file)).assert(0, &[]);
    assert_eq!(logs(&scratch), ["/etc/java-99-openjdk /etc/ld.so.conf\n"]);
}

#[test]
fn where_there_can_be_no_sandbox_no_bot_runs_and_the_remedy_is_given() {
    let scratch = cup("");
    submit(&scratch, "Ann", "/bin/sh run.sh", ("run.sh", ""));
    fs::create_dir(scratch.path("bin")).unwrap();
    // Root runs bubblewrap as `nobody`.
    Process::start(&mut scratch.command("chmod", "755 . bin")).finish().assert(0, &[]);
    let refused = |remedy: &str| {
        for arguments in [CHECK, REHEARSE] {
            let mut server = scratch.server(arguments);
            let words =
                ["can't run the bots in the `bots` folder safely", remedy, "sandbox = false"];
            Process::start(server.env("PATH", scratch.path("bin"))).finish().assert(1, &words);
        }
    };
    refused("apt-get install bubblewrap");
    for (complaint, remedy) in [
        ("setting up uid map: Permission denied", "/etc/apparmor.d/bwrap"),
        ("loopback: Failed RTM_NEWADDR: Operation not permitted", "Ubuntu 24.04"),
        ("Unknown option --disable-userns", "bubblewrap 0.8"),
        ("Can't mkdir parents for /tmp: Function not implemented", "`DynamicUser`"),
        ("No permissions to create new namespace", "user.max_user_namespaces"),
    ] {
        scratch.script("bin/bwrap", &format!("#!/bin/sh\necho \"bwrap: {complaint}\" >&2; exit 1"));
        refused(remedy);
    }
    assert!(!scratch.path("data").exists());
}

#[test]
fn nothing_that_a_bot_writes_is_in_its_fault_or_in_what_its_rivals_are_told() {
    let scratch = cup("");
    for (name, line) in [
        ("Text", "SECRET"),
        ("Field", r#"{"tick":0,"thrust":"SECRET"}"#),
        ("Number", r#"{"tick":31415926,"thrust":[0,0]}"#),
    ] {
        submit(&scratch, name, "cat line", ("line", line));
    }
    submit(&scratch, "Crash", "sh run.sh", ("run.sh", "echo SECRET MemoryError >&2"));
    let listener =
        "import atexit, sys\natexit.register(lambda: print('Told', message, file=sys.stderr))";
    submit_python(&scratch, "Rival", listener);
    let race = race(&scratch);
    let (told, own): (Vec<_>, Vec<_>) =
        logs(&scratch).into_iter().partition(|log| log.starts_with("Told"));
    assert_fault(&race, "Field", "line 1 of its output isn't the answer that was due");
    assert!(told[0].contains("isn't the answer"), "{told:?}");
    let is_quoted = |text: &String| text.contains("SECRET") || text.contains("31415926");
    assert!(!is_quoted(&race.to_string()) && !is_quoted(&told[0]), "{race} {told:?}");
    assert!(own.len() == 4 && own.iter().all(is_quoted), "{own:?}");
}

#[test]
fn a_bot_that_dies_of_a_limit_or_of_its_line_endings_is_told_so_and_one_with_a_typo_is_not() {
    // Java writes such a report to standard output, and Go ends with a stack that names no cause.
    let like_java = "print('#\\n# There is insufficient memory for the Java Runtime'); exit(1)";
    let like_go = "import sys; sys.exit('fatal error: out of memory\\n\\truntime/asm_amd64.s:349')";
    let scratch = cup("[limits]\nmemory_mib = 64\nprocesses = 3");
    submit_python(&scratch, "Java", like_java);
    submit_python(&scratch, "Go", like_go);
    submit_python(&scratch, "Hog", "b'x' * (100 << 20)");
    submit_python(&scratch, "Forker", "import os\nfor _ in range(4): os.fork() or os._exit(0)");
    submit_python(&scratch, "Typo", "pirnt()\r");
    submit(&scratch, "Dos", "./run.sh", ("run.sh", "#!/bin/sh\r\nexec cat\r\n"));
    submit(&scratch, "Env", "./run.py", ("run.py", "#!/usr/bin/env python3\r\ninput()\r\n"));
    submit(&scratch, "Shell", "sh run.sh", ("run.sh", "exec cat\r\n"));
    submit(&scratch, "Lost", "./run", ("run", "#!/no/such/python\n"));
    let (checked, race) = (scratch.run(CHECK), race(&scratch));
    checked.assert(2, &[]);
    let said_of = |name: &str| {
        let mut lines = checked.stderr.lines();
        lines.find(|line| line.contains(&format!("the bot {name}:"))).expect(&checked.stderr)
    };
    for (names, cause) in [
        (&["Java", "Go", "Hog"][..], "it ran out of memory: `memory_mib` is 64"),
        (&["Forker"], "it was refused a process or a thread: `processes` is 3"),
        (&["Dos", "Env", "Shell"], "Windows line endings"),
        (&["Lost"], "the interpreter that its `#!` line names is missing"),
    ] {
        for name in names {
            assert!(said_of(name).contains(cause), "{}", said_of(name));
            assert_fault(&race, name, cause);
        }
    }
    assert!(said_of("Typo").contains("NameError") && !said_of("Typo").contains("memory"));
    let typo = crate::bot_faults::fault_of(&race, "Typo");
    assert_eq!(typo, "retired at tick 0: it exited or closed its output, after 0 lines");
}

#[test]
fn check_finds_the_limit_at_which_a_bot_dies_or_hangs_in_silence() {
    let scratch = cup("[limits]\nmemory_mib = 32");
    submit_python(&scratch, "Mute", "try: b'x' * (40 << 20)\nexcept MemoryError: exit()");
    submit_python(&scratch, "Stuck", "import time\ntry: b'x' * (40 << 20)\nexcept: time.sleep(99)");
    let words = [
        "exits before its first answer, because `memory_mib` is too low for it",
        "Stuck would be retired: it gave no answer in 3 s, but did with a higher `memory_mib`",
    ];
    scratch.run(CHECK).assert(2, &words);
}

#[test]
fn folders_whose_names_print_alike_are_different_bots_and_look_alike_bots_get_a_warning() {
    let scratch = cup("");
    let folders: [&[u8]; 4] = [b"caf\xe9", b"caf\xe8", b"ann", "ann\u{200b}".as_bytes()];
    for (name, folder) in ["Ace", "\u{410}ce", "Bo", "Cy"].into_iter().zip(folders) {
        submit_python(&scratch, name, "open(b'data\\xff')");
        let home = scratch.path("bots").join(OsStr::from_bytes(folder));
        fs::rename(scratch.path(&format!("bots/{name}")), &home).unwrap();
        fs::write(home.join(OsStr::from_bytes(b"data\xff")), "").unwrap();
    }
    let warning = "the bot \"Ace\" looks much like \"\u{410}ce\"";
    scratch.run(CHECK).assert(0, &["warning: ", warning]);
    scratch.run(REHEARSE).assert(0, &[warning, r#"Ace is entered, from the folder "caf\xe9""#]);
    let race = export(&scratch, "data")["races"][0].take();
    assert_eq!(column(&race["results"], "fault"), "null null null null");
}

#[test]
fn a_link_in_place_of_a_bots_folder_is_refused_and_nothing_is_copied_through_it() {
    let scratch = cup("");
    submit_python(&scratch, "Ann", "");
    submit_python(&scratch, "Eve", "");
    fs::rename(scratch.path("bots/Eve"), scratch.path("private")).unwrap();
    std::os::unix::fs::symlink("../private", scratch.path("bots/Eve")).unwrap();
    scratch.run(CHECK).assert(2, &["Eve: it is a link"]);
    assert_eq!(column(&race(&scratch)["results"], "name"), "Ann");
    assert_eq!(fs::read_dir(scratch.path("data/bot-copies")).unwrap().count(), 1);
}
