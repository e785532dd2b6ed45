//! Measured figures, and whether they meet their targets.

use std::process::ExitCode;

/// The bytes a second of QUIC's, UDP's and IP's headers and acknowledgements that go to one client, as
/// the `netcode` benchmark finds them. A network in virtual time has none.
pub const HEADERS: f64 = 25.0 * 56.0;

/// A part of a benchmark, and its name.
pub type Part<'a> = (&'a str, &'a dyn Fn(&mut Verdicts));

/// The words on a benchmark's command line, without the flags that cargo adds.
pub fn arguments() -> Vec<String> {
    std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect()
}

/// Runs those of `parts` that the command line names, or all if it names none. Numbers there are left
/// for the benchmark to read.
pub fn run_parts(parts: &[Part<'_>]) -> ExitCode {
    let named = Vec::from_iter(arguments().into_iter().filter(|word| word.parse::<u64>().is_err()));
    let known = Vec::from_iter(parts.iter().map(|(name, _)| *name));
    if let Some(word) = named.iter().find(|word| !known.contains(&word.as_str())) {
        eprintln!("`{word}` isn't one of the parts: {}", known.join(", "));
        return ExitCode::FAILURE;
    }
    let mut verdicts = Verdicts::default();
    for (name, run) in parts {
        if named.is_empty() || named.iter().any(|word| word == name) {
            run(&mut verdicts);
        }
    }
    verdicts.exit_code()
}

/// The value that `share` of `values` are at or below. There must be at least one.
pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut sorted = Vec::from_iter(values);
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

/// Prints each figure beside its target, and remembers any miss.
#[derive(Debug, Default)]
pub struct Verdicts {
    missed: bool,
}

impl Verdicts {
    /// `figure` should be `target` or less.
    pub fn at_most(&mut self, what: &str, figure: f64, target: f64) {
        self.print(figure <= target, what, figure, &format!("at most {target}"));
    }

    /// `figure` should be `target` or more.
    pub fn at_least(&mut self, what: &str, figure: f64, target: f64) {
        self.print(figure >= target, what, figure, &format!("at least {target}"));
    }

    fn print(&mut self, met: bool, what: &str, figure: f64, target: &str) {
        self.missed |= !met;
        println!("{} {what}: {figure:.3} ({target})", if met { "met   " } else { "MISSED" });
    }

    /// Failure if anything was missed.
    pub fn exit_code(self) -> ExitCode {
        if self.missed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }
}
