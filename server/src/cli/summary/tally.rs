//! How each pilot did over many races.

use std::collections::BTreeMap;
use std::fmt;

use latehome_shared::outcome::{Outcome, Standing, winners};

#[derive(Debug, Default)]
pub(super) struct PilotTallies(BTreeMap<String, PilotTally>);

#[derive(Debug, Default)]
struct PilotTally {
    races: u64,
    wins: u64,
    /// Of the races that it finished: how many, and the sums of the seconds and of their squares.
    home: u64,
    sum: f64,
    squares: f64,
    /// Of the matches that it fought: how many, and its kills and deaths in all.
    matches: u64,
    kills: u64,
    deaths: u64,
}

impl PilotTallies {
    pub(super) fn add(&mut self, results: &[Standing]) {
        let is_won = !winners(results).is_empty();
        for line in results {
            let record = self.0.entry(line.name.clone()).or_default();
            record.races += 1;
            record.wins += u64::from(is_won && line.place == 1);
            if let Outcome::Finished { earth, .. } = line.outcome {
                record.home += 1;
                record.sum += earth.seconds();
                record.squares += earth.seconds() * earth.seconds();
            }
            if let Outcome::Fought { kills, deaths, .. } = line.outcome {
                record.matches += 1;
                record.kills += u64::from(kills);
                record.deaths += u64::from(deaths);
            }
        }
    }
}

impl PilotTally {
    /// The mean time, and half the width of its 95% confidence interval, as far as there are any.
    fn time(&self) -> String {
        let (count, mean) = (self.home as f64, self.sum / self.home as f64);
        match self.home {
            0 => "none".to_owned(),
            1 => format!("{mean:.2} s"),
            _ => {
                let variance = ((self.squares - self.sum * mean) / (count - 1.0)).max(0.0);
                format!("{mean:.2} ± {:.2} s", student_t(self.home - 1) * (variance / count).sqrt())
            }
        }
    }
}

/// The 97.5th percentile of Student's t. Past the table, a series in 1/ν is good to 0.2%.
fn student_t(freedom: u64) -> f64 {
    const FEW: [f64; 5] = [12.706, 4.303, 3.182, 2.776, 2.571];
    let nu = freedom as f64;
    FEW.get(freedom as usize - 1)
        .copied()
        .unwrap_or(1.96 + 2.372 / nu + 2.823 / (nu * nu) + 2.556 / (nu * nu * nu))
}

impl fmt::Display for PilotTallies {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut records = Vec::from_iter(&self.0);
        records.sort_by_key(|(_, record)| (u64::MAX - record.wins, u64::MAX - record.home));
        if records.iter().any(|(_, record)| record.matches > 0) {
            write!(f, "   wins  matches    kills   deaths  pilot")?;
            return records.iter().try_for_each(
                |(name, PilotTally { wins, matches, kills, deaths, .. })| {
                    write!(f, "\n{wins:>7}  {matches:>7}  {kills:>7}  {deaths:>7}  {name}")
                },
            );
        }
        write!(f, "   wins          home  mean time home (95%)  pilot")?;
        records.iter().try_for_each(|(name, record)| {
            let home = format!("{} of {}", record.home, record.races);
            write!(f, "\n{:>7}  {home:>12}  {:>20}  {name}", record.wins, record.time())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_agrees_with_the_tables() {
        assert_eq!(
            [6, 10, 30].map(|freedom| (student_t(freedom) * 100.0).round()),
            [245.0, 223.0, 204.0]
        );
        // 50, 52 and 54 s have a standard error of 2/√3.
        assert_eq!(
            PilotTally { home: 3, sum: 156.0, squares: 8120.0, ..PilotTally::default() }.time(),
            "52.00 ± 4.97 s"
        );
    }
}
