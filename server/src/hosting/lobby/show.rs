//! The show between a lobby's races. The lobby holds one phase at a time, and every screen follows it.

use std::time::Duration;

use latehome_net::Timestamp;
use latehome_net::wire::{Lesson, ShowPhase, ToClient};

use super::last_race::LastRace;
use super::show_clock::Show;
use super::{Lobby, Phase};
use crate::hosting::outbox::{Outbox, Peer};

/// How long a vote stays up once everyone has voted, to be seen or thought better of.
const LAST_CALL: Duration = Duration::from_secs(2);
/// A show that nobody has seen for this long is taken off, so that the next to come find a lobby.
const LONGEST_UNSEEN: Duration = Duration::from_secs(60);

impl Lobby {
    /// The show, if the next race must wait for it. That takes a person to see it, and a server that
    /// no script is running.
    pub(super) fn binding_show(&self) -> Option<Show> {
        let is_scripted = self.settings.quorum.is_some() || self.settings.races.is_some();
        let is_seen = self.members.all.iter().any(|it| it.peer().is_some() && !it.automatic);
        self.show.filter(|_| is_seen && !is_scripted)
    }

    /// Tells `peers` of the last race, and offers each of them its replay.
    pub(super) fn recap(&mut self, peers: &[Peer], outbox: &mut Outbox) {
        if let Some(LastRace { recap, replay }) = &self.last_race {
            outbox.broadcast(peers.iter().copied(), &ToClient::Recap(Box::new(recap.clone())));
            self.replay_offers.extend(peers.iter().map(|&peer| (peer, replay.clone())));
        }
    }

    pub(super) fn begin_phase(&mut self, phase: ShowPhase, now: Timestamp, outbox: &mut Outbox) {
        // A course is sent ahead of the phase that shows it.
        if matches!(phase, ShowPhase::Vote | ShowPhase::NextCourse) {
            if phase == ShowPhase::NextCourse {
                self.close_vote();
            }
            (self.shown.has_courses, self.shown.pause_until) = (false, now);
            self.publish(now, outbox);
        }
        let seen = self.show.map_or(now, |show| show.seen);
        let show = self.show.insert(Show { phase, began: now, ends: now + phase.length(), seen });
        outbox.broadcast(self.members.peers(), &show.message(now));
    }

    /// Takes the show off.
    pub(super) fn end_show(&mut self, outbox: &mut Outbox) {
        self.last_race = None;
        if self.show.take().is_some() {
            outbox.broadcast(self.members.peers(), &ToClient::Show(None));
        }
    }

    /// The host has had enough of the phase that is on. To leave the podium is to call for a rematch.
    pub(super) fn end_phase(&mut self, now: Timestamp) {
        let (Some(show), Phase::Waiting(timer)) = (&mut self.show, &mut self.phase) else { return };
        show.ends = now;
        match show.phase {
            ShowPhase::Podium => self.restart_cup(),
            ShowPhase::NextCourse => timer.forced = true,
            _ => {}
        }
    }

    /// Moves the show on, if that is due. The next courses can't be shown until it `has_course`.
    pub(super) fn run_show(&mut self, now: Timestamp, has_course: bool, outbox: &mut Outbox) {
        let (Some(show), Phase::Waiting(_)) = (&mut self.show, &self.phase) else { return };
        if self.members.peers().next().is_some() {
            show.seen = now;
        } else if now > show.seen + LONGEST_UNSEEN {
            self.next_course.chosen = None;
            return self.end_show(outbox);
        }
        let Show { phase, ends, .. } = *show;
        let have_all_voted = || {
            let mut people = self.members.pilots_here().filter(|pilot| !pilot.automatic).peekable();
            people.peek().is_some() && people.all(|pilot| pilot.vote.is_some())
        };
        if phase == ShowPhase::Vote && ends > now + LAST_CALL && have_all_voted() {
            show.ends = now + LAST_CALL;
            outbox.broadcast(self.members.peers(), &show.message(now));
        }
        // The host may call for other courses while one is being shown.
        let is_outdated = phase == ShowPhase::NextCourse && self.is_vote_due();
        if let Some(next) = self.phase_after(phase).filter(|_| now >= ends || is_outdated)
            && (has_course || !matches!(next, ShowPhase::Vote | ShowPhase::NextCourse))
        {
            self.begin_phase(next, now, outbox);
        }
    }

    fn phase_after(&self, phase: ShowPhase) -> Option<ShowPhase> {
        let last = self.last_race.as_ref().filter(|last| last.recap.lesson.is_none());
        let has_moment = last.is_some_and(|last| last.replay.may_fit());
        Some(match phase {
            ShowPhase::Winner if has_moment => ShowPhase::Moment,
            ShowPhase::Podium if self.cup.is_decided() => return None,
            _ if self.cup.is_decided() => ShowPhase::Podium,
            ShowPhase::Winner | ShowPhase::Moment if last.is_some() && self.cup.flown() > 0 => {
                ShowPhase::Standings
            }
            ShowPhase::Vote => ShowPhase::NextCourse,
            _ if self.is_vote_due() => ShowPhase::Vote,
            ShowPhase::NextCourse => return None,
            _ => ShowPhase::NextCourse,
        })
    }

    /// Whether the next round's course has yet to be voted on. A cup's opening lesson has its own.
    fn is_vote_due(&self) -> bool {
        self.next_course.settled().is_none() && self.lesson() != Some(Lesson::Flying)
    }
}
