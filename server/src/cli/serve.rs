//! `serve`: host races until told to stop.

use std::net::SocketAddr;

use clap::Args;
use latehome_formats::report::{Results, to_json};
use latehome_terminal::{Failure, on_interrupt, publish};
use serde::Serialize;
use tracing::{error, info, warn};

use super::RaceOptions;
use crate::hosting::Event;
use crate::runtime::{self, Notice, Service};

#[derive(Debug, Args)]
pub(super) struct Serve {
    /// Print events as JSON, one to a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    race: RaceOptions,
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Line<'a> {
    Listening { address: SocketAddr, fingerprint: String, invitation: String },
    Joined { name: &'a str },
    Left { name: &'a str },
    Started { seed: Option<u64>, map: &'a str, pilots: &'a [String] },
}

impl Serve {
    pub(super) fn run(self) -> Result<(), Failure> {
        let json = self.json;
        let (service, notices) = Service::start(self.race.prepare()?)?;
        let stopper = service.stopper();
        on_interrupt(move || stopper.stop())?;

        let (address, fingerprint) = (service.address(), service.fingerprint().to_string());
        let invitation = format!("{}#{fingerprint}", runtime::address_to_share(address));
        tell(json, &Line::Listening { address, fingerprint, invitation });
        let mut unsaved = 0;
        for notice in notices {
            match notice {
                Notice::Event(Event::Joined(name)) => tell(json, &Line::Joined { name: &name }),
                Notice::Event(Event::Left(name)) => tell(json, &Line::Left { name: &name }),
                Notice::Event(Event::Refused(why)) => info!("Turned away: {why}"),
                Notice::Event(Event::Abandoned(_)) => {
                    info!("This machine slept, so the race will be flown again")
                }
                Notice::Warning(words) => warn!("{words}"),
                Notice::Flown(..) => {}
                Notice::Event(Event::Started(course, pilots)) => {
                    let map = course.map();
                    tell(json, &Line::Started { seed: map.seed, map: &map.name, pilots: &pilots });
                }
                Notice::Finished(replay, saved) => {
                    let path = saved.and_then(|saved| {
                        unsaved += u32::from(saved.is_err());
                        saved.inspect_err(|error| error!("the replay is lost. {error}")).ok()
                    });
                    let (map, standings) = (&replay.map, &replay.results);
                    publish(
                        Results {
                            map,
                            standings,
                            faults: &Default::default(),
                            replay: path.as_deref(),
                        }
                        .render(json),
                    );
                }
            }
        }
        info!("The server has closed");
        match unsaved {
            0 => Ok(()),
            _ => Err(Failure::Failed(format!("{unsaved} of the replays couldn't be saved"))),
        }
    }
}

fn tell(json: bool, line: &Line<'_>) {
    match line {
        _ if json => publish(to_json(line)),
        Line::Listening { address, invitation, .. } => {
            info!("Listening on {address}. To join:\n  latehome join {invitation}");
        }
        Line::Joined { name } => info!("{name} joined"),
        Line::Left { name } => info!("{name} left"),
        Line::Started { map, pilots, .. } => info!("Racing {map}: {}", pilots.join(", ")),
    }
}
