//! A lobby's next round: when it starts, what it is for, and who flies it.

use std::cmp::Reverse;
use std::sync::Arc;

use latehome_net::Timestamp;
use latehome_net::wire::{Lesson, Occasion, RaceId, ShowPhase, ToClient};
use latehome_shared::contest::series::Knockout;
use latehome_shared::contest::teams;
use latehome_shared::flight::ShipId;
use latehome_shared::map::Course;
use latehome_shared::mode::{EndRule, Mode};
use latehome_shared::pilot::PilotKind;

use super::members::Member;
use super::start_timer::{Headcount, PATIENCE, PATIENCE_AFTER_SHOW};
use super::{Lobby, Phase, Round, fillers};
use crate::hosting::change::Change;
use crate::hosting::contest::LiveContest;
use crate::hosting::lessons;
use crate::hosting::live_race::Racers;
use crate::hosting::outbox::Outbox;

impl Lobby {
    /// Whether a knockout has begun, and someone who is left in it is here or may be back.
    pub(super) fn is_in_knockout(&self) -> bool {
        let is_left = |member: &Member| {
            member.is_pilot() && member.is_expected() && self.cup.is_left(&member.name)
        };
        self.rules.is_knockout() && self.cup.is_under_way() && self.members.all.iter().any(is_left)
    }

    /// How many go out of the round under way, or else of the next.
    pub(super) fn going_out(&self) -> usize {
        let left = match &self.phase {
            _ if !self.rules.is_knockout() || self.lesson().is_some() => 0,
            _ if self.cup.is_under_way() => self.cup.left(),
            Phase::Racing(_) => self.members.all.iter().filter(|it| it.ship.is_some()).count(),
            _ => self.members.pilots_here().count(),
        };
        Knockout::PARTY.going_out(left)
    }

    /// What the round under way teaches, or else the next. A cup has each lesson at most once, and only
    /// if there is a person here who needs it.
    pub(super) fn lesson(&self) -> Option<Lesson> {
        if let Phase::Racing(round) = &self.phase {
            return round.lesson;
        }
        let is_armed = self.next_course.settled().is_some_and(|it| it.map().weapons.enabled);
        let is_needed = |lesson: &Lesson| {
            (self.cup.is_decided() || !self.cup.taught.contains(lesson))
                && self.members.pilots_here().any(|it| !it.automatic && !it.tried.contains(lesson))
        };
        let timely = [(Lesson::Flying, !self.cup.is_under_way()), (Lesson::Guns, is_armed)];
        let mut lessons =
            timely.into_iter().filter_map(|(lesson, is_time)| is_time.then_some(lesson));
        lessons.find(|lesson| self.rules.lessons && is_needed(lesson))
    }

    /// Everyone in the race that has just ended has now flown, and tried guns if it was `armed`.
    pub(super) fn note_experience(&mut self, armed: bool) {
        for pilot in self.members.all.iter_mut().filter(|member| member.ship.is_some()) {
            pilot.tried.extend([Lesson::Flying].into_iter().chain(armed.then_some(Lesson::Guns)));
        }
    }

    /// The course of the next round, or while a vote is open, the first on the ballot.
    pub(super) fn upcoming_course(&self) -> &Arc<Course> {
        let planned = self.next_course.settled().unwrap_or(&self.next_course.candidates()[0]);
        self.lesson().map_or(planned, |lesson| lessons::course(lesson))
    }

    /// Settles on the candidate with the most votes, and a tie goes to the earlier. The vote stays open
    /// through a cup's opening lesson.
    pub(super) fn close_vote(&mut self) {
        let votes = |index: usize| {
            self.members.pilots_here().filter(|pilot| pilot.vote == Some(index as u8)).count()
        };
        let leader = (0..self.next_course.candidates().len()).min_by_key(|&it| Reverse(votes(it)));
        if self.lesson() != Some(Lesson::Flying) {
            self.next_course.chosen = self.next_course.chosen.or(leader);
        }
    }

    /// Those whom the next round waits for. A knockout waits for nobody who is out of it, but it does for
    /// someone who is left in it and has lost their connection.
    fn headcount(&self) -> Headcount {
        let (mut headcount, is_in_knockout) = (Headcount::default(), self.is_in_knockout());
        for pilot in self.members.all.iter().filter(|member| member.is_pilot()) {
            let is_here = pilot.peer().is_some();
            let counts = match is_in_knockout {
                true => pilot.is_expected() && self.cup.is_left(&pilot.name),
                false => is_here,
            };
            let count =
                if pilot.ready && is_here { &mut headcount.ready } else { &mut headcount.unready };
            *count += u16::from(counts);
        }
        headcount
    }

    /// Whether the next round is due. When a rematch is agreed on the podium, the show goes on first.
    pub(super) fn is_time_to_start(&mut self, now: Timestamp) -> bool {
        let (headcount, show) = (self.headcount(), self.binding_show());
        let Phase::Waiting(timer) = &mut self.phase else { return false };
        let phase = show.map(|show| show.phase);
        let patience =
            if phase == Some(ShowPhase::NextCourse) { PATIENCE_AFTER_SHOW } else { PATIENCE };
        let is_agreed = timer.is_time(now, headcount, patience)
            && (timer.forced || headcount.ready > 0 || self.rules.bots > 0);
        let Some(show) = show.filter(|_| !timer.forced) else { return is_agreed };
        let is_due = is_agreed && now >= show.ends;
        match show.phase {
            ShowPhase::NextCourse => return is_due,
            ShowPhase::Podium if is_due => self.restart_cup(),
            ShowPhase::Podium => {}
            _ => timer.start_afresh(now),
        }
        false
    }

    /// The index of each member who flies a round of `mode`, in the order of their ships, and whether
    /// they are a ghost. Those who aren't ready watch, unless the round `takes_all`.
    fn starters(&self, mode: Mode, takes_all: bool, is_lesson: bool) -> Vec<(usize, bool)> {
        let is_knockout = self.is_in_knockout() && !is_lesson;
        let has_ghosts = mode.rulebook().ending == EndRule::Cutoff;
        let pilots = self.members.all.iter().enumerate().filter(|(_, member)| member.is_pilot());
        let mut starters = Vec::from_iter(pilots.filter_map(|(index, pilot)| {
            let is_here = pilot.peer().is_some();
            match is_knockout {
                true if self.cup.is_left(&pilot.name) => {
                    pilot.is_expected().then_some((index, false))
                }
                true => (is_here && has_ghosts).then_some((index, true)),
                false => (is_here && (pilot.ready || takes_all)).then_some((index, false)),
            }
        }));
        starters.sort_by_key(|&(_, is_ghost)| is_ghost);
        if mode.has_teams() {
            starters.sort_by_key(|&(index, _)| {
                Reverse(self.cup.points_of(&self.members.all[index].name))
            });
        }
        if mode == Mode::TeamRace {
            teams::balance(&mut starters);
        }
        starters
    }

    /// How many fillers join the `starters`. Where there are teams, one stays out if that evens them.
    fn filler_count(&self, starters: &[(usize, bool)], mode: Mode) -> usize {
        let free_seats = usize::from(self.settings.max_players).saturating_sub(starters.len());
        let bots = self.rules.fillers(starters.len()).min(free_seats);
        let ships = starters.len() + bots;
        bots.saturating_sub(usize::from(mode.has_teams() && ships > 2 && ships % 2 == 1))
    }

    pub(super) fn start(&mut self, now: Timestamp, id: RaceId, outbox: &mut Outbox) {
        let is_forced = matches!(&self.phase, Phase::Waiting(timer) if timer.forced);
        let is_deserted =
            self.rules.is_knockout() && self.cup.is_under_way() && !self.is_in_knockout();
        if self.cup.is_decided() || is_deserted {
            self.restart_cup();
        }
        self.close_vote();
        let (rules, lesson, course) = (self.rules, self.lesson(), self.upcoming_course().clone());
        let mode = course.mode();
        // It costs nothing to start a lesson or a time attack late, and to miss a knockout's race is to be out.
        let takes_all = is_forced || lesson.is_some() || mode.has_attempts() || rules.is_knockout();
        let starters = self.starters(mode, takes_all, lesson.is_some());
        let bot_pilot = if lesson.is_some() { PilotKind::Forward } else { rules.bot_pilot };
        let bots = fillers::all(&self.members, bot_pilot).take(self.filler_count(&starters, mode));
        let mut racers = Racers {
            bots: bots.collect(),
            bots_are_fillers: true,
            stores_runs: true,
            forbids_assist: !rules.assist,
            ..Racers::default()
        };
        for (ship, &(index, _)) in ShipId::all().zip(&starters) {
            let member = &mut self.members.all[index];
            member.ship = Some(ship);
            racers.people.push((member.name.clone(), member.livery));
            racers.impatient.extend((!member.automatic).then_some(ship));
        }
        self.members.clear_readiness();
        self.warm_up.close();
        self.end_show(outbox);

        let flying = || starters.iter().map(|&(index, _)| &self.members.all[index]);
        outbox.changes.push(Change::Racers(flying().map(Member::visitor).collect()));
        let brought = Vec::from_iter(flying().map(|member| member.craft.as_ref()));
        // Places on the start line rotate from race to race. Teams only change ends, since rotating
        // them further could start two rivals on the same side.
        let turn = if mode.has_teams() { self.cup.flown() % 2 } else { self.cup.flown() };
        let fleet = self.hangar.fleet(course, &rules, &brought, racers.bots.len(), turn);
        let fleet = fleet.with_ghosts(starters.iter().map(|&(_, is_ghost)| is_ghost).collect());
        let is_nightmare = rules.spec.nightmare && lesson.is_none();
        let occasion = if is_nightmare { Occasion::Nightmare } else { Occasion::Race };
        let contest = LiveContest::new(id, fleet, racers, occasion, outbox);
        let candidate = self.next_course.chosen.unwrap_or(0);
        self.phase = Phase::Racing(Round { contest, lesson, candidate });
        self.brief_everyone(now, outbox);
        self.forgotten.clear();
        if rules.has_cup() {
            self.save_cup(outbox);
        }
    }

    fn brief_everyone(&mut self, now: Timestamp, outbox: &mut Outbox) {
        outbox.broadcast(self.members.peers(), &ToClient::Lobby(Box::new(self.view(now))));
        let Phase::Racing(Round { contest, .. }) = &mut self.phase else { return };
        for member in &self.members.all {
            if let Some(peer) = member.peer() {
                contest.attach(peer, member.ship, outbox);
            }
            if let Some(ship) = member.ship.filter(|_| member.wants_assist) {
                contest.note_assist(ship);
            }
        }
    }
}
