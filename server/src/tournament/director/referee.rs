//! Whether a ruling can be made.

use latehome_net::names;

use super::Director;
use crate::tournament::bracket::{SeatId, Status};
use crate::tournament::file;
use crate::tournament::record::{Action, RaceRecord};

/// In seconds.
const PENALTIES: std::ops::RangeInclusive<f64> = 0.001..=3600.0;
const LONGEST_ANNOUNCEMENT: usize = 200;

impl Director {
    /// `action`, with its names as the record spells them, or why it can't be.
    pub(super) fn vet(&self, action: Action) -> Result<Action, String> {
        Ok(match action {
            Action::Hold | Action::Pause | Action::Start => action,
            Action::Announce { words } => Action::Announce { words: announcement(&words)? },
            Action::Void { race } => self.vet_void(race).map(|()| action)?,
            Action::Undo { ruling } => self.vet_undo(ruling).map(|()| action)?,
            Action::Penalty { name, race, seconds } if PENALTIES.contains(&seconds) => {
                Action::Penalty { name: self.pilot_in(race, &name)?, race, seconds }
            }
            Action::Penalty { .. } => {
                return Err("a penalty is from 0.001 to 3600 seconds".to_owned());
            }
            Action::Disqualify { name, race: Some(race) } => {
                Action::Disqualify { name: self.pilot_in(race, &name)?, race: Some(race) }
            }
            Action::Disqualify { name, race: None } => Action::Disqualify {
                name: self.holder_unless(&name, &[Status::Disqualified])?,
                race: None,
            },
            Action::Withdraw { name } => Action::Withdraw {
                name: self.holder_unless(&name, &[Status::Withdrawn, Status::Disqualified])?,
            },
            Action::Reissue { name } => {
                let seat = &self.bracket.field.seats[self.seat_held_by(&name)?];
                if !self.record().entrants[seat.entrant].0.is_person() {
                    return Err(format!(
                        "{} is one of the file's bots, and has no code",
                        seat.name
                    ));
                }
                Action::Reissue { name: seat.name.clone() }
            }
            Action::Enter { name } => {
                let has_room =
                    self.bracket.stages.len() == 1 && self.bracket.pending().next().is_some();
                if !has_room && self.bracket.stages[0].is_fixed {
                    return Err("the first stage has no race left to join: `substitute` can give them someone's place".to_owned());
                }
                Action::Enter { name: self.newcomer(&name)? }
            }
            Action::Substitute { name, by } => {
                let name = self.holder_unless(&name, &[Status::Disqualified])?;
                let mut flying =
                    self.flying.iter().filter_map(|&number| self.record().race(number));
                if flying.any(|race| race.attempt.pilots.contains(&name)) {
                    return Err(format!("{name} is flying: wait for the race to end"));
                }
                Action::Substitute { name, by: self.newcomer(&by)? }
            }
            Action::Amend { .. } => return Err("the plan is changed through its file".to_owned()),
        })
    }

    pub(super) fn race_numbered(&self, number: u32) -> Result<&RaceRecord, String> {
        self.record()
            .race(number)
            .ok_or_else(|| format!("there is no race {number}: `status` lists them"))
    }

    fn seat_held_by(&self, name: &str) -> Result<SeatId, String> {
        let field = &self.bracket.field;
        let entrant = self.record().entrant_named(name);
        let seat = field.seats.iter().position(|seat| Some(seat.entrant) == entrant);
        seat.ok_or_else(|| {
            format!(
                "nobody in the tournament is called \"{}\": `entrants` lists them",
                names::tidy(name)
            )
        })
    }

    fn holder_unless(&self, name: &str, statuses: &[Status]) -> Result<String, String> {
        let seat = &self.bracket.field.seats[self.seat_held_by(name)?];
        match statuses.contains(&seat.status) {
            true => Err(format!("{} is already {}", seat.name, seat.status.name())),
            false => Ok(seat.name.clone()),
        }
    }

    fn pilot_in(&self, race: u32, name: &str) -> Result<String, String> {
        let flown = self
            .race_numbered(race)?
            .outcome
            .as_ref()
            .ok_or(format!("race {race} has no results"))?;
        let mut pilots = flown.results.iter().map(|(line, _)| line.name.clone());
        let pilot = pilots.find(|pilot| names::folded(pilot) == names::folded(name));
        pilot.ok_or_else(|| format!("nobody called \"{}\" flew in race {race}", names::tidy(name)))
    }

    /// A name that the record already has keeps its spelling.
    fn newcomer(&self, name: &str) -> Result<String, String> {
        let known = self.record().entrant_named(name).map(|index| &self.record().entrants[index].0);
        let name = known.map_or_else(|| names::tidy(name), |entrant| entrant.name.clone());
        match file::unfit(&name) {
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

    fn vet_void(&self, number: u32) -> Result<(), String> {
        let race = self.race_numbered(number)?;
        if self.record().void().contains(&number)
            || (race.outcome.is_none() && !self.flying.contains(&number))
        {
            return Err(format!("race {number} is already void, or was interrupted"));
        }
        let later = self
            .bracket
            .stages
            .iter()
            .skip(race.attempt.fixture.stage + 1)
            .flat_map(|stage| &stage.heats);
        let later =
            Vec::from_iter(later.flat_map(|heat| heat.races.iter().flatten().map(u32::to_string)));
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
            number.checked_sub(1).and_then(|index| self.record().rulings.get(index as usize));
        match ruling.ok_or(format!("there is no ruling {number}: `rulings` lists them"))?.action {
            _ if self.record().undone().contains(&number) => {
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
                RaceRecord { outcome: None, .. } => {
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
