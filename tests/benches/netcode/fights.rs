//! Bytes to one client while every ship holds the beam, and joining over a very bad link.

use std::time::{Duration, Instant};

use latehome::platform::native::link::Address;
use latehome_tests::figures::Verdicts;
use latehome_tests::relay::Relay;
use latehome_tests::weather::Weather;

use crate::Programs;

const SECONDS: u32 = 12;

/// Ships, and the most bytes a second.
const TARGETS: [(u16, f64); 3] = [(16, 9000.0), (64, 14_000.0), (256, 14_000.0)];

/// The mean and the worst of the bytes sent to one of `ships` in each second, over `link`.
fn sent(programs: &Programs, ships: u16, course: &str, link: impl FnOnce(&Relay)) -> (f64, f64) {
    let (server, invitation) =
        programs.serve(&format!("{course} --weapons --players {ships} --max-players {ships}"));
    let address = invitation.parse::<Address>().unwrap().to_string();
    let relay = Relay::start(address.parse().unwrap(), Weather::CLEAN, 0);
    let _metered = programs.swarm(&format!("gunners {} 1", relay.address()));
    server.event("joined");
    std::thread::sleep(Duration::from_secs(1));
    link(&relay);
    let _others = programs.swarm(&format!("gunners {address} {}", ships - 1));
    server.event("started");
    // The guns are silent for the first two seconds.
    std::thread::sleep(Duration::from_secs(2));
    let seconds = Vec::from_iter((0..SECONDS).map(|_| {
        let (before, began) = (relay.bytes_down(), Instant::now());
        std::thread::sleep(Duration::from_secs(1));
        (relay.bytes_down() - before) as f64 / began.elapsed().as_secs_f64()
    }));
    assert!(server.unread().is_empty(), "someone dropped out, so the load was too light");
    (seconds.iter().sum::<f64>() / f64::from(SECONDS), seconds.into_iter().fold(0.0, f64::max))
}

pub(crate) fn run(verdicts: &mut Verdicts, programs: &Programs) {
    let mut judge = |what: &str, (mean, worst): (f64, f64), most| {
        let what = format!("{what}: bytes a second to one client (worst second {worst:.0})");
        verdicts.at_most(&what, mean, most);
    };
    for (ships, most) in TARGETS {
        judge(&format!("{ships} ships firing"), sent(programs, ships, "--seed 1", |_| ()), most);
    }
    let [(ships, most), (more_ships, more), _] = TARGETS;
    let narrow = |relay: &Relay| relay.limit_down(100_000 / 8);
    judge("16 firing, on 100 kbit/s", sent(programs, ships, "--seed 1", narrow), most);
    let narrower = |relay: &Relay| relay.limit_down(60_000 / 8);
    judge("64 firing, on 60 kbit/s", sent(programs, more_ships, "--seed 1", narrower), more);
    let lossy = |relay: &Relay| relay.set_weather(Weather::BAD);
    judge("16 firing, with 10% loss", sent(programs, ships, "--seed 1", lossy), most);
}

pub(crate) fn joins(verdicts: &mut Verdicts, programs: &Programs) {
    const JOINS: u32 = 120;
    let (_server, invitation) = programs.serve("--preset standard --players 200 --max-players 200");
    let address = invitation.parse::<Address>().unwrap().to_string();
    let weather = Weather { delay: Duration::from_millis(150), loss: 0.2, ..Weather::CLEAN };
    let relay = Relay::start(address.parse().unwrap(), weather, 0);
    let joiners = programs.swarm(&format!("joiners {} {JOINS}", relay.address()));
    let gave_up = joiners.line().parse().unwrap();
    verdicts.at_most(&format!("of {JOINS} joins at 300 ms and 20% loss, give up"), gave_up, 0.0);
}
