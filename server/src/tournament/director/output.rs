//! What a director asks its shell to do.

use std::collections::BTreeSet;
use std::sync::Arc;

use latehome_bots::Driver;
use latehome_shared::race::{Fleet, ShipId};
use latehome_shared::replay::Replay;

use crate::answer::Reply;
use crate::hosting::{HostCommand, Ticket};
use crate::tournament::live_status::LiveStatus;
use crate::tournament::record::Change;
use crate::tournament::summary::{Place, RaceView, Summary};

#[derive(Debug)]
pub(crate) enum DirectorOutput {
    /// Put this on the disk, and call [`super::Director::handle_stored`] before any other handler.
    Store(Transaction),
    /// Pass this to the server that flies the live races. A rehearsal has none.
    Host(HostCommand),
    /// Fly this, and give what comes of it to [`super::Director::handle_offline`].
    FlyOffline(OfflineJob),
    /// No offline job so far is wanted any more.
    CancelOffline,
    /// Read the `bots` folder, copy each bot that is new, and call [`super::Director::handle_bots`].
    /// Of the older copies, only the versions `in_use` are still wanted.
    ReadBots { in_use: BTreeSet<String> },
    /// These are now the join codes. Let them in, and write their slips.
    Tickets(Vec<Ticket>),
    /// Put this on the scoreboard. Without a `summary`, the last one stands.
    Show { summary: Option<Box<Summary>>, status: LiveStatus },
    /// Answer the organiser's request.
    Reply(Reply),
    /// Tell whoever runs the server.
    Report(Report),
}

/// The `files` are written first, and then the `changes` are stored all together or not at all.
#[derive(Debug)]
pub(crate) struct Transaction {
    /// With the number of their race.
    pub(crate) files: Option<(u32, Arc<RaceFiles>)>,
    pub(crate) changes: Vec<Change>,
}

/// What a race leaves in the data folder.
#[derive(Debug)]
pub(crate) struct RaceFiles {
    pub(crate) replay: Replay,
    /// What each ship's bot wrote to standard error, which may be nothing. A live race's bots have kept their own.
    pub(crate) logs: Vec<(ShipId, Vec<u8>)>,
}

/// Later jobs have higher numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct JobId(pub(crate) u64);

/// A race with only bots in it, to be flown at full speed.
#[derive(Debug)]
pub(crate) struct OfflineJob {
    pub(crate) id: JobId,
    pub(crate) fleet: Arc<Fleet>,
    pub(crate) bots: Vec<(String, Driver)>,
}

#[derive(Debug)]
pub(crate) enum Report {
    /// A line for the log.
    Note(String),
    /// Something that the organiser should look into, though the tournament goes on.
    Warning(String),
    /// It waits for the organiser's `start`, for this reason.
    Held(String),
    /// It can't go on until this is mended.
    Stuck(String),
    /// A race's results, which are on the disk. `table` has them for people.
    Results { race: Box<RaceView>, table: String },
    /// The last race has been flown.
    Finished { headline: String, standings: Vec<Place> },
}
