//! The end of a lobby's race or cup. It is stored in one transaction, and only then told.

use std::sync::Arc;

use latehome_net::Timestamp;
use latehome_net::wire::{LobbyView, ShowPhase};

use super::last_race::LastRace;
use super::{Lobby, Phase, Round, Withheld};
use crate::hosting::change::Change;
use crate::hosting::outbox::Outbox;
use crate::hosting::replay_offer::results_of;

impl Lobby {
    /// Scores the race that has just ended, and has it stored.
    pub(super) fn finish(&mut self, now: Timestamp, outbox: &mut Outbox) {
        let before = self.view(now);
        let Phase::Racing(Round { contest, lesson, candidate }) = self.wait(now) else { return };
        let (id, race) = (contest.id(), Arc::new(contest.finish(outbox)));
        outbox.changes.push(Change::Race(id, race.clone()));
        self.note_experience(race.replay.map.weapons.enabled);
        let (mut last, counted) = LastRace::count(&race, lesson);
        if let Some(lesson) = lesson {
            self.cup.taught.insert(lesson);
        } else {
            self.cup.score(&race.replay.results, &counted, &self.rules);
            self.next_course.advance(Some(candidate));
        }
        for name in std::mem::take(&mut self.forgotten) {
            self.forget(&name);
            last.recap.lines.retain(|line| line.standing.name != name);
            outbox.changes.push(Change::Forget(name));
        }
        self.decide_cup(outbox);
        if self.rules.has_cup() {
            self.save_cup(outbox);
        }
        let results = Some((results_of(&race), last));
        let until = outbox.changes.latest();
        self.phase = Phase::Storing(Box::new(Withheld { until, before, results }));
    }

    /// Stores what an order has done to the cup, which it may have ended. `before` is the lobby as it was.
    pub(super) fn store_cup_after_order(&mut self, before: LobbyView, outbox: &mut Outbox) {
        let has_ended = self.race().is_none() && self.decide_cup(outbox);
        // Even a cup that has been called off is saved, or it would come back after a restart.
        if self.saved_cup.is_some() {
            self.save_cup(outbox);
        }
        let until = outbox.changes.latest();
        match &mut self.phase {
            _ if !has_ended => {}
            Phase::Storing(withheld) => withheld.until = until,
            phase => *phase = Phase::Storing(Box::new(Withheld { until, before, results: None })),
        }
    }

    /// Has the cup's end stored if it has had all its races, and says whether it has.
    fn decide_cup(&mut self, outbox: &mut Outbox) -> bool {
        let standings = self.cup.decide(&self.rules, &self.members);
        standings.map(|standings| outbox.changes.push(Change::CupEnd(standings))).is_some()
    }

    /// Has the cup stored, unless it is as it was.
    pub(super) fn save_cup(&mut self, outbox: &mut Outbox) {
        let (position, locked) = (self.next_course.position(), self.settings.password.is_some());
        let cup = self.cup.saved(self.rules, position, &self.members, locked);
        if self.saved_cup.replace(cup.clone()).as_ref() != Some(&cup) {
            outbox.changes.push(Change::Cup(Box::new(cup)));
        }
    }

    /// Tells what was withheld, if it is now stored. Says whether that was a race.
    pub(in crate::hosting) fn announce(&mut self, now: Timestamp, outbox: &mut Outbox) -> bool {
        if !matches!(&self.phase, Phase::Storing(news) if outbox.changes.has_stored(news.until)) {
            return false;
        }
        let Phase::Storing(withheld) = self.wait(now) else { return false };
        self.release_ships();
        // The new points go first, so that they are there to be shown beside the results.
        self.publish(now, outbox);
        let Some((results, last)) = withheld.results else {
            self.begin_phase(ShowPhase::Podium, now, outbox);
            return false;
        };
        let peers = Vec::from_iter(self.members.peers());
        self.last_race = Some(last);
        self.recap(&peers, outbox);
        self.begin_phase(ShowPhase::Winner, now, outbox);
        outbox.broadcast(peers, &results);
        true
    }
}
