//! The shape of a `bracket` stage: where each seed starts, and which match leads to which. It follows
//! from the number of entrants alone.
//!
//! Matches are a stage's heats, numbered round by round and from the top down. The match for third
//! place comes just before the final, which is the order that they are flown in.

use std::collections::BTreeSet;
use std::ops::Range;

use super::StagePlan;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tree {
    entrants: usize,
    /// The places in the first round, which is a power of two. Those that nobody takes are byes.
    places: usize,
    pub(crate) rounds: usize,
    has_third_place: bool,
    side_by_side: usize,
}

/// Where one side of a match comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// The entrant with this index in the draw. There may be none, and then the other side has a bye.
    Seed(usize),
    WinnerOf(usize),
    LoserOf(usize),
}

impl Tree {
    /// There is always one round, even if everyone has a bye in it.
    pub(crate) fn of(stage: &StagePlan, entrants: usize) -> Self {
        let left = stage.advance.unwrap_or(1).min(entrants).next_power_of_two();
        let places = entrants.next_power_of_two().max(2 * left);
        Self {
            entrants,
            places,
            rounds: (places / left).ilog2() as usize,
            has_third_place: stage.third_place && left == 1 && entrants >= 4,
            side_by_side: stage.side_by_side,
        }
    }

    /// How many matches there are, byes included.
    pub(crate) fn matches(self) -> usize {
        self.round(self.rounds - 1).end
    }

    /// The matches of a round. The match for third place is in none.
    pub(crate) fn round(self, round: usize) -> Range<usize> {
        let pilots = self.places >> round;
        let first = self.places - pilots + usize::from(self.has_third_place && pilots == 2);
        first..first + pilots / 2
    }

    pub(crate) fn third_place(self) -> Option<usize> {
        self.has_third_place.then(|| self.places - 2)
    }

    /// The round of match `heat`, and how far down it the match is. Third place has neither.
    fn locate(self, heat: usize) -> Option<(usize, usize)> {
        let round = (0..self.rounds).find(|&round| self.round(round).contains(&heat))?;
        Some((round, heat - self.round(round).start))
    }

    /// Where the top and the bottom side of match `heat` come from.
    pub(crate) fn sources(self, heat: usize) -> [Source; 2] {
        [0, 1].map(|side| match self.locate(heat) {
            Some((0, row)) => Source::Seed(seed_at(2 * row + side, self.places)),
            Some((round, row)) => Source::WinnerOf(self.round(round - 1).start + 2 * row + side),
            None => Source::LoserOf(heat - 2 + side),
        })
    }

    /// Whether who is in match `later` depends on how match `earlier` ends.
    pub(crate) fn leads_to(self, earlier: usize, later: usize) -> bool {
        match (self.locate(earlier), self.locate(later)) {
            (Some((from, row)), Some((to, later_row))) => {
                from < to && row >> (to - from) == later_row
            }
            (Some(_), None) => earlier < later,
            (None, _) => false,
        }
    }

    /// The first match of `heat`'s round. A later round has a higher one.
    pub(crate) fn first_in_round(self, heat: usize) -> usize {
        heat - self.locate(heat).map_or(0, |(_, row)| row)
    }

    /// The first of the matches that fly side by side with `heat`, which are all of one round.
    pub(crate) fn wave(self, heat: usize) -> usize {
        heat - self.locate(heat).map_or(0, |(_, row)| row % self.side_by_side)
    }

    /// How many waves have a match that isn't a bye.
    pub(crate) fn waves_flown(self) -> usize {
        let is_nobody = |source| matches!(source, Source::Seed(seed) if seed >= self.entrants);
        let flown =
            (0..self.matches()).filter(|&heat| !self.sources(heat).into_iter().any(is_nobody));
        BTreeSet::from_iter(flown.map(|heat| self.wave(heat))).len()
    }

    pub(crate) fn byes(self) -> usize {
        self.entrants.min(self.places - self.entrants)
    }

    pub(crate) fn round_name(self, round: usize) -> String {
        match self.places >> round {
            2 => "Final".to_owned(),
            4 => "Semi-final".to_owned(),
            8 => "Quarter-final".to_owned(),
            pilots => format!("Round of {pilots}"),
        }
    }

    /// What match `heat` is called, such as "Semi-final 2".
    pub(crate) fn title(self, heat: usize) -> String {
        let Some((round, row)) = self.locate(heat) else { return "Third place".to_owned() };
        match (self.round_name(round), self.round(round).len()) {
            (name, 1) => name,
            (name, ..=4) => format!("{name} {}", row + 1),
            (name, _) => format!("{name}, match {}", row + 1),
        }
    }
}

/// The seed, from 0, at `place` of so many `places`. Each match has the best seed left and the worst, so
/// the best two can meet only in the final, and the best four only in the semi-finals.
fn seed_at(place: usize, places: usize) -> usize {
    if places == 1 {
        return 0;
    }
    let favourite = seed_at(place / 2, places / 2);
    if place.is_multiple_of(2) { favourite } else { places - 1 - favourite }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tournament::StageKind;

    fn tree(entrants: usize, advance: Option<usize>) -> Tree {
        let stage = StagePlan { advance, third_place: true, ..StagePlan::of(StageKind::Bracket) };
        Tree::of(&stage, entrants)
    }

    fn titles(tree: Tree) -> String {
        Vec::from_iter((0..tree.matches()).map(|heat| tree.title(heat))).join("; ")
    }

    #[test]
    fn sixteen_seeds_stand_in_the_usual_order() {
        let seeds = Vec::from_iter((0..16).map(|place| seed_at(place, 16) + 1));
        assert_eq!(seeds, [1, 16, 8, 9, 4, 13, 5, 12, 2, 15, 7, 10, 3, 14, 6, 11]);
    }

    #[test]
    fn rounds_are_named_by_how_many_are_left_and_third_place_needs_two_semi_finals() {
        assert_eq!(titles(tree(2, None)), "Final");
        assert_eq!(titles(tree(3, None)), "Semi-final 1; Semi-final 2; Final");
        assert_eq!(titles(tree(4, None)), "Semi-final 1; Semi-final 2; Third place; Final");
        let to_four = tree(11, Some(4));
        assert_eq!((to_four.rounds, to_four.byes()), (2, 5));
        assert_eq!(
            [to_four.title(7), to_four.title(11)],
            ["Round of 16, match 8", "Quarter-final 4"]
        );
    }

    #[test]
    fn a_match_leads_to_those_on_its_way_to_the_final_and_to_third_place() {
        let eight = tree(8, None);
        let after = |heat| Vec::from_iter((0..8).filter(|&later| eight.leads_to(heat, later)));
        assert_eq!(
            [after(1), after(2), after(5), after(6)],
            [&[4, 6, 7][..], &[5, 6, 7], &[6, 7], &[]]
        );
        assert_eq!(eight.sources(6), [Source::LoserOf(4), Source::LoserOf(5)]);
        assert_eq!(eight.sources(7), [Source::WinnerOf(4), Source::WinnerOf(5)]);
    }
}
