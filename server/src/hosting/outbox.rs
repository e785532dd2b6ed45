//! What the server asks its shell to do.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use latehome_net::wire::{Down, Farewell, RaceId, ToClient};
use latehome_shared::codec;
use latehome_shared::contest::FlownRace;
use latehome_shared::map::Course;

use super::bot_orders::BotOrder;
use super::change::Change;
use super::course_order::CourseOrder;
use super::operator::OrderId;
use super::progress::RaceProgress;
use super::store_queue::StoreQueue;

/// One connection. The shell numbers them, and never uses a number twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Peer(pub u64);

/// How a connection has fared since its last report.
#[derive(Clone, Copy, Debug)]
pub struct LinkReport {
    /// The time there and back.
    pub ping: Duration,
    /// All that was sent on it, with headers and anything that was sent again.
    pub bytes_sent: usize,
    /// The time since the last report.
    pub span: Duration,
}

/// Something for the shell to do.
#[derive(Debug)]
pub enum Output {
    /// Send this on the peer's stream.
    Message(Peer, Bytes),
    /// Send this to the peer as a datagram.
    Datagram(Peer, Bytes),
    /// Deliver what has been sent, then hang up. The server has already forgotten the peer.
    Close(Peer, Farewell),
    /// Carry this out, after any earlier order for its group, and give any answer to
    /// [`super::Server::handle_bot_report`].
    FlyBots(BotOrder),
    /// Build this, and give it to [`super::Server::handle_course`].
    BuildCourse(CourseOrder),
    /// Save any replays among these changes, then store all the changes or none, and call
    /// [`super::Server::handle_stored`]. No other transaction comes until then.
    Store(Vec<Change>),
    /// This order has been carried out. It has been stored too, or else it hasn't for the reason given.
    Obeyed(OrderId, Result<(), String>),
    /// Warn whoever runs the server.
    Warning(String),
    /// Give this race of a tournament to its director, who will have it announced once it is stored.
    Flown(RaceId, Box<FlownRace>),
    /// Tell whoever runs the server.
    Event(Event),
}

/// Something that happened.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Someone came in, or came back.
    Joined(String),
    /// Someone's connection ended.
    Left(String),
    /// Someone was turned away or thrown out, for the reason given.
    Refused(String),
    /// The machine slept through part of a race, so that race will be flown again.
    Abandoned(RaceId),
    /// The server couldn't fly some of a race's bots, for the reason given. A tournament's race
    /// has been called off. In a lobby's, those bots coast.
    BotsFailed(RaceId, String),
    /// A race reached tick 0, with these pilots.
    Started(Arc<Course>, Vec<String>),
    /// How a tournament's race stands. This comes a few times a second.
    Progress(RaceProgress),
}

#[derive(Debug, Default)]
pub(super) struct Outbox {
    pub(super) changes: StoreQueue,
    outputs: VecDeque<Output>,
    evictions: Vec<(Peer, Farewell)>,
    unannounced_races: u32,
}

impl Outbox {
    pub(super) fn push(&mut self, output: Output) {
        self.outputs.push_back(output);
    }

    /// An id for a warm-up or an attempt. These count down from the top, so that none is a race's.
    pub(super) fn unannounced_id(&mut self) -> RaceId {
        self.unannounced_races += 1;
        RaceId(u32::MAX - self.unannounced_races)
    }

    pub(super) fn pop(&mut self) -> Option<Output> {
        self.outputs.pop_front().or_else(|| self.changes.poll_transaction().map(Output::Store))
    }

    pub(super) fn send(&mut self, peer: Peer, message: &ToClient) {
        self.broadcast([peer], message);
    }

    pub(super) fn broadcast(&mut self, peers: impl IntoIterator<Item = Peer>, message: &ToClient) {
        let bytes = Bytes::from(codec::encode(message));
        self.outputs.extend(peers.into_iter().map(|peer| Output::Message(peer, bytes.clone())));
    }

    pub(super) fn datagram(&mut self, peer: Peer, datagram: &Down) {
        self.push(Output::Datagram(peer, codec::encode(datagram).into()));
    }

    /// Asks the server to dismiss `peer`, as soon as the present call has returned.
    pub(super) fn evict(&mut self, peer: Peer, farewell: Farewell) {
        self.evictions.push((peer, farewell));
    }

    pub(super) fn take_evictions(&mut self) -> Vec<(Peer, Farewell)> {
        std::mem::take(&mut self.evictions)
    }

    pub(super) fn tell(&mut self, event: Event) {
        self.push(Output::Event(event));
    }
}
