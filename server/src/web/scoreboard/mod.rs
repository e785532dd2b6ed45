//! The scoreboard: read-only pages and JSON, on a thread of its own. It serves only what the director
//! has shown it, and replays.

mod pages;
mod routes;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::sync::{Semaphore, watch};

use routes::Edition;

use crate::runtime::{self, StartError};
use crate::tournament::folder::Folder;
use crate::tournament::summary::{Moment, Summary};

/// Well under the usual limit on open files, so that browsers can never keep a result off the disk.
const MOST_CONNECTIONS: usize = 600;
/// How long a connection may sit without a request, and how long it may last at all.
const IDLE: Duration = Duration::from_secs(5);
const LIFETIME: Duration = Duration::from_secs(120);

pub(crate) struct Scoreboard {
    address: SocketAddr,
    listener: TcpListener,
    editions: Option<watch::Sender<Edition>>,
}

impl Scoreboard {
    pub(crate) fn bind(address: SocketAddr) -> Result<Self, StartError> {
        let open = || -> io::Result<Self> {
            let socket = runtime::dual_stack(address, socket2::Type::STREAM)?;
            // A restart mustn't wait for its old connections to time out. On Windows it needn't.
            socket.set_reuse_address(cfg!(unix))?;
            socket.bind(&address.into())?;
            socket.listen(1024)?;
            socket.set_nonblocking(true)?;
            let listener = TcpListener::from(socket);
            Ok(Self {
                address: runtime::address_to_share(listener.local_addr()?),
                listener,
                editions: None,
            })
        };
        open().map_err(|error| StartError::Scoreboard(address, error))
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
        let (editions, mut latest) = watch::channel(Edition::new(summary, moment));
        let router = routes::router(latest.clone(), folder);
        // Charts are drawn one at a time, so that they can take no more than one core.
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(1)
            .build()?;
        let listener = runtime
            .block_on(async { tokio::net::TcpListener::from_std(self.listener.try_clone()?) })?;
        runtime.spawn(accept(listener, router));
        let until_dropped = async move { while latest.changed().await.is_ok() {} };
        std::thread::Builder::new()
            .name("scoreboard".into())
            .spawn(move || runtime.block_on(until_dropped))?;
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

async fn accept(listener: tokio::net::TcpListener, router: Router) {
    let places = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    while let Ok(place) = places.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(IDLE)
            .max_buf_size(64 << 10)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router.clone()));
        tokio::spawn(async move {
            tokio::time::timeout(LIFETIME, connection).await.ok();
            drop(place);
        });
    }
}
