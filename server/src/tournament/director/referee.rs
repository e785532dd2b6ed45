//! Whether a ruling can be made, and what it adds to the record.

use std::ops::RangeInclusive;

use latehome_bots::Driver;
use latehome_shared::names;
use latehome_shared::outcome::{Outcome, Standing};

use super::DirectorSetup;
use super::live_races::LiveRaces;
use crate::tournament::{
    Action, Bracket, Contestant, Record, RecordChange, SeatId, SeatStatus, StoredResults, Terms,
    plan,
};

/// The least and the most seconds that a penalty may add.
const PENALTIES: RangeInclusive<f64> = 0.001..=3600.0;
const LARGEST_ADJUSTMENT: u32 = 1_000_000;
const LONGEST_ANNOUNCEMENT: usize = 200;

pub(super) struct Referee<'a> {
    pub(super) record: &'a Record,
    pub(super) bracket: &'a Bracket,
    pub(super) live: &'a LiveRaces,
}

impl Referee<'_> {
    /// `action`, with its names as the record spells them, or why it can't be.
    pub(super) fn vet(&self, action: Action) -> Result<Action, String> {
        Ok(match action {
            Action::Hold | Action::Pause | Action::Start => action,
            Action::Announce { words } => Action::Announce { words: announcement(&words)? },
            Action::Void { race } => self.vet_void(race).map(|()| action)?,
            Action::Undo { ruling } => self.vet_undo(ruling).map(|()| action)?,
            Action::Enter { .. } | Action::Substitute { .. } if self.bracket.ladder.is_some() => {
                return Err("a league is for bots: add one's folder to the `bots` folder".into());
            }
            Action::Penalty { name, race, seconds } if PENALTIES.contains(&seconds) => {
                Action::Penalty { name: self.finisher_in(race, &name)?, race, seconds }
            }
            Action::Penalty { .. } => {
                return Err("a penalty is from 0.001 to 3600 seconds".to_owned());
            }
            Action::Adjust { name, stage, points } => self.vet_adjustment(&name, stage, points)?,
            Action::Disqualify { name, race } => {
                let name = match race {
                    Some(race) => self.pilot_in(race, &name)?.name.clone(),
                    None => self.holder_unless(&name, SeatStatus::Disqualified)?,
                };
                Action::Disqualify { name, race }
            }
            Action::Withdraw { name } => {
                Action::Withdraw { name: self.holder_unless(&name, SeatStatus::Withdrawn)? }
            }
            Action::Reissue { name } => {
                let seat = &self.bracket.field.seats[self.seat_held_by(&name)?];
                let has_code = match self.record.entrants[seat.entrant].driver {
                    None => true,
                    Some(Driver::Command(_)) => self.bracket.ladder.is_some(),
                    Some(Driver::BuiltIn(_)) => false,
                };
                let name = seat.name.clone();
                if !has_code {
                    return Err(format!("{name} is one of the file's bots, and has no code"));
                }
                Action::Reissue { name }
            }
            Action::Enter { name } => {
                let has_room = self.bracket.stages.len() == 1
                    && self.has_race_to_start()
                    && !self.record.plan.stages[0].kind.eliminates();
                if !has_room && self.bracket.stages.iter().any(|stage| stage.is_fixed) {
                    return Err("the first stage has no race left to join: `substitute` can give them someone's place".to_owned());
                }
                Action::Enter { name: self.newcomer(&name)? }
            }
            Action::Substitute { name, by } => {
                let name = self.holder_unless(&name, SeatStatus::Disqualified)?;
                if self.live.iter().any(|(_, race)| race.attempt.pilots.contains(&name)) {
                    return Err(format!("{name} is flying: wait for the race to end"));
                }
                Action::Substitute { name, by: self.newcomer(&by)? }
            }
            Action::Amend { .. } => return Err("the plan is changed through its file".to_owned()),
        })
    }

    /// Refuses `action` if its maker, who has seen so many rulings, has missed one that bears on it. So two
    /// volunteers can't both punish one offence, and a request that outlives a restart isn't obeyed twice.
    pub(super) fn check_none_missed(&self, action: &Action, seen: usize) -> Result<(), String> {
        let mut missed = self.record.rulings.iter().skip(seen);
        let Some(ruling) = missed.rfind(|it| it.action.changes_results() || it.action == *action)
        else {
            return Ok(());
        };
        let maker = ruling.made_by.as_deref().unwrap_or("someone");
        Err(format!("since you looked, {maker} has ruled: {}. Look again", ruling.action))
    }

    /// What to store of `action`, which has been vetted.
    pub(super) fn changes(
        &self,
        action: &Action,
        terms: &Terms,
        setup: &DirectorSetup,
    ) -> Vec<RecordChange> {
        let mut changes = match *action {
            Action::Void { race } => self.changes_to_void(race, setup),
            _ => Vec::new(),
        };
        if let Some(name) = action.newcomer().filter(|it| self.record.entrant_named(it).is_none()) {
            let entrant = Contestant { is_listed: false, ..Contestant::person(name) }.into();
            changes.push(RecordChange::Entrant { index: self.record.entrants.len(), entrant });
        }
        let (reason, made_by) = (terms.reason(), terms.made_by.clone());
        changes.push(RecordChange::Ruling { action: action.clone(), reason, made_by });
        changes
    }

    /// A race that has no results is recorded as stopped. Its stage and any later one may be drawn
    /// again, unless another of their races is flying or has results.
    fn changes_to_void(&self, number: u32, setup: &DirectorSetup) -> Vec<RecordChange> {
        let record = self.record;
        let Some(race) = record.race(number) else { return Vec::new() };
        let (stage, mut changes) = (race.attempt.fixture.stage, Vec::new());
        if race.results.is_none() {
            let map = match &record.plan.stages[stage].map {
                // A stopped tournament has no maps at hand, only the names of their files.
                Some(file) if !setup.maps.contains_key(file) => file.clone(),
                _ => setup.course(record, stage, race.attempt.seed).map().name.clone(),
            };
            let results = StoredResults { map, stopped: true, ..StoredResults::default() };
            changes.push(RecordChange::Results { race: number, results });
        }
        for (&stage, _) in record.begun.range(stage..) {
            if self.live.of_stages(stage..=stage).all(|other| other == number) {
                changes.push(RecordChange::Begun { stage, draw: None });
            }
        }
        changes
    }

    fn seat_held_by(&self, name: &str) -> Result<SeatId, String> {
        let field = &self.bracket.field;
        let entrant = self.record.entrant_named(name);
        let seat = field.seats.iter().position(|seat| Some(seat.entrant) == entrant);
        let name = names::tidy(name);
        seat.ok_or(format!("nobody in the tournament is called \"{name}\": `entrants` lists them"))
    }

    /// The name of the seat's holder, unless they have been disqualified or have this `status` already.
    fn holder_unless(&self, name: &str, status: SeatStatus) -> Result<String, String> {
        let seat = &self.bracket.field.seats[self.seat_held_by(name)?];
        match [status, SeatStatus::Disqualified].contains(&seat.status) {
            true => Err(format!("{} is already {}", seat.name, seat.status.name())),
            false => Ok(seat.name.clone()),
        }
    }

    fn pilot_in(&self, race: u32, name: &str) -> Result<&Standing, String> {
        let results = self.record.race_asked_for(race)?.results.as_ref().filter(|it| !it.stopped);
        let standings = &results.ok_or(format!("race {race} has no results"))?.standings;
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
        let is_flying = |fixture| self.live.iter().any(|(_, race)| race.attempt.fixture == fixture);
        !self.bracket.pending().all(is_flying)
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

    /// Without a `stage`, an adjustment is for the latest that they have flown in, or else the first.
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
        let name = self.holder_unless(name, SeatStatus::Disqualified)?;
        let lines = (1..).zip(&self.bracket.stages).filter_map(|(number, stage)| {
            Some((number, stage.ranking().find(|line| line.seat == seat)?))
        });
        let flown = lines.clone().filter(|(_, line)| line.total.has_result()).last();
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
        if self.record.plan.stages[stage - 1].kind.eliminates() {
            return Err(format!(
                "stage {stage} goes by who is left, and not by points: `penalty` and `disqualify \
                 --race` change its results"
            ));
        }
        Ok(Action::Adjust { name, stage: Some(stage), points })
    }

    fn vet_void(&self, number: u32) -> Result<(), String> {
        let race = self.record.race_asked_for(number)?;
        if self.record.void().contains(&number) {
            return Err(format!("race {number} is already void"));
        }
        let next_stage = race.attempt.fixture.stage + 1;
        let heats = self.bracket.stages.iter().skip(next_stage).flat_map(|stage| &stage.heats);
        let flown = heats.flat_map(|heat| heat.races.iter().flatten().copied());
        let in_stage = Bracket::races_drawn_from(self.record, race);
        let what = if in_stage.is_empty() { "stage" } else { "round" };
        let later = in_stage.into_iter().chain(flown).chain(self.live.of_stages(next_stage..));
        match Vec::from_iter(later.map(|race| race.to_string())).join(", ") {
            none if none.is_empty() => Ok(()),
            later => Err(format!(
                "a later {what} was drawn from race {number}: void its races first ({later})"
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
            Action::Void { race } => match self.record.race_asked_for(race)? {
                flown if flown.results.as_ref().is_none_or(|it| it.stopped) => {
                    Err(format!("race {race} was stopped before it had results"))
                }
                _ if !self.live.is_empty() => {
                    Err("races are being flown: `hold`, and let them end or void them".to_owned())
                }
                flown if flown.attempt.fixture.stage >= self.bracket.stages.len() => {
                    Err(format!("the stage before race {race} isn't over: undo its rulings first"))
                }
                flown
                    if self.record.plan.stages[flown.attempt.fixture.stage].kind.eliminates()
                        && !self.bracket.has_place_for(self.record, flown) =>
                {
                    Err(format!(
                        "race {race} would now have other pilots: undo the later rulings first"
                    ))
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
