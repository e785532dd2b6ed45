//! What is where in a tournament's data folder. These are only paths: nothing here touches them.

use std::path::PathBuf;

use latehome_formats::replay_name;
use latehome_shared::limits::ReadLimits;

/// The name of the folder in which a league's authors are kept.
pub(super) const AUTHORS: &str = "authors";

#[derive(Clone, Debug, Default)]
pub(crate) struct Folder {
    pub(crate) path: PathBuf,
    /// The limits within which its replays are read.
    pub(crate) limits: ReadLimits,
}

impl Folder {
    pub(crate) fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), limits: ReadLimits::Usual }
    }

    pub(crate) fn database(&self) -> PathBuf {
        self.path.join("tournament.db")
    }

    pub(crate) fn replays(&self) -> PathBuf {
        self.path.join("replays")
    }

    pub(crate) fn replay(&self, race: u32) -> PathBuf {
        self.replays().join(replay_name(race))
    }

    /// The folder with the copy from which each bot is run. It isn't called `bots`, since
    /// the authors' own folders may be in a folder of that name here.
    pub(crate) fn bot_copies(&self) -> PathBuf {
        self.path.join("bot-copies")
    }

    pub(crate) fn authors(&self) -> PathBuf {
        self.path.join(AUTHORS)
    }

    pub(crate) fn slips(&self) -> PathBuf {
        self.path.join("slips.html")
    }

    /// The file that tells `admin` how to reach the server.
    pub(crate) fn admin_file(&self) -> PathBuf {
        self.path.join("admin.toml")
    }

    pub(crate) fn lock_file(&self) -> PathBuf {
        self.path.join("lock")
    }
}
