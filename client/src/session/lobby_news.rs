//! What the server has said that isn't about a race under way.

use std::collections::VecDeque;
use std::sync::Arc;

use latehome_net::Timestamp;
use latehome_net::wire::{BestTimes, Bulletin, Emote, LobbyView, Sketch};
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

/// The replay of the race whose results came last.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum LastReplay {
    /// There has been no such race on this connection, or its replay is too large to send.
    #[default]
    Unavailable,
    /// The server will send it if it is asked.
    OnOffer,
    /// It has been asked.
    Awaited,
    /// Its file, which has yet to be read.
    Here(Arc<[u8]>),
}

#[derive(Clone, Default)]
pub(super) struct LobbyNews {
    pub(super) replay: LastReplay,
    pub(super) lobby: Option<LobbyView>,
    pub(super) bulletin: Option<Bulletin>,
    pub(super) next_course: Option<Arc<Course>>,
    pub(super) ballot: Arc<[Sketch]>,
    /// With when they came.
    pub(super) best_times: Option<(Timestamp, BestTimes)>,
    pub(super) chat: VecDeque<Remark>,
    /// What has been said with one press, oldest first.
    pub(super) emotes: VecDeque<Remark>,
}

impl LobbyNews {
    pub(super) fn note(&mut self, heard: Timestamp, name: String, words: String) {
        self.chat.push_back(Remark { name, words, heard });
        self.chat.drain(..self.chat.len().saturating_sub(REMARKS_KEPT));
    }

    pub(super) fn note_emote(&mut self, heard: Timestamp, name: String, emote: Emote) {
        self.emotes.retain(|older| older.name != name);
        self.emotes.push_back(Remark { name, words: emote.words().to_owned(), heard });
        self.emotes.drain(..self.emotes.len().saturating_sub(REMARKS_KEPT));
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
