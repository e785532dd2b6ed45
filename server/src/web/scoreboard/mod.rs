//! The scoreboard: read-only pages and JSON, on a thread of its own. It serves only what the director
//! has shown it, and replays.

mod pages;
mod routes;

use std::io;
use std::net::SocketAddr;

use tokio::sync::watch;

use routes::Edition;

use super::{Listener, Serving};
use crate::runtime::{self, StartError};
use crate::tournament::folder::Folder;
use crate::tournament::summary::{Moment, Summary};

/// Well under the usual limit on open files, so that browsers can never keep a result off the disk.
const MOST_CONNECTIONS: usize = 600;

pub(crate) struct Scoreboard {
    address: SocketAddr,
    listener: Option<Listener>,
    serving: Option<Serving>,
    editions: Option<watch::Sender<Edition>>,
}

impl Scoreboard {
    pub(crate) fn bind(address: SocketAddr) -> Result<Self, StartError> {
        let listener =
            Listener::bind(address).map_err(|error| StartError::Scoreboard(address, error))?;
        let address = runtime::address_to_share(listener.address());
        Ok(Self { address, listener: Some(listener), serving: None, editions: None })
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// Begins to answer, until it is dropped.
    pub(crate) fn serve(
        &mut self,
        summary: Summary,
        moment: Moment,
        folder: Folder,
    ) -> io::Result<()> {
        let (editions, latest) = watch::channel(Edition::new(summary, moment));
        let router = routes::router(latest, folder);
        let serve = |listener: Listener| listener.serve(router, MOST_CONNECTIONS);
        self.serving = self.listener.take().map(serve).transpose()?;
        self.editions = Some(editions);
        Ok(())
    }

    /// Without a `summary`, the last one stands.
    pub(crate) fn show(&self, summary: Option<Summary>, moment: Moment) {
        if let Some(editions) = &self.editions {
            editions.send_modify(|edition| edition.revise(summary, moment));
        }
    }
}
