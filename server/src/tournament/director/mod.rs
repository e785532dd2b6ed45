//! Runs a tournament: calls its races, has what comes of them stored, and answers the organiser.
//!
//! A [`Director`] is a state machine. News and the time go in through its `handle_*` methods, and
//! what to do comes out of [`Director::poll_output`], which is drained after each of them. Nobody is
//! told of a start, a result or a ruling until it is on the disk.
//!
//! Each of the director's parts owns one kind of state. The director passes news between them.

mod announcer;
mod answers;
mod bulletins;
mod launch;
mod ledger;
mod live_races;
mod offline_queue;
mod output;
mod overview;
mod pace;
mod referee;
mod requests;
mod roll_call;
mod rounds;
mod schedule;
mod timetable;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use latehome_net::Timestamp;
use latehome_net::join_code::JoinCode;
use latehome_net::wire::RaceId;
use latehome_shared::contest::FlownRace;
use latehome_shared::map::Course;
use tracing::{info, warn};

use announcer::Announcer;
use launch::Launch;
use ledger::{Ledger, Sequel, Write};
use live_races::LiveRaces;
use offline_queue::OfflineQueue;
use output::Outputs;
pub(crate) use output::{DirectorOutput, JobId, OfflineJob, Transaction};
use overview::Overview;
use pace::{Pace, RunMode, Trouble};
use roll_call::RollCall;
use rounds::Rounds;
use schedule::Sitting;

use super::{
    Action, BotFolder, BotSetup, BrokenFolder, Folder, LiveStatus, NoPlace, Record, StageWait,
    Summary,
};
use crate::hosting::{Event, HostCommand};

/// The longest that may pass between calls of [`Director::handle_tick`].
pub(crate) const LONGEST_SLEEP: Duration = Duration::from_millis(100);

/// What a director needs to know besides the record.
#[derive(Default)]
pub(crate) struct DirectorSetup {
    pub(crate) folder: Folder,
    pub(crate) bots: BotSetup,
    /// The maps that the plan's stages name.
    pub(crate) maps: HashMap<String, Arc<Course>>,
    /// The scoreboard's URL, if there is one.
    pub(crate) scoreboard: Option<String>,
    /// The URL of the game for browsers, if it is served.
    pub(crate) game: Option<String>,
    /// How many offline races can be flown at once.
    pub(crate) jobs: usize,
    /// What the system's clock says as the director takes over.
    pub(crate) date: Option<SystemTime>,
}

impl DirectorSetup {
    /// The link that checks in the holder of `code`, if the game is served.
    fn link(&self, code: JoinCode) -> Option<String> {
        self.game.as_deref().map(|game| code.link(game))
    }

    /// The course for a race of `stage`. `seed` is ignored if the stage names a map.
    fn course(&self, record: &Record, stage: usize, seed: Option<u64>) -> Arc<Course> {
        let map = record.plan.stages[stage].map.as_ref().map(|name| &*self.maps[name]);
        record.plan.spec(stage).course(seed.unwrap_or_default(), map)
    }
}

pub(crate) struct Director {
    setup: DirectorSetup,
    ledger: Ledger,
    pace: Pace,
    roll_call: RollCall,
    live: LiveRaces,
    offline: OfflineQueue,
    rounds: Rounds,
    announcer: Announcer,
    outputs: Outputs,
}

impl Director {
    /// Takes a tournament up from its record, which may be new.
    pub(crate) fn new(record: Record, setup: DirectorSetup, now: Timestamp) -> Self {
        let last_order = record.in_force().filter(|action| action.is_order()).last();
        let was_held = last_order.is_some_and(|order| *order != Action::Start);
        let is_launched = last_order.is_some() || record.plan.stages[0].starts.is_some();
        let (pace, roll_call, live, rounds, outputs) = Default::default();
        let (ledger, offline) = (Ledger::new(record), OfflineQueue::new(setup.jobs));
        let announcer = Announcer::new(now);
        let mut director =
            Self { setup, ledger, pace, roll_call, live, offline, rounds, announcer, outputs };
        director.handle_date(director.setup.date.unwrap_or(SystemTime::UNIX_EPOCH));
        let is_timed = is_launched && director.pace.timetable.time_left(&director.ledger).is_some();
        match (director.record().has_people(), was_held) {
            // People have until the stage's time to check in, and nobody need be there to say `start`.
            (_, false) if is_timed => {}
            // Even a finished tournament is held, since a ruling can give it another race to fly.
            (true, _) if director.is_finished() => director.set_mode(RunMode::Held(None)),
            (true, _) => director.hold_because("people need time to check in".to_owned()),
            (false, true) => director.hold_because("the organiser left it so".to_owned()),
            (false, false) => {}
        }
        director
    }

    /// The director of a tournament that no server is running. It answers and rules, and starts no race.
    pub(crate) fn stopped(record: Record, folder: Folder, now: Timestamp) -> Self {
        let mut director = Self::new(record, DirectorSetup { folder, ..Default::default() }, now);
        director.pace.mode = RunMode::Stopped;
        director
    }

    pub(crate) fn record(&self) -> &Record {
        &self.ledger.record
    }

    /// Whether nothing is left to fly, unless a ruling changes that.
    pub(crate) fn is_finished(&self) -> bool {
        self.overview().is_finished()
    }

    /// The number of a race that people have flown, and that isn't on the disk yet.
    pub(crate) fn unstored_race(&self) -> Option<u32> {
        self.live.first_flown().map(|(number, _)| number)
    }

    /// Whether a ladder waits because it has fewer than two bots.
    pub(crate) fn lacks_bots(&self) -> bool {
        self.rounds.lacks_bots
    }

    /// The tournament as the scoreboard has it.
    pub(crate) fn public_summary(&self) -> Summary {
        self.announcer.summary(&self.ledger)
    }

    pub(crate) fn status(&self, now: Timestamp) -> LiveStatus {
        self.overview().status(now)
    }

    /// The next thing for the shell to do.
    pub(crate) fn poll_output(&mut self) -> Option<DirectorOutput> {
        self.outputs.pop_front()
    }

    /// The system's clock says `date`. Call it before each [`Director::handle_tick`].
    pub(crate) fn handle_date(&mut self, date: SystemTime) {
        self.pace.timetable.date = date;
    }

    /// Does whatever is due. Call it after any news, and at least every [`LONGEST_SLEEP`].
    pub(crate) fn handle_tick(&mut self, now: Timestamp) {
        if matches!(self.pace.mode, RunMode::Resuming(at) if at <= now) {
            self.set_mode(RunMode::Running);
        }
        if self.pace.retry.is_due(now) {
            let write = (self.live.unstored())
                .or_else(|| self.offline.unstored(self.record().next_race()))
                .or_else(|| self.rounds.extension(&self.ledger))
                .or_else(|| self.start_races(now));
            if let Some(write) = write {
                // `handle_stored` goes on from here.
                return self.ledger.begin(write, &mut self.outputs);
            }
            if self.offline.races.is_empty() && !self.rounds.is_reading() {
                self.pace.end_trouble(None);
            }
        }
        let Self { setup, ledger, pace, roll_call, live, offline, rounds, .. } = self;
        let overview = Overview { setup, ledger, pace, roll_call, live, offline, rounds };
        self.announcer.show(now, overview, &mut self.outputs);
    }

    /// The last [`Transaction`] was stored at the UTC time given, or wasn't for the reason given.
    /// Whatever couldn't be stored is tried again later, except for a ruling, which is refused.
    pub(crate) fn handle_stored(&mut self, now: Timestamp, stored: Result<String, String>) {
        let Some((changes, sequel)) = self.ledger.awaited.take() else { return };
        match (stored, sequel) {
            (Err(why), Sequel::Ruling(action)) => self.reply(Err(answers::unstored(&action, &why))),
            (Err(why), Sequel::SignUp(_)) => {
                warn!("a sign-up couldn't be stored. {why}");
                self.outputs.push_back(DirectorOutput::SignedUp(Err(NoPlace::Unstored)));
            }
            (Err(why), _) => self.pace.begin_trouble(now, Trouble::Disk, why),
            (Ok(at), sequel) => {
                self.announcer.note_change(self.ledger.apply(changes, &at, &sequel));
                self.follow_up(sequel);
            }
        }
        self.handle_tick(now);
    }

    /// This many of a league's authors have places that they signed up for.
    pub(crate) fn handle_signed_up_authors(&mut self, count: usize) {
        self.rounds.signed_up = count;
    }

    /// Something happened on the server that flies the live races.
    pub(crate) fn handle_event(&mut self, event: Event) {
        match event {
            Event::Joined(name) => {
                info!("{name} checked in");
                self.roll_call.present.insert(name);
            }
            Event::Left(name) => {
                info!("{name} left");
                self.roll_call.present.remove(&name);
            }
            Event::Refused(why) => info!("Turned away: {why}"),
            Event::Abandoned(RaceId(race)) => self.lose_race(race, "this machine slept"),
            Event::BotsFailed(RaceId(race), why) => self.lose_race(race, &why),
            Event::Progress(progress) => self.live.note_progress(progress),
            Event::Started(..) => {}
        }
    }

    /// A live race has been flown to its end.
    pub(crate) fn handle_flown(&mut self, RaceId(number): RaceId, race: FlownRace) {
        self.live.finish(number, race);
    }

    /// An [`OfflineJob`] has been flown, or this machine couldn't fly it for the reason given.
    pub(crate) fn handle_offline(
        &mut self,
        now: Timestamp,
        id: JobId,
        flown: Result<FlownRace, String>,
    ) {
        let Some(race) = self.offline.race_of(id) else { return };
        match flown {
            Ok(flown) => {
                race.flown = Some(offline_queue::with_every_log(flown));
                self.pace.end_trouble(Some(Trouble::StartingBots));
            }
            Err(why) => {
                // Races that run side by side may have used up what each would have found alone.
                let was_alone = self.offline.slow_down();
                self.offline.cancel(&mut self.outputs);
                if was_alone {
                    self.pace.begin_trouble(now, Trouble::StartingBots, why);
                }
            }
        }
    }

    /// The answer to [`DirectorOutput::ReadBots`]: the folders, or why this machine couldn't read or
    /// copy them.
    pub(crate) fn handle_bots(&mut self, now: Timestamp, folders: Result<Vec<BotFolder>, String>) {
        let folders = folders.map_err(|why| self.pace.begin_trouble(now, Trouble::Disk, why));
        // After a hold they are read again, since it may be a long one.
        self.rounds.end_reading(folders.ok().filter(|_| self.pace.mode == RunMode::Running));
    }

    /// The tournament file has been edited, and its ladder now has this many `rounds`.
    pub(crate) fn handle_rounds(&mut self, rounds: usize) {
        self.rounds.wanted = rounds;
    }

    /// These folders couldn't be used when they were last read.
    pub(crate) fn handle_broken(&mut self, broken: Vec<BrokenFolder>) {
        self.rounds.note_broken(broken);
    }

    fn overview(&self) -> Overview<'_> {
        let Self { setup, ledger, pace, roll_call, live, offline, rounds, .. } = self;
        Overview { setup, ledger, pace, roll_call, live, offline, rounds }
    }

    /// Starts whatever is due, as far as the first start that has to be stored, and gives that.
    fn start_races(&mut self, now: Timestamp) -> Option<Write> {
        if self.pace.mode != RunMode::Running || self.waits_for_stage() {
            return None;
        }
        if self.ledger.bracket.current_ladder().is_some() {
            return self.start_ladder_races(now);
        }
        let ready = schedule::ready(&self.ledger, &self.overview().under_way());
        let (live, offline): (Vec<_>, Vec<_>) =
            ready.into_iter().partition(|sitting| sitting.has_people);
        for mut sitting in offline {
            sitting.fixtures.truncate(self.offline.vacancies());
            if sitting.fixtures.is_empty() {
                break;
            }
            if let Some(write) = self.start(&sitting) {
                return Some(write);
            }
        }
        let next = live.into_iter().next().filter(|_| self.live.is_empty());
        let sitting = self.roll_call.call(next, &self.ledger, now)?;
        if self.roll_call.is_deserted() {
            self.hold_because("nobody at all is connected, so the network may be down".to_owned());
            return None;
        }
        self.start(&sitting)
    }

    /// Whether the next stage may not begin yet. The organiser is told why, once.
    fn waits_for_stage(&mut self) -> bool {
        if let Some(StageWait { stage, until }) = self.pace.timetable.news(&self.ledger) {
            let title = self.record().plan.title(stage - 1);
            match until {
                Some(time) => info!("{title}: starting at {time}"),
                None => {
                    let why = format!("stage {stage}, {title}, has `hold = true`");
                    self.outputs.push_back(DirectorOutput::Held(why));
                }
            }
        }
        let is_waiting = self.pace.timetable.wait(&self.ledger).is_some();
        self.roll_call.end_call_if(|_| is_waiting);
        is_waiting
    }

    fn start_ladder_races(&mut self, now: Timestamp) -> Option<Write> {
        let (overview, vacancies) = (self.overview(), self.offline.vacancies());
        let (ladder, under_way) = (self.ledger.bracket.current_ladder()?, overview.under_way());
        let due = self.ledger.bracket.pending().filter(|fixture| !under_way.contains(fixture));
        let launches = due.take(vacancies).map(|due| Launch::on_ladder(ladder, due, overview));
        Vec::from_iter(launches).into_iter().for_each(|launch| self.launch(launch));
        let is_between_rounds =
            vacancies > 0 && self.offline.races.is_empty() && !self.ledger.is_stage_over();
        is_between_rounds.then(|| self.rounds.prepare(now, &self.ledger, &mut self.outputs))?
    }

    /// Starts `sitting`, unless something has to be stored first.
    fn start(&mut self, sitting: &Sitting) -> Option<Write> {
        let (launch, changes) = Launch::of(sitting, self.overview());
        if changes.is_empty() {
            self.launch(launch);
            return None;
        }
        Some(Write::of(changes, Sequel::Launch(launch)))
    }

    fn launch(&mut self, launch: Launch) {
        self.roll_call.end_call_if(|_| launch.was_called);
        let Self { ledger, setup, live, offline, outputs, .. } = self;
        launch.start(ledger, setup, live, offline, outputs);
    }

    /// Does what had to wait until a transaction was stored.
    fn follow_up(&mut self, sequel: Sequel) {
        if !matches!(sequel, Sequel::Ruling(_)) {
            self.pace.end_trouble(Some(Trouble::Disk));
        }
        match sequel {
            Sequel::Launch(launch) => self.launch(launch),
            Sequel::LiveResults(number) => {
                self.live.races.remove(&number);
                self.outputs.push_back(DirectorOutput::Host(HostCommand::Announce(RaceId(number))));
                self.outputs.extend(announcer::results(number, &self.ledger, &self.setup.folder));
            }
            Sequel::OfflineResults(number) => {
                self.offline.remove_first();
                self.outputs.extend(announcer::results(number, &self.ledger, &self.setup.folder));
            }
            Sequel::Ruling(action) => self.carry_out(&action),
            Sequel::Intake(news) => news.into_iter().for_each(|words| info!("{words}")),
            Sequel::SignUp(index) => {
                info!("{} signed up", self.record().entrants[index].name);
                self.issue_tickets();
                self.give_place(index);
            }
            Sequel::Round => self.rounds.begin(&self.ledger.record),
            Sequel::Extension(rounds) => {
                info!("The ladder now has {rounds} rounds")
            }
        }
        // The called heat may be no more. If it is still there, its clock runs on.
        if self.roll_call.is_calling() {
            let sittings = self.overview().sittings();
            self.roll_call.end_call_if(|called| !sittings.contains(called));
        }
    }

    fn set_mode(&mut self, mode: RunMode) {
        self.roll_call.end_call_if(|_| mode != RunMode::Running);
        self.outputs.push_back(DirectorOutput::Host(HostCommand::Pause(mode.is_frozen())));
        self.pace.mode = mode;
    }

    fn hold_because(&mut self, why: String) {
        // Any other race that the organiser has frozen stays so.
        if self.pace.mode != RunMode::Paused || self.live.is_empty() {
            self.set_mode(RunMode::Held(Some(why.clone())));
        }
        self.outputs.push_back(DirectorOutput::Held(why));
    }

    /// A live race ended without results, through this machine's fault. It isn't tried again until
    /// the organiser says so, since each try puts people through a countdown.
    fn lose_race(&mut self, race: u32, why: &str) {
        if self.live.races.remove(&race).is_some() {
            self.offline.cancel(&mut self.outputs);
            self.hold_because(format!("{why}, so race {race} will be flown again"));
        }
    }
}
