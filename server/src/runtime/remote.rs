//! Controlling a running server from another thread.

use std::sync::mpsc;

use tokio::sync::mpsc::UnboundedSender;

use super::tick_loop::LoopInput;
use crate::answer::Refusal;
use crate::hosting::{Order, Playlist, ServerStatus};

/// Controls a [`super::Service`] from any thread.
#[derive(Clone, Debug)]
pub struct Remote(pub(super) UnboundedSender<LoopInput>);

impl Remote {
    /// Has the server say farewell to its clients, and end soon after.
    pub fn stop(&self) {
        self.0.send(LoopInput::Stop).ok();
    }

    /// Gives an open server the maps to race.
    pub fn set_playlist(&self, playlist: Playlist) {
        drop(self.order(Order::SetPlaylist(playlist)));
    }

    /// Gives an open server an order. The answer comes once that is stored, and is how the server
    /// then stands.
    pub(crate) fn order(&self, order: Order) -> mpsc::Receiver<Result<ServerStatus, Refusal>> {
        self.consult(Some(order))
    }

    /// Asks how an open server stands.
    pub(crate) fn status(&self) -> mpsc::Receiver<Result<ServerStatus, Refusal>> {
        self.consult(None)
    }

    /// Tells everyone something, as a line of chat from the game itself.
    pub fn announce(&self, words: String) {
        self.0.send(LoopInput::TellEveryone(words)).ok();
    }

    fn consult(&self, order: Option<Order>) -> mpsc::Receiver<Result<ServerStatus, Refusal>> {
        let (reply, answer) = mpsc::channel();
        self.0.send(LoopInput::Consult(order, reply)).ok();
        answer
    }
}
