//! A director in virtual time. Its database is real but in memory, and its races are made up.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use latehome_bots::Driver;
use latehome_formats::map::BuiltIn;
use latehome_net::Timestamp;
use latehome_net::wire::{Bulletin, RaceId, ToClient};
use latehome_shared::codec;
use latehome_shared::contest::{FlownRace, local};
use latehome_shared::outcome::{Outcome, Standing};
use latehome_shared::pilot::PilotKind;
use latehome_shared::ranking::with_places;
use latehome_shared::replay::Replay;
use latehome_shared::time::Millis;
use serde_json::{Value, json};

use crate::answer::Reply;
use crate::hosting::{Bulletins, Event, HostCommand};
use crate::runtime::database::Database;
use crate::tournament::{
    Action, Applicant, BotFolder, BotSetup, Bracket, Contestant, Director, DirectorOutput,
    DirectorSetup, Folder, JobId, NoPlace, Place, Plan, Record, RecordChange, StageKind, StagePlan,
    Summary, Terms, TournamentRequest,
};

/// A race that the director has started.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Started {
    Live(u32),
    Offline(JobId),
}

pub(super) struct Simulation {
    database: Database,
    pub(super) director: Director,
    now: Timestamp,
    pub(super) is_disk_full: bool,
    /// What the `bots` folder has, or why it can't be read.
    pub(super) folders: Result<Vec<BotFolder>, String>,
    /// The races under way, with their pilots' names, oldest first.
    pub(super) under_way: Vec<(Started, Vec<String>)>,
    /// Every `results` event so far.
    pub(super) announced: Vec<Value>,
    /// The summary that the scoreboard has.
    pub(super) scoreboard: Value,
    /// What the game shows.
    bulletins: Bulletins,
    reply: Option<Reply>,
    place: Option<Result<Place, NoPlace>>,
}

/// A stage that is raced on the tutorial's map.
pub(super) fn stage(
    kind: StageKind,
    size: usize,
    races: usize,
    advance: Option<usize>,
) -> StagePlan {
    StagePlan {
        size,
        races,
        advance,
        side_by_side: 2,
        map: Some("map".into()),
        ..StagePlan::of(kind)
    }
}

pub(super) fn bot(name: &str) -> Contestant {
    Contestant { driver: Some(Driver::BuiltIn(PilotKind::Forward)), ..Contestant::person(name) }
}

/// The virtual clock starts at midnight on 1 January 1970, in UTC.
fn date_at(now: Timestamp) -> SystemTime {
    SystemTime::UNIX_EPOCH + now.since(Timestamp::START)
}

fn setup(now: Timestamp) -> DirectorSetup {
    DirectorSetup {
        game: None,
        folder: Folder::new("data"),
        bots: BotSetup { folders: Some("bots".into()), ..Default::default() },
        maps: [("map".to_owned(), BuiltIn::TUTORIAL.course())].into(),
        scoreboard: Some("http://scoreboard/".to_owned()),
        jobs: 1,
        date: Some(date_at(now)),
    }
}

/// A replay that says that each of `pilots` took the seconds that `time` gives, or didn't finish.
fn replay(pilots: &[String], mut time: impl FnMut(&str) -> Option<u32>) -> Replay {
    static ANY: LazyLock<Replay> = LazyLock::new(|| {
        local::simulate(&BuiltIn::TUTORIAL.course(), &[("any".to_owned(), PilotKind::Forward)])
    });
    let outcomes = pilots.iter().map(|name| match time(name) {
        Some(seconds) => {
            (name, Outcome::Finished { earth: Millis(seconds * 1000), ship: Millis(1) })
        }
        None => (name, Outcome::Unfinished { distance_left: 9 }),
    });
    let results = with_places(outcomes, |(_, outcome)| outcome.rank()).into_iter().map(
        |(place, (name, outcome))| Standing { place, name: name.clone(), outcome, crashes: 0 },
    );
    Replay { results: results.collect(), ..ANY.clone() }
}

impl Simulation {
    /// A new tournament, which calls people 15 s ahead and waits 120 s for them.
    pub(super) fn new(entrants: Vec<Contestant>, stages: Vec<StagePlan>) -> Self {
        let (course, maps) = Default::default();
        let plan = Plan {
            name: "Cup".into(),
            seed: Some(1),
            wait: 120,
            notice: 15,
            course,
            assist: false,
            sign_up: None,
            stages,
            maps,
        };
        let (record, mut database) =
            (Record::new(plan, entrants, false, [7; 32]), Database::in_memory());
        database.begin(&record).unwrap();
        let mut simulation = Self {
            database,
            director: Director::new(record, setup(Timestamp::START), Timestamp::START),
            now: Timestamp::START,
            is_disk_full: false,
            folders: Ok(Vec::new()),
            under_way: Vec::new(),
            announced: Vec::new(),
            scoreboard: Value::Null,
            bulletins: Bulletins::default(),
            reply: None,
            place: None,
        };
        simulation.wait(0);
        simulation
    }

    /// A new tournament of heats and a final, for which `most` may sign up beside the `roster`.
    pub(super) fn open_to(most: usize, roster: Vec<Contestant>) -> Self {
        let mut simulation = Self::new(
            roster,
            vec![stage(StageKind::Heats, 8, 1, Some(2)), stage(StageKind::Final, 8, 1, None)],
        );
        let plan = Plan { sign_up: Some(most), ..simulation.stored().plan };
        simulation.database.write(&[RecordChange::Plan(plan.into())]).unwrap();
        simulation.crash();
        simulation
    }

    pub(super) fn sign_up(&mut self, name: &str, token: Option<&str>) -> Result<Place, NoPlace> {
        self.director
            .handle_applicant(&Applicant { name: name.into(), token: token.map(Into::into) });
        self.wait(0);
        self.place.take().expect("every applicant is answered")
    }

    pub(super) fn stored(&mut self) -> Record {
        self.database.load().unwrap().unwrap()
    }

    /// What `export` would print now.
    pub(super) fn export(&mut self) -> Value {
        let record = self.stored();
        json!(Summary::of(&record, &Bracket::of(&record), None))
    }

    /// Kills the server, and starts it again. Nobody is connected afterwards.
    pub(super) fn crash(&mut self) {
        self.director = Director::new(self.stored(), setup(self.now), self.now);
        self.under_way.clear();
        self.wait(0);
    }

    pub(super) fn wait(&mut self, seconds: u64) {
        self.carry_out();
        self.now += Duration::from_secs(seconds);
        self.director.handle_date(date_at(self.now));
        self.director.handle_tick(self.now);
        self.carry_out();
    }

    pub(super) fn event(&mut self, event: Event) {
        self.director.handle_event(event);
        self.wait(0);
    }

    pub(super) fn check_everyone_in(&mut self) {
        let people = self.director.record().entrants.iter().filter(|each| each.is_person());
        for name in Vec::from_iter(people.map(|person| person.name.clone())) {
            self.event(Event::Joined(name));
        }
    }

    pub(super) fn ask(&mut self, request: TournamentRequest) -> Reply {
        let terms =
            Terms { reason: Some("test".into()), made_by: Some("Ann".into()), ..Terms::default() };
        self.director.handle_request(self.now, request, &terms);
        self.wait(0);
        self.reply.take().expect("every request is answered")
    }

    pub(super) fn status(&mut self) -> Value {
        self.ask(TournamentRequest::Status).unwrap().json
    }

    /// What the game shows `name`, a second from now.
    pub(super) fn bulletin_of(&mut self, name: &str) -> Bulletin {
        self.wait(1);
        let record = self.director.record();
        let ticket = record.code(record.entrant_named(name).unwrap()).ticket();
        match codec::decode(self.bulletins.of(Some(ticket))) {
            Ok(ToClient::Bulletin(bulletin)) => bulletin,
            other => panic!("{other:?} is no bulletin"),
        }
    }

    pub(super) fn rule(&mut self, action: Action) -> Reply {
        self.ask(TournamentRequest::Rule(action))
    }

    /// Ends the race at `index` of those under way, in the times given.
    pub(super) fn finish(&mut self, index: usize, time: impl FnMut(&str) -> Option<u32>) {
        let (started, pilots) = self.under_way.remove(index);
        let replay = replay(&pilots, time);
        let unfinished =
            replay.results.iter().filter(|line| matches!(line.outcome, Outcome::Unfinished { .. }));
        let faults =
            BTreeMap::from_iter(unfinished.map(|line| (line.name.clone(), "retired".to_owned())));
        match started {
            Started::Live(number) => {
                let conduct = pilots.into_iter().map(|name| (name, Default::default())).collect();
                let flown = FlownRace { conduct, ..FlownRace::new(replay, faults) };
                self.director.handle_flown(RaceId(number), flown);
            }
            Started::Offline(id) => {
                let flown = FlownRace::new(replay, faults);
                self.director.handle_offline(self.now, id, Ok(flown));
            }
        }
        self.wait(0);
    }

    /// This machine fails to start the bots of the race at `index`.
    pub(super) fn run_short(&mut self, index: usize) {
        let why = "no more files".to_owned();
        match self.under_way.remove(index) {
            (Started::Live(number), _) => {
                self.director.handle_event(Event::BotsFailed(RaceId(number), why))
            }
            (Started::Offline(id), _) => self.director.handle_offline(self.now, id, Err(why)),
        }
        self.wait(0);
    }

    fn carry_out(&mut self) {
        while let Some(output) = self.director.poll_output() {
            match output {
                DirectorOutput::Store(_) if self.is_disk_full => {
                    self.director.handle_stored(self.now, Err("the disk is full".to_owned()));
                }
                DirectorOutput::Store(transaction) => {
                    let at = self.database.write(&transaction.changes).unwrap();
                    self.director.handle_stored(self.now, Ok(at));
                }
                DirectorOutput::Host(HostCommand::Start(race)) => {
                    let stored = self.stored().race(race.id.0).cloned();
                    let pilots = stored.expect("a race is stored before it starts").attempt.pilots;
                    self.under_way.push((Started::Live(race.id.0), pilots));
                }
                DirectorOutput::Host(HostCommand::CallOff(RaceId(number))) => {
                    self.under_way.retain(|(race, _)| *race != Started::Live(number));
                }
                DirectorOutput::Host(HostCommand::Post(bulletins)) => self.bulletins = bulletins,
                DirectorOutput::FlyOffline(job) => {
                    let pilots = job.bots.into_iter().map(|(name, _)| name).collect();
                    self.under_way.push((Started::Offline(job.id), pilots));
                }
                DirectorOutput::ReadBots { .. } => {
                    self.director.handle_bots(self.now, self.folders.clone());
                    self.director.handle_tick(self.now);
                }
                DirectorOutput::CancelOffline => {
                    self.under_way.retain(|(race, _)| matches!(race, Started::Live(_)));
                }
                DirectorOutput::Show { summary: Some(summary), .. } => {
                    self.scoreboard = json!(summary)
                }
                DirectorOutput::Results { race, .. } => self.announced.push(json!(race)),
                DirectorOutput::SignedUp(place) => self.place = Some(place),
                DirectorOutput::Reply(reply) => self.reply = Some(reply),
                _ => {}
            }
        }
    }
}
