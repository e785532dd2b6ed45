//! A client's whole dealings with one server, with no socket, clock or thread of its own.
//!
//! Bytes and the time go in through the `handle_*` methods, and [`Session::poll_output`] says what
//! to do. A session outlives its connections: when one fails it asks for another, and its seat's key
//! gets the same seat back.

mod arena;
mod clock;
mod connection;
mod ending;
mod event;
mod flight;
mod handshake;
mod lobby_news;
mod messages;
mod own_ship;
mod profile;
mod shot_watch;
mod terrain;
mod view;

use std::collections::VecDeque;
use std::sync::Arc;

use latehome_net::Timestamp;
use latehome_net::names;
use latehome_net::wire::{Bulletin, Command, Emote, LobbyView, ToServer, Welcome};
use latehome_shared::codec;
use latehome_shared::craft::Design;
use latehome_shared::flight::Input;
use latehome_shared::livery::Livery;
use latehome_shared::map::Course;

pub use arena::ArenaNews;
use connection::{FIRST_PATIENCE, LinkState};
pub use ending::Ending;
pub use event::Event;
pub use flight::Flight;
use lobby_news::LobbyNews;
pub use lobby_news::{LastReplay, Remark};
pub use own_ship::OwnShip;
pub use profile::{PilotMaker, Profile};
pub use terrain::SlowCourse;
pub use view::{FlightView, SessionView};

/// Something for the shell to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    /// Drop any connection, and make a new one. Report back with [`Session::handle_connected`] or
    /// [`Session::handle_disconnected`].
    Dial,
    /// Send this on the stream.
    Message(Vec<u8>),
    /// Send this as a datagram.
    Datagram(Vec<u8>),
    /// Tell whoever runs the client.
    Event(Event),
}

/// How the connection stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Health {
    /// It has never been in.
    Connecting,
    /// All is well.
    Good,
    /// The player's inputs are reaching the server after their ticks.
    Late,
    /// The server has gone quiet.
    Quiet,
    /// The connection has failed, and another is being tried.
    Reconnecting,
}

/// One client, as a state machine.
pub struct Session {
    profile: Profile,
    link: LinkState,
    /// When to stop trying to get in.
    give_up: Timestamp,
    /// Whether any connection has ever been made.
    was_answered: bool,
    last_timeout: Timestamp,
    ready: bool,
    welcome: Option<Welcome>,
    /// Views share it until it changes.
    news: Arc<LobbyNews>,
    /// The latest course that the shell built ahead of its message.
    built: Option<Arc<Course>>,
    asked_to_warm_up: bool,
    flight: Option<Flight>,
    outputs: VecDeque<Output>,
}

impl Session {
    /// A session that is about to dial.
    pub fn new(profile: Profile, now: Timestamp) -> Self {
        Self {
            ready: profile.always_ready,
            profile,
            link: LinkState::Resting { until: now },
            give_up: now + FIRST_PATIENCE,
            was_answered: false,
            last_timeout: now,
            welcome: None,
            news: Arc::default(),
            built: None,
            asked_to_warm_up: false,
            flight: None,
            outputs: VecDeque::new(),
        }
    }

    /// Who the client is.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The terms on which it last got in.
    pub fn welcome(&self) -> Option<&Welcome> {
        self.welcome.as_ref()
    }

    /// The lobby as it last heard.
    pub fn lobby(&self) -> Option<&LobbyView> {
        self.news.lobby.as_ref()
    }

    /// How things stand, if this is a tournament.
    pub fn bulletin(&self) -> Option<&Bulletin> {
        self.news.bulletin.as_ref()
    }

    /// The course of the next race.
    pub fn next_course(&self) -> Option<&Arc<Course>> {
        self.news.next_course.as_ref()
    }

    /// The latest chat, oldest first.
    pub fn chat(&self) -> &VecDeque<Remark> {
        &self.news.chat
    }

    /// Says something to the lobby.
    pub fn remark(&mut self, words: &str) {
        self.say(&ToServer::Chat(names::clean_remark(words)));
    }

    /// Says something to everyone with one press.
    pub fn emote(&mut self, emote: Emote) {
        self.say(&ToServer::Emote(emote));
    }

    /// Asks to go by another name in this lobby.
    pub fn rename(&mut self, name: &str) {
        self.profile.name = names::clean(name);
        self.say(&ToServer::Rename(self.profile.name.clone()));
    }

    /// Picks a course from the [ballot](SessionView::ballot).
    pub fn vote(&mut self, choice: u8) {
        self.say(&ToServer::Vote(choice));
    }

    /// Changes how the ship looks, from the next race on.
    pub fn dress(&mut self, livery: Livery) {
        self.profile.livery = Some(livery);
        self.say(&ToServer::Dress(livery));
    }

    /// Changes the ship that the pilot brings, from the next race on.
    pub fn bring(&mut self, design: Option<Design>) {
        self.profile.design.clone_from(&design);
        self.say(&ToServer::Craft(design));
    }

    /// Asks to fly freely until the next race. Asking again does nothing.
    pub fn warm_up(&mut self) {
        if !std::mem::replace(&mut self.asked_to_warm_up, true) {
            self.say(&ToServer::WarmUp);
        }
    }

    /// The race or warm-up under way, or the last race if it has ended.
    pub fn flight(&self) -> Option<&Flight> {
        self.flight.as_ref()
    }

    /// The replay of the race whose results came last.
    pub fn last_replay(&self) -> &LastReplay {
        &self.news.replay
    }

    /// Asks the server for it. Asking again does nothing.
    pub fn ask_for_replay(&mut self) {
        if self.news.replay == LastReplay::OnOffer {
            self.news_mut().replay = LastReplay::Awaited;
            self.say(&ToServer::WantReplay);
        }
    }

    /// Why the session is over, if it is. The shell should then hang up.
    pub fn ending(&self) -> Option<&Ending> {
        if let LinkState::Ended(ending) = &self.link { Some(ending) } else { None }
    }

    /// Whether the player has asked for the next race.
    pub fn is_ready(&self) -> bool {
        self.ready
    }

    /// Asks for the next race, or takes that back.
    pub fn set_ready(&mut self, ready: bool) {
        self.ready = ready;
        self.say(&ToServer::Ready(ready));
    }

    /// Runs the lobby. The server ignores anyone but the host.
    pub fn command(&mut self, command: Command) {
        self.say(&ToServer::Command(command));
    }

    /// Notes how the player's controls stand now.
    pub fn steer(&mut self, input: Input) {
        if let Some(flight) = &mut self.flight {
            flight.steer(input);
        }
    }

    /// Ends the session, unless it has already ended.
    pub fn end(&mut self, ending: Ending) {
        if self.ending().is_none() {
            self.link = LinkState::Ended(ending);
        }
    }

    /// The next thing for the shell to do. Drain these after every call that takes `&mut self`.
    pub fn poll_output(&mut self) -> Option<Output> {
        self.outputs.pop_front()
    }

    fn say(&mut self, message: &ToServer) {
        if let LinkState::Inside { .. } = self.link {
            self.send(message);
        }
    }

    fn send(&mut self, message: &ToServer) {
        self.outputs.push_back(Output::Message(codec::encode(message)));
    }
}
