//! The scoreboard: read-only pages and JSON. It serves only what the director has shown it, and the
//! replays of races that have been announced. A league's authors also get their logs, and a page to hand in on.

mod address;
mod api;
mod assets;
mod author;
mod charts;
mod edition;
mod export;
mod logs;
mod pages;
mod routes;

use std::io;
use std::sync::Arc;

use axum::Router;
use latehome_net::Timestamp;
use parking_lot::Mutex;

use charts::Charts;
use edition::Edition;
pub(crate) use export::StaticSite;

use super::{Heartbeat, Listener, Serving};
use crate::authors::Authors;
use crate::tournament::{Director, Folder, LiveStatus, Summary};

/// What the pages can point people to.
#[derive(Default)]
pub(crate) struct Links {
    /// The scoreboard's own URL, as people are given it.
    pub(crate) url: String,
    /// Whether the game is served beside it, to check in and to watch races in.
    pub(crate) has_game: bool,
}

/// Dropping a scoreboard stops it answering.
pub(crate) struct Scoreboard {
    site: Arc<ScoreboardSite>,
    _serving: Serving,
}

/// What the director's thread shares with the web server's.
struct ScoreboardSite {
    edition: Mutex<Edition>,
    /// When the director's thread was last seen to be running.
    heartbeat: Heartbeat,
    folder: Folder,
    charts: Mutex<Charts>,
}

impl Scoreboard {
    /// Shows `director`'s tournament on `listener`, with the routes of the `game` and the pages of a
    /// league's `authors` too if there are any.
    pub(crate) fn serve(
        listener: Listener,
        director: &Director,
        folder: Folder,
        links: Links,
        game: Option<Router>,
        authors: Option<Arc<Authors>>,
    ) -> io::Result<Self> {
        let (summary, status) = (director.public_summary(), director.status(Timestamp::now()));
        let edition = Mutex::new(Edition::new(summary, status, links));
        let (heartbeat, charts) = (Heartbeat::start(), Mutex::default());
        let site = Arc::new(ScoreboardSite { edition, heartbeat, folder, charts });
        let pages = authors.map(|authors| author::router(site.clone(), authors));
        let routes =
            game.into_iter().chain(pages).fold(routes::router(site.clone()), Router::merge);
        Ok(Self { site, _serving: listener.serve(routes)? })
    }

    /// Without a `summary`, the last one stands.
    pub(crate) fn show(&self, summary: Option<Summary>, status: LiveStatus) {
        self.site.edition.lock().revise(summary, status);
    }

    /// `/health` fails if this isn't called every few seconds.
    pub(crate) fn heartbeat(&self) {
        self.site.heartbeat.beat();
    }
}
