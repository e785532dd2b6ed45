//! What a lobby races next, and how far through its cup it is.

use latehome_net::wire::Rules;
use latehome_shared::map::SEED_LIMIT;
use latehome_shared::race::Standing;

use super::Settings;
use super::cup::{self, SavedCup};
use super::members::Members;

#[derive(Debug)]
pub(super) struct CupProgress {
    rules: Rules,
    seed: u64,
    flown: u16,
    /// The filler bots' points.
    bots: Vec<(String, u32)>,
}

impl CupProgress {
    pub(super) fn new(settings: &Settings) -> Self {
        let (rules, seed, flown, bots) = match &settings.resume {
            Some(cup) => (cup.rules, cup.seed % SEED_LIMIT, cup.flown, cup.bots.clone()),
            None => (settings.rules, settings.seed, 0, Vec::new()),
        };
        Self { rules, seed, flown, bots }
    }

    pub(super) fn rules(&self) -> Rules {
        self.rules
    }

    /// The seed of the next race.
    pub(super) fn seed(&self) -> u64 {
        self.seed
    }

    pub(super) fn flown(&self) -> u16 {
        self.flown
    }

    pub(super) fn bots(&self) -> &[(String, u32)] {
        &self.bots
    }

    /// A cup can be made longer or shorter part-way through, and its points stand.
    pub(super) fn set_rules(&mut self, rules: Rules) {
        self.rules = rules;
    }

    pub(super) fn skip_course(&mut self) {
        self.seed = (self.seed + 1) % SEED_LIMIT;
    }

    /// If the last cup has been decided, clears the points for the next.
    pub(super) fn begin_race(&mut self, members: &mut Members) {
        if self.rules.ends_cup(self.flown) {
            self.flown = 0;
            self.bots.clear();
            members.all.iter_mut().for_each(|member| member.points = 0);
            members.forget_the_absent();
        }
    }

    /// Gives out a race's points, and moves on to the next course.
    pub(super) fn score(&mut self, results: &[Standing], members: &mut Members) {
        for line in results {
            let person =
                members.all.iter_mut().find(|each| each.ship.is_some() && each.name == line.name);
            let total = match (person, self.bots.iter().position(|(name, _)| *name == line.name)) {
                (Some(person), _) => &mut person.points,
                (None, Some(bot)) => &mut self.bots[bot].1,
                (None, None) => {
                    self.bots.push((line.name.clone(), 0));
                    let last = self.bots.len() - 1;
                    &mut self.bots[last].1
                }
            };
            *total = total.saturating_add(cup::points(line, results.len()));
        }
        self.flown = self.flown.saturating_add(1);
        self.skip_course();
    }

    pub(super) fn saved(&self, members: &Members) -> SavedCup {
        let Self { rules, seed, flown, .. } = *self;
        SavedCup {
            format: SavedCup::FORMAT,
            flown,
            seed,
            rules,
            pilots: members.saved(),
            bots: self.bots.clone(),
        }
    }
}
