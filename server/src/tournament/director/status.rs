//! Telling everyone how things stand: on the scoreboard, and in the game.

use std::sync::Arc;
use std::time::Duration;

use latehome_net::Timestamp;

use super::{Director, DirectorOutput, Report, RunMode};
use crate::hosting::HostCommand;
use crate::tournament::live_status::{LiveStatus, Phase, RaceNotice, running_order};
use crate::tournament::record::{Attempt, Fixture};
use crate::tournament::summary::{self, RaceView, Summary};

/// Offline races can end many times a second, and each showing goes through every entrant.
const LEAST_GAP: Duration = Duration::from_millis(200);
/// On a large ladder the gap is this long for each entrant, so that showing takes a level share of the time.
const GAP_PER_ENTRANT: Duration = Duration::from_millis(1);
/// How many of the slots to come are listed.
const SLOTS_LISTED: usize = 2;
/// The most latecomers that a headline names.
const MOST_NAMED: usize = 3;

/// What everyone was last told.
pub(super) struct Shown {
    status: Option<LiveStatus>,
    /// Whether the record has changed since.
    pub(super) is_stale: bool,
    /// The races as the scoreboard has them, for as long as they stay true.
    pub(super) races: Vec<Arc<RaceView>>,
    /// Whether the end has been reported. A ruling that leaves a race to fly takes that back.
    has_reported_end: bool,
    /// The earliest time to tell them more.
    next_at: Timestamp,
}

impl Shown {
    pub(super) fn nothing(now: Timestamp) -> Self {
        Self {
            status: None,
            is_stale: true,
            races: Vec::new(),
            has_reported_end: false,
            next_at: now,
        }
    }
}

impl Director {
    /// The tournament as the scoreboard has it.
    pub(crate) fn public_summary(&self) -> Summary {
        let (record, bracket, mut races) = (&self.record, &self.bracket, self.shown.races.clone());
        races.extend(RaceView::after(races.last().map_or(0, |it| it.race), record, bracket, None));
        Summary::with_races(record, bracket, races)
    }

    pub(crate) fn status(&self, now: Timestamp) -> LiveStatus {
        let live = self.flying.iter().filter_map(|&number| {
            let race = self.record.race(number)?;
            Some(self.under_way(Some(number), &race.attempt, race.draw))
        });
        let offline =
            self.offline.races().map(|race| self.under_way(None, &race.attempt, race.draw));
        let next = self.queue().into_iter().take(SLOTS_LISTED).flat_map(|slot| slot.fixtures);
        let ((state, headline), flying) = (self.headline(now), Vec::from_iter(live.chain(offline)));
        LiveStatus {
            state,
            headline,
            announcement: self.record.announcement().map(str::to_owned),
            checked_in: self.present.len(),
            people: self.bracket.field.people(&self.record).count(),
            entrants: self.entrant_statuses(&flying),
            course: self.live_course.clone().filter(|_| !self.flying.is_empty()),
            flying,
            next: next.map(|fixture| self.to_come(fixture)).collect(),
        }
    }

    /// Passes on whatever has changed.
    pub(super) fn show(&mut self, now: Timestamp) {
        let is_finished = self.is_finished();
        self.shown.has_reported_end &= is_finished;
        if now < self.shown.next_at && !is_finished {
            return;
        }
        let (status, is_stale) = (self.status(now), self.shown.is_stale);
        let gap = match self.bracket.current_ladder() {
            Some(ladder) => LEAST_GAP.max(GAP_PER_ENTRANT * ladder.rungs.len() as u32),
            None => LEAST_GAP,
        };
        if !is_stale && self.shown.status.as_ref() == Some(&status) {
            return;
        }
        if self.setup.scoreboard.is_some() {
            let summary = is_stale.then(|| Box::new(self.public_summary()));
            if let Some(summary) = &summary {
                self.shown.races.extend_from_slice(&summary.races[self.shown.races.len()..]);
            }
            self.emit(DirectorOutput::Show { summary, status: status.clone() });
        }
        // Bulletins don't say where the ships are, which is all that changes in most of a race.
        let is_news =
            |old: &LiveStatus| old.headline != status.headline || old.entrants != status.entrants;
        if !self.record.rehearsal && (is_stale || self.shown.status.as_ref().is_none_or(is_news)) {
            self.command(HostCommand::Post(self.bulletins(&status)));
        }
        if is_finished && !self.shown.has_reported_end {
            let standings = summary::standings(&self.record, &self.bracket);
            let report = Report::Finished { headline: status.headline.clone(), standings };
            self.emit(DirectorOutput::Report(report));
        }
        self.shown = Shown {
            races: std::mem::take(&mut self.shown.races),
            status: Some(status),
            is_stale: false,
            has_reported_end: is_finished,
            next_at: now + gap,
        };
    }

    /// The title of a race of the current stage.
    pub(super) fn title(&self, fixture: Fixture) -> String {
        summary::title(&self.record, fixture, self.bracket.current().heats.len())
    }

    fn under_way(&self, race: Option<u32>, attempt: &Attempt, draw: usize) -> RaceNotice {
        let title =
            summary::title(&self.record, attempt.fixture, self.record.draws[draw].heats.len());
        let called = attempt.pilots.iter().chain(&attempt.no_shows);
        let away = called.filter(|name| self.is_away(name)).cloned().collect();
        let progress = race.and_then(|number| self.progress.get(&number)).cloned();
        let order = progress.as_ref().map_or_else(
            || attempt.pilots.clone(),
            |race| running_order(race).iter().map(|(_, (_, pilot))| pilot.name.clone()).collect(),
        );
        let (pilots, order) = (attempt.pilots.clone(), Some(order));
        RaceNotice { race, title, pilots, away, order, progress }
    }

    fn to_come(&self, fixture: Fixture) -> RaceNotice {
        let mut pilots = Vec::from_iter(self.starters(fixture).map(str::to_owned));
        let away = pilots.iter().filter(|name| self.is_away(name)).cloned().collect();
        pilots.sort_unstable();
        RaceNotice {
            race: None,
            title: self.title(fixture),
            pilots,
            away,
            order: None,
            progress: None,
        }
    }

    fn headline(&self, now: Timestamp) -> (Phase, String) {
        let seconds_to = |at: Timestamp| at.since(now).as_secs_f64().ceil();
        let words = match (&self.mode, self.call_ends(), &self.awaited()[..]) {
            _ if self.is_finished() => {
                let seats = &self.bracket.field.seats;
                let winner = self.bracket.leader().map(|leader| {
                    let how = leader.tie_break.map(|rule| format!(", {}", rule.words()));
                    format!("{} wins{}", seats[leader.seat].name, how.unwrap_or_default())
                });
                return (Phase::Finished, winner.unwrap_or("The tournament is over".to_owned()));
            }
            (RunMode::Stopped, ..) => {
                return (Phase::Stopped, "Stopped, with races still to fly".to_owned());
            }
            (RunMode::Paused, ..) => return (Phase::Paused, "Paused by the organiser".to_owned()),
            (RunMode::Resuming(at), ..) => {
                return (Phase::Paused, format!("Going on in {}", seconds_to(*at)));
            }
            _ if self.trouble.is_some() => {
                return (Phase::Stuck, "On hold, while the organiser mends a fault".to_owned());
            }
            (RunMode::Held(_), ..)
                if self.record.races.is_empty() && self.bracket.ladder.is_none() =>
            {
                return (Phase::Held, "Check-in is open".to_owned());
            }
            (RunMode::Held(_), ..) => {
                return (Phase::Held, "On hold, until the organiser goes on".to_owned());
            }
            _ if self.bracket.current_ladder().is_some() => self.ladder_headline(now),
            (RunMode::Running, None, _) => "Racing".to_owned(),
            (RunMode::Running, Some(at), []) => format!("Starting in {} s", seconds_to(at)),
            (RunMode::Running, Some(at), few) if few.len() <= MOST_NAMED => {
                format!("Waiting {} s for {}", seconds_to(at), few.join(", "))
            }
            (RunMode::Running, Some(at), many) => {
                format!("Waiting {} s for {} pilots", seconds_to(at), many.len())
            }
        };
        (Phase::Running, words)
    }
}
