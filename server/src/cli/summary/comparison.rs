//! Which of two pilots did better on the same courses, and whether that is more than luck.
//!
//! The verdict goes by places alone, as a league does. So it needs no time for a race that wasn't
//! finished, one disaster can't sway it, and it serves for matches too.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;

use latehome_shared::outcome::{Outcome, Standing};
use latehome_shared::time::Millis;

use super::significance;

/// A difference is more than luck if its p is below this.
const SIGNIFICANT: f64 = 0.05;
/// With more pilots than this, each is compared only with the next best.
const MOST_FOR_EVERY_PAIR: usize = 8;

/// Every pilot's result on each course so far, by name. Every race must have the same pilots.
#[derive(Debug, Default)]
pub(super) struct Comparison(BTreeMap<String, Vec<Placing>>);

#[derive(Clone, Copy, Debug)]
struct Placing {
    place: u32,
    /// The time on Earth's clock, if the pilot got home.
    home: Option<Millis>,
}

/// How two pilots did against each other. The leader was ahead at least as often as behind.
struct Pair<'a> {
    leader: &'a str,
    other: &'a str,
    ahead: usize,
    behind: usize,
    level: usize,
    /// The median of the seconds by which the leader was quicker, where both got home.
    quicker_by: Option<f64>,
}

/// A pilot's name, and its result on each course.
type Pilot<'a> = (&'a String, &'a Vec<Placing>);

impl Comparison {
    pub(super) fn add(&mut self, results: &[Standing]) {
        for Standing { place, name, outcome, .. } in results {
            let home =
                if let Outcome::Finished { earth, .. } = *outcome { Some(earth) } else { None };
            self.0.entry(name.clone()).or_default().push(Placing { place: *place, home });
        }
    }

    pub(super) fn has_pairs(&self) -> bool {
        self.0.len() > 1
    }

    /// The pairs to show, starting with the pilot who has the best mean place.
    fn pairs(&self) -> Vec<Pair<'_>> {
        let mut pilots = Vec::from_iter(&self.0);
        pilots.sort_by_cached_key(|(_, all)| all.iter().map(|it| u64::from(it.place)).sum::<u64>());
        let reach = if pilots.len() <= MOST_FOR_EVERY_PAIR { pilots.len() } else { 1 };
        let with_those_below = |(index, &pilot)| {
            let below = pilots.iter().skip(index + 1).take(reach);
            below.map(move |&other| Pair::of(pilot, other))
        };
        pilots.iter().enumerate().flat_map(with_those_below).collect()
    }
}

impl<'a> Pair<'a> {
    fn of(first @ (leader, own): Pilot<'a>, second @ (other, theirs): Pilot<'a>) -> Self {
        let courses = || own.iter().zip(theirs);
        let count = |order| courses().filter(|(a, b)| a.place.cmp(&b.place) == order).count();
        let [ahead, level, behind] =
            [Ordering::Less, Ordering::Equal, Ordering::Greater].map(count);
        if ahead < behind {
            return Self::of(second, first);
        }
        let gains = courses().filter_map(|(a, b)| Some(b.home?.seconds() - a.home?.seconds()));
        Self { leader, other, ahead, behind, level, quicker_by: median(gains.collect()) }
    }
}

fn median(mut numbers: Vec<f64>) -> Option<f64> {
    numbers.sort_by(f64::total_cmp);
    let last = numbers.len().checked_sub(1)?;
    Some(numbers[last / 2].midpoint(numbers[last.div_ceil(2)]))
}

/// Whether a difference whose corrected p is `p` is more than luck.
fn verdict(p: f64) -> String {
    match p {
        ..0.001 => "yes (p < 0.001)".to_owned(),
        ..SIGNIFICANT => format!("yes (p = {p:.3})"),
        _ => format!("can't tell (p = {p:.2})"),
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (pairs, pilots) = (self.pairs(), self.0.len());
        let possible = pilots * pilots.saturating_sub(1) / 2;
        let p_values = pairs.iter().map(|pair| significance::sign_test(pair.ahead, pair.behind));
        let p_values = significance::holm(&Vec::from_iter(p_values), possible);

        write!(
            f,
            "  ahead  behind  level  quicker by  more than luck?        on the same courses"
        )?;
        for (pair, &p) in pairs.iter().zip(&p_values) {
            let Pair { leader, other, ahead, behind, level, .. } = pair;
            let gain = pair.quicker_by.map_or("-".to_owned(), |seconds| format!("{seconds:.2} s"));
            write!(f, "\n{ahead:>7}  {behind:>6}  {level:>5}  {gain:>10}  {:<21}", verdict(p))?;
            write!(f, "  {leader} against {other}")?;
        }
        if pairs.iter().any(|pair| pair.quicker_by.is_some()) {
            write!(f, "\n\"Quicker by\" is the median over the courses on which both got home.")?;
        }
        if pairs.len() < possible {
            write!(f, "\nEach pilot is shown only against the next best.")?;
        }
        if possible > 1 {
            write!(f, "\nEach p allows for there being {possible} pairs.")?;
        }
        if pairs.iter().zip(&p_values).any(|(pair, &p)| p >= SIGNIFICANT && pair.ahead > 0) {
            write!(f, "\nWhere it can't tell, more seeds may show a difference.")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each pilot's seconds on one course, from first to last. `None` didn't get home.
    fn race(order: &[(&str, Option<u32>)]) -> Vec<Standing> {
        let line = |(place, &(name, seconds)): (u32, &(&str, Option<u32>))| {
            let outcome = match seconds.map(|seconds| Millis(1000 * seconds)) {
                Some(earth) => Outcome::Finished { earth, ship: earth },
                None => Outcome::Unfinished { distance_left: place.into() },
            };
            Standing { place, name: name.to_owned(), outcome, crashes: 0 }
        };
        (1..).zip(order).map(line).collect()
    }

    /// The rows of the table, with single spaces.
    fn rows(races: impl IntoIterator<Item = Vec<Standing>>) -> Vec<String> {
        let mut comparison = Comparison::default();
        races.into_iter().for_each(|results| comparison.add(&results));
        let text = comparison.to_string();
        let rows = text.lines().filter(|line| line.starts_with(' ')).skip(1);
        rows.map(|row| Vec::from_iter(row.split_whitespace()).join(" ")).collect()
    }

    #[test]
    fn a_second_gained_on_every_course_shows_however_the_courses_differ() {
        let races = |count: u32| {
            (1..=count).map(|n| race(&[("new", Some(40 * n)), ("old", Some(40 * n + 1))]))
        };
        assert_eq!(rows(races(5)), ["5 0 0 1.00 s can't tell (p = 0.06) new against old"]);
        assert_eq!(rows(races(6)), ["6 0 0 1.00 s yes (p = 0.031) new against old"]);
    }

    #[test]
    fn a_pilot_who_is_quick_only_when_it_gets_home_is_behind() {
        let lost = vec![race(&[("steady", Some(60)), ("rash", None)]); 18];
        let won = [40, 50].map(|rash| race(&[("rash", Some(rash)), ("steady", Some(60))]));
        assert_eq!(
            rows(lost.into_iter().chain(won)),
            ["18 2 0 -15.00 s yes (p < 0.001) steady against rash"]
        );
    }

    #[test]
    fn a_shared_place_counts_for_neither() {
        let mut tie = race(&[("a", None), ("b", None)]);
        tie[1].place = 1;
        assert_eq!(rows(vec![tie; 50]), ["0 0 50 - can't tell (p = 1.00) a against b"]);
    }

    #[test]
    fn a_crowd_is_compared_with_neighbours_but_every_pair_is_allowed_for() {
        let names = Vec::from_iter((0..9).map(|n| n.to_string()));
        let order = Vec::from_iter(names.iter().rev().map(|name| (name.as_str(), None)));
        let rows = rows(vec![race(&order); 10]);
        // Nine pilots make 36 pairs, and 36 × 2 ÷ 2¹⁰ is 0.07.
        assert_eq!((rows.len(), &*rows[0]), (8, "10 0 0 - can't tell (p = 0.07) 8 against 7"));
    }
}
