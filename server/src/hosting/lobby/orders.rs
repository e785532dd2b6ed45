//! What the orders of a server's host or operator do to one of its lobbies.

use latehome_net::Timestamp;
use latehome_net::wire::{RaceId, ToClient};
use latehome_shared::contest::Rules;

use super::last_race::LastRace;
use super::{Lobby, Phase, Round, requests};
use crate::hosting::operator::Order;
use crate::hosting::outbox::Outbox;

impl Lobby {
    /// Carries out its part of `order`, and gives the id of any race that this calls off.
    pub(in crate::hosting) fn obey(
        &mut self,
        now: Timestamp,
        order: &Order,
        outbox: &mut Outbox,
    ) -> Option<RaceId> {
        let before = self.view(now);
        let stops_race = matches!(order, Order::Restart | Order::Abandon | Order::Skip);
        let abandoned = if stops_race { self.abandon(now, outbox) } else { None };
        match order {
            Order::Skip => self.next_course.advance(None),
            Order::NextPhase => self.end_phase(now),
            Order::SetRules(rules) => self.set_rules(*rules, outbox),
            Order::SetPlaylist(playlist) => self.next_course.set_playlist(playlist.clone()),
            Order::SetPassword(password) => self.settings.password.clone_from(password),
            Order::Forget(names) => {
                names.iter().for_each(|name| self.forget(name));
                self.forgotten.extend(names.iter().cloned());
            }
            _ => {}
        }
        if let Phase::Waiting(timer) = &mut self.phase {
            match order {
                Order::Start | Order::Restart => timer.forced = true,
                // Nobody is left behind while the host is still setting up.
                Order::Skip | Order::SetRules(_) | Order::SetPlaylist(_) => timer.start_afresh(now),
                _ => {}
            }
        }
        self.store_cup_after_order(before, outbox);
        abandoned
    }

    /// The rules hold from the next race on. A cup can be made longer or shorter, and its points stand.
    fn set_rules(&mut self, rules: Rules, outbox: &mut Outbox) {
        let rules = Rules { bots: rules.bots.min(self.settings.max_players - 1), ..rules };
        let old = std::mem::replace(&mut self.rules, rules);
        self.next_course.set_rules(rules);
        if rules.spec.ships != old.spec.ships {
            for member in &self.members.all {
                requests::warn_if_refused(member, &rules, outbox);
            }
        }
        // Points from before there was a cup, or from one that is over, don't count in the next.
        // A knockout neither takes over from a cup nor turns into one.
        let is_new_length = rules.cup != old.cup && !rules.is_knockout();
        if rules.is_knockout() != old.is_knockout()
            || (is_new_length && (old.cup == 0 || self.cup.is_decided()))
        {
            self.restart_cup();
        }
    }

    /// Calls off the race under way, if there is one, and gives its id. Its course is still next.
    fn abandon(&mut self, now: Timestamp, outbox: &mut Outbox) -> Option<RaceId> {
        self.race()?;
        let Phase::Racing(Round { contest, .. }) = self.wait(now) else { return None };
        let id = contest.id();
        contest.finish(outbox);
        self.release_ships();
        self.next_course.chosen = None;
        outbox.broadcast(self.members.peers(), &ToClient::Abandoned);
        Some(id)
    }

    /// Takes away the points of the pilot with exactly this name.
    pub(in crate::hosting) fn strike_out(&mut self, name: &str) {
        self.cup.strike_out(name);
        self.drop_the_absent();
    }

    /// Takes away the points, the awards and the wins of the pilot with exactly this name.
    pub(super) fn forget(&mut self, name: &str) {
        self.cup.forget(name);
        if let Some(LastRace { recap, .. }) = &mut self.last_race {
            recap.lines.retain(|line| line.standing.name != name);
        }
        self.drop_the_absent();
    }
}
