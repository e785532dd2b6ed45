//! Measured figures, and whether they meet their targets.

use std::process::ExitCode;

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
