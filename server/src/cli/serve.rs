//! `serve`: host races until told to stop.

use std::net::SocketAddr;

use clap::Args;
use latehome_formats::report::{Results, to_json};
use latehome_shared::limits::ReadLimits;
use latehome_terminal::{Failure, on_interrupt, publish};
use serde::Serialize;
use tracing::{info, warn};

use super::{RaceOptions, Runner};
use crate::admin::FirstLink;
use crate::hosting::{CupStanding, Event};
use crate::runtime::{self, Notice, Service};

#[derive(Debug, Args)]
pub(super) struct Serve {
    /// Print events as JSON, one to a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    first_link: FirstLink,
    #[command(flatten)]
    race: RaceOptions,
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum JsonEvent {
    Listening {
        address: SocketAddr,
        fingerprint: String,
        invitation: String,
        web: Option<String>,
        members_page: Option<String>,
    },
    Joined {
        name: String,
    },
    Left {
        name: String,
    },
    CupFinished {
        standings: Vec<CupStanding>,
    },
    Started {
        seed: Option<u64>,
        map: String,
        pilots: Vec<String>,
    },
}

impl Serve {
    pub(super) fn run(self, limits: ReadLimits) -> Result<(), Failure> {
        let (json, data) = (self.json, self.race.data.clone());
        let (mut service, notices) = Service::start(self.race.prepare(Runner::Headless, limits)?)?;
        let remote = service.remote.clone();
        on_interrupt(move || remote.stop())?;
        let club = data.zip(service.desk.clone());
        let lock = club.map(|(data, desk)| runtime::club::orders::take_orders(&data, desk));
        if let Some(Err(error)) = &lock {
            warn!("`admin` won't reach this server. {error}");
        }

        let (address, fingerprint) = (service.address, service.fingerprint.to_string());
        let (invitation, web) = (service.invitation(), service.web_url());
        let members_page = service.members_url();
        tell(json, &JsonEvent::Listening { address, fingerprint, invitation, web, members_page });
        if service.lacks_page() {
            info!("{}", runtime::NO_PAGE);
        }
        if let Some(desk) = &service.desk {
            desk.print_first_link(&self.first_link, json)?;
        }
        for notice in notices {
            match notice {
                Notice::Event(Event::Joined(name)) => tell(json, &JsonEvent::Joined { name }),
                Notice::Event(Event::Left(name)) => tell(json, &JsonEvent::Left { name }),
                Notice::Event(Event::Refused(why)) => info!("Turned away: {why}"),
                Notice::Event(Event::Abandoned(_)) => {
                    info!("This machine slept, so the race will be flown again")
                }
                Notice::Event(Event::BotsFailed(_, why)) => warn!("the filler bots coast: {why}"),
                Notice::Warning(words) => warn!("{words}"),
                Notice::CupFinished(standings) => tell(json, &JsonEvent::CupFinished { standings }),
                Notice::Flown(..) | Notice::Event(Event::Progress(_)) => {}
                Notice::Event(Event::Started(course, pilots)) => {
                    let (seed, map) = (course.map().seed, course.map().name.clone());
                    tell(json, &JsonEvent::Started { seed, map, pilots });
                }
                Notice::Finished(race, path) => {
                    publish(Results::flown(&race, path.as_deref()).render(json));
                }
            }
        }
        service.close().map_err(Failure::Failed)?;
        info!("The server has closed");
        Ok(())
    }
}

fn tell(json: bool, line: &JsonEvent) {
    match line {
        _ if json => publish(to_json(line)),
        JsonEvent::Listening { address, invitation, web, members_page, .. } => {
            info!("Listening on {address}. To join:\n  latehome join {invitation}");
            if let Some(url) = web {
                info!("{}", runtime::invitation_for_terminal(url));
            }
            if let Some(url) = members_page {
                info!("The club's page is private. Its members can open {url}");
            }
        }
        JsonEvent::CupFinished { standings } => {
            let lines = standings
                .iter()
                .map(|line| format!("\n{:>3}  {:>4} pts  {}", line.place, line.points, line.name));
            publish(format!("The cup is decided{}", String::from_iter(lines)));
        }
        JsonEvent::Joined { name } => info!("{name} joined"),
        JsonEvent::Left { name } => info!("{name} left"),
        JsonEvent::Started { map, pilots, .. } => info!("Racing {map}: {}", pilots.join(", ")),
    }
}
