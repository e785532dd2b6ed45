//! A replay and its bots' notes, from files that the player chooses, or from the page's own site.

use std::path::Path;
use std::task::Poll;

use latehome_formats::{FileError, LARGEST_REPLAY};
use latehome_shared::replay::Replay;
use serde::Deserialize;

use super::js::{self, Slice};
use crate::platform::types::ReplayAndNotes;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum RequestOutcome {
    Cancelled,
    Failed { name: String, why: String },
    Read { name: String },
}

/// Only the latest request is answered.
pub(crate) struct ReplayRequest(());

impl ReplayRequest {
    pub(crate) const CAN_CHOOSE_FILE: bool = true;

    pub(crate) fn choose_file() -> Option<Self> {
        js::replay_choose(LARGEST_REPLAY);
        Some(Self(()))
    }

    /// Fetches `path`, which is refused unless it is on the page's own site.
    pub(crate) fn download(path: &str) -> Self {
        js::replay_download(&Slice::text(path), LARGEST_REPLAY);
        Self(())
    }

    pub(crate) fn poll(&mut self) -> Poll<Result<Option<ReplayAndNotes>, FileError>> {
        let Some(outcome) = js::replay_outcome().json() else { return Poll::Pending };
        Poll::Ready(match outcome {
            RequestOutcome::Cancelled => Ok(None),
            RequestOutcome::Failed { name, why } => Err(FileError::new(Path::new(&name), why)),
            RequestOutcome::Read { name } => {
                let bytes = js::replay_bytes().bytes().unwrap_or_default();
                Replay::from_bytes(&bytes)
                    .map(|replay| Some((replay, js::replay_notes().bytes())))
                    .map_err(|why| FileError::new(Path::new(&name), why))
            }
        })
    }
}
