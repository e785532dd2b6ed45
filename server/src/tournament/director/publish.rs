//! Telling everyone how things stand: the hall, the scoreboard and the terminal.

use std::io;
use std::time::{Duration, Instant};

use latehome_formats::disk;
use latehome_formats::report::{Results, to_json};
use latehome_terminal::publish;
use serde_json::json;
use tracing::{info, warn};

use super::Director;
use crate::hosting::{HostCommand, Ticket};
use crate::runtime::{self, Service};
use crate::tournament::summary::{Moment, RaceView, State, Summary};
use crate::tournament::{export, slips};
use crate::web::scoreboard::Scoreboard;

/// Offline races can end many times a second, and each proclamation goes through every entrant.
const LEAST_GAP: Duration = Duration::from_millis(200);

pub(super) struct Publisher {
    /// What to type in the game, and the same with the server's fingerprint.
    invitation: Option<(String, String)>,
    scoreboard: Option<Scoreboard>,
    json: bool,
    /// What was last proclaimed, and the earliest time for more.
    told: Option<Moment>,
    not_before: Instant,
    has_record_changed: bool,
}

impl Publisher {
    pub(super) fn new(hall: Option<&Service>, scoreboard: Option<Scoreboard>, json: bool) -> Self {
        let invitation = hall.map(|hall| {
            let address = runtime::address_to_share(hall.address());
            (address.to_string(), format!("{address}#{}", hall.fingerprint()))
        });
        Self {
            invitation,
            scoreboard,
            json,
            told: None,
            not_before: Instant::now(),
            has_record_changed: true,
        }
    }

    pub(super) fn note_change(&mut self) {
        self.has_record_changed = true;
    }

    pub(super) fn url(&self) -> Option<String> {
        self.scoreboard.as_ref().map(Scoreboard::url)
    }
}

impl Director {
    pub(super) fn open_the_scoreboard(&mut self) -> io::Result<()> {
        let (summary, moment) = (Summary::of(self.record(), &self.bracket, None), self.moment());
        if let Some(scoreboard) = &mut self.herald.scoreboard {
            scoreboard.serve(summary, moment, self.folder.clone())?;
        }
        let (herald, hall) = (&self.herald, self.hall.as_ref());
        let invitation = herald.invitation.as_ref().map(|(_, invitation)| invitation);
        if herald.json && (hall.is_some() || herald.scoreboard.is_some()) {
            let (address, fingerprint) =
                hall.map(|hall| (hall.address(), hall.fingerprint().to_string())).unzip();
            publish(
                json!({ "event": "listening", "address": address, "fingerprint": fingerprint, "invitation": invitation, "scoreboard": herald.url() }),
            );
        }
        invitation
            .iter()
            .for_each(|invitation| info!("To join:\n  latehome join {invitation} --code CODE"));
        herald.url().iter().for_each(|url| info!("Scoreboard: {url}"));
        Ok(())
    }

    /// Gives the hall everyone's code, and writes their slips.
    pub(super) fn issue_tickets(&self) {
        let Some((address, invitation)) = &self.herald.invitation else { return };
        let people = self
            .bracket
            .field
            .seats
            .iter()
            .filter(|seat| self.record().entrants[seat.entrant].0.is_person());
        let tickets = Vec::from_iter(people.map(|seat| Ticket {
            name: seat.name.clone(),
            code: self.record().code(seat.entrant),
        }));
        let page = slips::page(
            &self.record().plan.name,
            &tickets,
            (address, invitation),
            &self.herald.url().unwrap_or_default(),
        );
        if let Err(error) = disk::replace_secret(&self.folder.slips(), page.as_bytes()) {
            warn!("the slips aren't up to date, but `admin entrants` gives the codes. {error}");
        }
        self.direct(HostCommand::Issue(tickets));
    }

    /// Prints the results of race `number`.
    pub(super) fn report(&self, number: u32) {
        let outcome = self.record().race(number).and_then(|race| race.outcome.as_ref());
        let Some((outcome, view)) =
            outcome.zip(RaceView::of(self.record(), &self.bracket, number, Some(&self.folder)))
        else {
            return;
        };
        if self.herald.json {
            return publish(to_json(&view));
        }
        let standings = Vec::from_iter(outcome.results.iter().map(|(line, _)| line.clone()));
        let absent =
            String::from_iter(view.no_shows.iter().map(|name| format!("No-show: {name}\n")));
        publish(format!(
            "Race {number}: {}\n{}{absent}",
            view.title,
            Results::table(&standings, &Default::default())
        ));
    }

    /// Passes on whatever has changed.
    pub(super) fn proclaim(&mut self) {
        let now = Instant::now();
        if now < self.herald.not_before && !self.is_done() {
            return;
        }
        let moment = self.moment();
        let has_record_changed = std::mem::take(&mut self.herald.has_record_changed);
        if !has_record_changed && self.herald.told.as_ref() == Some(&moment) {
            return;
        }
        let summary = || Summary::of(self.record(), &self.bracket, None);
        if let Some(scoreboard) = &self.herald.scoreboard {
            scoreboard.show(has_record_changed.then(summary), moment.clone());
        }
        if self.hall.is_some() {
            self.direct(HostCommand::Post(self.bulletins(&moment)));
        }
        if moment.state == State::Finished
            && self.herald.told.as_ref().is_none_or(|told| told.state != State::Finished)
        {
            let standings = summary().standings;
            publish(match self.herald.json {
                true => to_json(&json!({ "event": "finished", "standings": standings })),
                false => format!("{}\n{}", moment.headline, export::standings(&standings)),
            });
        }
        (self.herald.told, self.herald.not_before) = (Some(moment), now + LEAST_GAP);
    }
}
