//! How a running tournament stands at one moment: what is flying, what comes next, and about when.

use std::collections::{HashMap, HashSet};

use latehome_net::Timestamp;

use super::DirectorSetup;
use super::ledger::Ledger;
use super::live_races::{LiveRaces, RaceInFlight};
use super::offline_queue::OfflineQueue;
use super::pace::{Pace, RunMode};
use super::roll_call::RollCall;
use super::rounds::Rounds;
use super::schedule::{self, Sitting};
use crate::hosting::RaceProgress;
use crate::tournament::{
    EntrantStatus, Fixture, LiveStatus, Outlook, RaceNotice, SeatStatus, TournamentState, Wait,
    running_order,
};

/// How many of the sittings to come are listed.
const SITTINGS_LISTED: usize = 2;
/// The most latecomers that a headline names.
const MOST_NAMED: usize = 3;

/// A director's parts, to be read and not changed.
#[derive(Clone, Copy)]
pub(super) struct Overview<'a> {
    pub(super) setup: &'a DirectorSetup,
    pub(super) ledger: &'a Ledger,
    pub(super) pace: &'a Pace,
    pub(super) roll_call: &'a RollCall,
    pub(super) live: &'a LiveRaces,
    pub(super) offline: &'a OfflineQueue,
    pub(super) rounds: &'a Rounds,
}

impl Overview<'_> {
    pub(super) fn is_finished(self) -> bool {
        self.ledger.bracket.is_finished(&self.ledger.record) && self.live.is_empty()
    }

    /// The races that are being flown. The live ones come first, and have their numbers.
    fn races(&self) -> impl Iterator<Item = (Option<u32>, &RaceInFlight)> {
        let live = self.live.iter().map(|(number, race)| (Some(number), race));
        live.chain(self.offline.races.iter().map(|(_, race)| (None, race)))
    }

    pub(super) fn under_way(self) -> HashSet<Fixture> {
        self.races().map(|(_, race)| race.attempt.fixture).collect()
    }

    /// What is left of the current stage, in order, but for the races that are under way.
    pub(super) fn sittings(self) -> Vec<Sitting> {
        schedule::sittings(self.ledger, &self.under_way())
    }

    /// The sittings that people are waiting for.
    pub(super) fn queue(self) -> impl Iterator<Item = Sitting> + use<> {
        self.sittings().into_iter().filter(|sitting| sitting.has_people)
    }

    pub(super) fn status(self, now: Timestamp) -> LiveStatus {
        let Ledger { record, bracket, .. } = self.ledger;
        let flying = Vec::from_iter(self.races().map(|(number, race)| self.flying(number, race)));
        let next = self.queue().take(SITTINGS_LISTED).flat_map(|sitting| sitting.fixtures);
        let (state, headline) = self.headline(now);
        LiveStatus {
            state,
            headline,
            announcement: record.announcement().map(str::to_owned),
            checked_in: self.roll_call.present.len(),
            people: bracket.field.people(record).count(),
            entrants: self.entrants(&flying),
            course: self.live.course.clone().filter(|_| !self.live.is_empty()),
            flying,
            next: next.map(|fixture| self.to_come(fixture)).collect(),
        }
    }

    fn flying(self, race: Option<u32>, flight: &RaceInFlight) -> RaceNotice {
        let (attempt, progress) = (&flight.attempt, flight.progress.clone());
        let title = self.ledger.title_under(flight.draw, attempt.fixture);
        let away = self.away(attempt.pilots.iter().chain(&attempt.no_shows));
        let order = progress.as_ref().map_or_else(
            || attempt.pilots.clone(),
            |race| running_order(race).iter().map(|(_, (_, pilot))| pilot.name.clone()).collect(),
        );
        let pilots = attempt.pilots.clone();
        RaceNotice { race, title, pilots, away, order: Some(order), progress }
    }

    fn to_come(self, fixture: Fixture) -> RaceNotice {
        let mut pilots = Vec::from_iter(self.ledger.starters(fixture).map(str::to_owned));
        let (title, away) = (self.ledger.title(fixture), self.away(pilots.iter()));
        pilots.sort_unstable();
        RaceNotice { race: None, title, pilots, away, order: None, progress: None }
    }

    fn away<'n>(self, names: impl Iterator<Item = &'n String>) -> Vec<String> {
        names.filter(|name| self.roll_call.is_away(self.ledger, name)).cloned().collect()
    }

    fn headline(self, now: Timestamp) -> (TournamentState, String) {
        use TournamentState::{Finished, Held, Paused, Running, Stopped, Stuck};
        let Ledger { record, bracket, .. } = self.ledger;
        let seconds_to = |at: Timestamp| at.since(now).as_secs_f64().ceil();
        let has_begun = !record.races.is_empty() || bracket.ladder.is_some();
        match &self.pace.mode {
            _ if self.is_finished() => {
                let leader = bracket.standings(&record.plan).into_iter().next();
                let winner = leader.filter(|it| it.has_result).map(|it| match it.tie_break {
                    Some(rule) => format!("{} wins, {}", it.name, rule.words()),
                    None => format!("{} wins", it.name),
                });
                (Finished, winner.unwrap_or("The tournament is over".into()))
            }
            RunMode::Stopped => (Stopped, "Stopped, with races still to fly".into()),
            RunMode::Paused => (Paused, "Paused by the organiser".into()),
            RunMode::Resuming(at) => (Paused, format!("Going on in {}", seconds_to(*at))),
            _ if self.pace.retry.why().is_some() => {
                (Stuck, "On hold, while the organiser mends a fault".into())
            }
            RunMode::Held(_) if has_begun => (Held, "On hold, until the organiser goes on".into()),
            RunMode::Held(_) => (Held, "Check-in is open".into()),
            _ if bracket.current_ladder().is_some() => {
                (Running, self.rounds.headline(now, self.ledger))
            }
            RunMode::Running => {
                let wait = self.roll_call.call_ends(self.ledger).map(seconds_to);
                let words = match (wait, &self.roll_call.awaited(self.ledger)[..]) {
                    (None, _) => "Racing".to_owned(),
                    (Some(wait), []) => format!("Starting in {wait} s"),
                    (Some(wait), few) if few.len() <= MOST_NAMED => {
                        format!("Waiting {wait} s for {}", few.join(", "))
                    }
                    (Some(wait), many) => format!("Waiting {wait} s for {} pilots", many.len()),
                };
                (Running, words)
            }
        }
    }

    /// What lies ahead of each seat's holder, while the races `flying` are under way.
    fn entrants(self, flying: &[RaceNotice]) -> Vec<EntrantStatus> {
        let Ledger { record, bracket, .. } = self.ledger;
        let (field, stage, is_finished) = (&bracket.field, bracket.current(), self.is_finished());
        let has_ladder = bracket.current_ladder().is_some() && !is_finished;
        let mut statuses = Vec::from_iter(field.seats.iter().map(|seat| {
            let checks_in = record.entrants[seat.entrant].is_person() && !record.rehearsal;
            let is_on_ladder = has_ladder && seat.status == SeatStatus::Entered;
            EntrantStatus {
                name: seat.name.clone(),
                status: seat.status,
                is_checked_in: checks_in.then(|| self.roll_call.present.contains(&seat.name)),
                heat: None,
                outlook: if is_on_ladder { Outlook::OnLadder } else { Outlook::Out },
            }
        }));
        if is_finished || has_ladder {
            return statuses;
        }
        let waits = self.waits();
        for (index, heat) in stage.heats.iter().enumerate() {
            let title = record.plan.heat_title(stage.draw.stage, index, stage.heats.len());
            for line in heat.lines.iter().filter(|line| field.is_active(line.seat)) {
                let flown = line.total.results.iter().flatten().count();
                statuses[line.seat].heat = Some(title.clone());
                statuses[line.seat].outlook = match waits.get(&index) {
                    Some(wait) => Outlook::Waiting(wait.clone()),
                    None if line.advances => Outlook::Through,
                    None => Outlook::Done { flown, missed: line.total.results.len() - flown },
                };
            }
        }
        for race in flying {
            let seats = race.pilots.iter().filter_map(|name| field.seat_of(name));
            for seat in seats.filter(|&seat| field.is_active(seat)) {
                statuses[seat].outlook = Outlook::Flying(race.race);
            }
        }
        statuses
    }

    /// The wait of each heat of the current stage that has a race to come, by the heat's index.
    fn waits(self) -> HashMap<usize, Wait> {
        let (mut waits, mut queued) = (HashMap::new(), 0);
        let (live_races, rest) = (usize::from(!self.live.is_empty()), self.rest_of_flight());
        for sitting in self.sittings() {
            // A race with only bots in it waits for nothing.
            let (races, seconds) = match sitting.has_people {
                true => (live_races + queued, rest + self.ledger.record.plan.seconds_for(queued)),
                false => (0, 0),
            };
            let minutes = seconds.div_ceil(60);
            for fixture in sitting.fixtures {
                let wait = || Wait { title: self.ledger.title(fixture), races, minutes };
                waits.entry(fixture.heat).or_insert_with(wait);
            }
            queued += usize::from(sitting.has_people);
        }
        waits
    }

    /// About how many seconds it is until the live races are over, and the next has been called.
    fn rest_of_flight(self) -> u64 {
        let plan = &self.ledger.record.plan;
        let each = self.live.iter().map(|(_, race)| match &race.progress {
            Some(RaceProgress { seconds_left: Some(left), .. }) => u64::from(*left),
            Some(RaceProgress { seconds, .. }) => {
                plan.seconds_of_flight().saturating_sub(u64::from(*seconds))
            }
            None => plan.seconds_of_flight(),
        });
        each.max().map_or(0, |seconds| (seconds + plan.notice).max(1))
    }
}
