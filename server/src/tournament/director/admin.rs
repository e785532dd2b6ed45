//! What `admin` is told, and what comes of its rulings.

use std::fmt::Write;
use std::time::{Duration, Instant};

use latehome_net::names;
use latehome_net::wire::RaceId;
use serde_json::json;
use tracing::info;

use super::filing::Finished;
use super::{Director, Mode};
use crate::hosting::HostCommand;
use crate::runtime::admin_socket::{Answer, Refusal, Reply, Request};
use crate::tournament::bracket::Status;
use crate::tournament::export;
use crate::tournament::record::Action;
use crate::tournament::summary::{self, Billing, RaceView, Summary};

/// How long pilots get to find their keys again after a pause.
const THAW: Duration = Duration::from_secs(3);
/// How many of the latest races, and of the leaders, a status shows to people.
const SHOWN: usize = 10;

impl Director {
    pub(super) fn answer(&mut self, request: Request) -> Reply {
        match request {
            Request::Status => Ok(self.status()),
            Request::Entrants => Ok(self.entrants()),
            Request::Race(number) => self.race(number).map_err(Refusal::Bad),
            Request::Rulings => Ok(self.rulings()),
            Request::Rule { action, reason, at_once } => {
                self.rule(action, names::tidy(&reason), at_once)
            }
        }
    }

    fn summary(&self) -> Summary {
        Summary::of(self.record(), &self.bracket, Some(&self.folder))
    }

    fn status(&self) -> Answer {
        let (moment, summary) = (self.moment(), self.summary());
        let trouble = self.trouble.as_ref().map(|(why, _)| why);
        let mut text = format!(
            "{}: {}\n{} of {} people are checked in",
            summary.name, moment.headline, moment.checked_in, moment.people
        );
        trouble.iter().for_each(|why| text += &format!("\nStuck: {why}"));
        for race in summary.races.iter().rev().take(SHOWN).rev() {
            write!(
                text,
                "\nFlown:  race {}, {}{}",
                race.race,
                race.title,
                if race.counts { "" } else { " (doesn't count)" }
            )
            .ok();
        }
        for Billing { race, title, away, .. } in moment.flying.iter().chain(&moment.next) {
            let is_flying = moment.flying.iter().any(|each| each.title == *title);
            let number = race.map(|number| format!("race {number}, ")).unwrap_or_default();
            let away = if away.is_empty() {
                String::new()
            } else {
                format!("; away: {}", away.join(", "))
            };
            write!(
                text,
                "\n{} {number}{title}{away}",
                if is_flying { "Flying:" } else { "Next:  " }
            )
            .ok();
        }
        if !summary.races.is_empty() {
            write!(
                text,
                "\n{}",
                export::standings(&summary.standings[..summary.standings.len().min(SHOWN)])
            )
            .ok();
        }
        let mut json = json!(moment);
        (json["trouble"], json["standings"], json["races"]) =
            (json!(trouble), json!(summary.standings), json!(summary.races));
        Answer { text, json }
    }

    fn entrants(&self) -> Answer {
        let (mut text, mut list) =
            (format!("  {:>14}  {:<12}  entrant", "code", "status"), Vec::new());
        for seat in &self.bracket.field.seats {
            let entrant = &self.record().entrants[seat.entrant].0;
            let code = entrant.is_person().then(|| self.record().code(seat.entrant).to_string());
            let (name, here) = (&seat.name, self.present.contains(&seat.name));
            let status = if here && seat.status == Status::Entered {
                "checked in"
            } else {
                seat.status.name()
            };
            let notes = String::from_iter(
                entrant.notes.iter().map(|(heading, note)| format!("; {heading}: {note}")),
            );
            write!(
                text,
                "\n  {:>14}  {status:<12}  {name}{notes}",
                code.as_deref().unwrap_or("(a bot)")
            )
            .ok();
            list.push(json!({ "name": name, "code": code, "status": seat.status, "checked_in": here, "notes": entrant.notes }));
        }
        Answer { text, json: json!({ "entrants": list }) }
    }

    /// A race as it was recorded, with what bears on a dispute.
    fn race(&self, number: u32) -> Result<Answer, String> {
        let outcome = self.race_numbered(number)?.outcome.as_ref();
        let view = RaceView::of(self.record(), &self.bracket, number, Some(&self.folder));
        let (outcome, view) =
            outcome.zip(view).ok_or(format!("race {number} is under way, or was interrupted"))?;
        let mut json = json!(view);
        let mut text = format!(
            "Race {number}: {}, on {}, at {}{}",
            view.title,
            view.map,
            view.at,
            if view.counts { "" } else { " (doesn't count)" }
        );
        text += "\n  place  Earth clock  disconnects  late inputs  came through  pilot";
        for (index, (line, (_, conduct))) in view.results.iter().zip(&outcome.results).enumerate() {
            let time = line
                .earth_seconds
                .map_or("unfinished".to_owned(), |seconds| format!("{seconds:.3} s"));
            let [disconnects, late, through] =
                conduct.map_or(["", "", "the server"].map(str::to_owned), |conduct| {
                    let through = if conduct.through_bot { "latehome bot" } else { "the game" };
                    [
                        conduct.disconnects.to_string(),
                        conduct.late_inputs.to_string(),
                        through.to_owned(),
                    ]
                });
            write!(
                text,
                "\n  {:>5}  {time:>11}  {disconnects:>11}  {late:>11}  {through:<12}  {}",
                line.place, line.name
            )
            .ok();
            json["results"][index]["connection"] = json!(conduct);
        }
        view.no_shows.iter().for_each(|name| text += &format!("\nNo-show: {name}"));
        view.replay.iter().for_each(|path| text += &format!("\nReplay: {path}"));
        Ok(Answer { text, json })
    }

    fn rulings(&self) -> Answer {
        let rulings = self.summary().rulings;
        let lines = Vec::from_iter(rulings.iter().map(
            |summary::RulingView { number, at, text, reason, undone, .. }| {
                let reason = if reason.is_empty() { String::new() } else { format!(" ({reason})") };
                format!(
                    "{number:>4}  {at}  {}{text}{reason}",
                    if *undone { "[undone] " } else { "" }
                )
            },
        ));
        let text =
            if lines.is_empty() { "There are no rulings".to_owned() } else { lines.join("\n") };
        Answer { text, json: json!({ "rulings": rulings }) }
    }

    fn rule(&mut self, action: Action, reason: String, at_once: bool) -> Reply {
        let action = self.vet(action).map_err(Refusal::Bad)?;
        let is_order = matches!(action, Action::Hold | Action::Pause | Action::Start);
        // An order is obeyed even if it can't be stored: a full disk is a good reason to pause.
        match (&action, self.mode) {
            (Action::Pause, _) | (Action::Hold, Mode::Paused | Mode::Resuming(_)) => {
                self.set_mode(Mode::Paused)
            }
            (Action::Hold, _) => self.set_mode(Mode::Held),
            (Action::Start, Mode::Paused) if !self.flying.is_empty() => {
                self.set_mode(Mode::Resuming(Instant::now() + THAW))
            }
            (Action::Start, Mode::Paused | Mode::Held) => self.set_mode(Mode::Running),
            _ => {}
        }
        if at_once {
            self.stop_waiting(Instant::now());
        }
        let fate =
            if is_order { "it is obeyed, but isn't stored" } else { "the ruling isn't made" };
        let number = self
            .store
            .add_ruling(action.clone(), reason)
            .map_err(|error| Refusal::Failed(format!("{fate}. {error}")))?;
        if !is_order && !matches!(action, Action::Announce { .. } | Action::Reissue { .. }) {
            self.take_effect(&action);
        }
        self.derive();
        let mut text = format!("Ruling {number}: {action}");
        info!("{text}");
        let mut json = json!(self.summary().rulings.last());
        if let Action::Enter { name }
        | Action::Substitute { by: name, .. }
        | Action::Reissue { name } = &action
        {
            let code = self
                .record()
                .entrant_named(name)
                .map(|index| self.record().code(index).to_string());
            write!(
                text,
                "\nTheir join code is {}, and their slip is in {}",
                code.as_deref().unwrap_or(""),
                self.folder.slips().display()
            )
            .ok();
            json["code"] = json!(code);
        }
        if let Action::Penalty { race, .. } | Action::Disqualify { race: Some(race), .. } = action
            && let Some(race) = self.record().race(race)
            && self
                .bracket
                .stages
                .get(race.attempt.fixture.stage + 1)
                .is_some_and(|next| next.is_fixed)
        {
            text += "\nThe next stage has begun, so its draw stands unless you void its races";
        }
        if action.newcomer().is_some()
            || matches!(action, Action::Reissue { .. } | Action::Undo { .. })
        {
            self.issue_tickets();
        }
        Ok(Answer { text, json })
    }

    /// Drops the races that a ruling has, or may have, overtaken.
    fn take_effect(&mut self, action: &Action) {
        if let Action::Void { race } = *action {
            self.flying.remove(&race);
            self.direct(HostCommand::CallOff(RaceId(race)));
        }
        self.garage.discard();
        self.unfiled.retain(|finished| matches!(finished, Finished::Live(number, ..) if self.flying.contains(number)));
    }
}
