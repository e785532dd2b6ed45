//! `submit`: hand a bot in to a league, and wait for the verdict.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::Args;
use latehome_formats::{FileError, printable_lines};
use latehome_net::quic::transport;
use latehome_terminal::{Failure, print};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tracing::info;
use ureq::http::header::AUTHORIZATION;
use ureq::http::{Response, StatusCode};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::authors::{AUTHOR_PAGE, Version, VersionState};
use crate::bot_files::{BotFiles, MOST_BYTES};

/// How often the server is asked how the version is getting on.
const ASK_EVERY: Duration = Duration::from_millis(100);
/// How long the server may take over an answer, or be out of reach while it has the version.
const PATIENCE: Duration = Duration::from_secs(30);
/// How long the bot may take to send.
const LONGEST_SENDING: Duration = Duration::from_secs(600);

#[derive(Debug, Args)]
pub(super) struct Submit {
    /// The bot's folder, an archive of it, or its only file
    folder: PathBuf,
    /// The address of your own page, in quotes, with all that follows the #
    url: AuthorsLink,
    /// Print the version as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Debug)]
struct AuthorsLink {
    /// The address of the league's front page.
    site: String,
    key: String,
}

impl FromStr for AuthorsLink {
    type Err = &'static str;

    fn from_str(url: &str) -> Result<Self, Self::Err> {
        let (page, key) = url.trim().split_once("#key=").ok_or("it has no #key= near its end")?;
        let site = page.strip_suffix(AUTHOR_PAGE).filter(|site| site.starts_with("http"));
        let site = site.ok_or("it isn't the address of an author's page")?.to_owned();
        Ok(Self { site, key: utf8_percent_encode(key, NON_ALPHANUMERIC).to_string() })
    }
}

impl Submit {
    pub(super) fn run(self) -> Result<(), Failure> {
        let (file_name, bytes) =
            packed(&self.folder).map_err(|why| FileError::new(&self.folder, why))?;
        let league = League::at(self.url);
        // A server that refuses the key would hang up on a long upload, and its reason would be lost.
        league.get::<serde_json::Value>("")?;
        let version = league.verdict_on(league.send(&file_name, &bytes)?)?;
        let Version { number, state, verdict, output, .. } = &version;
        let said = printable_lines(&format!("Version {number} {}: {verdict}", state.words()));
        if self.json {
            print(latehome_formats::report::to_json(&version))?;
        } else if !output.is_empty() {
            info!("{}", printable_lines(output));
        }
        match state {
            VersionState::Accepted if self.json => Ok(()),
            VersionState::Accepted => print(format!("{said}. It flies from the next round")),
            _ => Err(Failure::Failed(said)),
        }
    }
}

/// The name and the bytes of the file to send for `path`.
fn packed(path: &Path) -> Result<(String, Vec<u8>), String> {
    let name = path.canonicalize().map_err(|_| "there is no such folder or file")?;
    let name = name.file_name().unwrap_or_default().to_string_lossy();
    let (name, bytes) = if path.is_dir() {
        (format!("{name}.tar.gz"), BotFiles::of_own_folder(path)?.to_tar_gz()?)
    } else {
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|it| it.take(MOST_BYTES + 1).read_to_end(&mut bytes));
        read.map_err(|error| format!("it can't be read: {error}"))?;
        (name.into_owned(), bytes)
    };
    match bytes.len() as u64 > MOST_BYTES {
        true => Err(format!("it is too large: the limit is {} MiB", MOST_BYTES >> 20)),
        false => Ok((name, bytes)),
    }
}

/// A league's server, as one author reaches it.
struct League {
    link: AuthorsLink,
    agent: Agent,
}

impl League {
    fn at(link: AuthorsLink) -> Self {
        let trusted = rustls_native_certs::load_native_certs().certs;
        let trusted = trusted.iter().map(|root| Certificate::from_der(root).to_owned());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::Specific(Arc::new(trusted.collect())))
            .unversioned_rustls_crypto_provider(transport::cryptography());
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(PATIENCE))
            .timeout_global(Some(LONGEST_SENDING));
        Self { link, agent: config.build().into() }
    }

    fn url(&self, path: &str) -> String {
        format!("{}api/author{path}", self.link.site)
    }

    fn bearer(&self) -> String {
        format!("Bearer {}", self.link.key)
    }

    fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, Failure> {
        let request = self.agent.get(self.url(path)).header(AUTHORIZATION, self.bearer());
        self.read(request.config().timeout_global(Some(PATIENCE)).build().call())
    }

    fn send(&self, file_name: &str, bytes: &[u8]) -> Result<Version, Failure> {
        let url =
            self.url(&format!("/upload/{}", utf8_percent_encode(file_name, NON_ALPHANUMERIC)));
        self.read(self.agent.post(url).header(AUTHORIZATION, self.bearer()).send(bytes))
    }

    /// Waits until `version` has been accepted or refused.
    fn verdict_on(&self, mut version: Version) -> Result<Version, Failure> {
        let mut heard = Instant::now();
        while !version.state.is_settled() {
            std::thread::sleep(ASK_EVERY);
            match self.get::<Version>(&format!("/versions/{}", version.number)) {
                Ok(latest) => {
                    if latest.state != version.state && !latest.state.is_settled() {
                        info!("Version {} {}", latest.number, latest.state.words());
                    }
                    (version, heard) = (latest, Instant::now());
                }
                Err(_) if heard.elapsed() < PATIENCE => {}
                Err(failure) => {
                    let advice = "Your page will say what became of it";
                    return Err(Failure::Failed(format!("it was sent, but {failure}. {advice}")));
                }
            }
        }
        Ok(version)
    }

    fn read<T: DeserializeOwned>(
        &self,
        answer: Result<Response<Body>, ureq::Error>,
    ) -> Result<T, Failure> {
        #[derive(Deserialize)]
        struct Refused {
            error: String,
        }
        let site = &self.link.site;
        let unreached = |error| Failure::Failed(format!("{site} can't be reached: {error}"));
        let mut response = answer.map_err(unreached)?;
        let body = response.body_mut().read_to_vec().map_err(unreached)?;
        if let Ok(Refused { error }) = serde_json::from_slice(&body) {
            return Err(Failure::Failed(printable_lines(&error)));
        }
        let status = response.status();
        let answer = serde_json::from_slice(&body).ok().filter(|_| status.is_success());
        answer.ok_or_else(|| match status {
            StatusCode::PAYLOAD_TOO_LARGE => Failure::failed(
                "the league's proxy won't take a file this large: its organiser can raise that limit",
            ),
            _ => Failure::Failed(format!("no league is answering at {site} ({status})")),
        })
    }
}
