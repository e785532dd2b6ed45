//! Getting races started: bots' at once and offline, and people's after a call.

use std::sync::Arc;
use std::time::{Duration, Instant};

use latehome_bots::{BotCommand, Driver};
use latehome_formats::courses;
use latehome_net::wire::RaceId;
use latehome_shared::generator::Options;
use latehome_shared::pilot::PilotKind;
use latehome_shared::race::Fleet;
use tracing::info;

use super::schedule::{self, Slot, holder};
use super::{Director, Mode};
use crate::hosting::{HostCommand, RaceSpec};
use crate::tournament::plan::{CourseKind, Flier};
use crate::tournament::record::{Attempt, Fixture};
use crate::tournament::summary;

/// People have been told that they fly next.
#[derive(Debug)]
pub(super) struct Call {
    pub(super) slot: Slot,
    since: Instant,
    /// Whether the organiser has said not to wait.
    at_once: bool,
}

/// Who would start a race if it began now.
struct Grid {
    attempt: Attempt,
    /// By ticket.
    people: Vec<u32>,
    bots: Vec<(String, Driver)>,
}

impl Director {
    pub(super) fn slots(&self) -> Vec<Slot> {
        schedule::slots(self.record(), &self.bracket, |fixture| self.garage.has(fixture))
    }

    /// Starts whatever is due. It fails if a live race can't be recorded.
    pub(super) fn call_races(&mut self, now: Instant) -> Result<(), String> {
        if self.mode != Mode::Running {
            return Ok(());
        }
        let (live, offline): (Vec<_>, Vec<_>) =
            self.slots().into_iter().partition(|slot| slot.has_people);
        for slot in offline {
            if self.garage.has_room() {
                self.start(&slot)?;
            }
        }
        let Some(slot) = live.into_iter().next().filter(|_| self.flying.is_empty()) else {
            self.call = None;
            return Ok(());
        };
        let call = self.call.take().filter(|call| call.slot == slot);
        self.call = Some(call.unwrap_or(Call { slot: slot.clone(), since: now, at_once: false }));
        if self.call_ends().is_some_and(|at| at <= now) {
            if self.present.is_empty() && self.call.as_ref().is_some_and(|call| !call.at_once) {
                self.hold_because("nobody at all is connected, so the network may be down");
            } else {
                self.start(&slot)?;
                self.call = None;
            }
        }
        Ok(())
    }

    /// Has the next race with people in it start without waiting, if it can start at all.
    pub(super) fn stop_waiting(&mut self, now: Instant) {
        let slot = self
            .slots()
            .into_iter()
            .find(|slot| slot.has_people)
            .filter(|_| self.flying.is_empty());
        self.call = slot.map(|slot| Call { slot, since: now, at_once: true });
    }

    /// When the called race starts, as things stand.
    pub(super) fn call_ends(&self) -> Option<Instant> {
        let (call, plan) = (self.call.as_ref()?, &self.record().plan);
        let seconds = match self.awaited().is_empty() {
            _ if call.at_once => 0,
            true => plan.notice,
            false => plan.notice.max(plan.wait),
        };
        Some(call.since + Duration::from_secs(seconds))
    }

    /// Those whom the called race is waiting for. Nobody is waited for twice running in one heat.
    pub(super) fn awaited(&self) -> Vec<&str> {
        let fixtures = self.call.iter().flat_map(|call| &call.slot.fixtures);
        let awaited = fixtures.flat_map(|fixture| {
            let earlier = &self.bracket.current().heats[fixture.heat].races[..fixture.round];
            let last = earlier.last().and_then(|&number| self.record().race(number?));
            self.away(fixture.heat).filter(move |name| {
                last.is_none_or(|race| race.attempt.no_shows.iter().all(|each| each != name))
            })
        });
        awaited.collect()
    }

    /// The people of a heat who aren't connected.
    pub(super) fn away(&self, heat: usize) -> impl Iterator<Item = &str> {
        let entrants = self
            .bracket
            .starters(heat)
            .into_iter()
            .map(|seat| holder(self.record(), &self.bracket, seat));
        let people = entrants.filter(|entrant| entrant.is_person() && !self.record().rehearsal);
        people.map(|person| person.name.as_str()).filter(|name| !self.present.contains(*name))
    }

    /// Every live race is recorded before any is shown, so a course that has been seen is never used again.
    fn start(&mut self, slot: &Slot) -> Result<(), String> {
        let (seed, rules) =
            (slot.seed(self.record()), &self.record().plan.stages[slot.fixtures[0].stage]);
        let CourseKind { length, difficulty, preset, contact, weapons } = self.record().plan.course;
        let course = match &rules.map {
            Some(name) => self.file.maps[name].clone(),
            None => {
                courses::generated(seed.unwrap_or_default(), Options { length, difficulty, preset })
            }
        };
        let course = Arc::new(course.with_options(contact, weapons));
        let fleet = |attempt: &Attempt| {
            Fleet::of(
                course.clone(),
                attempt.pilots.iter().map(|_| None),
                false,
                attempt.fixture.round as u16,
            )
        };
        let grids = slot.fixtures.iter().map(|&fixture| self.grid(fixture, seed));
        let (live, offline): (Vec<_>, Vec<_>) = grids.partition(|grid| grid.attempt.live);
        let draw = self.bracket.current().draw.clone();
        let numbers = live.iter().map(|grid| self.store.add_race(&draw, &grid.attempt, None));
        let numbers = numbers.collect::<Result<Vec<_>, _>>().map_err(|error| error.to_string())?;
        for (&number, Grid { attempt, people, bots }) in numbers.iter().zip(live) {
            info!(
                "Race {number} is starting: {}",
                summary::title(self.record(), attempt.fixture, draw.heats.len())
            );
            let (id, logs) = (RaceId(number), self.folder.replay(number));
            self.direct(HostCommand::Start(RaceSpec {
                id,
                fleet: fleet(&attempt),
                people,
                bots,
                logs,
            }));
        }
        offline
            .into_iter()
            .for_each(|grid| self.garage.start(fleet(&grid.attempt), grid.attempt, grid.bots));
        if !numbers.is_empty() {
            self.flying.extend(numbers);
            self.derive();
        }
        Ok(())
    }

    fn grid(&self, fixture: Fixture, seed: Option<u64>) -> Grid {
        let (mut pilots, mut no_shows, mut people, mut bots) =
            <(Vec<_>, Vec<_>, Vec<_>, Vec<_>)>::default();
        for seat in self.bracket.starters(fixture.heat) {
            let entrant = holder(self.record(), &self.bracket, seat);
            let name = entrant.name.clone();
            match &entrant.driver {
                Flier::Person if self.record().rehearsal => {
                    bots.push((name.clone(), Driver::BuiltIn(PilotKind::Rookie)))
                }
                Flier::Person if self.present.contains(&name) => {
                    people
                        .push(self.record().code(self.bracket.field.seats[seat].entrant).ticket());
                }
                Flier::Person => {
                    no_shows.push(name);
                    continue;
                }
                Flier::Pilot(kind) => bots.push((name.clone(), Driver::BuiltIn(*kind))),
                Flier::Command(line) => {
                    let command: BotCommand =
                        line.parse().expect("the file's commands have been checked");
                    bots.push((name.clone(), Driver::Command(command.within(&self.file.folder))));
                }
            }
            pilots.push(name);
        }
        Grid {
            attempt: Attempt { fixture, seed, live: !people.is_empty(), pilots, no_shows },
            people,
            bots,
        }
    }
}
