//! The secret behind a pilot's seat, kept on disk so that a restarted game gets the seat back.

use std::fs::{self, File, TryLockError};
use std::path::Path;

use latehome_formats::{FileError, TomlFile, disk, to_toml};
use latehome_net::wire::Token;
use latehome_net::{Fingerprint, secret};
use serde::{Deserialize, Serialize};
use tracing::warn;

use crate::session::Profile;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    format: u32,
    secret: String,
}

/// Makes a different token for each server and name.
#[derive(Debug)]
pub struct SeatKey {
    secret: Vec<u8>,
    /// Held for as long as the key is in use. The system lets go of it if the game is killed.
    _lock: Option<File>,
}

impl SeatKey {
    /// A key that lasts as long as this process.
    pub fn temporary() -> Self {
        Self { secret: secret::random::<32>().into(), _lock: None }
    }

    /// The first key kept for `name` that no running game is using. So a restart gets the same key,
    /// and a second game beside the first gets another.
    pub fn claim(home: Option<&Path>, name: &str) -> Self {
        let claimed = home.map(|home| Self::first_free(&home.join("seats"), name));
        let warn = |error: &FileError| warn!("{error}. A restart won't get this seat back");
        claimed.and_then(|claimed| claimed.inspect_err(warn).ok()).unwrap_or_else(Self::temporary)
    }

    fn first_free(folder: &Path, name: &str) -> Result<Self, FileError> {
        let stem = hex::encode(secret::derive::<8>(name.as_bytes(), b"seat file"));
        let mut slot = 0;
        let (path, lock) = loop {
            slot += 1;
            let path = folder.join(format!("{stem}-{slot}.toml"));
            let opened =
                fs::create_dir_all(folder).and_then(|()| File::create(path.with_extension("lock")));
            let lock = opened.map_err(|error| FileError::new(folder, error))?;
            match lock.try_lock() {
                Ok(()) => break (path, lock),
                Err(TryLockError::WouldBlock) => {}
                Err(TryLockError::Error(error)) => return Err(FileError::new(folder, error)),
            }
        };
        if !path.exists() {
            let fresh = Stored { format: FORMAT, secret: hex::encode(secret::random::<32>()) };
            disk::create_secret(&path, to_toml(&fresh).as_bytes())?;
        }
        let stored: Stored = TomlFile::read(&path)?.parse(FORMAT)?;
        Ok(Self { secret: stored.secret.into_bytes(), _lock: Some(lock) })
    }

    /// The token for `profile` on the server with `fingerprint`. It is of no use on any other.
    pub fn token(&self, fingerprint: Fingerprint, profile: &Profile) -> Token {
        profile.token(&self.secret, fingerprint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first release's game took this seat, and its server saved the cup that holds the hash.
    #[test]
    fn a_seat_of_the_first_release_gives_the_token_that_its_cup_knows() {
        let release = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/release-1");
        let (home, seat) = (tempfile::tempdir().unwrap(), "seats/99173e9a9a00177e-1.toml");
        fs::create_dir(home.path().join("seats")).unwrap();
        fs::copy(release.join("home").join(seat), home.path().join(seat)).unwrap();
        let server = "69622a881fe7117ff69039aae5577fde".parse().unwrap();
        let token = SeatKey::claim(Some(home.path()), "Zoë").token(server, &Profile::person("Zoë"));
        let hash = hex::encode(secret::derive::<16>(&token.0, b"seat"));
        assert!(fs::read_to_string(release.join("data/cup.toml")).unwrap().contains(&hash));
    }

    #[test]
    fn a_restart_gets_the_same_token_and_a_second_game_another() {
        let home = tempfile::tempdir().unwrap();
        let token =
            |key: &SeatKey, server| key.token(Fingerprint([server; 16]), &Profile::person("Ann"));
        let first = SeatKey::claim(Some(home.path()), "Ann");
        let second = SeatKey::claim(Some(home.path()), "Ann");
        assert_ne!(token(&first, 1), token(&second, 1));
        assert_ne!(token(&first, 1), token(&first, 2));

        let before = token(&first, 1);
        drop(first);
        assert_eq!(token(&SeatKey::claim(Some(home.path()), "Ann"), 1), before);
    }
}
