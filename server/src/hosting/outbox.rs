//! What the server asks its shell to do.

use std::collections::VecDeque;
use std::sync::Arc;

use bytes::Bytes;
use latehome_net::wire::{Down, Farewell, RaceId, ToClient};
use latehome_shared::codec;
use latehome_shared::map::Course;
use latehome_shared::replay::Replay;

use super::{Conduct, Order, SavedCup};

/// One connection. The shell numbers them, and never uses a number twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Peer(pub u64);

/// Something for the shell to do.
#[derive(Debug)]
pub enum Output {
    /// Send this on the peer's stream.
    Message(Peer, Bytes),
    /// Send this to the peer as a datagram.
    Datagram(Peer, Bytes),
    /// Deliver what has been sent, then hang up. The server has already forgotten the peer.
    Close(Peer, Farewell),
    /// Give this to a [`super::Crew`], in order, and its report to [`super::Server::handle_report`].
    Crew(Order),
    /// Store this finished race, then call [`super::Server::handle_archived`]. Until then nobody
    /// is told the results.
    Archive(RaceId, Box<Replay>),
    /// Store this in place of the last, and before any later [`Output::Archive`].
    SaveCup(Box<SavedCup>),
    /// Give this race of a tournament to its director, who will have it announced once it is stored.
    Flown(RaceId, Box<Replay>, Vec<(String, Conduct)>),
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
    /// A race reached tick 0, with these pilots.
    Started(Arc<Course>, Vec<String>),
}

#[derive(Debug, Default)]
pub(super) struct Outbox {
    outputs: VecDeque<Output>,
    evictions: Vec<(Peer, Farewell)>,
}

impl Outbox {
    pub(super) fn push(&mut self, output: Output) {
        self.outputs.push_back(output);
    }

    pub(super) fn pop(&mut self) -> Option<Output> {
        self.outputs.pop_front()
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

    /// Asks the server to dismiss `peer`, once the house has finished what it is doing.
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
