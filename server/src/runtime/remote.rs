//! Controlling a running server from another thread.

use std::sync::mpsc;

use latehome_terminal::Failure;
use tokio::sync::mpsc::UnboundedSender;

use super::admin_socket::relay;
use super::tick_loop::LoopInput;
use crate::hosting::{Order, Playlist, ServerStatus};

/// Controls a [`super::Service`] from any thread.
#[derive(Clone, Debug)]
pub struct Remote(pub(super) UnboundedSender<LoopInput>);

impl Remote {
    /// Passes `input` to the server, unless that has closed.
    pub(super) fn send(&self, input: LoopInput) {
        self.0.send(input).ok();
    }

    /// Has the server say farewell to its clients, and end soon after.
    pub fn stop(&self) {
        self.send(LoopInput::Stop);
    }

    /// Gives an open server the maps to race.
    pub fn set_playlist(&self, playlist: Playlist) {
        self.send(LoopInput::Consult(Some(Order::SetPlaylist(playlist)), mpsc::channel().0));
    }

    /// Gives an open server an order, if there is one, and waits until that is stored. The answer is how the
    /// server then stands.
    pub(crate) fn consult(&self, order: Option<Order>) -> Result<ServerStatus, Failure> {
        relay(|caller| self.send(LoopInput::Consult(order, caller)))
    }
}
