//! A UDP relay on loopback that puts real QUIC through bad weather.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use latehome_shared::random::Random;
use tokio::net::UdpSocket;
use tokio::sync::oneshot;
use tokio::task::JoinSet;

use crate::weather::Weather;

/// A running relay. It stops when it is dropped.
pub struct Relay {
    address: SocketAddr,
    state: Arc<Mutex<State>>,
    _running: oneshot::Sender<()>,
}

struct State {
    weather: Weather,
    random: Random,
    /// For each client, the socket from which the server sees it, and the task that reads that.
    outlets: BTreeMap<SocketAddr, (Arc<UdpSocket>, JoinSet<()>)>,
    bytes_down: u64,
    narrows: Option<Narrows>,
}

/// A slow stretch of the way down, with a short queue before it.
struct Narrows {
    bytes_a_second: u32,
    /// When it will have passed all that is in its queue.
    free_at: Instant,
}

impl Narrows {
    const LONGEST_QUEUE: Duration = Duration::from_millis(200);

    /// How long a packet takes to get through, unless the queue is full.
    fn admit(&mut self, bytes: u64) -> Option<Duration> {
        let now = Instant::now();
        let queue = self.free_at.saturating_duration_since(now);
        let wait = queue + Duration::from_secs(bytes) / self.bytes_a_second;
        (queue < Self::LONGEST_QUEUE).then(|| self.free_at = now + wait).and(Some(wait))
    }
}

/// IPv4's header and UDP's.
const HEADERS: u64 = 28;

impl Relay {
    /// A relay to `server`.
    pub fn start(server: SocketAddr, weather: Weather, seed: u64) -> Self {
        let state = Arc::new(Mutex::new(State {
            weather,
            random: Random::new(seed),
            outlets: BTreeMap::new(),
            bytes_down: 0,
            narrows: None,
        }));
        let runtime = latehome::platform::native::link::runtime().unwrap();
        let front = runtime.block_on(async { socket() });
        let (address, (running, stopped)) = (front.local_addr().unwrap(), oneshot::channel());
        let relaying = relay(front, server, state.clone());
        thread::spawn(move || {
            runtime.spawn(relaying);
            runtime.block_on(stopped).ok();
        });
        Self { address, state, _running: running }
    }

    /// Where clients should connect.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Changes the weather, both ways.
    pub fn set_weather(&self, weather: Weather) {
        self.state.lock().unwrap().weather = weather;
    }

    /// Lets only so many bytes a second through from the server.
    pub fn limit_down(&self, bytes_a_second: u32) {
        self.state.lock().unwrap().narrows =
            Some(Narrows { bytes_a_second, free_at: Instant::now() });
    }

    /// Gives every client a new address, as the server sees it. The old ones go dead.
    pub fn change_addresses(&self) {
        self.state.lock().unwrap().outlets.clear();
    }

    /// The bytes that the server has sent through it, IP headers included.
    pub fn bytes_down(&self) -> u64 {
        self.state.lock().unwrap().bytes_down
    }
}

fn socket() -> Arc<UdpSocket> {
    let socket = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_nonblocking(true).unwrap();
    Arc::new(UdpSocket::from_std(socket).unwrap())
}

async fn relay(front: Arc<UdpSocket>, server: SocketAddr, shared: Arc<Mutex<State>>) {
    let mut buffer = [0; 2048];
    loop {
        let Ok((length, client)) = front.recv_from(&mut buffer).await else { continue };
        let mut state = shared.lock().unwrap();
        let (outlet, _) = state.outlets.entry(client).or_insert_with(|| {
            let outlet = socket();
            (
                outlet.clone(),
                JoinSet::from_iter([relay_back(outlet, front.clone(), client, shared.clone())]),
            )
        });
        let outlet = outlet.clone();
        state.forward(&buffer[..length], &outlet, server, Duration::ZERO);
    }
}

async fn relay_back(
    outlet: Arc<UdpSocket>,
    front: Arc<UdpSocket>,
    client: SocketAddr,
    shared: Arc<Mutex<State>>,
) {
    let mut buffer = [0; 2048];
    loop {
        if let Ok(length) = outlet.recv(&mut buffer).await {
            let mut state = shared.lock().unwrap();
            let bytes = length as u64 + HEADERS;
            state.bytes_down += bytes;
            let wait =
                state.narrows.as_mut().map_or(Some(Duration::ZERO), |narrows| narrows.admit(bytes));
            if let Some(wait) = wait {
                state.forward(&buffer[..length], &front, client, wait);
            }
        }
    }
}

impl State {
    fn forward(&mut self, packet: &[u8], from: &Arc<UdpSocket>, to: SocketAddr, wait: Duration) {
        for delay in self.weather.delays(&mut self.random) {
            let (packet, from, delay) = (packet.to_vec(), from.clone(), delay + wait);
            tokio::spawn(async move {
                // tokio's timers round up to a millisecond, which is more than a LAN takes.
                if delay.as_millis() > 0 {
                    tokio::time::sleep(delay).await;
                }
                from.send_to(&packet, to).await.ok();
            });
        }
    }
}
