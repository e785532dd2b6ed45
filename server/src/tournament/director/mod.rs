//! Runs a tournament: calls its races, stores what comes of them, and hears the organiser. It has a
//! thread to itself, so it may wait for the disk.

mod admin;
mod bulletins;
mod calling;
mod filing;
mod offline_races;
mod opening;
mod publish;
mod referee;
mod schedule;
mod status;

use std::collections::{BTreeSet, VecDeque};
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use latehome_net::wire::RaceId;
use latehome_terminal::Failure;
use tracing::{error, info, warn};

use calling::Call;
use filing::Finished;
use offline_races::OfflineRaces;
pub use opening::Options;
use publish::Publisher;

use super::bracket::Bracket;
use super::file::TournamentFile;
use super::folder::{Folder, Lock};
use super::record::Record;
use crate::hosting::{Event, HostCommand};
use crate::runtime::admin_socket::{Reply, Request};
use crate::runtime::database::Store;
use crate::runtime::{Notice, Service};

/// The longest that the director sleeps, since calls run by the clock.
const BEAT: Duration = Duration::from_millis(100);
/// How often to try again at what has got it stuck.
const RETRY: Duration = Duration::from_secs(2);

/// A tournament that is open.
pub struct Director {
    store: Store,
    /// Of the record as it stands, and `flying`.
    bracket: Bracket,
    file: TournamentFile,
    folder: Folder,
    /// A rehearsal has none.
    hall: Option<Service>,
    herald: Publisher,
    garage: OfflineRaces,
    news: Receiver<News>,
    mode: Mode,
    /// What is stopping it, and when to try again.
    trouble: Option<(String, Instant)>,
    /// The names of the people who are connected.
    present: BTreeSet<String>,
    call: Option<Call>,
    /// The numbers of the live races that have begun, and have no outcome in the record.
    flying: BTreeSet<u32>,
    unfiled: VecDeque<Finished>,
    until_done: bool,
    _lock: Lock,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    Running,
    /// No race starts.
    Held,
    /// Those under way are frozen too.
    Paused,
    /// They thaw at this time.
    Resuming(Instant),
}

/// What wakes the director.
enum News {
    TournamentHost(Notice),
    OfflineRaces(offline_races::Delivery),
    Admin(Request, Sender<Reply>),
}

impl Director {
    /// Runs it until [`latehome_bots::stop_all`] is called, or to its end if it was opened to do that.
    pub fn run(mut self) -> Result<(), Failure> {
        // A race that ends after the stop has had its bots cut off, so it mustn't be filed.
        while !latehome_bots::are_stopped() && !self.is_done() {
            self.step();
            let first = self.news.recv_timeout(BEAT);
            for news in Vec::from_iter(first.into_iter().chain(self.news.try_iter())) {
                self.hear(news);
            }
        }
        self.proclaim();
        let is_cut_short = self.until_done && !self.is_done();
        if self.is_done()
            && self.record().entrants.iter().any(|(entrant, _)| entrant.is_person())
            && self.hall.is_some()
        {
            // The hall takes a moment to tell everyone the last results.
            std::thread::sleep(Duration::from_secs(1));
        }
        drop(self.hall.take());
        self.garage.close();
        match is_cut_short {
            true => {
                Err(Failure::Failed("interrupted: the same command goes on from here".to_owned()))
            }
            false => Ok(()),
        }
    }

    /// Its server, unless it is a rehearsal.
    pub fn hall(&self) -> Option<&Service> {
        self.hall.as_ref()
    }

    fn record(&self) -> &Record {
        self.store.record()
    }

    fn is_done(&self) -> bool {
        self.until_done && self.bracket.is_finished(self.record())
    }

    fn direct(&self, direction: HostCommand) {
        self.hall.iter().zip([direction]).for_each(|(hall, direction)| hall.direct(direction));
    }

    /// Call it after any change to the record, or to what is flying.
    fn derive(&mut self) {
        self.bracket = Bracket::of(self.store.record(), &self.flying);
        self.herald.note_change();
        // The called heat may be no more. If it is still there, its clock runs on.
        let slots = self.slots();
        self.call.take_if(|call| !slots.contains(&call.slot));
    }

    fn hear(&mut self, news: News) {
        match news {
            News::Admin(request, reply) => drop(reply.send(self.answer(request))),
            News::OfflineRaces(delivery) => self.garage.receive(delivery),
            News::TournamentHost(Notice::Flown(race)) => {
                let crate::hosting::FlownRace { id: RaceId(number), replay, conduct, .. } = *race;
                let replay = Box::new(replay);
                // It may have been made void on its way here.
                if self.flying.contains(&number) {
                    self.unfiled.push_back(Finished::Live(number, replay, conduct));
                }
            }
            News::TournamentHost(Notice::Event(Event::Joined(name))) => {
                info!("{name} checked in");
                self.present.insert(name);
            }
            News::TournamentHost(Notice::Event(Event::Left(name))) => {
                info!("{name} left");
                self.present.remove(&name);
            }
            News::TournamentHost(Notice::Event(
                Event::Abandoned(RaceId(number)) | Event::BotsFailed(RaceId(number), _),
            )) => {
                self.flying.remove(&number);
                self.garage.discard();
                self.derive();
                self.hold_because(&format!(
                    "this machine slept, so race {number} will be flown again"
                ));
            }
            News::TournamentHost(Notice::Event(Event::Refused(why))) => info!("Turned away: {why}"),
            News::TournamentHost(Notice::Warning(words)) => warn!("{words}"),
            News::TournamentHost(Notice::Event(Event::Started(..)) | Notice::Finished(..)) => {}
        }
    }

    fn step(&mut self) {
        let now = Instant::now();
        if matches!(self.mode, Mode::Resuming(at) if at <= now) {
            self.set_mode(Mode::Running);
        }
        if self.trouble.as_ref().is_none_or(|(_, retry)| *retry <= now) {
            let before = self.trouble.take().map(|(why, _)| why);
            self.trouble = self
                .file_all()
                .and_then(|()| self.call_races(now))
                .err()
                .map(|why| (why, now + RETRY));
            match (before, &self.trouble) {
                (before, Some((why, _))) if before.as_ref() != Some(why) => {
                    error!(
                        "the tournament is on hold, and goes on by itself once this is mended. Nothing announced is lost. {why}"
                    );
                }
                (Some(_), None) => info!("The tournament can go on"),
                _ => {}
            }
        }
        self.proclaim();
    }

    fn set_mode(&mut self, mode: Mode) {
        self.mode = mode;
        self.call.take_if(|_| mode != Mode::Running);
        self.direct(HostCommand::Pause(matches!(mode, Mode::Paused | Mode::Resuming(_))));
    }

    fn hold_because(&mut self, why: &str) {
        self.set_mode(Mode::Held);
        info!(
            "On hold: {why}. To go ahead:\n  latehome-server admin --data {} start",
            self.folder.path().display()
        );
    }
}
