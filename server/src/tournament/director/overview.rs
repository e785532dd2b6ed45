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
use super::timetable;
use crate::hosting::RaceProgress;
use crate::tournament::{
    EntrantStatus, Fixture, LiveStatus, MatchPhase, Outlook, RaceNotice, SeatStatus, SignUpState,
    StageWait, TournamentState, Wait, running_order,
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

fn seconds_to(at: Timestamp, now: Timestamp) -> f64 {
    at.since(now).as_secs_f64().ceil()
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

    fn sign_up(self) -> Option<SignUpState> {
        let Ledger { record, bracket, .. } = self.ledger;
        SignUpState::of(record, bracket.field.signed_up(record) + self.rounds.signed_up)
    }

    pub(super) fn status(self, now: Timestamp) -> LiveStatus {
        let Ledger { record, bracket, .. } = self.ledger;
        let flying = Vec::from_iter(self.races().map(|(number, race)| self.flying(number, race)));
        let next = self.queue().take(SITTINGS_LISTED).flat_map(|sitting| sitting.fixtures);
        let (state, headline) = self.headline(now);
        let people = || bracket.field.active_people(record);
        LiveStatus {
            state,
            headline,
            announcement: record.announcement().map(str::to_owned),
            checked_in: people().filter(|seat| self.roll_call.present.contains(&seat.name)).count(),
            people: people().count(),
            sign_up: self.sign_up(),
            entrants: self.entrants(&flying),
            course: self.live.course.clone().filter(|_| !self.live.is_empty()),
            flying,
            next: next.map(|fixture| self.to_come(fixture)).collect(),
            waiting: self
                .pace
                .timetable
                .wait(self.ledger)
                .filter(|_| state != TournamentState::Stopped),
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
        let going_out = self.going_out(attempt.fixture, &pilots);
        let under_way = progress.iter().filter(|race| race.seconds > 0 && going_out > 0);
        let in_danger = under_way
            .flat_map(running_order)
            .filter(|&(place, _)| place as usize + going_out > pilots.len());
        let in_danger = in_danger.map(|(_, (_, pilot))| pilot.name.clone()).collect();
        RaceNotice { race, title, pilots, away, order: Some(order), going_out, in_danger, progress }
    }

    fn to_come(self, fixture: Fixture) -> RaceNotice {
        let mut pilots = Vec::from_iter(self.ledger.starters(fixture).map(str::to_owned));
        let (title, away) = (self.ledger.title(fixture), self.away(pilots.iter()));
        pilots.sort_unstable();
        let (going_out, in_danger) = (self.going_out(fixture, &pilots), Vec::new());
        RaceNotice {
            race: None,
            title,
            pilots,
            away,
            order: None,
            going_out,
            in_danger,
            progress: None,
        }
    }

    fn going_out(self, fixture: Fixture, pilots: &[String]) -> usize {
        self.ledger.bracket.going_out(&self.ledger.record, fixture.stage, pilots.len())
    }

    /// The state and the headline while the next stage may not begin yet.
    fn stage_wait(self) -> Option<(TournamentState, String)> {
        let StageWait { stage, .. } = self.pace.timetable.wait(self.ledger)?;
        let title = self.ledger.record.plan.title(stage - 1);
        Some(match self.pace.timetable.time_left(self.ledger).map(timetable::in_words) {
            Some(wait) => (TournamentState::Running, format!("{title}: starting in {wait}")),
            None => (TournamentState::Held, format!("{title}: waiting for the organiser to start")),
        })
    }

    fn away<'n>(self, names: impl Iterator<Item = &'n String>) -> Vec<String> {
        names.filter(|name| self.roll_call.is_away(self.ledger, name)).cloned().collect()
    }

    fn headline(self, now: Timestamp) -> (TournamentState, String) {
        use TournamentState::{Finished, Held, Paused, Running, Stopped, Stuck};
        let Ledger { record, bracket, .. } = self.ledger;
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
            RunMode::Resuming(at) => (Paused, format!("Going on in {}", seconds_to(*at, now))),
            _ if self.pace.retry.why().is_some() => {
                (Stuck, "On hold, while the organiser mends a fault".into())
            }
            RunMode::Held(_) if has_begun => (Held, "On hold, until the organiser goes on".into()),
            RunMode::Held(_) if self.sign_up().is_some_and(SignUpState::is_open) => {
                (Held, "Sign-up and check-in are open".into())
            }
            RunMode::Held(_) => (Held, "Check-in is open".into()),
            RunMode::Running => self.stage_wait().unwrap_or_else(|| (Running, self.racing(now))),
        }
    }

    /// The headline while races may start.
    fn racing(self, now: Timestamp) -> String {
        if self.ledger.bracket.current_ladder().is_some() {
            return self.rounds.headline(now, self.ledger);
        }
        let wait = self.roll_call.call_ends(self.ledger).map(|at| seconds_to(at, now));
        match (wait, &self.roll_call.awaited(self.ledger)[..]) {
            (None, _) if self.ledger.bracket.awaits_sign_ups(&self.ledger.record) => {
                "Waiting for people to sign up".to_owned()
            }
            (None, _) => "Racing".to_owned(),
            (Some(wait), []) => format!("Starting in {wait} s"),
            (Some(wait), few) if few.len() <= MOST_NAMED => {
                format!("Waiting {wait} s for {}", few.join(", "))
            }
            (Some(wait), many) => format!("Waiting {wait} s for {} pilots", many.len()),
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
            let title = record.plan.heat_title(&stage.draw, index);
            let lacks_rival =
                stage.matches.get(index).is_some_and(|it| it.phase == MatchPhase::Waiting);
            // In a bracket, an entrant's later match overwrites their earlier one.
            for line in heat.lines.iter().filter(|line| field.is_active(line.seat)) {
                let flown = line.total.results.iter().flatten().count();
                let called = match record.plan.stages[stage.draw.stage].kind.eliminates() {
                    true => heat.races.iter().flatten().count(),
                    false => line.total.results.len(),
                };
                let status = &mut statuses[line.seat];
                status.heat = line.out_after.is_none().then(|| title.clone());
                status.outlook = match waits.get(&index) {
                    _ if line.out_after.is_some() => Outlook::Out,
                    _ if lacks_rival => Outlook::AwaitingRival,
                    Some(wait) => Outlook::Waiting(wait.clone()),
                    None if line.advances => Outlook::Through,
                    None => Outlook::Done { flown, missed: called - flown },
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
        let until_stage = self.pace.timetable.time_left(self.ledger).unwrap_or_default().as_secs();
        let (live_races, rest) =
            (usize::from(!self.live.is_empty()), self.rest_of_flight() + until_stage);
        for sitting in self.sittings() {
            // A race with only bots in it waits for nothing.
            let (races, seconds) = match sitting.has_people {
                true => (
                    live_races + queued,
                    rest + self.ledger.record.plan.seconds_for(sitting.fixtures[0].stage, queued),
                ),
                false => (0, until_stage),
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
            Some(RaceProgress { seconds, .. }) => plan
                .seconds_of_flight(race.attempt.fixture.stage)
                .saturating_sub(u64::from(*seconds)),
            None => plan.seconds_of_flight(race.attempt.fixture.stage),
        });
        each.max().map_or(0, |seconds| (seconds + plan.notice).max(1))
    }
}
