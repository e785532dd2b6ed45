//! A client's connection, to a server that no authority has vouched for.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use quinn_proto::ClientConfig;
use quinn_proto::crypto::rustls::QuicClientConfig;
use quinn_proto::rustls::client::danger::{
    HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier,
};
use quinn_proto::rustls::crypto::{self, WebPkiSupportedAlgorithms};
use quinn_proto::rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use quinn_proto::rustls::{self, DigitallySignedStruct, SignatureScheme};
use tokio::task::JoinSet;

use super::transport::{self, ALPN, Side};
use super::{Closure, FrameError, Link, LinkId, LinkNews, Port};
use crate::Fingerprint;
use crate::password::Binding;
use crate::wire::LARGEST_TO_CLIENT;

/// How long to wait for a goodbye to go out.
const GOODBYE_TIME: Duration = Duration::from_millis(300);

/// A connection, on a socket of its own. Dropping it closes that without a goodbye.
#[derive(Debug)]
pub struct Dialled {
    port: Port,
    id: LinkId,
    is_readable: bool,
    /// How the link ended. That is told after the last of its messages, which may be the results.
    closure: Option<Closure>,
    /// The key that the server has shown that it holds. Nothing has checked that it is the right one.
    pub fingerprint: Fingerprint,
    /// What ties the proof of a password or a seat to this connection.
    pub binding: Binding,
}

/// What comes from a server.
#[derive(Debug, PartialEq, Eq)]
pub enum Received {
    /// The next message on the stream.
    Message(Vec<u8>),
    /// A datagram.
    Datagram(Bytes),
    /// The next message claims to be larger than any that a real server sends.
    TooLarge,
    /// Nothing more will come.
    Closed(Closure),
}

/// Why there is no connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DialError {
    /// A server answered, and said to try again.
    Busy,
    /// Anything else.
    Failed,
}

impl Dialled {
    /// Queues a message, which [`Dialled::receive`] sends.
    pub fn send(&mut self, message: Bytes) {
        self.link().send(message);
    }

    /// Sends a datagram.
    pub fn send_datagram(&mut self, datagram: Bytes) {
        self.port.send_datagram(self.id, datagram);
    }

    /// Keeps the connection going until something comes. Unless the caller `takes_messages`, that can only be a
    /// datagram. It is safe to drop the future and call again.
    pub async fn receive(&mut self, takes_messages: bool) -> Received {
        loop {
            self.port.flush();
            if takes_messages && self.is_readable {
                match self.link().read(LARGEST_TO_CLIENT) {
                    Ok(Some(message)) => return Received::Message(message),
                    Ok(None) => self.is_readable = false,
                    Err(FrameError::TooLarge) => return Received::TooLarge,
                    Err(FrameError::Ended) => return Received::Closed(Closure::Lost),
                }
                continue;
            }
            match (self.port.poll_news(), &self.closure) {
                (Some((_, LinkNews::Datagram(_, datagram))), _) => {
                    return Received::Datagram(datagram);
                }
                (Some((_, LinkNews::Closed(closure))), _) => self.closure = Some(closure),
                (Some((_, LinkNews::Readable | LinkNews::Opened(..))), _) => {
                    self.is_readable = true
                }
                (None, Some(closure)) if takes_messages => {
                    return Received::Closed(closure.clone());
                }
                (None, _) => {
                    self.port.wait().await;
                    self.port.read();
                }
            }
        }
    }

    /// Leaves on purpose.
    pub async fn say_goodbye(mut self) {
        self.link().close(Duration::ZERO, Bytes::new());
        tokio::time::timeout(GOODBYE_TIME, self.port.wind_down()).await.ok();
    }

    fn link(&mut self) -> &mut Link {
        self.port.link(self.id).expect("a client's port keeps its link")
    }
}

/// Tries all of a host's addresses at once, and keeps the first that answers.
pub async fn dial(addresses: impl IntoIterator<Item = SocketAddr>) -> Result<Dialled, DialError> {
    let mut attempts: JoinSet<_> = addresses.into_iter().map(attempt).collect();
    while let Some(outcome) = attempts.join_next().await {
        if let Ok(answer @ (Ok(_) | Err(DialError::Busy))) = outcome {
            return answer;
        }
    }
    Err(DialError::Failed)
}

async fn attempt(server: SocketAddr) -> Result<Dialled, DialError> {
    // A new socket each time follows the machine onto whatever network it is on now.
    let local: IpAddr = match server.ip() {
        IpAddr::V4(ip) if ip.is_loopback() => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(ip) if ip.is_loopback() => Ipv6Addr::LOCALHOST.into(),
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let calling =
        UdpSocket::bind((local, 0)).and_then(|it| Port::calling(it, client_config(), server));
    let (mut port, id) = calling.map_err(|_| DialError::Failed)?;
    let binding = loop {
        port.flush();
        match port.poll_news() {
            Some((_, LinkNews::Opened(_, binding))) => break binding,
            Some((_, LinkNews::Closed(Closure::Refused))) => return Err(DialError::Busy),
            Some((_, LinkNews::Closed(_))) => return Err(DialError::Failed),
            Some(_) => {}
            None if port.link(id).is_some_and(|link| link.is_opening()) => {
                port.wait().await;
                port.read();
            }
            None => return Err(DialError::Failed),
        }
    };
    let identity =
        port.link(id).and_then(|link| link.connection().crypto_session().peer_identity());
    let chain = identity.and_then(|any| any.downcast::<Vec<CertificateDer>>().ok());
    let fingerprint =
        chain.and_then(|chain| Some(Fingerprint::of(chain.first()?))).ok_or(DialError::Failed)?;
    Ok(Dialled { port, id, is_readable: false, closure: None, fingerprint, binding })
}

/// The settings of a connection to a server.
pub fn client_config() -> ClientConfig {
    let provider = transport::cryptography();
    let verifier = Arc::new(KeyHolder(provider.signature_verification_algorithms));
    let mut tls = rustls::ClientConfig::builder_with_provider(provider)
        .with_protocol_versions(&[&rustls::version::TLS13])
        .expect("ring has TLS 1.3")
        .dangerous()
        .with_custom_certificate_verifier(verifier)
        .with_no_client_auth();
    tls.resumption = rustls::client::Resumption::disabled();
    tls.alpn_protocols = vec![ALPN.to_vec()];
    let tls = QuicClientConfig::try_from(tls).expect("ring has QUIC's initial cipher");
    let mut config = ClientConfig::new(Arc::new(tls));
    config.transport_config(transport::config(Side::Client));
    config
}

/// Takes any certificate whose key the server holds. Whose key that is, is for the caller to
/// judge before anything is sent.
#[derive(Debug)]
struct KeyHolder(WebPkiSupportedAlgorithms);

impl ServerCertVerifier for KeyHolder {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Err(rustls::PeerIncompatible::Tls12NotOffered.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.0)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}
