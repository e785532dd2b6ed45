//! What a member can ask of a lobby, for themselves.

use latehome_net::Timestamp;
use latehome_net::wire::{ToClient, ToServer};
use latehome_shared::craft::Design;
use latehome_shared::names;

use super::members::Member;
use super::{Lobby, Phase, hangar};
use crate::hosting::outbox::{Event, Outbox, Peer};

impl Lobby {
    pub(in crate::hosting) fn handle_request(
        &mut self,
        now: Timestamp,
        peer: Peer,
        request: ToServer,
        outbox: &mut Outbox,
    ) {
        let is_vote_open = self.next_course.chosen.is_none();
        let candidates = if is_vote_open { self.next_course.ballot().len() } else { 0 };
        let is_waiting = matches!(self.phase, Phase::Waiting(_));
        let Some(member) = self.members.by_peer(peer) else { return };
        let (name, is_pilot) = (member.name.clone(), member.is_pilot());
        match request {
            ToServer::Ready(ready) if is_pilot => {
                member.ready = ready;
                self.note_activity(now);
            }
            ToServer::Vote(choice) if is_pilot && usize::from(choice) < candidates => {
                member.vote = Some(choice);
                self.note_activity(now);
            }
            ToServer::Assist(is_on) => {
                member.wants_assist = is_on;
                if let (Phase::Racing(round), Some(ship), true) =
                    (&mut self.phase, member.ship, is_on)
                {
                    round.contest.note_assist(ship);
                }
            }
            ToServer::Dress(livery) => member.livery = livery.reduced(),
            ToServer::Craft(design) => self.set_ship(peer, design, outbox),
            // A race knows its pilots by name.
            ToServer::Rename(wanted) if member.ship.is_none() => self.rename(peer, &wanted, outbox),
            ToServer::WarmUp if is_waiting => self.warm_up.enter(peer, is_pilot, outbox),
            ToServer::Chat(words) => {
                let words = names::clean_remark(&words);
                if !words.is_empty() {
                    outbox.broadcast(self.members.peers(), &ToClient::Chat(name, words));
                }
            }
            ToServer::Emote(emote) => {
                outbox.broadcast(self.members.peers(), &ToClient::Emote(name, emote));
            }
            ToServer::WantReplay => {
                if let Some(offer) = self.replay_offers.remove(&peer) {
                    offer.send(peer, outbox);
                }
            }
            _ => {}
        }
    }

    fn rename(&mut self, peer: Peer, wanted: &str, outbox: &mut Outbox) {
        let Some((old, new)) = self.change_name(peer, wanted, outbox) else { return };
        outbox.send(peer, &ToClient::Renamed(new.clone()));
        outbox.send(peer, &name_change(&old, &new));
        outbox.tell(Event::Left(old));
        outbox.tell(Event::Joined(new));
    }

    /// Gives `peer` the name `wanted`, or one like it, and tells the other members. If that is a
    /// change, gives the old name and the new.
    pub(super) fn change_name(
        &mut self,
        peer: Peer,
        wanted: &str,
        outbox: &mut Outbox,
    ) -> Option<(String, String)> {
        let (old, new) = self.members.rename(peer, wanted)?;
        self.cup.rename(&old, &new);
        let others = self.members.peers().filter(|&other| other != peer);
        outbox.broadcast(others, &name_change(&old, &new));
        Some((old, new))
    }

    /// Takes the ship that `peer` has brought, and tells them if they won't be flying it.
    fn set_ship(&mut self, peer: Peer, design: Option<Design>, outbox: &mut Outbox) {
        let Some(member) = self.members.by_peer(peer) else { return };
        member.craft = design.map(hangar::inspect).transpose().unwrap_or_else(|words| {
            outbox.send(peer, &ToClient::Chat(String::new(), words));
            None
        });
        warn_if_refused(member, &self.rules, outbox);
    }
}

fn name_change(old: &str, new: &str) -> ToClient {
    ToClient::Chat(String::new(), format!("{old} is now {new}"))
}

/// Tells `member` if `rules` won't let them fly the ship that they have brought.
pub(super) fn warn_if_refused(
    member: &Member,
    rules: &latehome_shared::contest::Rules,
    outbox: &mut Outbox,
) {
    if let Some(words) = member.craft.as_ref().and_then(|craft| hangar::objection(craft, rules)) {
        outbox.broadcast(member.peer(), &ToClient::Chat(String::new(), words));
    }
}
