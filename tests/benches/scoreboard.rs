//! How long each of the scoreboard's routes takes, and its export, for small and large events: the figures
//! in `docs/figures.md`.
//!
//! `cargo bench -p latehome-tests --bench scoreboard [-- tournament league]`

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;

use latehome_formats::to_toml;
use latehome_tests::figures::{Verdicts, quantile, run_parts};
use latehome_tests::http;
use latehome_tests::maps::dash;
use latehome_tests::process::Process;
use tempfile::TempDir;

/// What an open page asks for every second, and what a script that follows the races would.
const POLLS: &str = "/part/now /part/front /part/league /part/table /part/bracket /part/races /part/names \
                     /part/entrant-1 /part/race-1 /part/bot-1 /api/now /api/races?limit=10";
const PAGES: &str = "/ /entrants /standings /bracket /races /race/1 /race/1/paths /race/1/replay \
                     /api/standings /api/bracket /api/rulings";
/// These grow with the event, and no page asks for them.
const WHOLE: &str = "/api/races /api/tournament";
const REPEATS: usize = 21;

fn server(folder: &TempDir, arguments: &str) -> Process {
    let mut command = Command::new(env!("CARGO_BIN_EXE_server"));
    Process::start(command.current_dir(folder.path()).args(arguments.split(' ')))
}

/// A finished event of so many `bots`. Each of `stages` has the keys of one.
fn flown(bots: usize, stages: &[&str]) -> TempDir {
    let folder = TempDir::new().unwrap();
    let bots = (1..=bots).map(|name| format!("[[bot]]\nname = '{name}'\npilot = 'forward'\n"));
    let stages = stages.iter().map(|keys| format!("[[stage]]\nmap = 'map.toml'\n{keys}\n"));
    let file = format!("format = 1\nname = 'Cup'\n{}", String::from_iter(bots.chain(stages)));
    fs::write(folder.path().join("cup.toml"), file).unwrap();
    fs::write(folder.path().join("map.toml"), to_toml(&dash(450.0))).unwrap();
    let run = server(&folder, "tournament run cup.toml --data data --rehearse --json");
    while !run.line().contains(r#""event":"finished""#) {}
    run.finish().assert(0, &[]);
    folder
}

/// What `work` gives, and the milliseconds that it took.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    (work(), 1e3 * began.elapsed().as_secs_f64())
}

/// The files under `folder`, and their bytes.
fn size(folder: &Path) -> (u64, u64) {
    let Ok(entries) = fs::read_dir(folder) else { return (1, folder.metadata().unwrap().len()) };
    entries.map(|it| size(&it.unwrap().path())).fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1))
}

fn survey(verdicts: &mut Verdicts, what: &str, folder: &TempDir) {
    println!("{what}: kB, and ms the first time and after it");
    let shown = server(folder, "tournament show --data data");
    let url = shown.line();
    let measure = |path: &str| {
        let ask = || timed(|| http::request("GET", &url, path));
        let ((status, body), first) = ask();
        assert_eq!(status, 200, "{path}");
        let later = quantile((0..REPEATS).map(|_| ask().1), 0.5);
        println!("       {path:22}{:9.1}{first:9.1}{later:9.2}", body.len() as f64 / 1e3);
        (first, later)
    };
    let [polls, pages, _] =
        [POLLS, PAGES, WHOLE].map(|paths| Vec::from_iter(paths.split_whitespace().map(measure)));
    let slowest = quantile(polls.iter().chain(&pages).map(|(first, _)| *first), 1.0);
    verdicts.at_most("ms for the slowest page or part, the first time", slowest, 100.0);
    verdicts.at_most("ms for the dearest poll", quantile(polls.iter().map(|it| it.1), 1.0), 5.0);

    let export = || server(folder, "tournament export --data data --html site").finish();
    let [first, again] = [(); 2].map(|()| timed(|| export().assert(0, &[])).1 / 1e3);
    let (files, bytes) = size(&folder.path().join("site"));
    let megabytes = bytes as f64 / 1e6;
    println!(
        "       an export of {files} files and {megabytes:.1} MB took {first:.2} s, and {again:.2} s again"
    );
}

fn tournament(verdicts: &mut Verdicts) {
    for (bots, advance) in [(32, 8), (1024, 128)] {
        let heats = format!("kind = 'heats'\nraces = 2\nadvance = {}", 8 * advance / bots);
        let folder = flown(bots, &[&heats, "kind = 'bracket'\nbest_of = 3"]);
        survey(verdicts, &format!("A tournament of {bots}"), &folder);
    }
}

fn league(verdicts: &mut Verdicts) {
    for rounds in [30, 300] {
        let folder = flown(64, &[&format!("kind = 'ladder'\nraces = {rounds}")]);
        survey(verdicts, &format!("A league of 64, after {rounds} rounds"), &folder);
    }
}

fn main() -> ExitCode {
    run_parts(&[("tournament", &tournament), ("league", &league)])
}
