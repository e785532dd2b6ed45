//! Watching the files of a league that is running: its bots' folders, and the length of its ladder.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use latehome_shared::limits::ReadLimits;
use tracing::warn;

use super::bot_folders::BotFolders;
use super::{Incoming, file};

/// How often the tournament file is checked for an edit.
const LOOK_EVERY: Duration = Duration::from_millis(500);
/// Between rounds the folders are looked at this often, so that a build is over before it is needed.
const LOOK_AHEAD_EVERY: Duration = Duration::from_secs(2);
/// In a large league, looking ahead takes no more than one part in this many of the time.
const LOOK_AHEAD_PARTS: u32 = 100;

/// Starts a thread that does the reading, since bots may be large and on a slow disk. To have the bots'
/// folders read, send it the versions whose copies are to be kept. Dropping the sender ends it.
pub(super) fn watch(
    file: PathBuf,
    limits: ReadLimits,
    mut folders: Option<BotFolders>,
    inbox: Sender<Incoming>,
) -> io::Result<Sender<BTreeSet<String>>> {
    let (requests, asked) = mpsc::channel();
    let (mut seen, mut next_look) = (None, Instant::now() + LOOK_AHEAD_EVERY);
    let work = move || loop {
        let request = asked.recv_timeout(LOOK_EVERY);
        let edited = last_edit(&file);
        if std::mem::replace(&mut seen, edited) != edited
            && let Some(rounds) = rounds_in(&file, limits)
        {
            inbox.send(Incoming::Rounds(rounds)).ok();
        }
        match (request, &mut folders) {
            (Ok(in_use), Some(folders)) => {
                inbox.send(Incoming::Bots(folders.read(&in_use))).ok();
            }
            (Err(RecvTimeoutError::Disconnected), _) => return,
            (_, Some(folders)) if next_look <= Instant::now() => {
                let began = Instant::now();
                folders.look_ahead();
                next_look = began + LOOK_AHEAD_EVERY.max(began.elapsed() * LOOK_AHEAD_PARTS);
            }
            _ => {}
        }
    };
    thread::Builder::new().spawn(work).map(|_| requests)
}

fn last_edit(file: &Path) -> Option<(SystemTime, u64)> {
    let about = file.metadata().ok()?;
    Some((about.modified().ok()?, about.len()))
}

fn rounds_in(path: &Path, limits: ReadLimits) -> Option<usize> {
    let file = file::read(path, limits).map_err(|faults| {
        faults.iter().for_each(|fault| warn!("an edit isn't taken up. {fault}"));
    });
    Some(file.ok()?.plan.ladder()?.races)
}
