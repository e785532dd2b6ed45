//! How well rivals are drawn in a crowd, whose news can't all fit in a snapshot. It is flown in virtual time.

use std::time::Duration;

use latehome::session::Profile;
use latehome_formats::courses::generated;
use latehome_shared::generator::Options;
use latehome_shared::pilot::PilotKind;
use latehome_tests::feel::{Feel, Platform, Probe};
use latehome_tests::figures::Verdicts;
use latehome_tests::maps::racing;
use latehome_tests::network::Network;
use latehome_tests::weather::Weather;

const PROBES: u16 = 4;
const TICKS: u32 = 1000;

/// A crowd of rookies, and the most px by which rivals may be misdrawn: as a mean, and at the 99th percentile.
struct Crowd {
    ships: u16,
    is_fight: bool,
    mean: f64,
    worst: f64,
}

/// These errors are those of snapshots of 510, 765 and 990 bytes, whose sightings weren't packed.
const CROWDS: [Crowd; 3] = [
    Crowd { ships: 256, is_fight: false, mean: 0.043, worst: 0.395 },
    Crowd { ships: 256, is_fight: true, mean: 0.127, worst: 1.041 },
    Crowd { ships: 1024, is_fight: false, mean: 0.134, worst: 2.548 },
];

pub(crate) fn run(verdicts: &mut Verdicts) {
    for Crowd { ships, is_fight, mean, worst } in CROWDS {
        let mut map = generated(11, Options::default()).map().clone();
        (map.race.time_limit, map.weapons.enabled) = (TICKS, is_fight);
        let mut network = Network::new(racing(map, ships), 0);
        network.step = Duration::from_millis(5);
        for number in PROBES..ships {
            network.join(Profile::bot(&format!("R{number}"), PilotKind::Rookie), Weather::CLEAN);
        }
        let probes = Probe::race(&mut network, PROBES.into(), Platform::Desktop, Weather::CLEAN);
        let feel = Feel::of(&probes, &network.replays[0]);
        let what = format!("{ships} {}", if is_fight { "fighting" } else { "racing" });
        let (count, largest) = network.machines.last().unwrap().datagrams;
        println!("{what}: {count} datagrams of up to {largest} bytes");
        verdicts.at_most(&format!("{what}: rivals' mean error, px"), feel.mean_rival_error, mean);
        verdicts.at_most(
            &format!("{what}: the same at the 99th percentile"),
            feel.rival_error,
            worst,
        );
    }
}
