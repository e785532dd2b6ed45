//! The shell round a tournament's director: its disk, its clock, its ports and its threads.
//!
//! The director has a thread to itself, so it may wait for the disk. It never waits for anything
//! else.

mod bot_folders;
pub(crate) mod bot_trials;
pub(crate) mod file;
mod job_queue;
mod league_files;
mod limits;
mod offline_races;
mod opening;
mod plan_keys;
mod publisher;
mod requests;
pub(crate) mod stopped;
mod storage;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, SystemTime};

use latehome_net::Timestamp;
use latehome_shared::contest::FlownRace;
use latehome_terminal::Failure;
use tracing::warn;

use offline_races::OfflineRaces;
pub use opening::TournamentOptions;
use publisher::Publisher;
use storage::TournamentStore;

use super::tick_loop::LoopInput;
use super::{Notice, Service};
pub use crate::admin::FirstLink;
use crate::answer::Reply;
use crate::authors::Authors;
use crate::hosting::HostCommand;
use crate::metrics::Metrics;
use crate::tournament::{
    Applicant, BotFolder, Director, DirectorOutput, JobId, LONGEST_SLEEP, NoPlace, Place, Terms,
    TournamentRequest,
};
use crate::web::Serving;
use crate::web::scoreboard::Scoreboard;
use crate::web::sign_up::{self, SignUp};

/// How long the live server gets to tell everyone the last results, before an exit.
const LAST_RESULTS: Duration = Duration::from_secs(1);

/// A tournament that has its folder and its ports.
pub struct TournamentServer {
    director: Director,
    inbox: Receiver<Incoming>,
    /// The server that flies the live races. A rehearsal has none.
    pub service: Option<Service>,
    offline: OfflineRaces,
    /// The watcher of a league's files, if the first stage is a ladder.
    league_files: Option<Sender<BTreeSet<String>>>,
    /// Those who hand their bots in, if the first stage is a ladder.
    authors: Option<Arc<Authors>>,
    publisher: Publisher,
    scoreboard: Option<Scoreboard>,
    /// The director's answer to the request in hand.
    reply: Option<Reply>,
    sign_up: Option<Arc<SignUp>>,
    /// The director's answer to the applicant in hand.
    place: Option<Result<Place, NoPlace>>,
    /// Whether the codes have changed since the slips were written.
    are_slips_stale: bool,
    until_done: bool,
    storage: TournamentStore,
    metrics: Metrics,
    /// The HTTP server of the metrics.
    _monitor: Option<Serving>,
}

/// What other threads send the director's.
enum Incoming {
    Live(Notice),
    Offline(JobId, Box<Result<FlownRace, String>>),
    /// An order, and where its answer goes.
    Admin(TournamentRequest, Terms, Sender<Reply>),
    Applicant(Applicant, sign_up::Outcome),
    Bots(Result<Vec<BotFolder>, String>),
    /// How many rounds the file now gives its ladder.
    Rounds(usize),
}

impl TournamentServer {
    /// Runs the tournament until [`latehome_bots::stop_all`] is called, or to its end if it was opened
    /// to do that.
    pub fn run(mut self) -> Result<(), Failure> {
        while !latehome_bots::are_stopped() {
            self.director.handle_date(SystemTime::now());
            self.director.handle_tick(Timestamp::now());
            self.carry_out();
            if self.is_done() || self.is_stranded() {
                break;
            }
            let first = self.inbox.recv_timeout(LONGEST_SLEEP);
            let inputs = Vec::from_iter(first.into_iter().chain(self.inbox.try_iter()));
            // A race that ended after the stop has had its bots cut off, so it mustn't be stored.
            for input in inputs.into_iter().take_while(|_| !latehome_bots::are_stopped()) {
                self.handle(input);
                self.carry_out();
            }
            self.refresh_slips();
        }
        self.close()
    }

    fn is_done(&self) -> bool {
        self.until_done && self.director.is_finished()
    }

    /// Whether the server is to exit after the last race, but has too few bots ever to fly it.
    fn is_stranded(&self) -> bool {
        self.until_done && self.director.lacks_bots()
    }

    fn handle(&mut self, input: Incoming) {
        let now = Timestamp::now();
        match input {
            Incoming::Admin(request, terms, caller) => {
                drop(caller.send(self.answer(request, &terms)))
            }
            Incoming::Applicant(applicant, outcome) => drop(outcome.send(self.admit(&applicant))),
            Incoming::Offline(id, flown) => self.director.handle_offline(now, id, *flown),
            Incoming::Bots(folders) => self.director.handle_bots(now, folders),
            Incoming::Rounds(rounds) => self.director.handle_rounds(rounds),
            Incoming::Live(Notice::Flown(id, race)) => self.director.handle_flown(id, *race),
            Incoming::Live(Notice::Event(event)) => self.director.handle_event(event),
            Incoming::Live(Notice::Warning(words)) => warn!("{words}"),
            // Only a lobby sends this.
            Incoming::Live(Notice::Finished(..) | Notice::CupFinished(_)) => {}
        }
    }

    /// Does all that the director asks.
    fn carry_out(&mut self) {
        self.heartbeat();
        while let Some(output) = self.director.poll_output() {
            match output {
                DirectorOutput::Store(transaction) => {
                    let stored =
                        self.storage.store(&transaction).map_err(|error| error.to_string());
                    self.metrics.failed_writes.inc_by(stored.is_err().into());
                    self.heartbeat();
                    self.director.handle_stored(Timestamp::now(), stored);
                }
                DirectorOutput::Host(command) => self.command(command),
                DirectorOutput::FlyOffline(job) => self.offline.start(job),
                DirectorOutput::CancelOffline => self.offline.queue.cancel_all(),
                DirectorOutput::ReadBots { in_use } => {
                    if let Some(files) = &self.league_files {
                        files.send(in_use).ok();
                    }
                }
                DirectorOutput::Tickets(tickets) => {
                    self.command(HostCommand::Issue(tickets));
                    self.are_slips_stale = true;
                }
                DirectorOutput::Show { summary, status } => {
                    if let Some((page, state)) = self.sign_up.as_ref().zip(status.sign_up) {
                        page.show(state);
                    }
                    if let Some(scoreboard) = &self.scoreboard {
                        scoreboard.show(summary.map(|summary| *summary), status);
                    }
                }
                DirectorOutput::SignedUp(place) => self.place = Some(place),
                DirectorOutput::Reply(reply) => self.reply = Some(reply),
                DirectorOutput::Held(why) => self.publisher.announce_hold(&why),
                DirectorOutput::Results { race, table } => {
                    self.publisher.announce_results(&race, &table)
                }
                DirectorOutput::Finished { headline, standings } => {
                    self.publisher.announce_end(&headline, &standings)
                }
            }
        }
    }

    /// Writes the slips if they are stale. A crowd that signs up together has them written once.
    fn refresh_slips(&mut self) {
        if std::mem::take(&mut self.are_slips_stale) {
            self.publisher.write_slips(self.director.record());
        }
    }

    /// Tells the scoreboard that this thread isn't stuck.
    fn heartbeat(&self) {
        if let Some(scoreboard) = &self.scoreboard {
            scoreboard.heartbeat();
        }
    }

    fn command(&self, command: HostCommand) {
        if let Some(service) = &self.service {
            service.remote.send(LoopInput::Command(command));
        }
    }

    fn close(mut self) -> Result<(), Failure> {
        let is_cut_short = self.until_done && !self.is_done();
        let is_stranded = self.is_stranded();
        if self.is_done() && self.director.record().has_people() {
            std::thread::sleep(LAST_RESULTS);
        }
        if self.is_done() && self.director.record().rehearsal {
            self.publisher.announce_rehearsals_end();
        }
        drop(self.service.take());
        drop(self.offline);
        match self.director.unstored_race() {
            Some(race) => Err(Failure::Failed(format!(
                "race {race} was flown, but couldn't be stored: it will be flown again"
            ))),
            None if is_stranded => Err(Failure::bad_input("a ladder needs two bots that can fly")),
            None if is_cut_short => {
                Err(Failure::failed("interrupted: the same command goes on from here"))
            }
            None => Ok(()),
        }
    }
}
