//! Thirty-two races of sixteen at once: how late the ticks start.

use std::sync::Arc;
use std::time::Duration;

use latehome::platform::native::link::{self, Client, Route, SeatKey, Trust};
use latehome::session::{PilotMaker, Profile};
use latehome_server::hosting::{Event, Settings};
use latehome_server::runtime::{self, Notice, Service};
use latehome_shared::flight::{Input, Ship};
use latehome_shared::pilot::Pilot;
use latehome_shared::random::{Digest, Random};
use latehome_shared::time::Tick;
use latehome_shared::vector::vec2;
use latehome_tests::figures::{Verdicts, quantile};
use latehome_tests::process::PATIENCE;

use crate::Programs;

const RACES: u16 = 32;
const SHIPS: u16 = 16;

/// Changes key twice a second, about as often as a rookie, without the thinking: 512 rookies would
/// leave two cores nothing for the server.
struct Fidget(Random, Input);

impl Pilot for Fidget {
    fn steer(&mut self, _: Tick, _: &Ship) -> Input {
        if self.0.chance(0.04) {
            self.1 = Input::thrusting(vec2(1.0, self.0.between(-1.0, 1.0)));
        }
        self.1
    }
}

pub(crate) fn swarm(address: &str, count: u16) {
    let route = Route::new(address.parse().unwrap(), Trust::new(None, false), SeatKey::temporary());
    let fidget: PilotMaker = Arc::new(|_, name, _| {
        Box::new(Fidget(
            Random::new(Digest::default().bytes(name.as_bytes()).finish()),
            Input::COAST,
        ))
    });
    link::runtime().unwrap().block_on(async {
        for number in 0..count {
            let profile = Profile {
                always_ready: true,
                autopilot: Some(fidget.clone()),
                ..Profile::person(&format!("P{number}"))
            };
            tokio::spawn(Client::new(profile).run(route.clone(), drop));
            tokio::time::sleep(Duration::from_millis(4)).await;
        }
        std::future::pending().await
    })
}

pub(crate) fn run(verdicts: &mut Verdicts, programs: &Programs) {
    let defaults = Settings::new(1);
    let settings = Settings { lobbies: RACES, max_players: SHIPS, quorum: Some(SHIPS), ..defaults };
    let options = runtime::Options::on_loopback(settings);
    let (service, notices) = Service::start(options).unwrap();
    let _swarm = programs
        .client(&Programs::own_path(), &format!("swarm {} {}", service.address(), RACES * SHIPS));
    let notices_in_time = std::iter::repeat_with(|| notices.recv_timeout(PATIENCE).unwrap());
    notices_in_time
        .filter(|notice| matches!(notice, Notice::Event(Event::Started(..))))
        .take(RACES.into())
        .for_each(drop);

    service.lateness().take();
    std::thread::sleep(Duration::from_secs(30));
    let lateness = service.lateness().take();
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
