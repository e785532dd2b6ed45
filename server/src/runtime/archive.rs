//! Saving a lobby's replays, its cup and its club's history. What can't be saved is kept and tried
//! again, and a race's results wait for its replay.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use latehome_formats::{FileError, ReplayFolder, disk, to_toml};
use latehome_net::wire::RaceId;
use tokio::sync::mpsc::UnboundedSender;

use super::Notice;
use super::club::{Club, Entry};
use super::tick_loop::Errand;
use crate::club::CourseRecord;
use crate::hosting::{Ban, CupStanding, FinishedRace, SavedCup};

const RETRY_EVERY: Duration = Duration::from_secs(1);

/// Work for the disk.
pub(super) enum Filing {
    /// With the standings of the cup that it has decided, if it has.
    Replay(RaceId, Box<FinishedRace>, Option<Vec<CupStanding>>),
    Bans(Vec<Ban>),
    Cup(Box<SavedCup>),
}

/// Where a server keeps things, if it does.
#[derive(Default)]
pub(super) struct Archive {
    pub(super) replays: Option<ReplayFolder>,
    pub(super) cup_file: Option<PathBuf>,
    pub(super) club: Option<Club>,
}

/// Whom an archive tells how it is getting on.
pub(super) struct Listeners {
    pub(super) server: UnboundedSender<Errand>,
    pub(super) operator: Sender<Notice>,
}

impl Archive {
    /// Saves each filing in turn, until their sender is dropped. Each then gets one last try.
    pub(super) fn run(mut self, filings: &Receiver<Filing>, listeners: &Listeners) {
        let mut waiting = VecDeque::new();
        while let Some(filing) = waiting.pop_front().or_else(|| filings.recv().ok()) {
            let mut saved = self.save(&filing);
            if let Err(error) = &saved {
                listeners.tell_of_trouble(error);
            }
            while saved.is_err() {
                let next = filings.recv_timeout(RETRY_EVERY);
                saved = self.save(&filing);
                match next {
                    Ok(next) => waiting.push_back(next),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
            }
            self.tell_club(
                club_entries(&filing, saved.as_ref().ok().and_then(Option::as_deref)),
                listeners,
            );
            listeners.tell_of_outcome(filing, saved);
        }
        self.tell_club(Vec::new(), listeners);
    }

    fn tell_club(&mut self, entries: Vec<Entry>, listeners: &Listeners) {
        if let Some(Err(error)) = self.club.as_mut().map(|club| club.note(entries)) {
            let words = format!("{error}. It is tried again after the next race, and on closing");
            listeners.operator.send(Notice::Warning(words)).ok();
        }
    }

    /// Gives the path of a replay that has been saved.
    fn save(&mut self, filing: &Filing) -> Result<Option<PathBuf>, FileError> {
        match (filing, &mut self.replays, &self.cup_file) {
            (Filing::Replay(_, race, _), Some(folder), _) => folder.save(&race.replay).map(Some),
            (Filing::Cup(cup), _, Some(path)) => {
                disk::replace(path, to_toml(cup).as_bytes()).map(|()| None)
            }
            _ => Ok(None),
        }
    }
}

/// What a club remembers of `filing`, whose replay has been saved at `path`.
fn club_entries(filing: &Filing, path: Option<&Path>) -> Vec<Entry> {
    match filing {
        Filing::Replay(_, race, standings) => {
            let file =
                path.and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned());
            let time = file.and_then(|file| CourseRecord::of(&race.replay, file));
            time.map(Entry::Time).into_iter().chain(standings.clone().map(Entry::Cup)).collect()
        }
        Filing::Bans(bans) => vec![Entry::Bans(bans.clone())],
        Filing::Cup(_) => Vec::new(),
    }
}

impl Listeners {
    fn tell_of_trouble(&self, error: &FileError) {
        let words =
            format!("{error}. It is kept and tried again, and results wait until it is saved");
        self.operator.send(Notice::Warning(words)).ok();
        let words = "The server can't save to its disk. Results will come once it can";
        self.server.send(Errand::TellEveryone(words.to_owned())).ok();
    }

    fn tell_of_outcome(&self, filing: Filing, saved: Result<Option<PathBuf>, FileError>) {
        match (filing, saved) {
            (Filing::Replay(id, race, standings), saved) => {
                self.operator.send(Notice::Finished(race, saved.transpose())).ok();
                if let Some(standings) = standings {
                    self.operator.send(Notice::CupFinished(standings)).ok();
                }
                self.server.send(Errand::Archived(id)).ok();
            }
            (Filing::Cup(_), Err(error)) => {
                let words = format!("the cup couldn't be saved. {error}");
                self.operator.send(Notice::Warning(words)).ok();
            }
            (Filing::Cup(_) | Filing::Bans(_), _) => {}
        }
    }
}
