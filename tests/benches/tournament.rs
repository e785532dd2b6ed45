//! What a large tournament costs: the figures in `docs/figures.md`. It reads `/proc`, so it needs Linux.
//!
//! `cargo bench -p latehome-tests --bench tournament -- [rehearsal | storm]`

use std::path::Path;
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use latehome::platform::native::link::{self, Client, Destination, DeviceKey, Trust};
use latehome::session::{Profile, SessionEvent};
use latehome_formats::to_toml;
use latehome_server::runtime::tournament::{TournamentOptions, TournamentServer};
use latehome_tests::figures::{Verdicts, arguments, quantile, run_parts};
use latehome_tests::maps::dash;
use latehome_tests::process::{Process, eventually};
use latehome_tests::{http, meter};
use serde_json::Value;
use tempfile::TempDir;

const CONNECTED: usize = 400;
const SCOREBOARDS: usize = 200;

/// A folder with `cup.toml`, for heats of eight with these further `keys`, and a final of their winners.
fn planned(entrants: usize, keys: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let roster = String::from_iter((0..entrants).map(|number| format!("\nPilot {number}")));
    let cup = format!(
        "format = 1\nname = 'Open'\nroster = 'roster.csv'\nseed = 1\nnotice = 0\n\
         [[stage]]\nkind = 'heats'\nsize = 8\nadvance = 1\n{keys}\n[[stage]]\nkind = 'final'"
    );
    std::fs::write(folder.path().join("roster.csv"), format!("name{roster}")).unwrap();
    std::fs::write(folder.path().join("cup.toml"), cup).unwrap();
    folder
}

fn server(folder: &Path, arguments: &str) -> Process {
    Process::start(
        Command::new(env!("CARGO_BIN_EXE_server")).current_dir(folder).args(arguments.split(' ')),
    )
}

/// The seconds and the MiB that a rehearsal takes, and the seconds to resume it with its final to fly.
fn rehearse(entrants: usize) -> [f64; 3] {
    let (folder, copy) = (planned(entrants, ""), TempDir::new().unwrap());
    let run = |data: &Path| {
        server(
            folder.path(),
            &format!(
                "tournament run cup.toml --rehearse --json --http 127.0.0.1:0 --data {}",
                data.display()
            ),
        )
    };
    let (began, data) = (Instant::now(), folder.path().join("data"));
    let rehearsal = run(&data);
    (0..entrants.div_ceil(8)).for_each(|_| drop(rehearsal.event("results")));
    std::fs::copy(data.join("tournament.db"), copy.path().join("tournament.db")).unwrap();
    let mut memory = 0.0;
    eventually(|| {
        meter::try_memory(&rehearsal, "VmHWM").map(|most| memory = most).is_none().then_some(())
    });
    let seconds = began.elapsed().as_secs_f64();
    rehearsal.finish().assert(0, &[]);

    let began = Instant::now();
    run(copy.path()).event("listening");
    [seconds, memory, began.elapsed().as_secs_f64()]
}

fn rehearsal(verdicts: &mut Verdicts) {
    let ([small, small_memory, _], [seconds, memory, resume]) = (rehearse(100), rehearse(1000));
    println!("       100 entrants: {small:.1} s, {small_memory:.1} MiB");
    verdicts.at_most("1,000 entrants: seconds", seconds, 300.0);
    verdicts.at_most("1,000 entrants: MiB", memory, 200.0);
    verdicts.at_most(
        "seconds for each entrant, as a ratio to those at 100",
        seconds / small / 10.0,
        1.25,
    );
    verdicts.at_most("seconds to resume", resume, 2.0);
}

/// Dials with every code at the same instant, and prints when all are in.
fn swarm(address: &str, codes: &[&str]) {
    static WELCOMED: AtomicUsize = AtomicUsize::new(0);
    let destination =
        Destination::new(address.parse().unwrap(), Trust::new(None, false), DeviceKey::temporary());
    link::runtime().unwrap().block_on(async {
        for code in codes {
            let client = Client::new(Profile::person(code).knowing(None, code.parse().ok()));
            tokio::spawn(client.run(destination.clone(), |event| {
                if matches!(event, SessionEvent::Welcomed(_))
                    && WELCOMED.fetch_add(1, Ordering::Relaxed) + 1 == CONNECTED
                {
                    println!("all in");
                }
            }));
        }
        std::future::pending().await
    })
}

/// Opens many scoreboards. Each loads the page, and then asks for its parts every second, as a browser does.
fn scoreboards(url: &str) {
    thread::scope(|scope| {
        for _ in 0..SCOREBOARDS {
            scope.spawn(|| {
                for paths in [["/", "/style.css", "/live.js"]]
                    .into_iter()
                    .chain(std::iter::repeat(["/part/now", "/part/front", "/part/table"]))
                {
                    assert!(paths.iter().all(|path| http::request("GET", url, path).0 == 200));
                    thread::sleep(Duration::from_secs(1));
                }
            });
        }
    });
}

fn storm(verdicts: &mut Verdicts) {
    let folder = planned(CONNECTED, "map = 'long.toml'");
    std::fs::write(folder.path().join("long.toml"), to_toml(&dash(1e6))).unwrap();
    let (file, data) = (folder.path().join("cup.toml"), folder.path().join("data"));
    let options = TournamentOptions {
        file,
        data,
        bind: "127.0.0.1:0".parse().ok(),
        no_discovery: true,
        ..TournamentOptions::default()
    };
    let director = TournamentServer::open(&options).unwrap();
    let (address, lateness) =
        director.service.as_ref().map(|live| (live.address, live.lateness.clone())).unwrap();
    let director = thread::spawn(|| director.run());
    let admin = |order: &str| -> Value {
        server(folder.path(), &format!("admin --data data --json {order}"))
            .finish()
            .json()
            .remove(0)
    };
    let entrants = admin("entrants")["entrants"].take();
    let codes = Vec::from_iter(
        entrants.as_array().unwrap().iter().map(|each| each["code"].as_str().unwrap()),
    );
    // Clients would be on other machines, so here they give way to the server.
    let client = |arguments: &[&str]| {
        Process::start(Command::new("nice").arg(std::env::current_exe().unwrap()).args(arguments))
    };
    let dial = || {
        Some(client(&[&["swarm", &address.to_string()], &codes[..]].concat()))
            .inspect(|swarm| drop(swarm.line()))
    };

    let first = dial();
    admin("start");
    thread::sleep(Duration::from_secs(8));
    lateness.take();
    thread::sleep(Duration::from_secs(10));
    let calm = lateness.take();
    let browsers = client(&["scoreboards", &format!("http://{address}/")]);
    drop(first);
    let began = Instant::now();
    let _second = dial();
    let back = began.elapsed();
    thread::sleep(Duration::from_secs(5).saturating_sub(back));
    let stormy = lateness.take();
    let status = admin("status");
    assert_eq!(
        (&status["checked_in"], &status["flying"][0]["race"]),
        (&CONNECTED.into(), &1.into())
    );
    assert_eq!(browsers.kill().stderr, "", "every page was served");
    latehome_bots::stop_all();
    director.join().unwrap().unwrap();

    let [calm, most, worst] = [(&calm, 0.99), (&stormy, 0.99), (&stormy, 1.0)]
        .map(|(ticks, share)| quantile(ticks.clone(), share));
    println!(
        "       all {CONNECTED} were back in {:.1} s; before that, the 99th percentile was {calm:.2} ms",
        back.as_secs_f64()
    );
    verdicts.at_most(
        &format!(
            "ms late that ticks start meanwhile ({:.1} times as late), 99th percentile",
            most / calm
        ),
        most,
        5.0,
    );
    verdicts.at_most("and at worst, where a tick is 20", worst, 20.0);
}

fn main() -> ExitCode {
    match &Vec::from_iter(arguments().iter().map(String::as_str))[..] {
        ["swarm", address, codes @ ..] => swarm(address, codes),
        ["scoreboards", url] => scoreboards(url),
        _ => return run_parts(&[("rehearsal", &rehearsal), ("storm", &storm)]),
    }
    ExitCode::SUCCESS
}
