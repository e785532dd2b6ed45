//! How far a lobby is through its cup, and what has come of it. Filler bots have no part in that.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use latehome_net::wire::{Award, CupLine, Lesson, Wins};
use latehome_shared::contest::series::{Knockout, Total};
use latehome_shared::contest::{CountedResult, Rules};
use latehome_shared::outcome::{Standing, winners};
use latehome_shared::ranking::with_places;

use super::awards::{self, NightTally};
use super::members::{Member, Members};
use crate::hosting::course_order::RotationPlace;
use crate::hosting::cup::{CupStanding, CupStats, Exit, SavedCup, SavedPilot};

#[derive(Debug, Default)]
pub(super) struct CupProgress {
    flown: u16,
    /// Everyone who has flown in the cup, by name. Each of them is a member of the lobby.
    entries: BTreeMap<String, CupEntry>,
    /// What each pilot has done, by name, for the awards. Nothing is counted unless there is a cup.
    stats: BTreeMap<String, CupStats>,
    /// The lessons that the cup has had.
    pub(super) taught: BTreeSet<Lesson>,
    /// The awards of the cup that has just been decided.
    awards: Vec<Award>,
    is_decided: bool,
    tally: NightTally,
}

#[derive(Debug)]
struct CupEntry {
    total: Total,
    /// Their points before the last race.
    points_before: u32,
    out: Option<Exit>,
}

impl CupEntry {
    fn new(points: u32, seeding: usize, out: Option<Exit>) -> Self {
        Self { total: Total::carrying(points, seeding), points_before: points, out }
    }
}

/// Lower is better. Those who are out of a knockout come behind all who aren't, whatever their points.
fn merit(out: Option<Exit>, points: u32) -> impl Ord {
    (out.map(|exit| exit.place), Reverse(points))
}

impl CupProgress {
    /// Goes on with `cup`, whose pilots are the lobby's only `members`, in the same order.
    pub(super) fn resumed(cup: &SavedCup, members: &Members) -> Self {
        let pilots = std::iter::zip(&members.all, &cup.pilots).zip(1..);
        let entries = pilots.map(|((member, pilot), seeding)| {
            (member.name.clone(), CupEntry::new(pilot.points, seeding, pilot.out))
        });
        Self {
            flown: cup.flown,
            entries: entries.collect(),
            stats: cup.stats.clone(),
            ..Self::default()
        }
    }

    pub(super) fn flown(&self) -> u16 {
        self.flown
    }

    pub(super) fn is_decided(&self) -> bool {
        self.is_decided
    }

    /// Whether the next race is one of this cup's, and not its first.
    pub(super) fn is_under_way(&self) -> bool {
        self.flown > 0 && !self.is_decided
    }

    pub(super) fn has_pilot(&self, name: &str) -> bool {
        self.entries.contains_key(name)
    }

    /// Whether the pilot called `name` has flown in the cup, and isn't out of it.
    pub(super) fn is_left(&self, name: &str) -> bool {
        self.entries.get(name).is_some_and(|entry| entry.out.is_none())
    }

    /// How many pilots have flown in the cup, and aren't out of it.
    pub(super) fn left(&self) -> usize {
        self.entries.values().filter(|entry| entry.out.is_none()).count()
    }

    pub(super) fn points_of(&self, name: &str) -> u32 {
        self.entries.get(name).map_or(0, |entry| entry.total.points)
    }

    pub(super) fn awards(&self) -> &[Award] {
        &self.awards
    }

    pub(super) fn tally(&self) -> Vec<Wins> {
        self.tally.leaders()
    }

    /// The standings among these `members`. Those who share a place are listed by name.
    pub(super) fn table<'a>(&self, members: impl Iterator<Item = &'a Member>) -> Vec<CupLine> {
        let entries = members.filter_map(|member| Some((member, self.entries.get(&member.name)?)));
        let mut before = with_places(entries, |(_, entry)| {
            merit(entry.out.filter(|exit| exit.after < self.flown), entry.points_before)
        });
        before.sort_by_key(|&(_, (member, _))| &member.name);
        let ranked = with_places(before, |(_, (_, entry))| merit(entry.out, entry.total.points));
        let lines = ranked.into_iter().map(|(place, (place_before, (member, entry)))| CupLine {
            place,
            name: member.name.clone(),
            livery: member.livery,
            points: entry.total.points,
            place_before,
            points_before: entry.points_before,
            out_after: entry.out.map(|exit| exit.after),
        });
        lines.collect()
    }

    /// Clears the points, for a new cup.
    pub(super) fn restart(&mut self) {
        *self = Self { tally: std::mem::take(&mut self.tally), ..Self::default() };
    }

    pub(super) fn rename(&mut self, old: &str, new: &str) {
        if let Some(own) = self.entries.remove(old) {
            self.entries.insert(new.to_owned(), own);
        }
        if let Some(own) = self.stats.remove(old) {
            self.stats.insert(new.to_owned(), own);
        }
        for award in self.awards.iter_mut().filter(|award| award.name == old) {
            new.clone_into(&mut award.name);
        }
        self.tally.rename(old, new);
    }

    /// Takes the pilot with exactly this name out of the standings.
    pub(super) fn strike_out(&mut self, name: &str) {
        self.entries.remove(name);
    }

    /// Takes the pilot with exactly this name out of the awards and the night's tally too.
    pub(super) fn forget(&mut self, name: &str) {
        self.strike_out(name);
        self.stats.remove(name);
        self.awards.retain(|award| award.name != name);
        self.tally.forget(name);
    }

    /// Adds a race, of whose `results` the `people`'s count.
    pub(super) fn score(&mut self, results: &[Standing], people: &[CountedResult], rules: &Rules) {
        let is_open = self.flown == 0 || !rules.is_knockout();
        self.flown = self.flown.saturating_add(1);
        let by_name = BTreeMap::from_iter(people.iter().map(|it| (&results[it.row].name, *it)));
        for line in people.iter().map(|counted| &results[counted.row]) {
            let (has_won, seeding) = (winners(results).contains(line), self.entries.len() + 1);
            if is_open {
                self.entries.entry(line.name.clone()).or_insert(CupEntry::new(0, seeding, None));
            }
            if rules.has_cup() {
                self.stats.entry(line.name.clone()).or_default().add(line, has_won);
            }
            if has_won {
                self.tally.add_race(&line.name);
            }
        }
        for (name, CupEntry { total, points_before, .. }) in &mut self.entries {
            // Without a cup the series never ends, so it keeps nothing of earlier races but points.
            if !rules.has_cup() {
                *total = Total::carrying(total.points, total.seeding);
            }
            *points_before = total.points;
            total.add(by_name.get(name).copied());
        }
        if rules.is_knockout() {
            self.knock_out();
        }
    }

    fn knock_out(&mut self) {
        let mut left = Vec::from_iter(self.entries.values_mut().filter(|it| it.out.is_none()));
        let (going_on, going_out) = Knockout::PARTY.judge(&mut left, |entry| &entry.total);
        for (entry, place) in going_out.iter_mut().zip(going_on.len() as u32 + 1..) {
            entry.out = Some(Exit { after: self.flown, place });
        }
    }

    /// Ends the cup if it has had all its races and hasn't been ended, and gives its standings.
    pub(super) fn decide(&mut self, rules: &Rules, members: &Members) -> Option<Vec<CupStanding>> {
        if !rules.ends_cup(self.flown, self.left()) || std::mem::replace(&mut self.is_decided, true)
        {
            return None;
        }
        let standings = Vec::from_iter(self.table(members.all.iter()).into_iter().map(
            |CupLine { place, name, points, .. }| CupStanding {
                place,
                name,
                points,
                filler: false,
            },
        ));
        self.awards = awards::of(&self.stats, &standings);
        for winner in standings.iter().take_while(|line| line.place == 1) {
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
        if (1..=self.flown).contains(&rules.cup) && !rules.is_knockout() && !self.is_decided {
            rules.cup = self.flown.saturating_add(1);
        }
        let pilots = members.all.iter().filter_map(|member| {
            let CupEntry { total, out, .. } = self.entries.get(&member.name)?;
            let (name, key, livery) = (member.name.clone(), member.seat(), Some(member.livery));
            Some(SavedPilot { name, key, points: total.points, livery, out: *out })
        });
        SavedCup {
            format: SavedCup::FORMAT,
            flown: self.flown,
            seed: position.seed,
            turn: position.turn,
            locked,
            rules,
            pilots: pilots.collect(),
            bots: Vec::new(),
            stats: self.stats.clone(),
        }
    }
}
