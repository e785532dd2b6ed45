//! The secret behind a desktop's seats, kept on disk so that a restarted game gets its seat back.
//!
//! Each running game locks the file that it uses. So a second game beside the first takes another
//! file, and is another pilot.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use latehome_formats::{FileError, TomlFile, disk, to_toml};
use latehome_net::seat::{MOST_HASHED_SEATS, SeatKey};
use latehome_net::wire::Role;
use latehome_net::{Fingerprint, secret};
use serde::{Deserialize, Serialize};
use tracing::warn;

use crate::session::Profile;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SeatFile {
    format: u32,
    secret: String,
    /// The name that the file was last used with.
    name: Option<String>,
}

/// What one running game makes its [`SeatKey`]s from.
#[derive(Debug)]
pub struct DeviceKey {
    secret: String,
    /// The secrets that the pilot's hashed seats may have been made from.
    hashed_seat_secrets: Vec<String>,
    /// The system lets go of this lock if the game is killed.
    _lock: Option<File>,
}

impl DeviceKey {
    /// A key that lasts as long as this process.
    pub fn temporary() -> Self {
        Self { secret: new_secret(), hashed_seat_secrets: Vec::new(), _lock: None }
    }

    /// The key kept under `home` for `profile`. A spectator has no points to keep, and so has no file.
    pub fn kept_for(profile: &Profile, home: Option<&Path>) -> Self {
        let home = home.filter(|_| profile.role == Role::Pilot);
        let kept = home.map(|home| Self::open(&home.join("seats"), profile));
        let warn = |error: &FileError| warn!("{error}. A restart won't get this seat back");
        kept.and_then(|kept| kept.inspect_err(warn).ok()).unwrap_or_else(Self::temporary)
    }

    fn open(folder: &Path, profile: &Profile) -> Result<Self, FileError> {
        fs::create_dir_all(folder).map_err(|error| FileError::new(folder, error))?;
        let name_hash = hex::encode(secret::derive::<8>(profile.name.as_bytes(), b"seat file"));
        let of_this_name = numbered(folder, &name_hash);
        // A machine may run many bots, which only their names tell apart.
        if profile.autopilot.is_some() {
            let key = Self::first_free(of_this_name, &profile.name)?;
            return Ok(Self { hashed_seat_secrets: vec![key.secret.clone()], ..key });
        }
        // Two people who share a machine get their own files back, whichever of them starts first.
        let people = numbered(folder, "person");
        let last_used_by_them = people
            .clone()
            .take_while(|path| path.exists())
            .filter(|path| read(path).is_ok_and(|file| file.name.as_ref() == Some(&profile.name)));
        let key = Self::first_free(last_used_by_them.chain(people), &profile.name)?;
        let files = of_this_name.take(MOST_HASHED_SEATS).filter_map(|path| read(&path).ok());
        Ok(Self { hashed_seat_secrets: files.map(|file| file.secret).collect(), ..key })
    }

    /// Takes the first of the endless `paths` that no running game is using.
    fn first_free(mut paths: impl Iterator<Item = PathBuf>, name: &str) -> Result<Self, FileError> {
        let locked = paths.find_map(|path| Some((lock(&path).transpose()?, path)));
        let (lock, path) = locked.expect("the paths never end");
        let lock = lock?;
        let mut file = match path.exists() {
            true => read(&path)?,
            false => SeatFile { format: FORMAT, secret: new_secret(), name: None },
        };
        if file.name.replace(name.to_owned()).as_deref() != Some(name) {
            disk::replace_secret(&path, to_toml(&file).as_bytes())?;
        }
        Ok(Self { secret: file.secret, hashed_seat_secrets: Vec::new(), _lock: Some(lock) })
    }

    /// The key to `profile`'s seat on `server`.
    pub fn seat_key(&self, server: Fingerprint, profile: &Profile) -> SeatKey {
        profile.seat_key(server, &self.secret, &self.hashed_seat_secrets)
    }
}

fn new_secret() -> String {
    hex::encode(secret::random::<32>())
}

fn numbered<'a>(folder: &'a Path, stem: &'a str) -> impl Iterator<Item = PathBuf> + Clone + 'a {
    (1..).map(move |number| folder.join(format!("{stem}-{number}.toml")))
}

fn read(path: &Path) -> Result<SeatFile, FileError> {
    TomlFile::read(path)?.parse(FORMAT)
}

/// The lock on the seat file at `path`, or `None` if another game holds it.
fn lock(path: &Path) -> Result<Option<File>, FileError> {
    let path = path.with_extension("lock");
    let file = File::create(&path).map_err(|error| FileError::new(&path, error))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(FileError::new(&path, error)),
    }
}

#[cfg(test)]
mod tests {
    use latehome_net::password::Binding;
    use latehome_net::seat::SeatId;
    use latehome_shared::pilot::PilotKind;

    use super::*;

    /// A running game, and the seat that it has on one server.
    fn start(home: &Path, profile: &Profile) -> (DeviceKey, SeatId) {
        let key = DeviceKey::kept_for(profile, Some(home));
        let seat = key.seat_key(Fingerprint([1; 16]), profile).id();
        (key, seat)
    }

    #[test]
    fn a_released_seat_file_owns_the_seat_that_its_cup_stored() {
        let release = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/release-1");
        let (home, file) = (tempfile::tempdir().unwrap(), "seats/99173e9a9a00177e-1.toml");
        fs::create_dir(home.path().join("seats")).unwrap();
        fs::copy(release.join("home").join(file), home.path().join(file)).unwrap();
        let stored = "26793c25980a396220b84379aca4bfc3";
        assert!(fs::read_to_string(release.join("data/cup.toml")).unwrap().contains(stored));

        let server = "69622a881fe7117ff69039aae5577fde".parse().unwrap();
        for profile in [Profile::person("Zoë"), Profile::bot("Zoë", PilotKind::Forward)] {
            let key = DeviceKey::kept_for(&profile, Some(home.path())).seat_key(server, &profile);
            let claim = key.claim(&Binding { shared: [0; 32], private: [0; 32] });
            assert!(claim.owns(stored.parse().unwrap()));
        }
    }

    #[test]
    fn a_person_has_the_same_seat_after_a_restart_under_any_name() {
        let home = tempfile::tempdir().unwrap();
        let seat = |name| start(home.path(), &Profile::person(name)).1;
        assert_eq!(seat("Ann"), seat("Annie"));
    }

    #[test]
    fn two_games_side_by_side_are_two_pilots_who_may_restart_in_either_order() {
        let home = tempfile::tempdir().unwrap();
        let seats = |names: [&str; 2]| {
            let running = names.map(|name| start(home.path(), &Profile::person(name)));
            running.map(|(_, seat)| seat)
        };
        let [ann, bo] = seats(["Ann", "Bo"]);
        assert_ne!(ann, bo);
        assert_eq!(seats(["Bo", "Ann"]), [bo, ann]);
    }

    #[test]
    fn neither_a_bot_nor_a_spectator_takes_a_persons_seat() {
        let (home, person) = (tempfile::tempdir().unwrap(), Profile::person("Ann"));
        let before = start(home.path(), &person).1;
        let watcher = Profile { role: Role::Spectator, ..person.clone() };
        let others =
            [Profile::bot("Ann", PilotKind::Forward), watcher].map(|it| start(home.path(), &it));
        assert!(others.iter().all(|(_, seat)| *seat != before));
        assert_eq!(start(home.path(), &person).1, before);
    }
}
