//! How well a league rates its bots, and what a round costs: the figures in `docs/figures.md`. It
//! reads `/proc`, so it needs Linux.
//!
//! `cargo bench -p latehome-tests --bench league`

use std::fs;
use std::io::stdin;
use std::process::{Command, ExitCode};

use latehome_formats::to_toml;
use latehome_shared::random::Random;
use latehome_tests::figures::Verdicts;
use latehome_tests::maps::dash;
use latehome_tests::meter;
use latehome_tests::process::Process;
use serde_json::{Value, json};
use tempfile::TempDir;

/// The league's bots are this very program, which a sandbox wouldn't show them.
const UNPROTECTED: &str = "[limits]\nsandbox = false";
const SIZE: usize = 8;
/// How far a bot's form in one race strays from its skill, as a standard deviation. Skills run from
/// 0 to 1, so the worse of two bots that are 40 places apart in 200 wins one time in four.
const LUCK: f64 = 0.2;

/// A league that is running, of bots whose names are their true ranks, worst first.
struct League {
    server: Process,
    bots: usize,
    folder: TempDir,
}

/// Seconds of CPU, not counting the bots' own.
#[derive(Clone, Copy)]
struct Cost {
    /// The time on the thread that draws, rates, stores and shows. No number of workers can share this out.
    director: f64,
    server: f64,
}

/// This program as a bot. It holds one thrust, which its skill and its luck decide.
fn bot(skill: f64) {
    let mut random = Random::new(u64::from_le_bytes(latehome_net::secret::random()));
    let normal = (0..12).map(|_| random.between(-0.5, 0.5)).sum::<f64>();
    let thrust = 0.3 + 0.4 * (skill + LUCK * normal);
    for line in stdin().lines() {
        let message: Value = serde_json::from_str(&line.unwrap()).unwrap();
        if message["type"] == "tick" {
            println!("{}", json!({ "tick": message["tick"], "thrust": [thrust, 0] }));
        }
    }
}

fn server(folder: &TempDir, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_server"));
    command.current_dir(folder.path()).args(arguments.split(' '));
    command
}

impl League {
    fn start(bots: usize, rounds: usize) -> Self {
        let (folder, program) = (TempDir::new().unwrap(), std::env::current_exe().unwrap());
        let write = |name: &str, text: String| fs::write(folder.path().join(name), text).unwrap();
        for rank in 0..bots {
            let command = format!("'{}' bot {}", program.display(), rank as f64 / bots as f64);
            fs::create_dir_all(folder.path().join(format!("bots/{rank}"))).unwrap();
            write(
                &format!("bots/{rank}/bot.toml"),
                format!("format = 1\nname = '{rank}'\ncommand = {command:?}"),
            );
        }
        write("map.toml", to_toml(&dash(450.0)));
        let stage = format!("kind = 'ladder'\nsize = {SIZE}\nraces = {rounds}\nmap = 'map.toml'");
        write(
            "league.toml",
            format!("format = 1\nname = 'Term'\nbots = 'bots'\n{UNPROTECTED}\n[[stage]]\n{stage}"),
        );
        let line =
            "tournament run league.toml --data data --json --bind 127.0.0.1:0 --no-discovery";
        Self { server: Process::start(&mut server(&folder, line)), bots, folder }
    }

    fn cost_so_far(&self) -> Cost {
        let id = self.server.id();
        let main_thread = fs::read_to_string(format!("/proc/{id}/schedstat")).unwrap();
        let nanoseconds: f64 = main_thread.split(' ').next().unwrap().parse().unwrap();
        Cost { director: nanoseconds / 1e9, server: meter::Spent::by(id).own }
    }

    /// Waits for so many `rounds`, and gives what each cost for each bot.
    fn fly(&self, rounds: usize) -> Cost {
        let before = self.cost_so_far();
        for _ in 0..rounds * self.bots / SIZE {
            let race = self.server.event("results");
            assert!(
                race["results"].as_array().unwrap().iter().all(|row| row["fault"].is_null()),
                "{race}"
            );
        }
        let (after, count) = (self.cost_so_far(), (rounds * self.bots) as f64);
        Cost {
            director: (after.director - before.director) / count,
            server: (after.server - before.server) / count,
        }
    }

    /// Seconds of the director's CPU. A ruling has every rating worked out again.
    fn cost_of_a_ruling(&self) -> f64 {
        let before = self.cost_so_far();
        for order in ["withdraw 0", "rulings"] {
            Process::start(&mut server(&self.folder, &format!("admin --data data {order}")))
                .finish()
                .assert(0, &[]);
        }
        self.cost_so_far().director - before.director
    }

    /// Spearman's rank correlation between the final standings and the truth.
    fn rank_correlation(&self) -> f64 {
        let standings = self.server.event("finished")["standings"].take();
        let worst_first = standings.as_array().unwrap().iter().rev().enumerate();
        let errors = worst_first
            .map(|(rank, row)| rank as f64 - row["name"].as_str().unwrap().parse::<f64>().unwrap());
        let count = self.bots as f64;
        1.0 - 6.0 * errors.map(|error| error * error).sum::<f64>() / (count * (count * count - 1.0))
    }
}

fn compare(verdicts: &mut Verdicts, what: &str, cost: Cost, baseline: Cost) {
    for (whose, cost, baseline) in
        [("director", cost.director, baseline.director), ("server", cost.server, baseline.server)]
    {
        let what = format!(
            "the {whose}'s CPU for a bot's round {what} ({:.0} and {:.0} µs)",
            1e6 * cost,
            1e6 * baseline
        );
        verdicts.at_most(&what, cost / baseline, 1.25);
    }
}

fn main() -> ExitCode {
    if let [_, role, skill] = &Vec::from_iter(std::env::args())[..]
        && role == "bot"
    {
        bot(skill.parse().unwrap());
        return ExitCode::SUCCESS;
    }
    let (mut verdicts, small) = (Verdicts::default(), League::start(200, 50));
    small.fly(1);
    let at_first = meter::memory(&small.server, "VmRSS");
    let [early, _, late, _] = [15, 18, 15, 1].map(|rounds| small.fly(rounds));
    verdicts.at_least(
        "rank correlation of 200 bots after 50 races each",
        small.rank_correlation(),
        0.95,
    );
    compare(&mut verdicts, "late in the term, over early", late, early);
    let grown = meter::memory(&small.server, "VmHWM") - at_first;
    println!(
        "       memory grew by {:.2} KiB for each bot's round",
        grown * 1024.0 / (200.0 * 49.0)
    );
    println!("       a ruling then took the director {:.0} ms", 1000.0 * small.cost_of_a_ruling());
    drop(small);
    let large = League::start(2000, 4);
    let [_, crowded] = [1, 2].map(|rounds| large.fly(rounds));
    compare(&mut verdicts, "with 2,000 bots, over 200", crowded, early);
    drop(large);
    let vast = League::start(10_000, 2);
    let [_, round] = [1, 1].map(|rounds| vast.fly(rounds));
    println!(
        "       with 10,000 bots the director takes {:.1} ms for each race, and the server {:.0} MiB",
        1000.0 * round.director * SIZE as f64,
        meter::memory(&vast.server, "VmHWM")
    );
    verdicts.exit_code()
}
