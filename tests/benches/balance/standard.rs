//! The standard preset, at its usual length.

use std::ops::Range;

use latehome_shared::generator::Options;
use latehome_shared::map::Map;
use latehome_shared::pilot::PilotKind::{self, Ace, Careful, Forward, Rookie};
use latehome_shared::time::{EarthTime, Tick};
use latehome_tests::figures::{Verdicts, quantile};

use crate::runs::{self, SoloFlight, fly, home, mean, median, print_heading, print_row};

/// The two controls are flown on this many of the seeds.
const CONTROL_SEEDS: u64 = 30;

fn over(seeds: &Range<u64>, run: impl Fn(u64, Map) -> SoloFlight + Sync) -> Vec<SoloFlight> {
    runs::over(seeds, Options::default(), run)
}

fn held_still(mut map: Map) -> Map {
    for body in &mut map.bodies {
        if let Some(orbit) = body.orbit.take() {
            body.position += orbit.offset(EarthTime(0.0));
        }
    }
    map
}

pub(crate) fn measure(seeds: Range<u64>, verdicts: &mut Verdicts) {
    let controls = seeds.start..seeds.end.min(seeds.start + CONTROL_SEEDS);
    print_heading(&format!("Seeds {seeds:?}"));
    let [forward, rookie, careful, ace] = PilotKind::ALL.map(|kind| {
        let runs = over(&seeds, |_, map| fly(map, kind, None));
        print_row(kind.name(), &runs);
        runs
    });

    println!();
    verdicts.at_least("share of races in which ace gets home", home(&ace), 1.0);
    verdicts.at_least("share of races in which careful gets home", home(&careful), 1.0);
    verdicts.at_most("ace's time over careful's", median(&ace) / median(&careful), 0.88);
    verdicts.at_least("rookie's time, s", median(&rookie), 60.0);
    verdicts.at_most("rookie's time, s", median(&rookie), 90.0);
    verdicts.at_most("rookie's crashes a race", mean(&rookie, |run| run.crashes.into()), 1.5);
    verdicts.at_least("forward's time over rookie's", median(&forward) / median(&rookie), 1.2);

    // Resting bodies give nothing to a flyby, and are as much in careful's way as moving ones.
    let still = [Ace, Careful]
        .map(|kind| median(&over(&controls, |_, map| fly(held_still(map), kind, None))));
    println!(
        "With the bodies held still, ace takes {:.1} s and careful {:.1} s: {:.2}",
        still[0],
        still[1],
        still[0] / still[1]
    );

    for (kind, plain) in [(Forward, forward), (Rookie, rookie), (Ace, ace)] {
        let seeds = if kind == Ace { &controls } else { &seeds };
        let scuttled =
            over(seeds, |seed, map| fly(map, kind, Some(Tick(50 + (seed * 619 % 1800) as u32))));
        let losses: Vec<_> = scuttled
            .iter()
            .zip(&plain)
            .map(|(a, b)| a.seconds - b.seconds)
            .filter(|loss| !loss.is_nan())
            .collect();
        let paid = losses.iter().filter(|&&loss| loss < 0.0).count();
        let what = format!(
            "median s that a deliberate crash costs {kind} (faster in {paid} of {})",
            losses.len()
        );
        verdicts.at_least(&what, quantile(losses, 0.5), 0.0);
    }
}
