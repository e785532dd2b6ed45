//! What people ask of the director: the organiser's questions, orders and rulings, and sign-ups.

use latehome_net::Timestamp;
use latehome_net::wire::RaceId;
use latehome_terminal::Failure;
use tracing::info;

use super::ledger::{Ledger, Sequel, Write};
use super::pace::RunMode;
use super::referee::Referee;
use super::{Director, DirectorOutput, answers};
use crate::answer::Reply;
use crate::hosting::HostCommand;
use crate::tournament::{
    Action, Admission, Applicant, Place, RecordChange, Terms, TournamentRequest,
};

impl Director {
    /// The organiser asks something. Exactly one [`DirectorOutput::Reply`] comes of it.
    pub(crate) fn handle_request(
        &mut self,
        now: Timestamp,
        request: TournamentRequest,
        terms: &Terms,
    ) {
        let (ledger, setup) = (&self.ledger, &self.setup);
        let answer = match request {
            TournamentRequest::Status => Ok(answers::status(self.overview(), now)),
            TournamentRequest::Entrants { csv } => {
                Ok(answers::entrants(ledger, setup, &self.roll_call, csv))
            }
            TournamentRequest::Race { race } => answers::race(ledger, setup, race),
            TournamentRequest::Rulings => Ok(answers::rulings(&ledger.record)),
            // A league's shell answers these itself.
            TournamentRequest::Authors(_) => {
                Err("only a league has authors, and this has no ladder".to_owned())
            }
            TournamentRequest::Start { now: at_once } => {
                return self.rule(now, Action::Start, terms, at_once);
            }
            TournamentRequest::Rule(action) => return self.rule(now, action, terms, false),
        };
        self.reply(answer.map_err(Failure::BadInput));
    }

    /// Someone asks for a place. Exactly one [`DirectorOutput::SignedUp`] comes of it.
    pub(crate) fn handle_applicant(&mut self, applicant: &Applicant) {
        let Ledger { record, bracket, .. } = &self.ledger;
        match applicant.vet(record, &bracket.field) {
            Ok(Admission::New(entrant)) => {
                let index = record.entrants.len();
                let changes = vec![RecordChange::Entrant { index, entrant }];
                self.ledger.begin(Write::of(changes, Sequel::SignUp(index)), &mut self.outputs);
            }
            Ok(Admission::Again(index)) => self.give_place(index),
            Err(why) => self.outputs.push_back(DirectorOutput::SignedUp(Err(why))),
        }
    }

    /// Has a ruling stored, if it can be made. An order is obeyed before that, since a full disk is a good
    /// reason to pause. With `at_once`, the next race or the ladder's next round waits for nobody,
    /// nor for its time.
    fn rule(&mut self, now: Timestamp, action: Action, terms: &Terms, at_once: bool) {
        let Ledger { record, bracket, .. } = &self.ledger;
        let referee = Referee { record, bracket, live: &self.live };
        let vetted = referee.vet(action).and_then(|action| match terms.after {
            Some(seen) => referee.check_none_missed(&action, seen).map(|()| action),
            None => Ok(action),
        });
        let action = match vetted {
            Ok(action) => action,
            Err(why) => return self.reply(Err(Failure::BadInput(why))),
        };
        let changes = referee.changes(&action, terms, &self.setup);
        if terms.dry_run {
            return self.reply(Ok(answers::forecast(&self.ledger, &action, changes)));
        }
        if let Some(mode) = self.pace.mode.after(&action, now, !self.live.is_empty()) {
            self.set_mode(mode);
        }
        if action == Action::Start {
            self.pace.timetable.release(&self.ledger, at_once);
        }
        if at_once {
            let next = self.overview().queue().next().filter(|_| self.live.is_empty());
            self.roll_call.call_at_once(next, now);
            self.rounds.hurry();
        }
        self.ledger.begin(Write::of(changes, Sequel::Ruling(action)), &mut self.outputs);
    }

    /// Carries out `action`, which is now the record's last ruling.
    pub(super) fn carry_out(&mut self, action: &Action) {
        if let Action::Void { race } = *action
            && self.live.races.remove(&race).is_some()
        {
            self.outputs.push_back(DirectorOutput::Host(HostCommand::CallOff(RaceId(race))));
        }
        if action.may_change_races() {
            self.offline.cancel(&mut self.outputs);
        }
        if action.may_change_codes() {
            self.issue_tickets();
        }
        let headline = format!("Ruling {}: {action}", self.record().rulings.len());
        // With no server running, the log would only repeat the answer beside it.
        if self.pace.mode != RunMode::Stopped {
            let maker = self.record().rulings.last().and_then(|ruling| ruling.made_by.as_deref());
            info!("{headline}{}", answers::by(maker));
        }
        self.reply(Ok(answers::confirmation(self.overview(), action, headline)));
    }

    pub(super) fn issue_tickets(&mut self) {
        let Ledger { record, bracket, .. } = &self.ledger;
        self.outputs.push_back(DirectorOutput::Tickets(bracket.field.tickets(record, |_| true)));
    }

    /// Answers the applicant who has signed up as entrant number `index`.
    pub(super) fn give_place(&mut self, index: usize) {
        let (name, code) = (self.record().entrants[index].name.clone(), self.record().code(index));
        let place = Place { name, code: Some(code.to_string()), url: self.setup.link(code) };
        self.outputs.push_back(DirectorOutput::SignedUp(Ok(place)));
    }

    pub(super) fn reply(&mut self, reply: Reply) {
        self.outputs.push_back(DirectorOutput::Reply(reply));
    }
}
