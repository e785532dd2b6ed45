//! How far a lobby is through its cup, and what has come of it.

use std::collections::BTreeMap;

use latehome_net::wire::{Award, Wins};
use latehome_shared::contest::{Points, Rules, Sanction, series};
use latehome_shared::outcome::{Standing, winners};

use super::awards::{self, NightTally};
use super::members::Members;
use crate::hosting::course_order::RotationPlace;
use crate::hosting::cup::{CupStanding, CupStats, SavedCup};

#[derive(Debug, Default)]
pub(super) struct CupProgress {
    flown: u16,
    /// The filler bots' points. People's are kept with their seats.
    bots: Vec<(String, u32)>,
    /// What each pilot has done, by name, for the awards. Nothing is counted unless there is a cup.
    stats: BTreeMap<String, CupStats>,
    /// The awards of the cup that has just been decided.
    awards: Vec<Award>,
    is_decided: bool,
    tally: NightTally,
}

impl CupProgress {
    pub(super) fn resumed(cup: &SavedCup) -> Self {
        let (flown, bots, stats) = (cup.flown, cup.bots.clone(), cup.stats.clone());
        Self { flown, bots, stats, ..Self::default() }
    }

    pub(super) fn flown(&self) -> u16 {
        self.flown
    }

    pub(super) fn is_decided(&self) -> bool {
        self.is_decided
    }

    pub(super) fn bots(&self) -> &[(String, u32)] {
        &self.bots
    }

    pub(super) fn awards(&self) -> &[Award] {
        &self.awards
    }

    pub(super) fn tally(&self) -> Vec<Wins> {
        self.tally.leaders()
    }

    /// Clears the points, for a new cup.
    pub(super) fn restart(&mut self, members: &mut Members) {
        *self = Self { tally: std::mem::take(&mut self.tally), ..Self::default() };
        members.all.iter_mut().for_each(|member| member.points = 0);
        members.forget_the_absent();
    }

    pub(super) fn rename(&mut self, old: &str, new: &str) {
        if let Some(own) = self.stats.remove(old) {
            self.stats.insert(new.to_owned(), own);
        }
        self.tally.rename(old, new);
    }

    /// Takes the pilot with exactly this name out of the awards and the night's tally.
    pub(super) fn forget(&mut self, name: &str) {
        self.stats.remove(name);
        self.awards.retain(|award| award.name != name);
        self.tally.forget(name);
    }

    /// Gives out a race's points.
    pub(super) fn score(&mut self, results: &[Standing], rules: &Rules, members: &mut Members) {
        for counted in Points::Field(results.len()).count(results, |_| Some(Sanction::default())) {
            let line = &results[counted.row];
            let mut racers = members.all.iter_mut().filter(|member| member.ship.is_some());
            let total = match racers.find(|member| member.name == line.name) {
                Some(person) => &mut person.points,
                None => self.points_of_bot(&line.name),
            };
            *total = total.saturating_add(counted.points);
            if rules.cup > 0 {
                let has_won = winners(results).contains(line);
                self.stats.entry(line.name.clone()).or_default().add(line, has_won);
            }
        }
        self.tally.add_race(results);
        self.flown = self.flown.saturating_add(1);
    }

    fn points_of_bot(&mut self, name: &str) -> &mut u32 {
        let index = self.bots.iter().position(|(bot, _)| bot == name).unwrap_or_else(|| {
            self.bots.push((name.to_owned(), 0));
            self.bots.len() - 1
        });
        &mut self.bots[index].1
    }

    /// Ends the cup if it has had all its races and hasn't been ended, and gives its standings.
    pub(super) fn decide(&mut self, rules: &Rules, members: &Members) -> Option<Vec<CupStanding>> {
        if !rules.ends_cup(self.flown) || std::mem::replace(&mut self.is_decided, true) {
            return None;
        }
        let people = members.all.iter().map(|member| (member.name.clone(), member.points));
        let scorers = people.chain(self.bots.clone()).filter(|&(_, points)| points > 0);
        let places = series::by_points(scorers).into_iter();
        let standings = Vec::from_iter(places.map(|(place, (name, points))| CupStanding {
            place,
            filler: self.bots.iter().any(|(bot, total)| (bot, *total) == (&name, points)),
            name,
            points,
        }));
        self.awards = awards::of(&self.stats, &standings);
        for winner in series::going_on(&standings, 1, |row| row.place) {
            self.tally.add_cup(&winner.name);
        }
        Some(standings)
    }

    pub(super) fn saved(
        &self,
        mut rules: Rules,
        position: RotationPlace,
        members: &Members,
        locked: bool,
    ) -> SavedCup {
        // A cup that is shortened during a race is decided by that race, even after a restart.
        if rules.ends_cup(self.flown) && !self.is_decided {
            rules.cup = self.flown.saturating_add(1);
        }
        SavedCup {
            format: SavedCup::FORMAT,
            flown: self.flown,
            seed: position.seed,
            turn: position.turn,
            locked,
            rules,
            pilots: members.saved(),
            bots: self.bots.clone(),
            stats: self.stats.clone(),
        }
    }
}
