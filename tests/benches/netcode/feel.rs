//! Sixteen rookies at a person's controls, in virtual time and again over real QUIC.

use std::thread;
use std::time::Duration;

use latehome::platform::native::link::{self, Address, Client, Destination, DeviceKey, Trust};
use latehome::session::Profile;
use latehome_formats::courses::generated;
use latehome_server::hosting::Settings;
use latehome_server::runtime::{self, Notice, Service};
use latehome_shared::generator::Options;
use latehome_tests::feel::{Feel, Platform, Probe};
use latehome_tests::figures::Verdicts;
use latehome_tests::maps::racing;
use latehome_tests::relay::Relay;
use latehome_tests::weather::Weather;

fn over_quic(weather: Weather, seed: u64) -> Feel {
    let settings = Settings {
        races: Some(1),
        ..racing(generated(seed, Options::default()).map().clone(), 16)
    };
    let options = runtime::ServerOptions::on_loopback(settings);
    let (service, notices) = Service::start(options).unwrap();
    let relay = Relay::start(service.address, weather, seed);
    let address = Address::of_own_server(relay.address(), service.fingerprint);
    let destination = Destination::new(address, Trust::new(None, false), DeviceKey::temporary());
    // Two threads each, as the real game has: one for the network, and one to play and draw.
    let players = Vec::from_iter((0..16).map(|number| {
        let client = Client::new(Profile {
            always_ready: true,
            player: number as u16,
            ..Profile::person(&format!("P{number}"))
        });
        let connection = client.clone().run(destination.clone(), drop);
        let network = thread::spawn(|| link::runtime().unwrap().block_on(connection));
        thread::spawn(move || {
            let mut probe = Probe::default();
            while !network.is_finished() {
                client.with(|session| probe.attend(session, latehome_net::Timestamp::now()));
                thread::sleep(Duration::from_millis(4));
            }
            probe
        })
    }));
    let finished = notices.iter().find_map(|notice| {
        if let Notice::Finished(race, _) = notice { Some(race.replay.clone()) } else { None }
    });
    Feel::of(
        &Vec::from_iter(players.into_iter().map(|player| player.join().unwrap())),
        &finished.unwrap(),
    )
}

/// A browser beside a desktop, on the same remote link.
pub(crate) fn remote(verdicts: &mut Verdicts) {
    for platform in [Platform::Desktop, Platform::Browser] {
        for seed in 1..=3 {
            let feel = Feel::in_virtual_time(platform, Weather::REMOTE, seed);
            let what = format!("a remote {platform:?}, seed {seed}").to_lowercase();
            verdicts.at_least(
                &format!("{what}: % of changes of input on their tick"),
                100.0 * feel.on_time,
                99.0,
            );
            verdicts.at_most(&format!("{what}: rivals' error, px"), feel.rival_error, 15.0);
        }
    }
}

pub(crate) fn run(verdicts: &mut Verdicts) {
    let in_virtual_time = |weather, seed| Feel::in_virtual_time(Platform::Desktop, weather, seed);
    for (how, race) in
        [("virtual time", in_virtual_time as fn(Weather, u64) -> Feel), ("real QUIC", over_quic)]
    {
        let clean = race(Weather::CLEAN, 3);
        verdicts.at_most(&format!("{how}, clean: worst correction, px"), clean.corrections.1, 0.0);
        verdicts.at_most(&format!("{how}, clean: rivals' error, px"), clean.rival_error, 2.0);
        let bad = race(Weather::BAD, 3);
        verdicts.at_least(
            &format!("{how}, bad: % of changes of input on their tick"),
            100.0 * bad.on_time,
            99.0,
        );
        let what = format!("{how}, bad: corrections, px (the worst is {:.3})", bad.corrections.1);
        verdicts.at_most(&what, bad.corrections.0, 1.0);
        verdicts.at_most(&format!("{how}, bad: rivals' error, px"), bad.rival_error, 15.0);
    }
}
