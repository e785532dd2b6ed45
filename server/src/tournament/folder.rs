//! What is where in a tournament's data folder. These are only paths: nothing here touches them.

use std::path::{Path, PathBuf};

use latehome_shared::limits::ReadLimits;

#[derive(Clone, Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    limits: ReadLimits,
}

impl Folder {
    pub(crate) fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), limits: ReadLimits::Usual }
    }

    /// The same folder, whose replays are to be read within `limits`.
    pub(crate) fn within(self, limits: ReadLimits) -> Self {
        Self { limits, ..self }
    }

    pub(crate) fn limits(&self) -> ReadLimits {
        self.limits
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn database(&self) -> PathBuf {
        self.path.join("tournament.db")
    }

    pub(crate) fn replays(&self) -> PathBuf {
        self.path.join("replays")
    }

    pub(crate) fn replay(&self, race: u32) -> PathBuf {
        self.replays().join(format!("{race:04}.lhr"))
    }

    /// The folder with the copy from which each bot is run. It isn't called `bots`, since
    /// the authors' own folders may be in a folder of that name here.
    pub(crate) fn bot_copies(&self) -> PathBuf {
        self.path.join("bot-copies")
    }

    pub(crate) fn bot_copy(&self, version: &str) -> PathBuf {
        self.bot_copies().join(version)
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
