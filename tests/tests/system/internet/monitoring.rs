//! `/health` and `/metrics`.

use latehome_net::wire::Farewell;
use latehome_tests::http;
use latehome_tests::maps::dash;
use latehome_tests::process::{Process, eventually};

use super::knock;
use crate::event::{RUN, planned};
use crate::scratch::Scratch;

/// The metrics of a server that was given `--metrics`.
struct Monitor(String);

impl Monitor {
    fn of(server: &Process) -> Self {
        let line = server.log("Metrics: ");
        Self(line.trim_start_matches("Metrics: ").trim_end_matches("metrics").to_owned())
    }

    #[track_caller]
    fn read(&self, name: &str) -> f64 {
        let text = String::from_utf8(http::request("GET", &self.0, "/metrics").1).unwrap();
        let value = text.lines().find_map(|line| line.strip_prefix(&format!("latehome_{name} ")));
        value.unwrap_or_else(|| panic!("no {name} in {text}")).parse().unwrap()
    }

    #[track_caller]
    fn wait_for(&self, name: &str, least: f64) {
        eventually(|| (self.read(name) >= least).then_some(()));
    }
}

#[test]
fn metrics_count_a_race_a_refusal_and_a_page_on_a_port_of_their_own() {
    let scratch = Scratch::with_map(&dash(9000.0));
    let (server, address) = scratch.serve("--password orbit --metrics 127.0.0.1:0");
    let (monitor, wrong) = (Monitor::of(&server), "refusals_total{reason=\"wrong_secret\"}");
    let counts = ["pilots", "races", "sent_bytes_total", "received_bytes_total", wrong];
    assert_eq!(counts.map(|name| monitor.read(name)), [0.0; 5]);
    assert_eq!(http::request("GET", &address, "/metrics").0, 404);
    let page = http::request("GET", &address, "/play").1;
    assert_eq!(monitor.read("page_bytes_total"), page.len() as f64);

    assert_eq!(knock(&address, "Eve", "192.0.2.9", "apogee"), Some(Farewell::WrongPassword));
    let _bot = scratch.bot(&address, "--pilot forward --password orbit");
    for name in counts.into_iter().chain(["tick_lateness_seconds_count"]) {
        monitor.wait_for(name, 1.0);
    }
    let counts = ["pilots", wrong, "failed_writes_total"];
    assert_eq!(counts.map(|name| monitor.read(name)), [1.0, 1.0, 0.0]);
}

/// A file in the place of the replays' folder fails every write, even for root.
fn block_replays(scratch: &Scratch) {
    std::fs::remove_dir(scratch.path("data/replays")).ok();
    scratch.write("data/replays", "");
}

#[test]
fn a_club_that_cannot_write_fails_its_health_check_until_it_can() {
    let scratch = Scratch::with_map(&dash(100.0));
    let (server, address) = scratch.serve("--data data --metrics 127.0.0.1:0");
    let (monitor, health) = (Monitor::of(&server), || http::request("GET", &address, "/health"));
    assert_eq!(health(), (200, br#"{"ok":true,"state":"running"}"#.to_vec()));
    block_replays(&scratch);
    let _bot = scratch.bot(&address, "--pilot forward");
    monitor.wait_for("failed_writes_total", 1.0);
    eventually(|| (health().0 == 503).then_some(()));
    assert_eq!(monitor.read("refusals_total{reason=\"busy\"}"), 0.0);
    std::fs::remove_file(scratch.path("data/replays")).unwrap();
    std::fs::create_dir(scratch.path("data/replays")).unwrap();
    eventually(|| (health().0 == 200).then_some(()));
}

#[test]
fn a_tournament_counts_its_failed_writes() {
    let bot = "[[bot]]\nname = 'Bo'\npilot = 'forward'";
    let scratch = planned(&["Ann"], &format!("{bot}\n[[stage]]\nkind = 'final'\nmap = 'map.toml'"));
    let line = format!("{RUN} --bind 127.0.0.1:0 --metrics 127.0.0.1:0");
    let server = Process::start(&mut scratch.server(&line));
    let monitor = Monitor::of(&server);
    server.event("listening");
    scratch.run("admin --data data withdraw Ann").assert(0, &[]);
    assert_eq!(monitor.read("failed_writes_total"), 0.0);
    block_replays(&scratch);
    scratch.run("admin --data data start").assert(0, &[]);
    monitor.wait_for("failed_writes_total", 1.0);
}
