//! A whole race of the most ships that there can be, each on a QUIC connection of its own.

use std::fs;
use std::time::{Duration, Instant};

use latehome::platform::native::link::Address;
use latehome_shared::flight::MOST_SHIPS;
use latehome_tests::figures::Verdicts;
use latehome_tests::meter;
use latehome_tests::process::Process;
use latehome_tests::relay::Relay;
use latehome_tests::weather::Weather;

use crate::Programs;

const WINDOW: Duration = Duration::from_secs(20);
/// So many are rookies. The rest only thrust, or two cores couldn't think for them all.
const ROOKIES: usize = 32;

/// How many datagrams the system has had no room for on the socket that is bound to `port`.
fn dropped(port: u16) -> f64 {
    let (sockets, local) = (fs::read_to_string("/proc/net/udp").unwrap(), format!(":{port:04X}"));
    let mut rows = sockets.lines().map(|line| Vec::from_iter(line.split_whitespace()));
    rows.find(|row| row[1].ends_with(&local)).unwrap().last().unwrap().parse().unwrap()
}

pub(crate) fn run(verdicts: &mut Verdicts, programs: &Programs) {
    let (server, invitation) = programs.serve(&format!(
        "--seed 5006 --data thousand --players {MOST_SHIPS} --max-players {MOST_SHIPS}"
    ));
    let address = invitation.parse::<Address>().unwrap().to_string().parse().unwrap();
    let relay = Relay::start(address, Weather::CLEAN, 0);
    let began = Instant::now();
    let [crowd, _rookies, _metered] = [
        format!("{invitation} --pilot forward --count {}", MOST_SHIPS - ROOKIES),
        format!("{invitation} --pilot rookie --count {}", ROOKIES - 1),
        format!("{} --accept-new-key --pilot rookie --name metered", relay.address()),
    ]
    .map(|arguments| programs.bots(&arguments));
    server.event("started");
    println!("       they are in and counted down after {:.1} s", began.elapsed().as_secs_f64());
    let before = relay.bytes_down();
    let cpu = meter::cpu(&server, WINDOW);
    let bytes = (relay.bytes_down() - before) as f64 / WINDOW.as_secs_f64();
    let bots_cpu = meter::cpu(&crowd, WINDOW / 2);
    assert!(server.unread().is_empty(), "someone dropped out, so the load was too light");
    let results = server.event("results");

    verdicts.at_most("1,024 ships: bytes a second to one client", bytes, 16_000.0);
    verdicts.at_most("1,024 ships: the server's share of a core", cpu, 0.4);
    verdicts.at_most("1,024 ships: its peak memory, MiB", meter::memory(&server, "VmHWM"), 64.0);
    verdicts.at_most(
        "1,024 ships: datagrams that its socket dropped",
        dropped(address.port()),
        0.0,
    );
    verdicts.at_most("992 bots in one process: their share of a core", bots_cpu, 1.0);
    println!("       and their peak memory is {:.0} MiB", meter::memory(&crowd, "VmHWM"));
    let mut verify = programs.command(env!("CARGO_BIN_EXE_server"));
    let verified =
        Process::start(verify.args(["verify", "--json", results["replay"].as_str().unwrap()]));
    let rows = verified.finish().json().remove(0)["results"].take();
    let home = rows.as_array().unwrap().iter().filter(|row| row["status"] == "finished").count();
    assert_eq!(rows.as_array().unwrap().len(), MOST_SHIPS);
    println!("       {home} got home, and the replay verifies");
}
