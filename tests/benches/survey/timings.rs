//! The table of times, and what is asked of it.

use std::time::Instant;

use latehome_tests::figures::Verdicts;

/// Ten times the input may take this many times as long, which allows for caches and for noise.
const MOST_GROWTH: f64 = 15.0;
/// Growth is judged from a usual time of at least so many ms, since less is mostly noise.
const LEAST_JUDGED: f64 = 5.0;

/// How long someone may be kept waiting.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wait {
    /// For a screen or a page.
    Unnoticed,
    /// For a command that says nothing until it is done.
    Brief,
    /// For something that shows its progress, or that only scripts ask for.
    Any,
}

/// One run of a part.
pub(crate) struct Timings {
    /// How many times the usual its inputs are.
    pub(crate) scale: usize,
    rows: Vec<(String, Wait, f64)>,
}

impl Timings {
    pub(crate) fn time<T>(&mut self, what: &str, wait: Wait, work: impl FnOnce() -> T) -> T {
        let began = Instant::now();
        let outcome = work();
        self.rows.push((what.to_owned(), wait, 1e3 * began.elapsed().as_secs_f64()));
        outcome
    }
}

/// Runs `part` at both scales, prints its times, and judges the worst.
pub(crate) fn survey(verdicts: &mut Verdicts, part: fn(&mut Timings)) {
    let [usual, large] = [1, 10].map(|scale| {
        let mut timings = Timings { scale, rows: Vec::new() };
        part(&mut timings);
        timings.rows
    });
    println!("       {:64}{:>9}{:>9}", "ms", "usual", "×10");
    let rows = usual
        .iter()
        .zip(&large)
        .map(|((what, wait, usual), (.., large))| (what, *wait, *usual, *large));
    for (what, _, usual, large) in rows.clone() {
        println!("       {what:64}{usual:9.1}{large:9.1}");
    }
    let mut judge = |heading: &str, most, figure: &dyn Fn(Wait, f64, f64) -> Option<f64>| {
        let figures = rows
            .clone()
            .filter_map(|(what, wait, usual, large)| Some((what, figure(wait, usual, large)?)));
        if let Some((what, worst)) = figures.max_by(|a, b| a.1.total_cmp(&b.1)) {
            verdicts.at_most(&format!("{heading} ({what})"), worst, most);
        }
    };
    let longest = |kind| move |wait, usual: f64, large| (wait == kind).then_some(usual.max(large));
    judge("ms for the slowest screen or page", 100.0, &longest(Wait::Unnoticed));
    judge("ms for the slowest silent command", 1000.0, &longest(Wait::Brief));
    judge("the worst growth", MOST_GROWTH, &|_, usual, large| {
        Some(large / usual.max(LEAST_JUDGED))
    });
}
