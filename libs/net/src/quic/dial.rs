//! Making a QUIC connection to a server that no authority has vouched for.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::sync::Arc;

use quinn::crypto::rustls::QuicClientConfig;
use quinn::rustls::client::danger::{
    HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier,
};
use quinn::rustls::crypto::{self, WebPkiSupportedAlgorithms};
use quinn::rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use quinn::rustls::{self, DigitallySignedStruct, SignatureScheme};
use quinn::{
    ClientConfig, Connection, ConnectionError, Endpoint, EndpointConfig, TransportErrorCode,
};
use tokio::task::JoinSet;

use super::transport::{self, ALPN, SERVER_NAME, Side};
use crate::Fingerprint;

/// A connection, on a socket of its own.
#[derive(Debug)]
pub struct Dialled {
    /// The socket.
    pub endpoint: Endpoint,
    /// The connection.
    pub connection: Connection,
    /// The key that the server has shown that it holds. Nothing has checked that it is the right one.
    pub fingerprint: Fingerprint,
}

/// Why there is no connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DialError {
    /// A server answered, and said to try again.
    Busy,
    /// Anything else.
    Failed,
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
    let endpoint = UdpSocket::bind((local, 0))
        .and_then(|socket| super::endpoint(socket, EndpointConfig::default(), None))
        .map_err(|_| DialError::Failed)?;
    let connecting =
        endpoint.connect_with(config(), server, SERVER_NAME).map_err(|_| DialError::Failed)?;
    let connection = connecting.await.map_err(|error| match error {
        ConnectionError::ConnectionClosed(close)
            if close.error_code == TransportErrorCode::CONNECTION_REFUSED =>
        {
            DialError::Busy
        }
        _ => DialError::Failed,
    })?;
    let chain =
        connection.peer_identity().and_then(|any| any.downcast::<Vec<CertificateDer>>().ok());
    let fingerprint =
        chain.and_then(|chain| Some(Fingerprint::of(chain.first()?))).ok_or(DialError::Failed)?;
    Ok(Dialled { endpoint, connection, fingerprint })
}

fn config() -> ClientConfig {
    let provider = transport::cryptography();
    let verifier = Arc::new(KeyHolder(provider.signature_verification_algorithms));
    let mut tls = rustls::ClientConfig::builder_with_provider(provider)
        .with_protocol_versions(&[&rustls::version::TLS13])
        .expect("ring has TLS 1.3")
        .dangerous()
        .with_custom_certificate_verifier(verifier)
        .with_no_client_auth();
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
