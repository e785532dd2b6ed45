//! What the server has said that isn't about a race under way.

use std::collections::VecDeque;
use std::sync::Arc;

use latehome_net::Timestamp;
use latehome_net::wire::{Bulletin, LobbyView};
use latehome_shared::map::Course;

const REMARKS_KEPT: usize = 16;

/// A line of chat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// Who said it. The game's own remarks have no name.
    pub name: String,
    /// What they said.
    pub words: String,
    /// When it came.
    pub heard: Timestamp,
}

#[derive(Clone, Default)]
pub(super) struct LobbyNews {
    pub(super) lobby: Option<LobbyView>,
    pub(super) bulletin: Option<Bulletin>,
    pub(super) next_course: Option<Arc<Course>>,
    pub(super) chat: VecDeque<Remark>,
}

impl LobbyNews {
    pub(super) fn note(&mut self, heard: Timestamp, name: String, words: String) {
        self.chat.push_back(Remark { name, words, heard });
        self.chat.drain(..self.chat.len().saturating_sub(REMARKS_KEPT));
    }

    /// A new announcement is also noted as a remark, which has the time that it came.
    pub(super) fn post(&mut self, now: Timestamp, bulletin: Bulletin) {
        let heard = self.bulletin.take().and_then(|old| old.announcement);
        if let Some(words) =
            bulletin.announcement.clone().filter(|words| Some(words) != heard.as_ref())
        {
            self.note(now, String::new(), words);
        }
        self.bulletin = Some(bulletin);
    }
}
