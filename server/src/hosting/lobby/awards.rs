//! What a cup is remembered for, beside its points, and who has won what tonight.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use latehome_net::wire::{Award, Wins};
use latehome_shared::outcome::{Outcome, Standing};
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
            // A death in a match is not counted as a crash.
            Outcome::Fought { kills, left, .. } => {
                self.finishes += u32::from(left.is_none());
                self.kills += kills;
            }
        }
    }
}

/// The awards of a cup that ended with these `standings`. An award that would be shared isn't given.
pub(super) fn of(stats: &BTreeMap<String, CupStats>, standings: &[CupStanding]) -> Vec<Award> {
    let field = Vec::from_iter(
        standings.iter().filter_map(|row| Some((&row.name, row.place, stats.get(&row.name)?))),
    );
    let most_races = field.iter().map(|(.., own)| own.races).max().unwrap_or(0);
    let award =
        |title: &str, score: &dyn Fn(u32, &CupStats) -> u32, deed: &dyn Fn(u32) -> String| {
            let mut scores =
                Vec::from_iter(field.iter().map(|&(name, place, own)| (score(place, own), name)));
            scores.sort_by_key(|&(score, _)| Reverse(score));
            let [(best, name), (next, _), ..] = scores[..] else { return None };
            (best > next).then(|| Award {
                title: title.to_owned(),
                name: name.clone(),
                deed: deed(best),
            })
        };
    let is_flawless = |own: &CupStats| own.crashes == 0 && own.finishes == most_races;
    let awards = [
        award("Most wins", &|_, own| own.wins, &|wins| format!("won {wins} of {most_races}")),
        award("Forever young", &|_, own| own.millis_not_aged, &|saved| {
            format!("aged {:.1} s less than Earth", Millis(saved).seconds())
        }),
        award("Top gun", &|_, own| own.kills, &|kills| format!("shot down {kills}")),
        award("Comeback", &|place, own| own.first_place.saturating_sub(place), &|places| {
            format!("climbed {places} after their first race")
        }),
        award("Safe hands", &|_, own| is_flawless(own).into(), &|_| "never crashed".to_owned()),
        award("Crash tester", &|_, own| own.crashes, &|crashes| match crashes {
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
    pub(super) fn add_race(&mut self, winner: &str) {
        self.update(winner, |wins| wins.races += 1);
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
