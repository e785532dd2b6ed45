//! Whether skill wins a voyage, at each length.

use std::ops::Range;

use latehome_shared::flight::Input;
use latehome_shared::generator::{Length, Options, Preset};
use latehome_shared::map::{Course, Map};
use latehome_shared::pilot::PilotKind::{self, Ace, Careful, Forward, Rookie};
use latehome_tests::figures::Verdicts;

use crate::runs::{
    SoloFlight, beats, fly, fly_by, home, mean, median, over, print_heading, print_row,
};

/// The searching pilots are slow, so their figures so far are printed after this many seeds.
const SEEDS_A_REPORT: usize = 10;

pub(crate) fn voyage(length: Length) -> Options {
    Options { length, preset: Preset::Voyage, ..Options::default() }
}

pub(crate) fn flown(seeds: &Range<u64>, length: Length, kind: PilotKind) -> Vec<SoloFlight> {
    over(seeds, voyage(length), |_, map| fly(map, kind, None))
}

/// The rookie against holding a key. A bend alone can stop `forward`, so there is a second control,
/// which always thrusts along the way home and never looks ahead.
pub(crate) fn novices(seeds: Range<u64>, verdicts: &mut Verdicts) {
    for length in Length::ALL {
        let [forward, rookie] = [Forward, Rookie].map(|kind| flown(&seeds, length, kind));
        let homing = over(&seeds, voyage(length), |_, map| {
            let course = Course::for_racing(map).unwrap();
            fly_by(&course, |_, ship| Input::thrusting(course.homeward(ship.position)))
        });
        print_heading(&format!("Voyages, {}, seeds {seeds:?}", length.name()));
        print_row("forward", &forward);
        print_row("thrusting homeward", &homing);
        print_row("rookie", &rookie);
        println!("\nThrusting homeward beats rookie in {:.3} of races", beats(&homing, &rookie));
        verdicts.at_most("share in which forward beats rookie", beats(&forward, &rookie), 0.05);
        verdicts.at_least("share in which rookie gets home", home(&rookie), 1.0);
        verdicts.at_most("rookie's crashes a race", mean(&rookie, |run| run.crashes.into()), 1.5);
    }
}

/// The ace against the same search kept away from holes and stars.
pub(crate) fn experts(seeds: Range<u64>, verdicts: &mut Verdicts) {
    let mut results = Length::ALL.map(|length| (length, Vec::new(), Vec::new()));
    for first in seeds.clone().step_by(SEEDS_A_REPORT) {
        let batch = first..seeds.end.min(first + SEEDS_A_REPORT as u64);
        for (length, careful, ace) in &mut results {
            careful.extend(flown(&batch, *length, Careful));
            ace.extend(flown(&batch, *length, Ace));
            let (ace, careful, name) = (median(ace), median(careful), length.name());
            let so_far = seeds.start..batch.end;
            println!(
                "{name}, seeds {so_far:?}: ace {ace:.1} s, careful {careful:.1} s, {:.3}",
                ace / careful
            );
        }
    }
    for (length, careful, ace) in results {
        print_heading(&format!("Voyages, {}, seeds {seeds:?}", length.name()));
        print_row("careful", &careful);
        print_row("ace", &ace);
        println!();
        verdicts.at_most("ace's time over careful's", median(&ace) / median(&careful), 0.8);
    }
}

/// What spin is worth: the same short voyages with the holes stopped, and turning the other way.
pub(crate) fn spin(seeds: Range<u64>) {
    let with_spin_times = |factor: f64, mut map: Map| {
        for body in &mut map.bodies {
            body.spin *= factor;
        }
        map
    };
    print_heading(&format!("Short voyages, seeds {seeds:?}"));
    for kind in [Ace, Rookie] {
        for (label, factor) in [("as generated", 1.0), ("no spin", 0.0), ("spin reversed", -1.0)] {
            let runs = over(&seeds, voyage(Length::Short), |_, map| {
                fly(with_spin_times(factor, map), kind, None)
            });
            print_row(&format!("{kind}, {label}"), &runs);
        }
    }
}
