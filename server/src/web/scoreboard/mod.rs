//! The scoreboard: read-only pages and JSON. It serves only what the director has shown it, the
//! replays of races that have been announced, and to their authors, the logs of a league's bots.

mod charts;
mod edition;
mod logs;
mod pages;
mod routes;

use std::io;
use std::time::Instant;

use axum::Router;
use tokio::sync::watch;

use edition::Edition;

use super::{Listener, Serving};
use crate::tournament::folder::Folder;
use crate::tournament::live_status::LiveStatus;
use crate::tournament::summary::Summary;

/// What the pages can point people to.
pub(crate) struct Links {
    /// The scoreboard's own, as people are given it.
    pub(crate) url: String,
    /// Whether the game is served beside it, to check in and to watch races in.
    pub(crate) has_game: bool,
}

pub(crate) struct Scoreboard {
    editions: watch::Sender<Edition>,
    /// When the director's thread was last seen to be running.
    heartbeats: watch::Sender<Instant>,
    folder: Folder,
    serving: Option<Serving>,
}

impl Scoreboard {
    pub(crate) fn new(summary: Summary, status: LiveStatus, folder: Folder, links: Links) -> Self {
        let editions = watch::Sender::new(Edition::new(summary, status, links));
        Self { editions, heartbeats: watch::Sender::new(Instant::now()), folder, serving: None }
    }

    /// Answers on `listener` until it is dropped, by the routes of the `game` too if there are any.
    pub(crate) fn serve(&mut self, listener: Listener, game: Option<Router>) -> io::Result<()> {
        let own = routes::router(
            self.editions.subscribe(),
            self.heartbeats.subscribe(),
            self.folder.clone(),
        );
        self.serving = Some(listener.serve(own.merge(game.unwrap_or_default()))?);
        Ok(())
    }

    /// Without a `summary`, the last one stands.
    pub(crate) fn show(&self, summary: Option<Summary>, status: LiveStatus) {
        self.editions.send_modify(|edition| edition.revise(summary, status));
    }

    /// `/health` fails if this isn't called every few seconds.
    pub(crate) fn heartbeat(&self) {
        self.heartbeats.send_replace(Instant::now());
    }
}
