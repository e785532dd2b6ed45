//! Who races whom in a round of a ladder.

use super::rating::Rating;

/// A bot is matched as if its rating were off by up to this many of its uncertainties, either way.
/// So rivals change from round to round, and an uncertain bot meets a wide range of them.
const SPREAD: f64 = 3.0;

/// A bot that is to be matched.
pub(super) struct Candidate<'a> {
    pub(super) name: &'a str,
    pub(super) rating: Rating,
    /// The bot's random number for this round.
    pub(super) lot: u64,
}

impl Candidate<'_> {
    fn strength(&self) -> f64 {
        let luck = 2.0 * (self.lot as f64 / u64::MAX as f64) - 1.0;
        self.rating.rating + SPREAD * self.rating.uncertainty * luck
    }
}

/// As few heats of up to `size` as will hold them, strongest first. Heats are even in size, and
/// `in_teams` all but one have an even number.
pub(super) fn heats(mut bots: Vec<Candidate<'_>>, size: usize, in_teams: bool) -> Vec<Vec<String>> {
    bots.sort_by(|a, b| b.strength().total_cmp(&a.strength()).then(a.name.cmp(b.name)));
    let unit = if in_teams { 2 } else { 1 };
    let units = bots.len().div_ceil(unit);
    let count = units.div_ceil(size / unit);
    let share = |heat| unit * (units / count + usize::from(heat < units % count));
    let mut sizes = Vec::from_iter((0..count).map(share));
    if let Some(first) = bots.first() {
        sizes[0] -= unit * units - bots.len();
        // Chance decides which are the smaller, or the same bots would always be in them.
        sizes.rotate_left((first.lot % count as u64) as usize);
    }
    let mut names = bots.iter().map(|bot| bot.name.to_owned());
    sizes.into_iter().map(|size| names.by_ref().take(size).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everyone_flies_once_beside_their_nearest_in_heats_that_are_even() {
        let names = Vec::from_iter((0..40).map(|number| format!("{number:02}")));
        for (count, size, in_teams) in
            (0..40).flat_map(|n| [(n, 8, false), (n, 2, false), (n, 7, true)])
        {
            let bots = (0..count).rev().map(|index| Candidate {
                name: &names[index],
                rating: Rating { rating: -10.0 * index as f64, uncertainty: 1.0 },
                lot: (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15),
            });
            let heats = heats(bots.collect(), size, in_teams);
            assert_eq!(heats.concat(), names[..count]);
            assert!(heats.iter().all(|heat| (1..=size).contains(&heat.len())));
            match in_teams {
                true => assert_eq!(heats.iter().filter(|it| it.len() % 2 == 1).count(), count % 2),
                false => {
                    assert!(heats.iter().all(|it| it.len().abs_diff(count / heats.len()) <= 1))
                }
            }
        }
    }
}
