//! Who a server is: a key and a certificate that it makes for itself, and keeps.

use std::path::Path;
use std::sync::Arc;

use latehome_formats::{FileError, TomlFile, disk, to_toml};
use latehome_net::Fingerprint;
use latehome_net::quic::transport::{self, ALPN, SERVER_NAME, Side};
use latehome_net::secret;
use quinn::crypto::rustls::QuicServerConfig;
use quinn::rustls::pki_types::PrivatePkcs8KeyDer;
use quinn::{EndpointConfig, ServerConfig, rustls};
use quinn_proto::HashedConnectionIdGenerator;
use ring::hmac;
use serde::{Deserialize, Serialize};

const FILE_NAME: &str = "identity.toml";
const FORMAT: u32 = 1;

/// A server's key and certificate, known to go together.
#[derive(Clone)]
pub struct Identity {
    stored: Stored,
    fingerprint: Fingerprint,
    tls: Arc<QuicServerConfig>,
}

/// The file: both parts are DER, in hexadecimal.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    format: u32,
    key: String,
    certificate: String,
}

impl Identity {
    /// A new one, kept nowhere.
    pub fn generate() -> Self {
        let made = rcgen::generate_simple_self_signed([SERVER_NAME.to_owned()])
            .expect("a fixed name and a fresh key make a certificate");
        let key = hex::encode(made.signing_key.serialize_der());
        Self::from_stored(Stored { format: FORMAT, key, certificate: hex::encode(made.cert.der()) })
            .expect("a fresh certificate goes with its key")
    }

    /// The one kept in `folder`, which is made if there is none.
    pub fn kept_in(folder: &Path) -> Result<Self, FileError> {
        let path = folder.join(FILE_NAME);
        if !path.exists() {
            let text = to_toml(&Self::generate().stored);
            // If another server gets there first, both go on with the file that it wrote.
            disk::create_secret(&path, text.as_bytes())?;
        }
        let stored = TomlFile::read(&path).and_then(|file| file.parse(FORMAT));
        let advice = "restore it, or delete it to make a new identity, which players must accept";
        let identity = stored.and_then(|stored| {
            Self::from_stored(stored).ok_or_else(|| FileError::new(&path, "its key is damaged"))
        });
        identity.map_err(|error| error.advising(advice))
    }

    fn from_stored(stored: Stored) -> Option<Self> {
        let (key, certificate) =
            (hex::decode(&stored.key).ok()?, hex::decode(&stored.certificate).ok()?);
        let fingerprint = Fingerprint::of(&certificate);
        let mut tls = rustls::ServerConfig::builder_with_provider(transport::cryptography())
            .with_protocol_versions(&[&rustls::version::TLS13])
            .ok()?
            .with_no_client_auth()
            .with_single_cert(vec![certificate.into()], PrivatePkcs8KeyDer::from(key).into())
            .ok()?;
        tls.alpn_protocols = vec![ALPN.to_vec()];
        tls.send_tls13_tickets = 0;
        Some(Self { stored, fingerprint, tls: Arc::new(tls.try_into().ok()?) })
    }

    /// What clients know it by.
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    /// The settings for accepting connections as this server.
    pub fn server_config(&self) -> ServerConfig {
        let mut config = ServerConfig::with_crypto(self.tls.clone());
        config.transport_config(transport::config(Side::Server));
        config
    }

    /// Endpoint settings that follow from the key. After a restart the server then knows its old
    /// connections' packets for what they are, and resets them at once.
    pub(super) fn endpoint_config(&self) -> EndpointConfig {
        let key = self.stored.key.as_bytes();
        let reset_key = hmac::Key::new(hmac::HMAC_SHA256, &secret::derive::<32>(key, b"reset"));
        let id_key = u64::from_le_bytes(secret::derive(key, b"connection ids"));
        let mut config = EndpointConfig::new(Arc::new(reset_key));
        config.cid_generator(move || Box::new(HashedConnectionIdGenerator::from_key(id_key)));
        // The default of 20 ms would take five seconds to tell 256 clients.
        config.min_reset_interval(std::time::Duration::from_micros(500));
        config
    }
}
