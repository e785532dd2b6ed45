//! What bots that are programs cost: the figures in `docs/figures.md`. It reads `/proc`, so it needs Linux.
//!
//! `cargo bench -p latehome-tests --bench bots -- [crowd | workers]`
//!
//! `LATEHOME_SERVER` names another build of the server to measure.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use latehome_tests::figures::{Verdicts, arguments, run_parts};
use latehome_tests::meter::Spent;
use latehome_tests::process::Process;
use tempfile::TempDir;

const CROWD: usize = 200;
const RACES: usize = 40;

/// The trivial bot, which is this same program: it reads each line, and thrusts towards +x. With a
/// `copy`, it writes there all that it heard.
fn trivial(copy: Option<&str>) {
    let mut copy = copy.map(|path| fs::File::create(path).unwrap());
    let (mut input, mut line) = (BufReader::with_capacity(64 << 10, std::io::stdin()), Vec::new());
    let mut tick = 0;
    while input.read_until(b'\n', &mut line).unwrap() > 0 {
        if line.starts_with(br#"{"type":"tick""#) {
            println!(r#"{{"tick":{tick},"thrust":[1,0]}}"#);
            tick += 5;
        }
        if let Some(copy) = &mut copy {
            copy.write_all(&line).unwrap();
        }
        line.clear();
    }
}

/// Runs the server to its end, and gives what it spent and the most threads that it had.
fn measure(folder: &Path, arguments: &str, more: &[&str]) -> (Spent, usize) {
    let server = std::env::var("LATEHOME_SERVER");
    let mut command = Command::new(server.as_deref().unwrap_or(env!("CARGO_BIN_EXE_server")));
    let server = Process::start(command.current_dir(folder).args(arguments.split(' ')).args(more));
    let mut threads = 0;
    loop {
        threads = threads.max(fs::read_dir(format!("/proc/{}/task", server.id())).unwrap().count());
        let spent = Spent::by(server.id());
        if spent.has_ended {
            let ended = server.finish();
            assert!(ended.status == Some(0) && !ended.stderr.contains("retired"), "{ended:?}");
            return (spent, threads);
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
}

/// A folder with this program in it, as `bot`.
fn with_bot() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::copy(std::env::current_exe().unwrap(), folder.path().join("bot")).unwrap();
    folder
}

/// The baseline: sends each of `lines` to each bot of a crowd and reads the answers, with blocking
/// pipes, and no race. Gives the seconds of processor time, the bots' included.
fn bare_pipes(folder: &Path, lines: &str) -> f64 {
    let before = Spent::by(std::process::id());
    let start = |_| {
        let mut bot = Command::new(folder.join("bot"));
        let mut bot =
            bot.arg("trivial").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        (bot.stdin.take().unwrap(), BufReader::new(bot.stdout.take().unwrap()), bot)
    };
    let mut bots = Vec::from_iter((0..CROWD).map(start));
    for line in lines.split_inclusive('\n') {
        for (input, output, _) in &mut bots {
            input.write_all(line.as_bytes()).unwrap();
            if line.starts_with(r#"{"type":"tick""#) {
                output.skip_until(b'\n').unwrap();
            }
        }
    }
    for (input, _, mut bot) in bots {
        drop(input);
        bot.wait().unwrap();
    }
    Spent::by(std::process::id()).total() - before.total()
}

fn crowd(verdicts: &mut Verdicts) {
    let folder = with_bot();
    let mut commands = ["--command", "./bot trivial"].repeat(CROWD);
    commands[1] = "./bot trivial heard";
    let began = Instant::now();
    let (spent, threads) = measure(folder.path(), "simulate --seed 1", &commands);
    let (seconds, heard) = (began.elapsed().as_secs_f64(), folder.path().join("heard"));
    let heard = fs::read_to_string(heard).unwrap();
    let bare = bare_pipes(folder.path(), &heard);
    println!(
        "       {CROWD} bots, each sent {:.1} MB in {} lines: {seconds:.1} s, with {:.1} s of CPU in \
         the server and {:.1} in the bots; bare pipes take {bare:.1}",
        heard.len() as f64 / 1e6,
        heard.lines().count(),
        spent.own,
        spent.children,
    );
    verdicts.at_most("CPU, as a ratio to bare pipes", spent.total() / bare, 1.5);
    let cores = std::thread::available_parallelism().unwrap().get();
    verdicts.at_most(
        "threads, besides one for each core",
        threads.saturating_sub(cores) as f64,
        8.0,
    );
}

fn workers(verdicts: &mut Verdicts) {
    // A shell script, which is small to send.
    const BOT: &str = r#"stdbuf -oL cut -d, -f2 | sed -un 's/^"tick":.*/{&,"thrust":[1,0]}/p'"#;
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("bot.sh"), BOT).unwrap();
    let entry = |number| format!("[[bot]]\nname = 'b{number}'\ncommand = 'sh bot.sh weights'\n");
    let (bots, stage) = (String::from_iter((0..8).map(entry)), "[[stage]]\nkind = 'qualifying'");
    let cost = |data: &str, limits: &str, more: &[&str]| {
        let cup =
            format!("format = 1\nname = 'B'\nseed = 1\n{limits}\n{bots}{stage}\nraces = {RACES}");
        fs::write(folder.path().join("cup.toml"), cup).unwrap();
        let run = "tournament run cup.toml --bind 127.0.0.1:0 --no-discovery --until-done --data";
        let (spent, _) = measure(folder.path(), &format!("{run} {data}"), more);
        let [own, all] = [spent.own, spent.total()].map(|seconds| seconds * 1000.0 / RACES as f64);
        println!("       a race of 8, {data}: {all:.0} ms of CPU, of which {own:.0} in the server");
        all
    };
    let limits = "[limits]\nsandbox = true\nmemory_mib = 512\nseconds = 20";
    let (plain, sandboxed) = (cost("plain", "", &[]), cost("sandboxed", limits, &[]));
    let away = cost("in-workers", limits, &["--launcher", "env"]);
    fs::write(folder.path().join("weights"), vec![0; 1 << 20]).unwrap();
    cost("in-workers-with-a-MiB-each", limits, &["--launcher", "env"]);
    println!("       the sandbox and limits add {:.1} ms for each bot", (sandboxed - plain) / 8.0);
    verdicts.at_most("CPU in workers, as a ratio to that without", away / sandboxed, 1.5);
}

fn main() -> ExitCode {
    match &Vec::from_iter(arguments().iter().map(String::as_str))[..] {
        ["trivial", copy @ ..] => trivial(copy.first().copied()),
        _ => return run_parts(&[("crowd", &crowd), ("workers", &workers)]),
    }
    ExitCode::SUCCESS
}
