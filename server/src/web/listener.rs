//! An HTTP server on a thread of its own, with limits that no browser can get round.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use socket2::{Domain, Socket, Type};
use tokio::sync::{Semaphore, oneshot};

/// How long a connection may sit without a request, and how long it may last at all. A WebSocket
/// has limits of its own.
const IDLE: Duration = Duration::from_secs(5);
const LIFETIME: Duration = Duration::from_secs(120);

/// A TCP port that is taken, and not yet answered.
pub(crate) struct Listener {
    socket: TcpListener,
    address: SocketAddr,
}

/// Answering stops when this is dropped.
#[derive(Debug)]
pub(crate) struct Serving {
    _alive: oneshot::Sender<()>,
}

/// The address of the browser that made a request.
#[derive(Clone, Copy, Debug)]
pub(super) struct Caller(pub(super) SocketAddr);

impl Listener {
    pub(crate) fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
        if address.is_ipv6() {
            socket.set_only_v6(false)?;
        }
        // A restart mustn't wait for its old connections to time out. On Windows it needn't.
        socket.set_reuse_address(cfg!(unix))?;
        socket.bind(&address.into())?;
        socket.listen(1024)?;
        socket.set_nonblocking(true)?;
        let socket = TcpListener::from(socket);
        Ok(Self { address: socket.local_addr()?, socket })
    }

    pub(crate) fn address(&self) -> SocketAddr {
        self.address
    }

    /// Answers by `routes`, to at most `most_connections` at a time, not counting WebSockets.
    pub(crate) fn serve(self, routes: Router, most_connections: usize) -> io::Result<Serving> {
        // Slow work is done one piece at a time, so that it can take no more than one core.
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(1)
            .build()?;
        let socket = runtime.block_on(async { tokio::net::TcpListener::from_std(self.socket) })?;
        runtime.spawn(accept(socket, routes, most_connections));
        let (alive, dropped) = oneshot::channel();
        std::thread::Builder::new().name("web".into()).spawn(move || runtime.block_on(dropped))?;
        Ok(Serving { _alive: alive })
    }
}

async fn accept(socket: tokio::net::TcpListener, routes: Router, most_connections: usize) {
    let places = Arc::new(Semaphore::new(most_connections));
    while let Ok(place) = places.clone().acquire_owned().await {
        let Ok((stream, address)) = socket.accept().await else {
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        // A snapshot must leave at once, however small it is.
        stream.set_nodelay(true).ok();
        let routes = routes.clone().layer(Extension(Caller(address)));
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(IDLE)
            .max_buf_size(64 << 10)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes))
            .with_upgrades();
        tokio::spawn(async move {
            tokio::time::timeout(LIFETIME, connection).await.ok();
            drop(place);
        });
    }
}
