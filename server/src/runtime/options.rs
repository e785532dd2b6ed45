//! How to run a server, and where it keeps things.

use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};

use latehome_formats::{FileError, ReplayFolder};
use tracing::warn;

use super::{Club, Identity, data_folder};
use crate::hosting::Settings;

/// How to run a server.
pub struct Options {
    /// Where to listen. Without it, every address, on the default port.
    pub bind: Option<SocketAddr>,
    /// Who it is.
    pub identity: Identity,
    /// Where to keep replays, if anywhere.
    pub replays: Option<ReplayFolder>,
    /// Where to keep a cup between its races, if anywhere.
    pub cup_file: Option<PathBuf>,
    /// What remembers its cups, its records and its bans, if anything does.
    pub club: Option<Club>,
    /// Whether to answer searches of the LAN. A server that is bound to loopback never does.
    pub discoverable: bool,
    /// Whether to serve browsers too, by TCP on the same port.
    pub web: bool,
    /// The address to give to guests. Without it, the likeliest of this machine's.
    pub share: Option<IpAddr>,
    /// How it runs its races.
    pub settings: Settings,
}

impl Options {
    /// A server that keeps nothing.
    pub fn new(
        identity: Identity,
        bind: Option<SocketAddr>,
        discoverable: bool,
        settings: Settings,
    ) -> Self {
        let (replays, cup_file, club, share) = (None, None, None, None);
        Self { bind, identity, replays, cup_file, club, discoverable, web: true, share, settings }
    }

    /// A server that keeps its identity, its replays, its cup and its club in `data`.
    pub fn keeping(
        data: &Path,
        bind: Option<SocketAddr>,
        discoverable: bool,
        settings: Settings,
    ) -> Result<Self, FileError> {
        let (replays, identity) =
            (ReplayFolder::open(&data_folder::replays_in(data))?, Identity::kept_in(data)?);
        let (club, bans) = Club::open(data)?;
        Ok(Self {
            replays: Some(replays),
            cup_file: Some(data_folder::cup_in(data)),
            club: Some(club),
            ..Self::new(identity, bind, discoverable, Settings { bans, ..settings })
        })
    }

    /// A server behind a window. It keeps things in [`data_folder::of_window`], if it can.
    pub fn for_window(
        bind: Option<SocketAddr>,
        discoverable: bool,
        settings: Settings,
    ) -> Result<Self, FileError> {
        let mut options = Self::new(Identity::of_this_host()?, bind, discoverable, settings);
        if let Some(data) = data_folder::of_window() {
            match ReplayFolder::open(&data_folder::replays_in(&data)) {
                Ok(replays) => {
                    (options.replays, options.cup_file) =
                        (Some(replays), Some(data_folder::cup_in(&data)))
                }
                Err(error) => warn!("{error}. This game's replays won't be kept"),
            }
        }
        Ok(options)
    }

    /// A server on a free loopback port, which keeps nothing.
    pub fn on_loopback(settings: Settings) -> Self {
        Self::new(Identity::generate(), Some(([127, 0, 0, 1], 0).into()), false, settings)
    }
}
