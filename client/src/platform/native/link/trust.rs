//! Whether the server that answered is the one that was meant.
//!
//! An invitation names the key. Without one, the first key seen at an address is remembered, and a
//! different one must be accepted by hand.

use std::path::{Path, PathBuf};

use latehome_formats::{FileError, TomlFile, disk, to_toml};
use latehome_net::Fingerprint;
use serde::{Deserialize, Serialize};
use tracing::warn;

use super::Address;
use crate::session::Ending;

const FORMAT: u32 = 1;
const MOST_REMEMBERED: usize = 200;

/// The file of known servers, latest last.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct KnownServers {
    format: u32,
    #[serde(default)]
    server: Vec<KnownServer>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct KnownServer {
    address: String,
    fingerprint: String,
}

impl KnownServers {
    fn read(file: &Path) -> Result<Self, FileError> {
        match file.exists() {
            true => TomlFile::read(file)?.parse(FORMAT),
            false => Ok(Self { format: FORMAT, server: Vec::new() }),
        }
    }

    fn key_at(&self, address: &str) -> Option<Fingerprint> {
        self.server.iter().find(|entry| entry.address == address)?.fingerprint.parse().ok()
    }
}

/// Judges the keys met at one address.
#[derive(Debug)]
pub struct Trust {
    file: Option<PathBuf>,
    accept_new_key: bool,
    /// Whether the address's fingerprint came from the host in person.
    invited: bool,
    /// The key of the first connection. A reconnection must meet the same one.
    met: Option<Fingerprint>,
}

impl Trust {
    /// Remembers keys under `home`, if there is one.
    pub fn new(home: Option<&Path>, accept_new_key: bool) -> Self {
        Self {
            file: home.map(|home| home.join("servers.toml")),
            accept_new_key,
            invited: true,
            met: None,
        }
    }

    /// The trust for an address that was heard on the LAN. Anyone can announce a key, so an announcement
    /// is no reason to forget a key that is already known.
    #[must_use]
    pub fn of_announced_key(self) -> Self {
        Self { invited: false, ..self }
    }

    pub(super) fn accept_new_key(&mut self) {
        (self.accept_new_key, self.met) = (true, None);
    }

    pub(super) fn check(&mut self, address: &Address, new: Fingerprint) -> Result<(), Ending> {
        match (address.fingerprint, self.met) {
            (Some(named), _) if named != new => return Err(Ending::NotInvited(new)),
            (_, Some(old)) if old != new => return Err(Ending::KeyChanged { old, new }),
            (_, Some(_)) => return Ok(()),
            (_, None) => {}
        }
        if let Some(file) = &self.file {
            let vouched_for =
                self.accept_new_key || (self.invited && address.fingerprint.is_some());
            match remember(file, &address.to_string(), new, vouched_for) {
                Ok(Some(old)) => return Err(Ending::KeyChanged { old, new }),
                Ok(None) => {}
                Err(error) => warn!("{error}. This server's key won't be remembered"),
            }
        }
        self.met = Some(new);
        Ok(())
    }
}

/// Stores `new`, or gives the other key that stands in its way.
fn remember(
    file: &Path,
    address: &str,
    new: Fingerprint,
    overrule: bool,
) -> Result<Option<Fingerprint>, FileError> {
    let mut known = KnownServers::read(file)?;
    match known.key_at(address) {
        Some(old) if old == new => return Ok(None),
        Some(old) if !overrule => return Ok(Some(old)),
        _ => {}
    }
    known.server.retain(|entry| entry.address != address);
    known.server.push(KnownServer { address: address.to_owned(), fingerprint: new.to_string() });
    known.server.drain(..known.server.len().saturating_sub(MOST_REMEMBERED));
    disk::replace(file, to_toml(&known).as_bytes()).map(|()| None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_key_is_refused_until_it_is_accepted() {
        let home = tempfile::tempdir().unwrap();
        let (old, new) = (Fingerprint([1; 16]), Fingerprint([2; 16]));
        let meet =
            |key, accept| Trust::new(Some(home.path()), accept).check(&"den".parse().unwrap(), key);
        assert_eq!(meet(old, false), Ok(()));
        assert_eq!(meet(new, false), Err(Ending::KeyChanged { old, new }));
        assert_eq!(meet(new, true), Ok(()));
        assert_eq!(meet(new, false), Ok(()));
    }

    #[test]
    fn a_released_file_of_known_servers_still_knows_its_server() {
        let home = tempfile::tempdir().unwrap();
        let released = include_str!("../../../../../tests/fixtures/release-1/home/servers.toml");
        std::fs::write(home.path().join("servers.toml"), released).unwrap();
        let (old, new) =
            ("69622a881fe7117ff69039aae5577fde".parse().unwrap(), Fingerprint([2; 16]));
        let address = "127.0.0.1:60928".parse().unwrap();
        let meet = |key| Trust::new(Some(home.path()), false).check(&address, key);
        assert_eq!((meet(new), meet(old)), (Err(Ending::KeyChanged { old, new }), Ok(())));
    }

    #[test]
    fn a_key_announced_on_the_lan_does_not_overrule_the_one_that_is_known() {
        let home = tempfile::tempdir().unwrap();
        let [known, announced, third] = [1, 2, 3].map(|byte| Fingerprint([byte; 16]));
        Trust::new(Some(home.path()), false).check(&"den".parse().unwrap(), known).unwrap();
        let address = format!("den#{announced}").parse().unwrap();
        let trust = || Trust::new(Some(home.path()), false).of_announced_key();
        assert_eq!(trust().check(&address, third), Err(Ending::NotInvited(third)));
        let changed = Ending::KeyChanged { old: known, new: announced };
        assert_eq!(trust().check(&address, announced), Err(changed));
    }

    #[test]
    fn an_invitation_admits_only_its_own_key() {
        let (invited, other) = (Fingerprint([1; 16]), Fingerprint([2; 16]));
        let address = format!("den#{invited}").parse().unwrap();
        assert_eq!(Trust::new(None, true).check(&address, other), Err(Ending::NotInvited(other)));
        assert_eq!(Trust::new(None, false).check(&address, invited), Ok(()));
    }
}
