//! Who a server is: a key and a certificate that it makes for itself, and keeps.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use latehome_formats::{FileError, TomlFile, disk, to_toml};
use latehome_net::Fingerprint;
use latehome_net::quic::transport::{self, ALPN, SERVER_NAME, Side};
use latehome_net::secret;
use quinn_proto::HashedConnectionIdGenerator;
use quinn_proto::crypto::rustls::QuicServerConfig;
use quinn_proto::rustls::RootCertStore;
use quinn_proto::rustls::client::verify_server_cert_signed_by_trust_anchor;
use quinn_proto::rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, UnixTime};
use quinn_proto::rustls::sign::{CertifiedKey, SingleCertAndKey};
use quinn_proto::{EndpointConfig, ServerConfig, rustls};
use ring::hmac;
use serde::{Deserialize, Serialize};
use tracing::warn;

use super::data_folder;

const FILE_NAME: &str = "identity.toml";
const FORMAT: u32 = 1;

/// A server's key and certificate, known to go together.
#[derive(Clone)]
pub struct Identity {
    stored: IdentityFile,
    fingerprint: Fingerprint,
    key: Arc<CertifiedKey>,
}

/// The file: both parts are DER, in hexadecimal.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct IdentityFile {
    format: u32,
    key: String,
    certificate: String,
}

impl Identity {
    /// A new identity, kept nowhere.
    pub fn generate() -> Self {
        let made = rcgen::generate_simple_self_signed([SERVER_NAME.to_owned()])
            .expect("a fixed name and a fresh key make a certificate");
        let key = hex::encode(made.signing_key.serialize_der());
        let certificate = hex::encode(made.cert.der());
        Self::from_stored(IdentityFile { format: FORMAT, key, certificate })
            .expect("a fresh certificate goes with its key")
    }

    /// The identity kept in `folder`, which is made if there is none.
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
            Self::from_stored(stored)
                .ok_or_else(|| FileError::new(&path, "its key or its certificate is damaged"))
        });
        identity.map_err(|error| error.advising(advice))
    }

    /// The identity kept in the user's own folder, for a headless server that was given none.
    pub(crate) fn of_this_user() -> Result<Self, FileError> {
        Self::kept_if_possible(disk::home_folder().as_deref())
    }

    /// The identity of the games that the user hosts from a window: the one in the window's folder,
    /// or else the user's own. If there is neither, one is made in the window's folder.
    pub(super) fn of_this_host() -> Result<Self, FileError> {
        let mut folders = [data_folder::of_window(), disk::home_folder()].into_iter().flatten();
        let kept = folders.find(|folder| folder.join(FILE_NAME).exists());
        Self::kept_if_possible(kept.or_else(data_folder::of_window).as_deref())
    }

    /// A server that was given no folder must not fail for want of one, so if no identity can be
    /// kept, this run gets its own. A damaged one is still an error.
    fn kept_if_possible(folder: Option<&Path>) -> Result<Self, FileError> {
        let why = match folder.map(|folder| (Self::kept_in(folder), folder)) {
            Some((Err(error), folder)) if !folder.join(FILE_NAME).exists() => error.to_string(),
            Some((kept, _)) => return kept,
            None => "there is no home folder".to_owned(),
        };
        warn!("{why}. This run uses an identity of its own");
        Ok(Self::generate())
    }

    fn from_stored(stored: IdentityFile) -> Option<Self> {
        let certificate = CertificateDer::from(hex::decode(&stored.certificate).ok()?);
        check_own_signature(&certificate).ok()?;
        let fingerprint = Fingerprint::of(&certificate);
        let key = PrivatePkcs8KeyDer::from(hex::decode(&stored.key).ok()?).into();
        let key =
            CertifiedKey::from_der(vec![certificate], key, &transport::cryptography()).ok()?;
        Some(Self { stored, fingerprint, key: Arc::new(key) })
    }

    /// What clients know the server by.
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    /// The settings for accepting connections as this server.
    pub fn server_config(&self) -> ServerConfig {
        let mut tls = rustls::ServerConfig::builder_with_provider(transport::cryptography())
            .with_protocol_versions(&[&rustls::version::TLS13])
            .expect("ring has TLS 1.3")
            .with_no_client_auth()
            .with_cert_resolver(Arc::new(SingleCertAndKey::from(self.key.clone())));
        tls.alpn_protocols = vec![ALPN.to_vec()];
        tls.send_tls13_tickets = 0;
        let tls = QuicServerConfig::try_from(tls).expect("ring has QUIC's initial cipher");
        let mut config = ServerConfig::with_crypto(Arc::new(tls));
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
        config.min_reset_interval(Duration::from_micros(500));
        config
    }
}

/// Checks that `certificate` is exactly as its own key signed it. TLS checks only the public key in
/// it, but the fingerprint covers every byte, so damage anywhere else would make this a different server.
fn check_own_signature(certificate: &CertificateDer<'_>) -> Result<(), rustls::Error> {
    let mut itself = RootCertStore::empty();
    itself.add(certificate.clone())?;
    // Certificates are valid from 1975 to 4096. A fixed date, in 2001, keeps a wrong clock out of this.
    let date = UnixTime::since_unix_epoch(Duration::from_secs(1_000_000_000));
    let algorithms = transport::cryptography().signature_verification_algorithms.all;
    let parsed = certificate.try_into()?;
    verify_server_cert_signed_by_trust_anchor(&parsed, &itself, &[], date, algorithms)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// P-384's base point, which is the public key of the private key 1.
    const BASE_POINT: &str = "\
        04aa87ca22be8b05378eb1c71ef320ad746e1d3b628ba79b9859f741e082542a385502f25dbf55296c3a545e\
        3872760ab73617de4a96262c6f5d9e98bf9292dc29f8f41dbd289a147ce9da3113b5f0b8c00a60b1ce1d7e81\
        9d7a431d7c90ea0e5f";
    /// A certificate that a released server made, with that key put in and signed again.
    const CERTIFICATE: &str = "\
        3082019a30820120a00302010202147d641fce3e1c9acf43d805a802e4471e7492f287300a06082a8648ce3d\
        0403033021311f301d06035504030c16726367656e2073656c66207369676e656420636572743020170d3735\
        303130313030303030305a180f34303936303130313030303030305a3021311f301d06035504030c16726367\
        656e2073656c66207369676e656420636572743076301006072a8648ce3d020106052b8104002203620004aa\
        87ca22be8b05378eb1c71ef320ad746e1d3b628ba79b9859f741e082542a385502f25dbf55296c3a545e3872\
        760ab73617de4a96262c6f5d9e98bf9292dc29f8f41dbd289a147ce9da3113b5f0b8c00a60b1ce1d7e819d7a\
        431d7c90ea0e5fa317301530130603551d11040c300a82086c617465686f6d65300a06082a8648ce3d040303\
        0368003065023023801d8cb4d338d7c823786f2655c2137dd824bfce863f7f48eba07bac232a3f074d5c4e9a\
        ebe12bc264e2f85e4402f4023100c8a23bc11bc40d4ce8f1d6949eecba1c2b21997007977a8285a9e0ac4cc0\
        760044fc5774c20e75ae69ebb5141fc4f46f";
    /// What a released server shows for that certificate.
    const FINGERPRINT: &str = "0c257981b2f2a48ab9d9106844de74da";

    fn released() -> IdentityFile {
        let pkcs8 = "3081b6020100301006072a8648ce3d020106052b8104002204819e30819b0201010430";
        let key = format!("{pkcs8}{:096x}a164036200{BASE_POINT}", 1);
        IdentityFile { format: 1, key, certificate: CERTIFICATE.to_owned() }
    }

    #[test]
    fn a_released_identity_keeps_its_fingerprint() {
        let (folder, IdentityFile { key, certificate, .. }) =
            (tempfile::tempdir().unwrap(), released());
        let text = format!("format = 1\nkey = \"{key}\"\ncertificate = \"{certificate}\"\n");
        std::fs::write(folder.path().join("identity.toml"), text).unwrap();
        let identity = Identity::kept_in(folder.path()).unwrap();
        assert_eq!(identity.fingerprint().to_string(), FINGERPRINT);
    }

    #[test]
    fn no_damaged_byte_of_a_certificate_makes_another_identity() {
        let honest = hex::decode(CERTIFICATE).unwrap();
        for index in 0..honest.len() {
            let mut damaged = honest.clone();
            damaged[index] ^= 1 << (index % 8);
            let file = IdentityFile { certificate: hex::encode(damaged), ..released() };
            assert!(Identity::from_stored(file).is_none(), "byte {index}");
        }
    }
}
