//! Getting races started: bots' at once and offline, and people's after a call.

use std::sync::Arc;
use std::time::Duration;

use latehome_bots::Driver;
use latehome_net::Timestamp;
use latehome_net::wire::RaceId;
use latehome_shared::map::Course;
use latehome_shared::pilot::PilotKind;
use latehome_shared::race::Fleet;

use super::schedule::{self, Slot};
use super::storing::{FinishedRace, Purpose};
use super::{Director, DirectorOutput, OfflineJob, RunMode, Transaction};
use crate::hosting::{HostCommand, RaceSpec};
use crate::tournament::live_status::LiveCourse;
use crate::tournament::record::{Attempt, Change, Fixture};
use crate::tournament::summary;

/// People have been told that they fly next.
#[derive(Debug)]
pub(super) struct Call {
    pub(super) slot: Slot,
    since: Timestamp,
    /// Whether the organiser has said not to wait.
    at_once: bool,
}

/// Races that start together as soon as their start is stored.
pub(super) struct Launch {
    course: Arc<Course>,
    /// An index into the record's draws.
    draw: usize,
    /// With their numbers.
    live: Vec<(u32, Grid)>,
    offline: Vec<Grid>,
    /// Whether this is the slot that people were called to.
    ends_call: bool,
}

/// Who starts a race.
struct Grid {
    attempt: Attempt,
    /// By ticket.
    people: Vec<u32>,
    bots: Vec<(String, Driver)>,
}

impl Director {
    /// What is left of the current stage, in order, but for the races that are under way.
    pub(super) fn slots(&self) -> Vec<Slot> {
        let live = self.flying.iter().filter_map(|&number| self.record.race(number));
        let under_way =
            live.map(|race| &race.attempt).chain(self.offline.races().map(|race| &race.attempt));
        schedule::slots(
            &self.record,
            &self.bracket,
            &under_way.map(|attempt| attempt.fixture).collect(),
        )
    }

    /// Starts whatever is due, as far as the first start that has to be stored.
    pub(super) fn call_races(&mut self, now: Timestamp) {
        if self.mode != RunMode::Running {
            return;
        }
        if self.bracket.current_ladder().is_some() {
            return self.call_ladder_races(now);
        }
        let (live, offline): (Vec<_>, Vec<_>) =
            self.slots().into_iter().partition(|slot| slot.has_people);
        for mut slot in offline {
            slot.fixtures.truncate(self.offline.vacancies());
            if slot.fixtures.is_empty() || self.awaiting_disk.is_some() {
                break;
            }
            self.start(&slot);
        }
        if self.awaiting_disk.is_some() {
            return;
        }
        let Some(slot) = live.into_iter().next().filter(|_| self.flying.is_empty()) else {
            self.call = None;
            return;
        };
        self.call.take_if(|call| call.slot != slot);
        let at_once = self
            .call
            .get_or_insert(Call { slot: slot.clone(), since: now, at_once: false })
            .at_once;
        match self.call_ends().is_some_and(|at| at <= now) {
            true if self.present.is_empty() && !at_once => self
                .hold_because("nobody at all is connected, so the network may be down".to_owned()),
            true => self.start(&slot),
            false => {}
        }
    }

    /// Has the next race with people in it, or a ladder's next round, start without waiting, if it can start at all.
    pub(super) fn stop_waiting(&mut self, now: Timestamp) {
        let slot = self.queue().into_iter().next().filter(|_| self.flying.is_empty());
        self.call = slot.map(|slot| Call { slot, since: now, at_once: true });
        self.rounds.hurry();
    }

    /// The slots that people are waiting for.
    pub(super) fn queue(&self) -> Vec<Slot> {
        self.slots().into_iter().filter(|slot| slot.has_people).collect()
    }

    /// When the called race starts, as things stand.
    pub(super) fn call_ends(&self) -> Option<Timestamp> {
        let (call, plan) = (self.call.as_ref()?, &self.record.plan);
        let seconds = match self.awaited().is_empty() {
            _ if call.at_once => 0,
            true => plan.notice,
            false => plan.notice.max(plan.wait),
        };
        Some(call.since + Duration::from_secs(seconds))
    }

    /// Those whom the called race is waiting for. Nobody who missed their heat's last race is.
    pub(super) fn awaited(&self) -> Vec<&str> {
        let fixtures = self.call.iter().flat_map(|call| &call.slot.fixtures);
        let awaited = fixtures.flat_map(|fixture| {
            let earlier = &self.bracket.current().heats[fixture.heat].races[..fixture.round];
            let last = earlier.last().and_then(|&number| self.record.race(number?));
            self.starters(*fixture).filter(move |name| {
                self.is_away(name)
                    && last.is_none_or(|race| race.attempt.no_shows.iter().all(|each| each != name))
            })
        });
        awaited.collect()
    }

    /// The names of those who should fly a race of the current stage.
    pub(super) fn starters(&self, fixture: Fixture) -> impl Iterator<Item = &str> {
        let seats = self.bracket.starters(&self.record, fixture).into_iter();
        seats.map(|seat| self.bracket.field.seats[seat].name.as_str())
    }

    /// Whether `name` is a person who should be connected, and isn't.
    pub(super) fn is_away(&self, name: &str) -> bool {
        let field = &self.bracket.field;
        let is_expected =
            |seat| field.is_active(seat) && field.holder(&self.record, seat).is_person();
        !self.record.rehearsal
            && !self.present.contains(name)
            && field.seat_of(name).is_some_and(is_expected)
    }

    /// The course for a race of `stage`. `seed` is ignored if the stage names a map.
    pub(super) fn course(&self, stage: usize, seed: Option<u64>) -> Arc<Course> {
        let plan = &self.record.plan;
        let map = plan.stages[stage].map.as_ref().map(|name| &*self.setup.maps[name]);
        plan.course.course(seed.unwrap_or_default(), map)
    }

    /// The draw is stored before any race is flown under it, so that it stands after a crash. A live
    /// race is stored before it is shown, so that a course that has been seen is never used again.
    fn start(&mut self, slot: &Slot) {
        let (seed, stage) = (slot.seed(&self.record), self.bracket.current());
        let (draw, mut changes) = self.record.changes_to_begin(&stage.draw);
        let grids = slot.fixtures.iter().map(|&fixture| self.grid(fixture, seed));
        let (live, offline): (Vec<_>, Vec<_>) = grids.partition(|grid| grid.attempt.live);
        let live = Vec::from_iter((self.record.next_race()..).zip(live));
        for (number, grid) in &live {
            changes.push(Change::Race { number: *number, draw, attempt: grid.attempt.clone() });
        }
        let course = self.course(stage.draw.stage, seed);
        let launch = Launch { course, draw, live, offline, ends_call: slot.has_people };
        if changes.is_empty() {
            self.launch(launch);
        } else {
            self.store(Transaction { files: None, changes }, Purpose::Launch(launch));
        }
    }

    /// A round's draw is stored already. Its heats share a course, and a rerun gets a fresh one.
    pub(super) fn start_on_ladder(&mut self, fixture: Fixture) {
        let Some(ladder) = self.bracket.current_ladder() else { return };
        let seed = self.record.seeds(0, 0, fixture.round).nth(ladder.reruns(fixture));
        let seed = seed.filter(|_| self.record.plan.stages[0].map.is_none());
        let (course, draw) = (self.course(0, seed), ladder.draws[fixture.round]);
        let offline = vec![self.grid(fixture, seed)];
        self.launch(Launch { course, draw, live: Vec::new(), offline, ends_call: false });
    }

    pub(super) fn launch(&mut self, Launch { course, draw, live, offline, ends_call }: Launch) {
        self.call.take_if(|_| ends_call);
        let fleet = |attempt: &Attempt| {
            let ships = attempt.pilots.iter().map(|_| None);
            Fleet::of(course.clone(), ships, false, attempt.fixture.round as u16)
        };
        for (number, Grid { attempt, people, bots }) in live {
            let title =
                summary::title(&self.record, attempt.fixture, self.record.draws[draw].heats.len());
            self.note(format!("Race {number} is starting: {title}"));
            self.flying.insert(number);
            self.live_course = Some(LiveCourse(course.clone()));
            let (id, logs) = (RaceId(number), self.setup.folder.replay(number));
            let race = RaceSpec { id, fleet: fleet(&attempt), people, bots, logs };
            self.command(HostCommand::Start(race));
        }
        for Grid { attempt, bots, .. } in offline {
            let id = self.offline.add(attempt.clone(), draw);
            if bots.is_empty() {
                self.offline.finish(id, FinishedRace::default());
            } else {
                self.emit(DirectorOutput::FlyOffline(OfflineJob {
                    id,
                    fleet: fleet(&attempt),
                    bots,
                }));
            }
        }
    }

    fn grid(&self, fixture: Fixture, seed: Option<u64>) -> Grid {
        let (field, mut no_shows) = (&self.bracket.field, Vec::new());
        let (mut pilots, mut people, mut bots) = (Vec::new(), Vec::new(), Vec::new());
        for seat in self.bracket.starters(&self.record, fixture) {
            let entrant = field.holder(&self.record, seat);
            let name = entrant.name.clone();
            let stand_in = self.record.rehearsal.then_some(Driver::BuiltIn(PilotKind::Rookie));
            let driver =
                entrant.driver.clone().or(stand_in).map(|driver| match &entrant.submission {
                    Some(own) => driver
                        .at_home(&self.setup.folder.bot_copy(&own.version))
                        .limited(self.setup.limits.from_folders),
                    None => {
                        driver.within(&self.setup.bots_folder).limited(self.setup.limits.listed)
                    }
                });
            match driver {
                Some(driver) => bots.push((name.clone(), driver)),
                None if self.present.contains(&name) => {
                    people.push(self.record.code(field.seats[seat].entrant).ticket());
                }
                None => {
                    no_shows.push(name);
                    continue;
                }
            }
            pilots.push(name);
        }
        let attempt = Attempt { fixture, seed, live: !people.is_empty(), pilots, no_shows };
        Grid { attempt, people, bots }
    }
}
