//! What a session knows that isn't about a race under way.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use latehome_net::Timestamp;
use latehome_net::wire::{
    BestTimes, Bulletin, Emote, LobbyView, Recap, ShowPhase, Sketch, WarmUpPilot, Welcome,
};
use latehome_shared::livery::Livery;
use latehome_shared::map::Course;
use latehome_shared::outcome::Standing;

use super::Ending;

const REMARKS_KEPT: usize = 60;
const EMOTES_KEPT: usize = 16;

/// A line of chat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// Who said it. The game's own remarks have no name.
    pub name: String,
    /// What they said.
    pub words: String,
    /// When the remark came.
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
    /// The server has been asked for it.
    Awaited,
    /// The replay's file, which has yet to be read.
    Here(Arc<[u8]>),
}

/// How a race ended.
#[derive(Clone, Debug)]
pub struct RaceResults {
    /// Where it was flown.
    pub course: Arc<Course>,
    /// Who came where, best first.
    pub standings: Vec<Standing>,
}

/// The phase of a party's show that is on, by the client's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Showing {
    /// What is being shown.
    pub phase: ShowPhase,
    /// When the phase began.
    pub began: Timestamp,
    /// When its length is up. The podium and the next course stay after that.
    pub ends: Timestamp,
}

/// All that the screens show of a session, apart from the race under way. A session shares its news
/// until something changes, so a frame can be drawn from it without keeping the network waiting.
#[derive(Clone, Default)]
pub struct News {
    /// Whether the client has come only to watch.
    pub is_spectator: bool,
    /// The terms on which the client last got in.
    pub welcome: Option<Welcome>,
    /// Why the session is over, if it is.
    pub ending: Option<Ending>,
    /// Whether the player has asked for the next race.
    pub is_ready: bool,
    /// The lobby as it was last heard of.
    pub lobby: Option<LobbyView>,
    /// How things stand, if this is a tournament.
    pub bulletin: Option<Bulletin>,
    /// Who has the ships of a tournament's warm-up.
    pub warm_up_pilots: Vec<WarmUpPilot>,
    /// Where the player can sign up, if a tournament that wants a join code has said so.
    pub sign_up: Option<String>,
    /// The course of the next race.
    pub next_course: Option<Arc<Course>>,
    /// The courses that pilots are voting between, if they are.
    pub ballot: Arc<[Sketch]>,
    /// When the latest time attack's table was heard, and the table.
    pub best_times: Option<(Timestamp, BestTimes)>,
    /// The latest chat, oldest first.
    pub chat: VecDeque<Remark>,
    /// The latest emote of each pilot who has made one lately, oldest first.
    pub emotes: VecDeque<Remark>,
    /// The results of the last race, until another race or a warm-up begins.
    pub results: Option<RaceResults>,
    /// The replay of the race whose results came last.
    pub replay: LastReplay,
    /// What a party's screens are showing, between one race and the next.
    pub show: Option<Showing>,
    /// A party's last race, until its next begins.
    pub recap: Option<Recap>,
    /// Whether steering help is forbidden in the race under way, or else in the next.
    pub forbids_assist: bool,
    /// Who had steering help in the race whose results came last.
    pub(super) assisted: BTreeSet<String>,
    /// The name and the livery of each entrant of the latest race.
    pub(super) raced: Vec<(String, Livery)>,
}

impl News {
    /// How many go out of the race under way, in a party's knockout or a tournament's.
    pub fn going_out(&self) -> usize {
        let in_party = self.lobby.as_ref().map(|lobby| lobby.going_out);
        in_party.or(self.bulletin.as_ref().map(|bulletin| bulletin.going_out)).unwrap_or(0).into()
    }

    /// How the ship of the pilot called `name` looked in the latest race, or else looks now.
    pub fn livery_of(&self, name: &str) -> Option<Livery> {
        let timed = self.best_times.iter().flat_map(|(_, table)| &table.rows);
        let members = self.lobby.iter().flat_map(|lobby| &lobby.pilots);
        let recapped = self.recap.iter().flat_map(|recap| &recap.lines);
        let listed = self.lobby.iter().flat_map(|lobby| &lobby.table);
        let mut all = (self.raced.iter().map(|(name, livery)| (name, *livery)))
            .chain(timed.map(|row| (&row.name, row.livery)))
            .chain(members.map(|member| (&member.name, member.livery)))
            .chain(recapped.map(|line| (&line.standing.name, line.livery)))
            .chain(listed.map(|line| (&line.name, line.livery)));
        all.find(|&(each, _)| each == name).map(|(_, livery)| livery)
    }

    /// Whether the pilot called `name` had steering help in the race whose results came last.
    pub fn was_assisted(&self, name: &str) -> bool {
        self.assisted.contains(name)
    }

    /// Whether the client has been let in as the game's host.
    pub fn is_host(&self) -> bool {
        self.welcome.as_ref().is_some_and(|welcome| welcome.host)
    }

    pub(super) fn note(&mut self, heard: Timestamp, name: String, words: String) {
        self.chat.push_back(Remark { name, words, heard });
        self.chat.drain(..self.chat.len().saturating_sub(REMARKS_KEPT));
    }

    pub(super) fn note_emote(&mut self, heard: Timestamp, name: String, emote: Emote) {
        self.emotes.retain(|older| older.name != name);
        self.emotes.push_back(Remark { name, words: emote.words().to_owned(), heard });
        self.emotes.drain(..self.emotes.len().saturating_sub(EMOTES_KEPT));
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
