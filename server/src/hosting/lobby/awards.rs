//! What a cup is remembered for, beside its points, and who has won what tonight.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use latehome_net::wire::{Award, Wins};
use latehome_shared::race::{Outcome, Standing, winners};
use latehome_shared::time::Millis;

use crate::hosting::cup::{CupStanding, CupStats};

/// How many pilots the night's tally shows, and how many it remembers.
const TALLY_SHOWN: usize = 8;
const TALLY_KEPT: usize = 1024;

impl CupStats {
    pub(super) fn add(&mut self, line: &Standing, has_won: bool) {
        if self.races == 0 {
            self.first_place = line.place;
        }
        self.races += 1;
        self.wins += u32::from(has_won);
        match line.outcome {
            Outcome::Finished { earth, ship } => {
                self.finishes += 1;
                self.crashes += line.crashes;
                self.millis_not_aged += earth.0.saturating_sub(ship.0);
            }
            Outcome::Unfinished { .. } => self.crashes += line.crashes,
            // Being shot down in a match is no slur on a pilot's flying.
            Outcome::Fought { kills, left, .. } => {
                self.finishes += u32::from(left.is_none());
                self.kills += kills;
            }
        }
    }
}

/// The awards of a cup that ended with these `standings`. One that would be shared isn't given.
pub(super) fn of(forms: &BTreeMap<String, CupStats>, standings: &[CupStanding]) -> Vec<Award> {
    let field = Vec::from_iter(
        standings.iter().filter_map(|row| Some((&row.name, row.place, forms.get(&row.name)?))),
    );
    let most_races = field.iter().map(|(.., form)| form.races).max().unwrap_or(0);
    let award =
        |title: &str, score: &dyn Fn(u32, &CupStats) -> u32, deed: &dyn Fn(u32) -> String| {
            let mut scores =
                Vec::from_iter(field.iter().map(|&(name, place, form)| (score(place, form), name)));
            scores.sort_by_key(|&(score, _)| Reverse(score));
            let [(best, name), (next, _), ..] = scores[..] else { return None };
            (best > next).then(|| Award {
                title: title.to_owned(),
                name: name.clone(),
                deed: deed(best),
            })
        };
    let is_flawless = |form: &CupStats| form.crashes == 0 && form.finishes == most_races;
    let awards = [
        award("Most wins", &|_, form| form.wins, &|wins| format!("won {wins} of {most_races}")),
        award("Forever young", &|_, form| form.millis_not_aged, &|saved| {
            format!("aged {:.1} s less than Earth", Millis(saved).seconds())
        }),
        award("Top gun", &|_, form| form.kills, &|kills| format!("shot down {kills}")),
        award("Comeback", &|place, form| form.first_place.saturating_sub(place), &|places| {
            format!("climbed {places} after their first race")
        }),
        award("Safe hands", &|_, form| is_flawless(form).into(), &|_| "never crashed".to_owned()),
        award("Crash tester", &|_, form| form.crashes, &|crashes| match crashes {
            1 => "crashed once".to_owned(),
            _ => format!("crashed {crashes} times"),
        }),
    ];
    awards.into_iter().flatten().collect()
}

/// Cups and races won since the server started.
#[derive(Debug, Default)]
pub(super) struct NightTally(Vec<Wins>);

impl NightTally {
    pub(super) fn add_race(&mut self, results: &[Standing]) {
        for line in winners(results) {
            self.update(&line.name, |wins| wins.races += 1);
        }
    }

    pub(super) fn add_cup(&mut self, winner: &str) {
        self.update(winner, |wins| wins.cups += 1);
    }

    pub(super) fn rename(&mut self, old: &str, new: &str) {
        if let Some(wins) = self.0.iter_mut().find(|wins| wins.name == old) {
            new.clone_into(&mut wins.name);
        }
    }

    pub(super) fn forget(&mut self, name: &str) {
        self.0.retain(|wins| wins.name != name);
    }

    /// The most successful, best first.
    pub(super) fn leaders(&self) -> Vec<Wins> {
        self.0.iter().take(TALLY_SHOWN).cloned().collect()
    }

    fn update(&mut self, name: &str, change: impl FnOnce(&mut Wins)) {
        let index = self.0.iter().position(|wins| wins.name == name).unwrap_or_else(|| {
            self.0.push(Wins { name: name.to_owned(), cups: 0, races: 0 });
            self.0.len() - 1
        });
        change(&mut self.0[index]);
        self.0.sort_by_key(|wins| Reverse((wins.cups, wins.races)));
        self.0.truncate(TALLY_KEPT);
    }
}
