//! Where a tournament's news goes: the terminal, the scoreboard and the slips.

use std::io;
use std::net::SocketAddr;

use latehome_formats::disk;
use latehome_formats::report::to_json;
use latehome_net::Timestamp;
use latehome_terminal::publish;
use serde_json::json;
use tracing::{error, info, warn};

use super::TournamentOptions;
use crate::runtime::{Service, address_to_share};
use crate::tournament::bracket::EntrantField;
use crate::tournament::director::{Director, OrganiserNews};
use crate::tournament::export;
use crate::tournament::folder::Folder;
use crate::tournament::live_status::LiveStatus;
use crate::tournament::record::Record;
use crate::tournament::summary::Summary;
use crate::web::scoreboard::{Links, Scoreboard};
use crate::web::slips::{self, Directions};
use crate::web::{self, Listener};

pub(super) struct Publisher {
    folder: Folder,
    /// The scoreboard's address, as people are given it.
    web_address: Option<SocketAddr>,
    /// How to join. A rehearsal can't be joined.
    directions: Option<Directions>,
    /// Whether browsers are to be served the game.
    wants_web: bool,
    scoreboard: Option<Scoreboard>,
    json: bool,
}

impl Publisher {
    pub(super) fn new(
        folder: &Folder,
        service: Option<&Service>,
        listener: Option<&Listener>,
        options: &TournamentOptions,
    ) -> Self {
        let web_address = listener.map(Listener::address).map(|bound| match options.share {
            Some(ip) => SocketAddr::new(ip, bound.port()),
            None => address_to_share(bound),
        });
        let wants_web = service.is_some() && !options.no_web;
        let directions = service.zip(web_address).map(|(service, web_address)| Directions {
            address: service.shared_address().to_string(),
            invitation: service.invitation(),
            scoreboard: web::front_url(web_address),
            game: web::game_url(web_address).filter(|_| wants_web),
        });
        let (folder, json) = (folder.clone(), options.json);
        Self { folder, web_address, directions, wants_web, scoreboard: None, json }
    }

    pub(super) fn scoreboard_url(&self) -> Option<String> {
        self.web_address.map(web::front_url)
    }

    /// Where a browser plays the game, if it can.
    fn game_url(&self) -> Option<&str> {
        self.directions.as_ref()?.game.as_deref()
    }

    /// Begins to answer browsers.
    pub(super) fn serve(
        &mut self,
        listener: Listener,
        director: &Director,
        service: Option<&Service>,
    ) -> io::Result<()> {
        let (summary, status) = (director.public_summary(), director.status(Timestamp::now()));
        let url = self.scoreboard_url().unwrap_or_default();
        let links = Links { url, has_game: self.game_url().is_some() };
        let mut scoreboard = Scoreboard::new(summary, status, self.folder.clone(), links);
        scoreboard.serve(listener, service.filter(|_| self.wants_web).map(Service::game_routes))?;
        self.scoreboard = Some(scoreboard);
        if let Some((service, url)) = service.zip(self.game_url()) {
            service.announce_web_address(url.to_owned());
        }
        Ok(())
    }

    pub(super) fn announce_opening(&self, service: Option<&Service>, has_people: bool) {
        let (scoreboard, invitation) = (self.scoreboard_url(), service.map(Service::invitation));
        if self.json && scoreboard.is_some() {
            publish(json!({
                "event": "listening",
                "address": service.map(Service::address),
                "fingerprint": service.map(|service| service.fingerprint().to_string()),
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
        if has_people {
            info!("Slips to print: {}", self.folder.slips().display());
        }
    }

    pub(super) fn announce_rehearsals_end(&self) {
        let folder = self.folder.path().display();
        info!("To browse the rehearsal:\n  latehome-server tournament show --data {folder}");
    }

    pub(super) fn write_slips(&self, record: &Record) {
        let Some(directions) = &self.directions else { return };
        let tickets = EntrantField::of(record).active_tickets(record);
        let page = slips::page(&record.plan.name, &tickets, directions);
        if let Err(error) = disk::replace_secret(&self.folder.slips(), page.as_bytes()) {
            warn!("the slips aren't up to date, but `admin entrants` gives the codes. {error}");
        }
    }

    /// Tells the scoreboard that the director's thread isn't stuck.
    pub(super) fn heartbeat(&self) {
        if let Some(scoreboard) = &self.scoreboard {
            scoreboard.heartbeat();
        }
    }

    pub(super) fn show(&self, summary: Option<Box<Summary>>, status: LiveStatus) {
        if let Some(scoreboard) = &self.scoreboard {
            scoreboard.show(summary.map(|summary| *summary), status);
        }
    }

    pub(super) fn report(&self, report: OrganiserNews) {
        match report {
            OrganiserNews::Note(words) => info!("{words}"),
            OrganiserNews::Warning(words) => warn!("{words}"),
            OrganiserNews::Held(why) => info!(
                "On hold: {why}. To go ahead:\n  latehome-server admin --data {} start",
                self.folder.path().display()
            ),
            OrganiserNews::Stuck(why) => error!(
                "the tournament is on hold, and goes on by itself once this is mended. Nothing \
                 announced is lost. {why}"
            ),
            OrganiserNews::Results { race, .. } if self.json => publish(to_json(&race)),
            OrganiserNews::Results { race, table } => {
                let no_shows = race.no_shows.iter().map(|name| format!("No-show: {name}\n"));
                let no_shows = String::from_iter(no_shows);
                publish(format!("Race {}: {}\n{table}{no_shows}", race.race, race.title));
            }
            OrganiserNews::Finished { standings, .. } if self.json => {
                publish(json!({ "event": "finished", "standings": standings }));
            }
            OrganiserNews::Finished { headline, standings } => {
                publish(format!("{headline}\n{}", export::standings(&standings)));
            }
        }
    }
}
