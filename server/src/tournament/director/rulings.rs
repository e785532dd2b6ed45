//! Carrying out a ruling that the referee has allowed.

use std::time::Duration;

use latehome_net::wire::RaceId;
use latehome_net::{Timestamp, names};
use serde_json::json;

use super::storing::Purpose;
use super::{Director, DirectorOutput, RunMode, Transaction};
use crate::answer::{Answer, Refusal};
use crate::hosting::HostCommand;
use crate::tournament::log_keys::LogKeys;
use crate::tournament::plan::Entrant;
use crate::tournament::record::{Change, RaceOutcome};
use crate::tournament::ruling::Action;
use crate::tournament::summary;

/// How long pilots get to find their keys again after a pause.
const RESUME_DELAY: Duration = Duration::from_secs(3);

impl Director {
    /// Has `action` stored. With `at_once`, the next race doesn't wait for anyone.
    pub(super) fn begin_ruling(
        &mut self,
        now: Timestamp,
        action: Action,
        reason: &str,
        at_once: bool,
    ) {
        // An order is obeyed even if it can't be stored: a full disk is a good reason to pause.
        match (&action, &self.mode) {
            (Action::Pause, _) | (Action::Hold, RunMode::Paused | RunMode::Resuming(_)) => {
                self.set_mode(RunMode::Paused);
            }
            (Action::Hold, _) => self.set_mode(RunMode::Held(None)),
            (Action::Start, RunMode::Paused) if !self.flying.is_empty() => {
                self.set_mode(RunMode::Resuming(now + RESUME_DELAY));
            }
            (Action::Start, RunMode::Paused | RunMode::Held(_)) => self.set_mode(RunMode::Running),
            _ => {}
        }
        if at_once {
            self.stop_waiting(now);
        }
        let mut changes = match action {
            Action::Void { race } => self.changes_to_void(race),
            _ => Vec::new(),
        };
        if let Some(name) =
            action.newcomer().filter(|name| self.record.entrant_named(name).is_none())
        {
            let (index, entrant) = (self.record.entrants.len(), Entrant::newcomer(name).into());
            changes.push(Change::Entrant { index, entrant });
        }
        changes.push(Change::Ruling { action: action.clone(), reason: names::tidy(reason) });
        self.store(Transaction { files: None, changes }, Purpose::Ruling(action));
    }

    /// A race that has no results is recorded as stopped. Its stage and any later one may be drawn
    /// again, unless another of their races is flying or has results.
    fn changes_to_void(&self, number: u32) -> Vec<Change> {
        let Some(race) = self.record.race(number) else { return Vec::new() };
        let (stage, mut changes) = (race.attempt.fixture.stage, Vec::new());
        if race.outcome.is_none() {
            let map = match &self.record.plan.stages[stage].map {
                // A stopped tournament has no maps at hand, only the names of their files.
                Some(file) if !self.setup.maps.contains_key(file) => file.clone(),
                _ => self.course(stage, race.attempt.seed).map().name.clone(),
            };
            let outcome = RaceOutcome { map, stopped: true, ..RaceOutcome::default() };
            changes.push(Change::Outcome { race: number, outcome });
        }
        for (&stage, _) in self.record.begun.range(stage..) {
            if self.flying_in(stage..=stage).all(|other| other == number) {
                changes.push(Change::Begun { stage, draw: None });
            }
        }
        changes
    }

    pub(super) fn refuse_ruling(&mut self, action: &Action, why: &str) {
        let fate = if action.is_order() {
            "it is obeyed, but isn't stored"
        } else {
            "the ruling isn't made"
        };
        self.emit(DirectorOutput::Reply(Err(Refusal::Failed(format!("{fate}. {why}")))));
    }

    /// `action` is now the record's last ruling.
    pub(super) fn finish_ruling(&mut self, action: &Action) {
        if let Action::Void { race } = *action
            && self.flying.remove(&race)
        {
            self.unstored.retain(|(number, _)| *number != race);
            self.command(HostCommand::CallOff(RaceId(race)));
        }
        if action.may_change_races() {
            self.drop_offline_races();
        }
        if action.newcomer().is_some()
            || matches!(
                action,
                Action::Reissue { .. }
                    | Action::Undo { .. }
                    | Action::Withdraw { .. }
                    | Action::Disqualify { race: None, .. }
            )
        {
            self.emit(DirectorOutput::Tickets(self.bracket.field.tickets(&self.record)));
        }
        let headline = format!("Ruling {}: {action}", self.record.rulings.len());
        self.note(headline.clone());
        self.emit(DirectorOutput::Reply(Ok(self.confirmation(action, headline))));
    }

    /// The answer to the last ruling, which begins with `text`.
    fn confirmation(&self, action: &Action, mut text: String) -> Answer {
        let mut json = json!(summary::rulings(&self.record).last());
        let is_stopped = self.mode == RunMode::Stopped;
        if let Action::Enter { name }
        | Action::Substitute { by: name, .. }
        | Action::Reissue { name } = action
            && let Some(entrant) = self.record.entrant_named(name)
        {
            let keys = LogKeys::of(&self.record, &self.bracket.field);
            if let Some(logs) = self.address_of_logs(&keys, entrant) {
                json["logs"] = json!(logs);
                return Answer { text: format!("{text}\nIts logs are now at {logs}"), json };
            }
            let (code, slips) = (self.record.code(entrant).to_string(), self.setup.folder.slips());
            let when = if is_stopped { "will be, from the next `tournament run`," } else { "is" };
            text += &format!(
                "\nTheir join code is {code}, and their slip {when} in {}",
                slips.display()
            );
            json["code"] = json!(code);
        }
        let next_stage = match *action {
            Action::Penalty { race, .. } | Action::Disqualify { race: Some(race), .. } => {
                self.record.race(race).map(|race| race.attempt.fixture.stage + 1)
            }
            Action::Adjust { stage, .. } => stage,
            _ => None,
        };
        if next_stage.and_then(|index| self.bracket.stages.get(index)).is_some_and(|it| it.is_fixed)
        {
            text += "\nThe next stage has begun, so its draw stands unless you void its races";
        }
        if is_stopped && matches!(action, Action::Void { .. }) && !self.is_finished() {
            text += "\nNo server is running: `tournament run` flies what is left";
        }
        Answer { text, json }
    }
}
