//! What a lobby races next, and how far through its cup it is.

use std::sync::Arc;

use latehome_formats::courses;
use latehome_net::wire::Rules;
use latehome_shared::map::{Course, SEED_LIMIT};
use latehome_shared::race::Standing;

use super::Settings;
use super::cup::{self, SavedCup};
use super::members::Members;

#[derive(Debug)]
pub(super) struct CupProgress {
    rules: Rules,
    seed: u64,
    file: Option<Arc<Course>>,
    course: Arc<Course>,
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
        let course = courses::under(&rules, seed, settings.file.as_ref());
        Self { rules, seed, file: settings.file.clone(), course, flown, bots }
    }

    pub(super) fn rules(&self) -> Rules {
        self.rules
    }

    pub(super) fn course(&self) -> &Arc<Course> {
        &self.course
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
        self.course = courses::under(&rules, self.seed, self.file.as_ref());
    }

    pub(super) fn skip_course(&mut self) {
        self.seed = (self.seed + 1) % SEED_LIMIT;
        self.set_rules(self.rules);
    }

    /// If the last cup has been decided, wipes the slate for a rematch.
    pub(super) fn begin_race(&mut self, roster: &mut Members) {
        if self.rules.ends_cup(self.flown) {
            self.flown = 0;
            self.bots.clear();
            roster.members.iter_mut().for_each(|member| member.points = 0);
            roster.forget_the_absent();
        }
    }

    /// Gives out a race's points, and moves on to the next course.
    pub(super) fn score(&mut self, results: &[Standing], roster: &mut Members) {
        for line in results {
            let person = roster
                .members
                .iter_mut()
                .find(|each| each.ship.is_some() && each.name == line.name);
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

    pub(super) fn saved(&self, roster: &Members) -> SavedCup {
        let Self { rules, seed, flown, .. } = *self;
        SavedCup {
            format: SavedCup::FORMAT,
            flown,
            seed,
            rules,
            pilots: roster.saved(),
            bots: self.bots.clone(),
        }
    }
}
