//! Showing a lobby to its members.

use std::time::Duration;

use latehome_net::Timestamp;
use latehome_net::wire::{self, Lesson, LobbyView, Role, StartRule, ToClient};

use super::members::Member;
use super::{Lobby, Phase};
use crate::hosting::outbox::{Outbox, Peer};

/// Each member adds this to the pause between views, since a large lobby's views are larger and go to more.
const VIEW_PAUSE_EACH: Duration = Duration::from_millis(4);
/// The most entries of a playlist that are named.
const PLAYLIST_SHOWN: usize = 32;

impl Lobby {
    /// Tells everyone of any change to the lobby or the next course, unless it is too soon.
    pub(super) fn publish(&mut self, now: Timestamp, outbox: &mut Outbox) {
        if now < self.shown.pause_until {
            return;
        }
        let view = self.view(now);
        let is_other_lesson = std::mem::replace(&mut self.shown.lesson, view.lesson) != view.lesson;
        if !std::mem::replace(&mut self.shown.has_courses, true) || is_other_lesson {
            self.send_courses(&Vec::from_iter(self.members.peers()), outbox);
        }
        if self.shown.view.as_ref() != Some(&view) {
            outbox.broadcast(self.members.peers(), &ToClient::Lobby(Box::new(view.clone())));
        }
        self.shown.view = Some(view);
        self.shown.pause_until = now + VIEW_PAUSE_EACH * self.members.all.len() as u32;
    }

    pub(super) fn send_courses(&self, peers: &[Peer], outbox: &mut Outbox) {
        let first = self.upcoming_course();
        let next = ToClient::NextCourse(Box::new(first.map().clone()), first.mode());
        outbox.broadcast(peers.iter().copied(), &next);
        let has_vote = self.lesson() != Some(Lesson::Flying);
        let ballot = if has_vote { self.next_course.ballot() } else { &[] };
        outbox.broadcast(peers.iter().copied(), &ToClient::Ballot(ballot.to_vec()));
    }

    /// What anyone may be shown, which leaves out any scores that aren't stored yet.
    pub(in crate::hosting) fn view(&self, now: Timestamp) -> LobbyView {
        let mut view = self.view_with_latest_scores(now);
        let Phase::Storing(withheld) = &self.phase else { return view };
        let LobbyView {
            pilots,
            table,
            rules,
            flown,
            is_decided,
            going_out,
            lesson,
            awards,
            tally,
            ..
        } = withheld.before.clone();
        for pilot in &mut view.pilots {
            let before = pilots.iter().find(|before| before.name == pilot.name);
            pilot.points = before.map_or(0, |before| before.points);
        }
        view.rules.cup = rules.cup;
        LobbyView { table, flown, is_decided, going_out, lesson, awards, tally, ..view }
    }

    fn view_with_latest_scores(&self, now: Timestamp) -> LobbyView {
        let is_ranked = |member: &&Member| member.has_seat() || self.rules.has_cup();
        let table = self.cup.table(self.members.all.iter().filter(is_ranked));
        let pilots =
            self.members.all.iter().filter(is_ranked).filter(|it| it.is_pilot()).map(|member| {
                wire::Member {
                    name: member.name.clone(),
                    livery: member.livery,
                    ready: member.ready && member.peer().is_some(),
                    here: member.peer().is_some(),
                    ping: member.ping,
                    points: self.cup.points_of(&member.name),
                    vote: member.vote,
                    warm_up: member.peer().and_then(|peer| self.warm_up.ship_of(peer)),
                }
            });
        let spectators = self.members.seated(Role::Spectator).map(|member| member.name.clone());
        let playlist = self.next_course.playlist().iter().take(PLAYLIST_SHOWN);
        LobbyView {
            pilots: pilots.collect(),
            table,
            spectators: spectators.collect(),
            rules: self.rules,
            playlist: playlist.map(|entry| Some(entry.as_ref()?.map().name.clone())).collect(),
            has_ship_file: self.settings.ship_file.is_some(),
            locked: self.settings.password.is_some(),
            kicked: self.kicked,
            flown: self.cup.flown(),
            is_decided: self.cup.is_decided(),
            going_out: self.going_out() as u16,
            lesson: self.lesson(),
            awards: self.cup.awards().to_vec(),
            tally: self.cup.tally(),
            start: match &self.phase {
                Phase::Waiting(timer) => timer.rule(now),
                _ => StartRule::AllReady,
            },
        }
    }
}
