//! Whether a ruling can be made.

use std::ops::{RangeBounds, RangeInclusive};

use latehome_bots::Driver;
use latehome_net::names;
use latehome_shared::race::{Outcome, Standing};

use super::Director;
use crate::tournament::bracket::{SeatId, SeatStatus};
use crate::tournament::plan;
use crate::tournament::record::RaceRecord;
use crate::tournament::ruling::Action;

/// In seconds.
const PENALTIES: RangeInclusive<f64> = 0.001..=3600.0;
const LARGEST_ADJUSTMENT: u32 = 1_000_000;
const LONGEST_ANNOUNCEMENT: usize = 200;

impl Director {
    /// `action`, with its names as the record spells them, or why it can't be.
    pub(super) fn vet(&self, action: Action) -> Result<Action, String> {
        Ok(match action {
            Action::Hold | Action::Pause | Action::Start => action,
            Action::Announce { words } => Action::Announce { words: announcement(&words)? },
            Action::Void { race } => self.vet_void(race).map(|()| action)?,
            Action::Undo { ruling } => self.vet_undo(ruling).map(|()| action)?,
            Action::Enter { .. } | Action::Substitute { .. } if self.bracket.ladder.is_some() => {
                return Err(
                    "a league is for bots: add one's folder to the `bots` folder".to_owned()
                );
            }
            Action::Penalty { name, race, seconds } if PENALTIES.contains(&seconds) => {
                Action::Penalty { name: self.finisher_in(race, &name)?, race, seconds }
            }
            Action::Penalty { .. } => {
                return Err("a penalty is from 0.001 to 3600 seconds".to_owned());
            }
            Action::Adjust { name, stage, points } => self.vet_adjustment(&name, stage, points)?,
            Action::Disqualify { name, race: Some(race) } => Action::Disqualify {
                name: self.pilot_in(race, &name)?.name.clone(),
                race: Some(race),
            },
            Action::Disqualify { name, race: None } => Action::Disqualify {
                name: self.holder_unless(&name, &[SeatStatus::Disqualified])?,
                race: None,
            },
            Action::Withdraw { name } => Action::Withdraw {
                name: self
                    .holder_unless(&name, &[SeatStatus::Withdrawn, SeatStatus::Disqualified])?,
            },
            Action::Reissue { name } => {
                let seat = &self.bracket.field.seats[self.seat_held_by(&name)?];
                let has_code = match self.record.entrants[seat.entrant].driver {
                    None => true,
                    Some(Driver::Command(_)) => self.bracket.ladder.is_some(),
                    Some(Driver::BuiltIn(_)) => false,
                };
                if !has_code {
                    return Err(format!(
                        "{} is one of the file's bots, and has no code",
                        seat.name
                    ));
                }
                Action::Reissue { name: seat.name.clone() }
            }
            Action::Enter { name } => {
                let has_room = self.bracket.stages.len() == 1 && self.has_race_to_start();
                if !has_room && self.bracket.stages[0].is_fixed {
                    return Err("the first stage has no race left to join: `substitute` can give them someone's place".to_owned());
                }
                Action::Enter { name: self.newcomer(&name)? }
            }
            Action::Substitute { name, by } => {
                let name = self.holder_unless(&name, &[SeatStatus::Disqualified])?;
                let mut flying = self.flying.iter().filter_map(|&number| self.record.race(number));
                if flying.any(|race| race.attempt.pilots.contains(&name)) {
                    return Err(format!("{name} is flying: wait for the race to end"));
                }
                Action::Substitute { name, by: self.newcomer(&by)? }
            }
            Action::Amend { .. } => return Err("the plan is changed through its file".to_owned()),
        })
    }

    pub(super) fn race_numbered(&self, number: u32) -> Result<&RaceRecord, String> {
        let last = self.record.races.len();
        self.record.race(number).ok_or_else(|| match last {
            0 => format!("there is no race {number}: none has begun"),
            _ => format!("there is no race {number}: the latest is race {last}"),
        })
    }

    fn seat_held_by(&self, name: &str) -> Result<SeatId, String> {
        let field = &self.bracket.field;
        let entrant = self.record.entrant_named(name);
        let seat = field.seats.iter().position(|seat| Some(seat.entrant) == entrant);
        seat.ok_or_else(|| {
            format!(
                "nobody in the tournament is called \"{}\": `entrants` lists them",
                names::tidy(name)
            )
        })
    }

    fn holder_unless(&self, name: &str, statuses: &[SeatStatus]) -> Result<String, String> {
        let seat = &self.bracket.field.seats[self.seat_held_by(name)?];
        match statuses.contains(&seat.status) {
            true => Err(format!("{} is already {}", seat.name, seat.status.name())),
            false => Ok(seat.name.clone()),
        }
    }

    fn pilot_in(&self, race: u32, name: &str) -> Result<&Standing, String> {
        let outcome = self.race_numbered(race)?.outcome.as_ref().filter(|outcome| !outcome.stopped);
        let standings = &outcome.ok_or(format!("race {race} has no results"))?.standings;
        let pilot =
            standings.iter().find(|pilot| names::folded(&pilot.name) == names::folded(name));
        pilot.ok_or_else(|| format!("nobody called \"{}\" flew in race {race}", names::tidy(name)))
    }

    fn finisher_in(&self, race: u32, name: &str) -> Result<String, String> {
        match self.pilot_in(race, name)? {
            Standing { name, outcome: Outcome::Finished { .. }, .. } => Ok(name.clone()),
            Standing { outcome: Outcome::Fought { .. }, .. } => Err(format!(
                "a match has no time to add to: `disqualify` with --race {race} strikes a result \
                 out, and `adjust` changes points"
            )),
            Standing { name, .. } => Err(format!(
                "{name} didn't finish race {race}, and has no time to add to: `disqualify` with \
                 --race {race} strikes the result out"
            )),
        }
    }

    /// Whether the current stage has a race without results that isn't being flown live. One that
    /// is being flown offline can be started again.
    fn has_race_to_start(&self) -> bool {
        let flying = self.flying.iter().filter_map(|&number| self.record.race(number));
        self.bracket
            .pending()
            .any(|fixture| flying.clone().all(|race| race.attempt.fixture != fixture))
    }

    /// The numbers of the live races that are being flown in `stages`.
    pub(super) fn flying_in(&self, stages: impl RangeBounds<usize>) -> impl Iterator<Item = u32> {
        self.flying.iter().copied().filter(move |&number| {
            self.record
                .race(number)
                .is_some_and(|race| stages.contains(&race.attempt.fixture.stage))
        })
    }

    /// A name that the record already has keeps its spelling.
    fn newcomer(&self, name: &str) -> Result<String, String> {
        let known = self.record.entrant_named(name).map(|index| &self.record.entrants[index]);
        let name = known.map_or_else(|| names::tidy(name), |entrant| entrant.name.clone());
        match plan::fault_in_name(&name) {
            Some(problem) => Err(problem),
            None if self.bracket.field.seat_of(&name).is_some()
                || known.is_some_and(|entrant| !entrant.is_person()) =>
            {
                Err(format!(
                    "the name \"{name}\" is taken: tell the two apart, or `undo` the ruling that put them out"
                ))
            }
            None => Ok(name),
        }
    }

    /// Without a `stage`, it is for the latest that they have flown in, or else the first.
    fn vet_adjustment(
        &self,
        name: &str,
        stage: Option<usize>,
        points: i32,
    ) -> Result<Action, String> {
        if !(1..=LARGEST_ADJUSTMENT).contains(&points.unsigned_abs()) {
            return Err(format!(
                "an adjustment gives or takes from 1 to {LARGEST_ADJUSTMENT} points"
            ));
        }
        let seat = self.seat_held_by(name)?;
        let name = self.holder_unless(name, &[SeatStatus::Disqualified])?;
        let lines = (1..).zip(&self.bracket.stages).filter_map(|(number, stage)| {
            Some((number, stage.ranking().find(|line| line.seat == seat)?))
        });
        let flown = lines.clone().filter(|(_, line)| line.has_result()).last();
        let stage = stage.or(flown.map(|(number, _)| number)).unwrap_or(1);
        if stage == 1 && self.bracket.ladder.is_some() {
            return Err(
                "a ladder has ratings and no points: `penalty` and `disqualify --race` change them"
                    .to_owned(),
            );
        }
        if lines.clone().all(|(number, _)| number != stage) {
            return Err(format!(
                "{name} isn't in stage {stage}: stages count from 1, as the file lists them"
            ));
        }
        Ok(Action::Adjust { name, stage: Some(stage), points })
    }

    fn vet_void(&self, number: u32) -> Result<(), String> {
        let race = self.race_numbered(number)?;
        if self.record.void().contains(&number) {
            return Err(format!("race {number} is already void"));
        }
        let next_stage = race.attempt.fixture.stage + 1;
        let heats = self.bracket.stages.iter().skip(next_stage).flat_map(|stage| &stage.heats);
        let flown = heats.flat_map(|heat| heat.races.iter().flatten().copied());
        let later =
            Vec::from_iter(flown.chain(self.flying_in(next_stage..)).map(|race| race.to_string()));
        match later.is_empty() {
            true => Ok(()),
            false => Err(format!(
                "a later stage was drawn from race {number}: void its races first ({})",
                later.join(", ")
            )),
        }
    }

    fn vet_undo(&self, number: u32) -> Result<(), String> {
        let ruling =
            number.checked_sub(1).and_then(|index| self.record.rulings.get(index as usize));
        match ruling.ok_or(format!("there is no ruling {number}: `rulings` lists them"))?.action {
            _ if self.record.undone().contains(&number) => {
                Err(format!("ruling {number} is already undone"))
            }
            Action::Hold | Action::Pause | Action::Start => {
                Err("use `hold`, `pause` or `start` instead".to_owned())
            }
            Action::Reissue { .. } => {
                Err("an old code can't come back: `reissue` gives another".to_owned())
            }
            Action::Amend { .. } => Err("change the tournament file back instead".to_owned()),
            Action::Undo { .. } => Err("make the first ruling again instead".to_owned()),
            Action::Void { race } => match self.race_numbered(race)? {
                flown if flown.outcome.as_ref().is_none_or(|outcome| outcome.stopped) => {
                    Err(format!("race {race} was stopped before it had results"))
                }
                _ if !self.flying.is_empty() => {
                    Err("races are being flown: `hold`, and let them end or void them".to_owned())
                }
                flown if flown.attempt.fixture.stage >= self.bracket.stages.len() => {
                    Err(format!("the stage before race {race} isn't over: undo its rulings first"))
                }
                _ => Ok(()),
            },
            _ => Ok(()),
        }
    }
}

fn announcement(words: &str) -> Result<String, String> {
    let words = names::tidy(words);
    match words.chars().count() {
        ..=LONGEST_ANNOUNCEMENT => Ok(words),
        length => Err(format!(
            "an announcement has {LONGEST_ANNOUNCEMENT} characters at most, and this has {length}"
        )),
    }
}
