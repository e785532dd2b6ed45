//! How to run a server, and where it keeps things.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use latehome_formats::FileError;
use tracing::warn;

use super::{Club, Identity, Reach, data_folder, unfinished_cup};
use crate::hosting::Settings;

/// How to run a server.
pub struct ServerOptions {
    /// Where to listen. Without it, every address, on the default port.
    pub bind: Option<SocketAddr>,
    /// The key by which clients know the server.
    pub identity: Identity,
    /// What keeps its replays, its cups, its records and its bans, if anything does.
    pub club: Option<Club>,
    /// The club's data folder, if the club is run in the open: it then has a page, and takes orders.
    pub open_club: Option<PathBuf>,
    /// Whether to answer searches of the LAN. A server that is bound to loopback never does.
    pub discoverable: bool,
    /// Whether to serve browsers too, by TCP on the same port.
    pub web: bool,
    /// The addresses that it gives out, its proxy and its metrics.
    pub reach: Reach,
    /// How the server runs its races.
    pub settings: Settings,
}

impl ServerOptions {
    /// A server on the default port, which keeps nothing and answers no searches.
    pub(crate) fn new(identity: Identity, settings: Settings) -> Self {
        let (bind, club, open_club, discoverable, reach) = Default::default();
        Self { bind, identity, club, open_club, discoverable, web: true, reach, settings }
    }

    /// A club's server, which keeps everything in `data`. If its rules have a cup, it goes on with an
    /// unfinished one, unless it is to start a `new_cup`.
    pub fn keeping(data: &Path, mut settings: Settings, new_cup: bool) -> Result<Self, FileError> {
        let (mut club, identity) = (Club::open(data)?, Identity::kept_in(data)?);
        club.restore(&mut settings)?;
        if new_cup {
            club.drop_cup()?;
        } else if settings.rules.has_cup() {
            settings.resume = unfinished_cup(data)?;
        }
        if settings.lacks_cups_password() {
            let advice = "give --password to go on with it, or --new-cup to drop it";
            return Err(FileError::new(data, "its unfinished cup had a password").advising(advice));
        }
        Ok(Self {
            club: Some(club),
            open_club: Some(data.to_owned()),
            ..Self::new(identity, settings)
        })
    }

    /// A server behind a window. It keeps things in [`data_folder::of_window`], if it can.
    pub fn for_window(settings: Settings) -> Result<Self, FileError> {
        let mut options = Self::new(Identity::of_this_host()?, settings);
        if let Some(data) = data_folder::of_window() {
            let open = || {
                let mut club = Club::open(&data)?;
                // The menu has already said that this cup can't be resumed.
                if unfinished_cup(&data).is_err() {
                    club.drop_cup()?;
                }
                Ok(club)
            };
            let warn =
                |error: &FileError| warn!("{error}. This game's cup and replays won't be kept");
            options.club = open().inspect_err(warn).ok();
        }
        Ok(options)
    }

    /// A server on a free loopback port, which keeps nothing.
    pub fn on_loopback(settings: Settings) -> Self {
        Self { bind: Some(([127, 0, 0, 1], 0).into()), ..Self::new(Identity::generate(), settings) }
    }
}
