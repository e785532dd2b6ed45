//! What a director asks its shell to do.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use latehome_bots::Driver;
use latehome_shared::contest::FlownRace;
use latehome_shared::fleet::Fleet;

use crate::answer::Reply;
use crate::hosting::{HostCommand, Ticket};
use crate::tournament::{
    LiveStatus, NoPlace, OverallPlace, Place, RecordChange, ShownRace, Summary,
};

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
    /// Answer the applicant who is signing up.
    SignedUp(Result<Place, NoPlace>),
    /// Say that the tournament waits for the organiser's `start`, for this reason.
    Held(String),
    /// Print a race's results, which are on the disk. `table` has them for people.
    Results { race: Box<ShownRace>, table: String },
    /// Print the standings, as the last race has been flown.
    Finished { headline: String, standings: Vec<OverallPlace> },
}

/// The `race`'s files are written first, and then the `changes` are stored all together or not at all.
pub(crate) struct Transaction {
    /// A race whose replay and logs are to be kept, with its number.
    pub(crate) race: Option<(u32, Arc<FlownRace>)>,
    pub(crate) changes: Vec<RecordChange>,
}

/// Later jobs have higher numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct JobId(pub(crate) u64);

/// A race with only bots in it, to be flown at full speed.
pub(crate) struct OfflineJob {
    pub(crate) id: JobId,
    pub(crate) fleet: Arc<Fleet>,
    pub(crate) bots: Vec<(String, Driver)>,
}

/// What the shell has yet to be asked, oldest first.
pub(super) type Outputs = VecDeque<DirectorOutput>;
