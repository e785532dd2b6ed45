//! A UDP relay on loopback that puts real QUIC through bad weather.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::thread;

use latehome_shared::random::Random;
use tokio::net::UdpSocket;
use tokio::sync::oneshot;
use tokio::task::JoinSet;

use crate::weather::Weather;

/// It stops when it is dropped.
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
        state.forward(&buffer[..length], &outlet, server);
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
            state.bytes_down += length as u64 + HEADERS;
            state.forward(&buffer[..length], &front, client);
        }
    }
}

impl State {
    fn forward(&mut self, packet: &[u8], from: &Arc<UdpSocket>, to: SocketAddr) {
        for delay in self.weather.delays(&mut self.random) {
            let (packet, from) = (packet.to_vec(), from.clone());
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
