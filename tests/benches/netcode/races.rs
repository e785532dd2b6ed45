//! Thirty-two races of sixteen at once: how late the ticks start.

use std::time::Duration;

use latehome_server::hosting::{Event, Settings};
use latehome_server::runtime::{self, Notice, Service};
use latehome_tests::figures::{Verdicts, quantile};
use latehome_tests::process::PATIENCE;

use crate::Programs;

const RACES: u16 = 32;
const SHIPS: u16 = 16;

pub(crate) fn run(verdicts: &mut Verdicts, programs: &Programs) {
    let defaults = Settings::new(1);
    let settings = Settings { lobbies: RACES, max_players: SHIPS, quorum: Some(SHIPS), ..defaults };
    let options = runtime::ServerOptions::on_loopback(settings);
    let (service, notices) = Service::start(options).unwrap();
    let _swarm = programs.swarm(&format!("fidgets {} {}", service.address, RACES * SHIPS));
    let notices_in_time = std::iter::repeat_with(|| notices.recv_timeout(PATIENCE).unwrap());
    notices_in_time
        .filter(|notice| matches!(notice, Notice::Event(Event::Started(..))))
        .take(RACES.into())
        .for_each(drop);

    service.lateness.take();
    std::thread::sleep(Duration::from_secs(30));
    let lateness = service.lateness.take();
    assert!(
        notices.try_recv().is_err(),
        "a race ended or someone dropped out, so the load was too light"
    );
    let [median, most, worst] = [0.5, 0.99, 1.0].map(|share| quantile(lateness.clone(), share));
    let what = format!(
        "{RACES} races of {SHIPS}: ms late that ticks start (median {median:.2}, worst {worst:.2}), 99th percentile"
    );
    verdicts.at_most(&what, most, 5.0);
}
