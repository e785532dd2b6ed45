//! Capture the flag over bad Wi-Fi, in virtual time: how far the server's news moves a pilot's own ship,
//! and the flag that they tow.

use latehome_formats::map::BuiltIn;
use latehome_server::hosting::Settings;
use latehome_shared::contest::{Spec, Venue};
use latehome_shared::mode::Mode;
use latehome_tests::feel::{Platform, Probe};
use latehome_tests::figures::{Verdicts, quantile};
use latehome_tests::network::Network;
use latehome_tests::weather::Weather;

const PILOTS: u16 = 8;

pub(crate) fn run(verdicts: &mut Verdicts) {
    let venues = BuiltIn::named()
        .filter(|map| map.is_arena)
        .map(BuiltIn::venue)
        .chain([Venue::Generated; 2]);
    let probes = Vec::from_iter((0..).zip(venues).flat_map(|(seed, venue)| {
        let rules = Spec { venue, mode: Mode::FLAG, ..Spec::default() }.into();
        let settings = Settings { rules, quorum: Some(PILOTS), ..Settings::new(seed) };
        Probe::race(
            &mut Network::new(settings, seed),
            PILOTS.into(),
            Platform::Desktop,
            Weather::BAD,
        )
    }));
    for (index, what) in ["the own ship", "a towed flag"].into_iter().enumerate() {
        let jumps = Vec::from_iter(probes.iter().flat_map(|probe| probe.jumps()[index]).copied());
        let usual = quantile(jumps.iter().copied(), 0.99);
        let what = format!("px that {what} jumps, 99th percentile of {} ticks", jumps.len());
        verdicts.at_most(&what, usual, 5.0);
    }
}
