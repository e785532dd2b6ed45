//! A race in sentences.

use latehome_formats::report::counted;
use latehome_shared::outcome::Outcome;
use latehome_shared::time::Millis;

use super::{Analysis, Journey};

/// The story's scale is a year to each second of the race, and so a light-year to a light-second.
fn months(time: Millis) -> usize {
    (time.seconds() * 12.0).round() as usize
}

fn in_years(months: usize) -> String {
    match (months / 12, months % 12) {
        (0, months) => counted(months, "month"),
        (years, 0) => counted(years, "year"),
        (years, months) => format!("{} and {}", counted(years, "year"), counted(months, "month")),
    }
}

/// How long Earth waited for `pilot`, who may be "you", and how little they aged, if they got home.
pub fn homecoming(pilot: &str, outcome: Outcome) -> Option<String> {
    let Outcome::Finished { earth, ship } = outcome else { return None };
    let [waited, aged] = [earth, ship].map(months);
    let wait = format!("Earth waited {} for {pilot}.", in_years(waited));
    Some(match waited.saturating_sub(aged) {
        0 => format!("{wait} Just as long passed on board."),
        saved => format!(
            "{wait} Only {} passed on board: a twin who stayed at home is now {} older.",
            in_years(aged),
            in_years(saved)
        ),
    })
}

/// [`homecoming`] in one line, for a room to read.
pub fn story(pilot: &str, outcome: Outcome) -> Option<String> {
    let Outcome::Finished { earth, ship } = outcome else { return None };
    let [waited, aged] = [earth, ship].map(|time| time.seconds().round() as usize);
    let wait = format!("Earth waited {} for {pilot}", counted(waited, "year"));
    Some(if aged < waited { format!("{wait}, who aged only {aged}") } else { wait })
}

impl Analysis {
    /// How journey number `index` compares with its rival's. The pilot called `viewer` is "you".
    pub fn verdict(&self, index: usize, viewer: Option<&str>) -> String {
        let name = |journey: &Journey, you: &str| {
            if Some(&*journey.name) == viewer { you.to_owned() } else { journey.name.clone() }
        };
        let (own, rival) = (&self.journeys[index], self.rival_of(index));
        let subject = name(own, "You");
        let margin = match (own.outcome, rival.map(|rival| (name(rival, "you"), rival.outcome))) {
            (Outcome::Unfinished { .. } | Outcome::Fought { .. }, _) => {
                format!("{subject} didn't get home.")
            }
            (
                Outcome::Finished { earth, .. },
                Some((rival, Outcome::Finished { earth: other, .. })),
            ) => match Millis(earth.0.abs_diff(other.0)) {
                Millis(0) => format!("{subject} tied with {rival}."),
                gap if earth < other => format!("{subject} beat {rival} by {gap} s."),
                gap => format!("{subject} finished {gap} s behind {rival}."),
            },
            (Outcome::Finished { earth, .. }, _) => format!("{subject} got home in {earth} s."),
        };
        let both = || [own].into_iter().chain(rival);
        let mut sentences = vec![margin];
        if both().any(|journey| !journey.passes.is_empty()) {
            let gain = |it: &Journey| format!("{:+.2} c to {}", it.flyby_gain(), name(it, "you"));
            let gains = Vec::from_iter(both().map(gain));
            sentences.push(format!("Flybys were worth {}.", gains.join(" and ")));
        }
        sentences.extend(both().filter_map(|journey| {
            let times = match journey.crashes.len() {
                0 => return None,
                1 => "once".to_owned(),
                2 => "twice".to_owned(),
                times => counted(times, "time"),
            };
            Some(format!("{} crashed {times}.", name(journey, "You")))
        }));
        sentences.join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_is_told_as_a_year_and_the_months_add_up() {
        let told = |earth, ship| {
            homecoming("you", Outcome::Finished { earth: Millis(earth), ship: Millis(ship) })
        };
        assert_eq!(
            told(33_600, 28_980).unwrap(),
            "Earth waited 33 years and 7 months for you. Only 29 years passed on board: \
             a twin who stayed at home is now 4 years and 7 months older."
        );
        assert_eq!(
            told(1_090, 1_080).unwrap(),
            "Earth waited 1 year and 1 month for you. Just as long passed on board."
        );
        assert_eq!(homecoming("you", Outcome::Unfinished { distance_left: 1 }), None);
    }

    #[test]
    fn the_story_in_one_line_has_whole_years_and_no_ageing_that_was_not_saved() {
        let told = |earth, ship| {
            story("Ann", Outcome::Finished { earth: Millis(earth), ship: Millis(ship) }).unwrap()
        };
        assert_eq!(told(33_600, 28_980), "Earth waited 34 years for Ann, who aged only 29");
        assert_eq!(told(1_090, 1_080), "Earth waited 1 year for Ann");
    }
}
