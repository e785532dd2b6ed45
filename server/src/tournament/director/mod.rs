//! Runs a tournament: calls its races, has what comes of them stored, and answers the organiser.
//!
//! A [`Director`] is a state machine. News and the time go in through its `handle_*` methods, and
//! what to do comes out of [`Director::poll_output`], which is drained after each of them.

mod answers;
mod bulletins;
mod calling;
mod offline_queue;
mod outlooks;
mod output;
mod referee;
mod rounds;
mod rulings;
mod schedule;
mod status;
mod storing;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use latehome_bots::{Flown, TournamentLimits};
use latehome_net::Timestamp;
use latehome_net::wire::RaceId;
use latehome_shared::map::Course;

use calling::Call;
use offline_queue::OfflineQueue;
pub(crate) use output::{DirectorOutput, JobId, OfflineJob, RaceFiles, Report, Transaction};
use rounds::Rounds;
use status::Shown;
use storing::{AwaitingDisk, FinishedRace};

use super::admin::Request;
use super::bracket::Bracket;
use super::folder::Folder;
use super::live_status::LiveCourse;
use super::record::Record;
use super::ruling::Action;
use crate::answer::Refusal;
use crate::hosting::{Event, FlownRace, HostCommand, RaceProgress};

/// The longest that may pass between calls of [`Director::handle_tick`].
pub(crate) const LONGEST_SLEEP: Duration = Duration::from_millis(100);
/// How often a stuck tournament tries again.
const RETRY: Duration = Duration::from_secs(2);

/// What a director needs to know besides the record.
#[derive(Clone, Debug)]
pub(crate) struct Setup {
    pub(crate) folder: Folder,
    /// Where the file's bots run.
    pub(crate) bots_folder: PathBuf,
    pub(crate) limits: TournamentLimits,
    /// Whether the file names a `bots` folder.
    pub(crate) has_bot_folders: bool,
    /// The maps that the plan's stages name.
    pub(crate) maps: BTreeMap<String, Arc<Course>>,
    /// The scoreboard's URL, if there is one.
    pub(crate) scoreboard: Option<String>,
    /// How many offline races can be flown at once.
    pub(crate) jobs: usize,
}

pub(crate) struct Director {
    /// Exactly what is on the disk.
    record: Record,
    /// Of that record.
    bracket: Bracket,
    setup: Setup,
    mode: RunMode,
    trouble: Option<Trouble>,
    /// The names of the people who are connected.
    present: BTreeSet<String>,
    call: Option<Call>,
    /// The numbers of the live races that have begun, and have no outcome in the record.
    flying: BTreeSet<u32>,
    /// How they stood when they were last heard of.
    progress: BTreeMap<u32, RaceProgress>,
    /// What they are flown on.
    live_course: Option<LiveCourse>,
    /// Those of them that are over.
    unstored: VecDeque<(u32, FinishedRace)>,
    offline: OfflineQueue,
    /// Of a ladder.
    rounds: Rounds,
    awaiting_disk: Option<AwaitingDisk>,
    shown: Shown,
    outputs: VecDeque<DirectorOutput>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum RunMode {
    Running,
    /// No race starts. There is a reason if the director chose this itself.
    Held(Option<String>),
    /// Those under way are frozen too.
    Paused,
    /// They go on at this time.
    Resuming(Timestamp),
    /// There is no server to fly anything.
    Stopped,
}

/// A fault of this machine's, which holds the tournament until a retry succeeds.
#[derive(Clone, Debug)]
struct Trouble {
    source: TroubleSource,
    why: String,
    retry_at: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum TroubleSource {
    Disk,
    StartingBots,
}

impl Director {
    /// Takes a tournament up from its record, which may be new.
    pub(crate) fn new(record: Record, setup: Setup, now: Timestamp) -> Self {
        let last_order = record.in_force().filter(|action| action.is_order()).last();
        let was_held = last_order.is_some_and(|order| *order != Action::Start);
        let mut director = Self {
            bracket: Bracket::of(&record),
            offline: OfflineQueue::new(setup.jobs),
            record,
            setup,
            mode: RunMode::Running,
            trouble: None,
            present: BTreeSet::new(),
            call: None,
            flying: BTreeSet::new(),
            progress: BTreeMap::new(),
            live_course: None,
            unstored: VecDeque::new(),
            rounds: Rounds::default(),
            awaiting_disk: None,
            shown: Shown::nothing(now),
            outputs: VecDeque::new(),
        };
        match (director.record.has_people(), was_held) {
            // Even a finished tournament is held, since a ruling can give it another race to fly.
            (true, _) if director.is_finished() => director.set_mode(RunMode::Held(None)),
            (true, _) => director.hold_because("people need time to check in".to_owned()),
            (false, true) => director.hold_because("the organiser left it so".to_owned()),
            (false, false) => {}
        }
        director
    }

    /// For a tournament that no server is running. It answers and rules, and starts no race.
    pub(crate) fn stopped(record: Record, folder: Folder, now: Timestamp) -> Self {
        let (bots_folder, has_bot_folders, limits, maps, scoreboard, jobs) = Default::default();
        let setup = Setup { folder, bots_folder, has_bot_folders, limits, maps, scoreboard, jobs };
        Self { mode: RunMode::Stopped, ..Self::new(record, setup, now) }
    }

    pub(crate) fn record(&self) -> &Record {
        &self.record
    }

    /// Whether nothing is left to fly, unless a ruling changes that.
    pub(crate) fn is_finished(&self) -> bool {
        self.bracket.is_finished(&self.record) && self.flying.is_empty()
    }

    /// The next thing for the shell to do.
    pub(crate) fn poll_output(&mut self) -> Option<DirectorOutput> {
        self.outputs.pop_front()
    }

    /// Does whatever is due. Call it after any news, and at least every [`LONGEST_SLEEP`].
    pub(crate) fn handle_tick(&mut self, now: Timestamp) {
        if matches!(self.mode, RunMode::Resuming(at) if at <= now) {
            self.set_mode(RunMode::Running);
        }
        if self.trouble.as_ref().is_none_or(|trouble| trouble.retry_at <= now) {
            if !self.store_next_race() && !self.store_extension() {
                self.call_races(now);
            }
            if self.awaiting_disk.is_some() {
                // `handle_stored` goes on from here.
                return;
            }
            if self.offline.is_empty() && !self.rounds.is_reading() {
                self.end_trouble();
            }
        }
        self.show(now);
    }

    /// The organiser asks something. Exactly one [`DirectorOutput::Reply`] comes of it.
    pub(crate) fn handle_request(&mut self, now: Timestamp, request: Request) {
        let reply = match request {
            Request::Status => Ok(self.answer_status(now)),
            Request::Entrants => Ok(self.answer_entrants()),
            Request::Race(number) => self.answer_race(number).map_err(Refusal::Bad),
            Request::Rulings => Ok(self.answer_rulings()),
            Request::Rule { action, reason, at_once } => match self.vet(action) {
                Ok(action) => return self.begin_ruling(now, action, &reason, at_once),
                Err(why) => Err(Refusal::Bad(why)),
            },
        };
        self.emit(DirectorOutput::Reply(reply));
    }

    /// Something happened on the server that flies the live races.
    pub(crate) fn handle_event(&mut self, event: Event) {
        match event {
            Event::Joined(name) => {
                self.note(format!("{name} checked in"));
                self.present.insert(name);
            }
            Event::Left(name) => {
                self.note(format!("{name} left"));
                self.present.remove(&name);
            }
            Event::Refused(why) => self.note(format!("Turned away: {why}")),
            Event::Abandoned(RaceId(race)) => self.lose_race(race, "this machine slept"),
            Event::BotsFailed(RaceId(race), why) => self.lose_race(race, &why),
            Event::Progress(race) => {
                let RaceId(number) = race.id;
                self.progress.insert(number, race);
                self.progress.retain(|number, _| self.flying.contains(number));
            }
            Event::Started(..) => {}
        }
    }

    /// A live race has been flown to its end.
    pub(crate) fn handle_flown(&mut self, race: FlownRace) {
        let RaceId(number) = race.id;
        // It may have been made void on its way here.
        if self.flying.contains(&number) {
            self.unstored.push_back((number, race.into()));
        }
    }

    /// An [`OfflineJob`] has been flown, or this machine couldn't fly it for the reason given.
    pub(crate) fn handle_offline(
        &mut self,
        now: Timestamp,
        id: JobId,
        flown: Result<Flown, String>,
    ) {
        if !self.offline.contains(id) {
            return;
        }
        match flown {
            Ok(flown) => {
                self.offline.finish(id, flown.into());
                self.end_trouble_from(TroubleSource::StartingBots);
            }
            Err(why) => {
                // Races that run side by side may have used up what each would have found alone.
                let was_alone = self.offline.slow_down();
                self.drop_offline_races();
                if was_alone {
                    self.begin_trouble(now, TroubleSource::StartingBots, why);
                }
            }
        }
    }

    fn emit(&mut self, output: DirectorOutput) {
        self.outputs.push_back(output);
    }

    fn command(&mut self, command: HostCommand) {
        self.emit(DirectorOutput::Host(command));
    }

    fn note(&mut self, words: String) {
        self.emit(DirectorOutput::Report(Report::Note(words)));
    }

    fn set_mode(&mut self, mode: RunMode) {
        self.call.take_if(|_| mode != RunMode::Running);
        self.command(HostCommand::Pause(matches!(mode, RunMode::Paused | RunMode::Resuming(_))));
        self.mode = mode;
    }

    fn hold_because(&mut self, why: String) {
        // Any other race that the organiser has frozen stays so.
        if self.mode != RunMode::Paused || self.flying.is_empty() {
            self.set_mode(RunMode::Held(Some(why.clone())));
        }
        self.emit(DirectorOutput::Report(Report::Held(why)));
    }

    /// A live race ended without results, through this machine's fault. It isn't tried again until
    /// the organiser says so, since each try puts people through a countdown.
    fn lose_race(&mut self, race: u32, why: &str) {
        if self.flying.remove(&race) {
            self.drop_offline_races();
            self.hold_because(format!("{why}, so race {race} will be flown again"));
        }
    }

    /// Forgets the offline races in hand. Those that are still wanted are started again.
    fn drop_offline_races(&mut self) {
        self.offline.clear();
        self.emit(DirectorOutput::CancelOffline);
    }

    fn begin_trouble(&mut self, now: Timestamp, source: TroubleSource, why: String) {
        if self.trouble.as_ref().is_none_or(|trouble| trouble.why != why) {
            self.emit(DirectorOutput::Report(Report::Stuck(why.clone())));
        }
        self.trouble = Some(Trouble { source, why, retry_at: now + RETRY });
    }

    fn end_trouble_from(&mut self, source: TroubleSource) {
        if self.trouble.as_ref().is_some_and(|trouble| trouble.source == source) {
            self.end_trouble();
        }
    }

    fn end_trouble(&mut self) {
        if self.trouble.take().is_some() {
            self.note("The tournament can go on".to_owned());
        }
    }
}
