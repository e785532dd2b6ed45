//! An HTTP server on a thread of its own, with limits that no browser can get round.

use std::future::poll_fn;
use std::io;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::pin::Pin;
use std::time::Duration;

use axum::Router;
use futures_util::TryFutureExt;
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use latehome_formats::open_files;
use latehome_net::Timestamp;
use socket2::{Domain, Socket, Type};
use tokio::net::TcpStream;
use tokio::sync::{oneshot, watch};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tracing::warn;

use super::{Reception, within_file_limit};
use crate::crowding::{self, Occupant};
use crate::household;

/// How many connections may be open at once, where the limit on open files allows it. A WebSocket
/// stops counting once it is open, and has limits of its own.
const MOST_CONNECTIONS: usize = 600;
/// How long a connection may sit without a request.
const IDLE: Duration = Duration::from_secs(5);
/// How long an answer may make no progress. A slow download that keeps moving is never cut off.
const STALL: Duration = Duration::from_secs(30);
/// The pause before looking again for a place, or for a file descriptor.
const RETRY: Duration = Duration::from_millis(20);

/// A TCP port that is taken, and not yet answered.
pub(crate) struct Listener {
    socket: TcpListener,
    pub(crate) address: SocketAddr,
    reception: Reception,
}

/// Answering stops when this is dropped.
pub(crate) type Serving = oneshot::Sender<()>;

impl Listener {
    pub(crate) fn bind(address: SocketAddr, reception: Reception) -> io::Result<Self> {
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
        Ok(Self { address: socket.local_addr()?, socket, reception })
    }

    /// Answers by `routes`.
    pub(crate) fn serve(self, routes: Router) -> io::Result<Serving> {
        let most = within_file_limit(MOST_CONNECTIONS, 4);
        if let Some(limit) = open_files::limit().filter(|_| most < MOST_CONNECTIONS) {
            warn!(
                "the web server takes only {most} connections at once, since this process may have only \
                 {limit} files open. `ulimit -n` or systemd's `LimitNOFILE` raises that"
            );
        }
        // Slow work is done one piece at a time, so that it can take no more than one core.
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(1)
            .build()?;
        let socket = runtime.block_on(async { tokio::net::TcpListener::from_std(self.socket) })?;
        runtime.spawn(accept(socket, routes, self.reception, most));
        let (alive, dropped) = oneshot::channel();
        std::thread::Builder::new().name("web".into()).spawn(move || runtime.block_on(dropped))?;
        Ok(alive)
    }
}

async fn accept(
    socket: tokio::net::TcpListener,
    routes: Router,
    reception: Reception,
    most_connections: usize,
) {
    let mut open = Vec::<HttpConnection>::new();
    loop {
        // The timeout lets stalled connections be closed while nobody new is calling.
        let call = timeout(IDLE, socket.accept()).await;
        open.retain(HttpConnection::is_alive);
        match call {
            Ok(Ok((stream, caller))) => {
                make_room(&mut open, most_connections).await;
                let caller = caller.ip().to_canonical();
                open.push(HttpConnection::serve(stream, caller, routes.clone(), reception.clone()));
            }
            Ok(Err(_)) => sleep(RETRY).await,
            Err(_) => {}
        }
    }
}

/// Waits until fewer than `most` connections are open, and closes one if it must.
async fn make_room(open: &mut Vec<HttpConnection>, most: usize) {
    while open.len() >= most {
        let occupants = Vec::from_iter(open.iter().enumerate().map(|(id, each)| Occupant {
            id,
            address: *each.guest.borrow(),
            arrived: each.arrived,
            active: *each.active.borrow(),
        }));
        match crowding::who_gives_way(&occupants, Timestamp::now()) {
            Some(index) => {
                open.swap_remove(index);
                // The closed connection's socket is let go only when the runtime next has a turn.
                tokio::task::yield_now().await;
            }
            None => sleep(RETRY).await,
        }
        open.retain(HttpConnection::is_alive);
    }
}

/// A connection that is being answered. Dropping it closes it.
struct HttpConnection {
    /// The address of whoever made the latest request, since a proxy uses one connection for many guests.
    guest: watch::Receiver<IpAddr>,
    arrived: Timestamp,
    /// When the connection last had something to read or room to write.
    active: watch::Receiver<Timestamp>,
    task: JoinHandle<()>,
}

impl HttpConnection {
    fn serve(stream: TcpStream, caller: IpAddr, routes: Router, reception: Reception) -> Self {
        // A snapshot must leave at once, however small it is.
        stream.set_nodelay(true).ok();
        let (latest_guest, guest) = watch::channel(household::of(caller));
        let routes = TowerToHyperService::new(routes);
        let service = service_fn(move |request: Request<Incoming>| {
            let ((mut head, body), reception) = (request.into_parts(), reception.clone());
            latest_guest.send_replace(reception.receive(caller, &mut head).address);
            let answering = routes.call(Request::from_parts(head.clone(), body));
            answering.inspect_ok(move |answer| reception.see_off(caller, &head, answer))
        });
        let mut connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(IDLE)
            .max_buf_size(64 << 10)
            .serve_connection(TokioIo::new(stream), service)
            .with_upgrades();
        let arrived = Timestamp::now();
        let (activity, active) = watch::channel(arrived);
        // A task is polled only when it can get on, so a poll is a sign of progress.
        let task = tokio::spawn(poll_fn(move |context| {
            activity.send_replace(Timestamp::now());
            Pin::new(&mut connection).poll(context).map(drop)
        }));
        Self { guest, arrived, active, task }
    }

    fn is_alive(&self) -> bool {
        !self.task.is_finished() && Timestamp::now() < *self.active.borrow() + STALL
    }
}

impl Drop for HttpConnection {
    fn drop(&mut self) {
        self.task.abort();
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::TcpStream;

    use axum::body::Body;
    use axum::routing::get;
    use bytes::Bytes;
    use futures_util::stream;

    use super::*;
    use crate::metrics::Metrics;
    use crate::web::Proxy;

    const PLACES: usize = 4;

    /// A server with [`PLACES`] places, and a function that sends it a request on a new connection.
    fn small_server() -> (tokio::runtime::Runtime, impl Fn(&str) -> TcpStream) {
        let piece = || io::Result::Ok(Bytes::from_static(&[0; 4096]));
        let endless = move || async move { Body::from_stream(stream::repeat_with(piece)) };
        let routes = Router::new().route("/", get("hello")).route("/endless", get(endless));
        let proxy =
            Proxy { public_url: "https://race.example.org".parse().ok(), trusted: Vec::new() };
        let reception = Reception::new(&proxy, &Metrics::default());
        let Listener { socket, address, reception } =
            Listener::bind(([127, 0, 0, 1], 0).into(), reception).unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime
            .spawn(async { accept(socket.try_into().unwrap(), routes, reception, PLACES).await });
        let send = move |request: &str| {
            let mut stream = TcpStream::connect(address).unwrap();
            stream.write_all(request.as_bytes()).unwrap();
            stream
        };
        (runtime, send)
    }

    fn read_all(mut stream: TcpStream) -> io::Result<String> {
        let mut answer = String::new();
        stream.read_to_string(&mut answer).map(|_| answer)
    }

    #[test]
    fn a_newcomer_takes_the_place_of_a_stalled_download_or_an_idle_socket() {
        for loitering in ["GET /endless HTTP/1.1\r\n\r\n", "GET / HT", ""] {
            let (runtime, send) = small_server();
            let visit = move || {
                let _loiterers = [loitering; PLACES].map(&send);
                let newcomer = send("GET / HTTP/1.0\r\n\r\n");
                // The loiterers would go by themselves only after this.
                newcomer.set_read_timeout(Some(IDLE - Duration::from_secs(1))).unwrap();
                read_all(newcomer).unwrap()
            };
            let answer = runtime.block_on(runtime.spawn_blocking(visit)).unwrap();
            assert!(answer.ends_with("hello"), "after {loitering:?}: {answer}");
        }
    }

    #[test]
    fn behind_a_proxy_the_guest_who_holds_most_places_gives_way_and_not_the_quietest() {
        let (runtime, send) = small_server();
        let visit = move || {
            let download = |guest: &str| {
                let mut stream =
                    send(&format!("GET /endless HTTP/1.1\r\nX-Forwarded-For: {guest}\r\n\r\n"));
                stream.read_exact(&mut [0]).unwrap();
                stream
            };
            let modest = download("192.0.2.1");
            let _greedy = ["192.0.2.2"; PLACES - 1].map(download);
            read_all(send("GET / HTTP/1.0\r\n\r\n")).unwrap();
            // This is more than the system's buffers hold of a download that has been cut off.
            let wanted = 64 << 20;
            (io::copy(&mut modest.take(wanted), &mut io::sink()).unwrap(), wanted)
        };
        let (read, wanted) = runtime.block_on(runtime.spawn_blocking(visit)).unwrap();
        assert_eq!(read, wanted);
    }

    #[test]
    fn a_crowd_that_comes_all_at_once_is_served_in_turn() {
        let (runtime, send) = small_server();
        let crowd = ["GET / HTTP/1.0\r\n\r\n"; 5 * PLACES].map(send);
        let answers = runtime.block_on(runtime.spawn_blocking(|| crowd.map(read_all))).unwrap();
        assert!(answers.into_iter().all(|answer| answer.unwrap().ends_with("hello")));
    }
}
