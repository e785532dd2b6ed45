//! QUIC as a game wants it: fresh datagrams, small buffers, and one stream.

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::congestion::{Controller, ControllerFactory};
use quinn_proto::rustls::crypto::{self, CryptoProvider};
use quinn_proto::{Connection, TransportConfig, VarInt};

use crate::password::Binding;

/// The application protocol's name in the TLS handshake. Versions are told apart after it, so that
/// a refusal can name both.
pub const ALPN: &[u8] = b"latehome";

/// The name in every certificate. Servers are known by their keys, not by their names.
pub const SERVER_NAME: &str = "latehome";

/// The code with which either side closes on purpose. A dropped connection closes with 0.
pub const GOODBYE: VarInt = VarInt::from_u32(1);

/// The pause after a server takes a call. A handshake is the most work that a client can ask for, so hundreds
/// at once would make ticks late.
pub const CALL_PAUSE: Duration = Duration::from_millis(3);

/// A backstop: both ends notice a silence sooner by themselves.
const IDLE_TIMEOUT_MS: u32 = 15_000;

/// Room for one full datagram. A newer one pushes out any that haven't left, so none is ever stale.
const DATAGRAM_QUEUE: usize = 1300;

/// The most bytes of the stream that may be unacknowledged, on a link that is coping.
pub const SEND_WINDOW: u64 = 64 << 10;

/// Which end of a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Opens the one stream, and receives maps on it.
    Client,
    /// Accepts it, and receives only short messages.
    Server,
}

/// The transport settings for one end.
pub fn config(side: Side) -> Arc<TransportConfig> {
    let (streams, window, datagrams) = match side {
        Side::Client => (0u32, 256u32 << 10, 16 << 10),
        Side::Server => (1, 8 << 10, 4 << 10),
    };
    let mut config = TransportConfig::default();
    config
        .max_concurrent_bidi_streams(streams.into())
        .max_concurrent_uni_streams(0u32.into())
        .stream_receive_window(window.into())
        .receive_window(window.into())
        .send_window(SEND_WINDOW)
        .datagram_receive_buffer_size(Some(datagrams))
        .datagram_send_buffer_size(DATAGRAM_QUEUE)
        .max_idle_timeout(Some(VarInt::from_u32(IDLE_TIMEOUT_MS).into()))
        .initial_rtt(Duration::from_millis(100))
        .mtu_discovery_config(None)
        .congestion_controller_factory(Arc::new(FixedWindow));
    Arc::new(config)
}

/// The ciphers and key exchanges of both ends.
#[allow(deprecated, reason = "ring has no post-quantum key exchange, which a race can do without")]
pub fn cryptography() -> Arc<CryptoProvider> {
    Arc::new(crypto::ring::default_provider())
}

/// What ties the proof of a password or a seat to `connection`.
pub(super) fn binding(connection: &Connection) -> Option<Binding> {
    let mut bytes = [0; 32];
    connection
        .crypto_session()
        .export_keying_material(&mut bytes, b"EXPORTER-latehome-password", b"")
        .ok()?;
    Some(Binding { shared: bytes, private: crate::secret::random() })
}

/// Congestion control that never backs off. Wi-Fi loses packets without being congested, and a
/// shrinking window would hold snapshots back until they were useless. This is fair to the network
/// only because snapshots keep to a budget, and the server slows the stream when a link is overfull.
#[derive(Clone, Copy)]
struct FixedWindow;

impl Controller for FixedWindow {
    fn window(&self) -> u64 {
        // Several seconds of the largest snapshots, so that an outage doesn't fill it.
        128 << 10
    }

    fn initial_window(&self) -> u64 {
        self.window()
    }

    fn on_congestion_event(&mut self, _: Instant, _: Instant, _: bool, _: u64) {}

    fn on_mtu_update(&mut self, _: u16) {}

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(*self)
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

impl ControllerFactory for FixedWindow {
    fn build(self: Arc<Self>, _: Instant, _: u16) -> Box<dyn Controller> {
        self.clone_box()
    }
}
