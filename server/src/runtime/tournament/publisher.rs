//! Where a tournament's news goes: the terminal, the scoreboard and the slips.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use axum::Router;
use latehome_formats::disk;
use latehome_formats::report::to_json;
use latehome_net::web::SIGN_UP_PAGE;
use latehome_terminal::{Failure, publish};
use serde_json::json;
use tracing::{info, warn};

use super::TournamentOptions;
use crate::authors::Authors;
use crate::runtime::Service;
use crate::runtime::tick_loop::LoopInput;
use crate::tournament::{
    Director, EntrantField, Folder, OverallPlace, Record, SeatStatus, ShownRace, export,
};
use crate::web::scoreboard::{Links, Scoreboard};
use crate::web::slips::{self, Directions};
use crate::web::{self, Listener, Reception, SiteUrl};

pub(super) struct Publisher {
    folder: Folder,
    /// The scoreboard's URL, as people are given it.
    pub(super) url: Option<SiteUrl>,
    /// How to join. A rehearsal can't be joined.
    directions: Option<Directions>,
    /// Whether browsers are to be served the game.
    wants_web: bool,
    json: bool,
}

impl Publisher {
    pub(super) fn new(
        folder: &Folder,
        service: Option<&Service>,
        listener: Option<&Listener>,
        options: &TournamentOptions,
    ) -> Self {
        let game_port = service.map(|it| it.address.port());
        let url = listener.map(|it| options.reach.site_url(it.address, game_port));
        let wants_web = service.is_some() && !options.no_web;
        let directions = service.zip(url.as_ref()).map(|(service, url)| Directions {
            address: service.shared_address().to_string(),
            invitation: service.invitation(),
            scoreboard: url.to_string(),
            game: url.game().filter(|_| wants_web),
        });
        Self { folder: folder.clone(), url, directions, wants_web, json: options.json }
    }

    /// The scoreboard's URL, as it is written.
    pub(super) fn scoreboard(&self) -> Option<String> {
        self.url.as_ref().map(SiteUrl::to_string)
    }

    /// Where a browser plays the game, if it can.
    pub(super) fn game_url(&self) -> Option<&str> {
        self.directions.as_ref()?.game.as_deref()
    }

    /// Begins to answer browsers, with the scoreboard, the game and the `others`.
    pub(super) fn serve(
        &self,
        listener: Listener,
        director: &Director,
        service: Option<&Service>,
        others: Router,
        authors: Option<Arc<Authors>>,
    ) -> io::Result<Scoreboard> {
        let url = self.scoreboard().unwrap_or_default();
        let links = Links { url, has_game: self.game_url().is_some() };
        let game = service.filter(|_| self.wants_web).map(|it| it.game_routes.clone());
        if let Some((service, url)) = service.zip(self.game_url()) {
            service.remote.send(LoopInput::WebAddress(url.to_owned()));
        }
        let others = game.unwrap_or_default().merge(others);
        Scoreboard::serve(listener, director, self.folder.clone(), links, Some(others), authors)
    }

    pub(super) fn announce_opening(&self, service: Option<&Service>, record: &Record) {
        let (scoreboard, invitation) = (self.scoreboard(), service.map(Service::invitation));
        if self.json && scoreboard.is_some() {
            publish(json!({
                "event": "listening",
                "address": service.map(|it| it.address),
                "fingerprint": service.map(|service| service.fingerprint.to_string()),
                "invitation": invitation,
                "scoreboard": scoreboard,
                "web": self.game_url(),
            }));
        }
        match self.game_url() {
            Some(url) if !self.json => info!("{}", web::invitation_for_terminal(url)),
            None if self.wants_web => info!("{}", web::NO_PAGE),
            _ => {}
        }
        if let Some(invitation) = invitation {
            info!("To join:\n  latehome join {invitation} --code CODE");
        }
        if let Some(url) = scoreboard {
            info!("Scoreboard: {url}");
        }
        if let Some(url) = self.url.as_ref().filter(|_| record.takes_sign_ups()) {
            info!("To sign up: {url}{SIGN_UP_PAGE}");
        }
        if record.has_people() {
            info!("Slips to print: {}", self.folder.slips().display());
        }
    }

    pub(super) fn announce_rehearsals_end(&self) {
        let folder = self.folder.path.display();
        info!("To browse the rehearsal:\n  latehome-server tournament show --data {folder}");
    }

    pub(super) fn write_slips(&self, record: &Record) {
        let Some(directions) = &self.directions else { return };
        let tickets =
            EntrantField::of(record).tickets(record, |it| it.status == SeatStatus::Entered);
        let page = slips::page(&record.plan.name, &tickets, directions);
        if let Err(error) = disk::replace_secret(&self.folder.slips(), page.as_bytes()) {
            warn!("the slips aren't up to date, but `admin entrants` gives the codes. {error}");
        }
    }

    pub(super) fn announce_hold(&self, why: &str) {
        let folder = self.folder.path.display();
        info!("On hold: {why}. To go ahead:\n  latehome-server admin --data {folder} start");
    }

    pub(super) fn announce_results(&self, race: &ShownRace, table: &str) {
        let no_shows = String::from_iter(race.no_shows.iter().map(|it| format!("No-show: {it}\n")));
        let words = || format!("Race {}: {}\n{table}{no_shows}", race.race, race.title);
        publish(if self.json { to_json(race) } else { words() });
    }

    pub(super) fn announce_end(&self, headline: &str, standings: &[OverallPlace]) {
        match self.json {
            true => publish(json!({ "event": "finished", "standings": standings })),
            false => publish(format!("{headline}\n{}", export::standings(standings))),
        }
    }
}

/// Takes the scoreboard's port.
pub(super) fn bind_scoreboard(
    address: SocketAddr,
    reception: &Reception,
) -> Result<Listener, Failure> {
    let advice = "Pick another address with --http";
    Listener::bind(address, reception.clone()).map_err(|why| {
        Failure::Failed(format!("the scoreboard can't listen on {address}: {why}. {advice}"))
    })
}
