//! Starting races: those with people in them live, and the rest offline.

use std::sync::Arc;

use latehome_bots::Driver;
use latehome_net::wire::RaceId;
use latehome_shared::fleet::Fleet;
use latehome_shared::map::Course;
use latehome_shared::pilot::PilotKind;
use tracing::info;

use super::DirectorSetup;
use super::ledger::Ledger;
use super::live_races::{LiveRaces, RaceInFlight};
use super::offline_queue::OfflineQueue;
use super::output::{DirectorOutput, OfflineJob, Outputs};
use super::overview::Overview;
use super::schedule::Sitting;
use crate::hosting::{HostCommand, RaceSpec};
use crate::tournament::{Fixture, Ladder, LiveCourse, RaceStart, RecordChange};

/// Races that start together as soon as their start is stored.
pub(super) struct Launch {
    course: Arc<Course>,
    /// An index into the record's draws.
    draw: usize,
    /// Each has its race's number.
    live: Vec<(u32, StartList)>,
    offline: Vec<StartList>,
    /// Whether people were called to these races.
    pub(super) was_called: bool,
}

/// Who starts a race.
struct StartList {
    attempt: RaceStart,
    /// The people's tickets.
    people: Vec<u32>,
    bots: Vec<(String, Driver)>,
}

impl Launch {
    /// The races of `sitting`, and what must be stored before they start. The draw is stored first, so
    /// that it stands after a crash. So is a live race, so that a course that has been seen is never
    /// used again.
    pub(super) fn of(sitting: &Sitting, overview: Overview<'_>) -> (Self, Vec<RecordChange>) {
        let Ledger { record, bracket, .. } = overview.ledger;
        let stage = bracket.current();
        let seed = sitting.seed(record, &stage.draw);
        let (draw, mut changes) = record.changes_to_begin(&stage.draw);
        let lists = sitting.fixtures.iter().map(|&fixture| StartList::of(fixture, seed, overview));
        let (live, offline): (Vec<_>, Vec<_>) = lists.partition(|list| list.attempt.live);
        let live = Vec::from_iter((record.next_race()..).zip(live));
        for (number, list) in &live {
            let attempt = list.attempt.clone();
            changes.push(RecordChange::Race { number: *number, draw, attempt });
        }
        let course = overview.setup.course(record, stage.draw.stage, seed);
        (Self { course, draw, live, offline, was_called: sitting.has_people }, changes)
    }

    /// One race of the ladder, whose round's draw is stored already. A round's heats share a course,
    /// and a rerun gets a fresh one.
    pub(super) fn on_ladder(ladder: &Ladder, fixture: Fixture, overview: Overview<'_>) -> Self {
        let record = &overview.ledger.record;
        let seed = record.seeds(0, 0, fixture.round).nth(ladder.reruns(fixture));
        let seed = seed.filter(|_| record.plan.stages[0].map.is_none());
        let (course, draw) = (overview.setup.course(record, 0, seed), ladder.draws[fixture.round]);
        let offline = vec![StartList::of(fixture, seed, overview)];
        Self { course, draw, live: Vec::new(), offline, was_called: false }
    }

    pub(super) fn start(
        self,
        ledger: &Ledger,
        setup: &DirectorSetup,
        live: &mut LiveRaces,
        offline: &mut OfflineQueue,
        outputs: &mut Outputs,
    ) {
        let fleet = |attempt: &RaceStart| {
            let ships = attempt.pilots.iter().map(|_| None);
            Fleet::of(self.course.clone(), ships, false, attempt.fixture.round as u16)
        };
        let begun =
            |attempt| RaceInFlight { attempt, draw: self.draw, progress: None, flown: None };
        for (number, StartList { attempt, people, bots }) in self.live {
            let title = ledger.title_under(self.draw, attempt.fixture);
            info!("Race {number} is starting: {title}");
            let (id, fleet, logs) = (RaceId(number), fleet(&attempt), setup.folder.replay(number));
            let assist = ledger.record.plan.allows_assist(attempt.fixture.stage);
            let race = RaceSpec { id, fleet, people, bots, assist, logs };
            outputs.push_back(DirectorOutput::Host(HostCommand::Start(race)));
            live.races.insert(number, begun(attempt));
            live.course = Some(LiveCourse(self.course.clone()));
        }
        for StartList { attempt, bots, .. } in self.offline {
            let id = offline.add(begun(attempt.clone()));
            if !bots.is_empty() {
                let job = OfflineJob { id, fleet: fleet(&attempt), bots };
                outputs.push_back(DirectorOutput::FlyOffline(job));
            }
        }
    }
}

impl StartList {
    fn of(fixture: Fixture, seed: Option<u64>, overview: Overview<'_>) -> Self {
        let Overview { ledger: Ledger { record, bracket, .. }, setup, roll_call, .. } = overview;
        let (mut pilots, mut no_shows, mut people, mut bots) = (vec![], vec![], vec![], vec![]);
        for seat in bracket.starters(record, fixture) {
            let entrant = bracket.field.holder(record, seat);
            let name = entrant.name.clone();
            let stand_in = record.rehearsal.then_some(Driver::BuiltIn(PilotKind::Rookie));
            let program = setup.bots.command_of(entrant, &setup.folder).map(Driver::Command);
            match program.or(entrant.driver.clone()).or(stand_in) {
                Some(driver) => bots.push((name.clone(), driver)),
                None if roll_call.present.contains(&name) => {
                    people.push(record.code(bracket.field.seats[seat].entrant).ticket());
                }
                None => {
                    no_shows.push(name);
                    continue;
                }
            }
            pilots.push(name);
        }
        let attempt = RaceStart { fixture, seed, live: !people.is_empty(), pilots, no_shows };
        Self { attempt, people, bots }
    }
}
