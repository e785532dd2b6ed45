//! Controlling a running server from another thread.

use std::sync::mpsc;

use tokio::sync::mpsc::UnboundedSender;

use super::tick_loop::Errand;
use crate::hosting::{Order, ServerStatus};

/// Controls a [`super::Service`] from any thread.
#[derive(Clone, Debug)]
pub struct Remote(pub(super) UnboundedSender<Errand>);

impl Remote {
    /// The server tells its clients, and ends soon after.
    pub fn stop(&self) {
        self.0.send(Errand::Stop).ok();
    }

    /// Gives an open server an order. The answer is how it then stands, or why it wouldn't obey.
    pub fn order(&self, order: Order) -> mpsc::Receiver<Result<ServerStatus, String>> {
        self.consult(Some(order))
    }

    /// Asks how an open server stands.
    pub fn status(&self) -> mpsc::Receiver<Result<ServerStatus, String>> {
        self.consult(None)
    }

    /// Tells everyone something, as a line of chat from the game itself.
    pub fn announce(&self, words: String) {
        self.0.send(Errand::TellEveryone(words)).ok();
    }

    fn consult(&self, order: Option<Order>) -> mpsc::Receiver<Result<ServerStatus, String>> {
        let (reply, answer) = mpsc::channel();
        self.0.send(Errand::Consult(order, reply)).ok();
        answer
    }
}
