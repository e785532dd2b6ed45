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
mod margin;
mod messages;
mod news;
mod own_ship;
mod profile;
mod shot_watch;
mod terrain;

use std::collections::VecDeque;
use std::sync::Arc;

use latehome_net::Timestamp;
use latehome_net::wire::{Command, Emote, LobbyView, Occasion, Role, ShowPhase, ToServer, Welcome};
use latehome_shared::codec;
use latehome_shared::craft::Design;
use latehome_shared::flight::{Input, ShipId};
use latehome_shared::livery::Livery;
use latehome_shared::map::Course;
use latehome_shared::names;

pub use arena::ArenaNews;
use connection::{FIRST_PATIENCE, LinkState};
pub use ending::Ending;
pub use event::{PilotNotes, SessionEvent};
pub use flight::Flight;
use margin::Margin;
pub use news::{LastReplay, News, RaceResults, Remark, Showing};
pub use own_ship::OwnShip;
pub use profile::{PilotMaker, Profile};
pub use terrain::SlowCourse;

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
    Event(SessionEvent),
}

/// How the connection stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Health {
    /// The client has never been in.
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
    news: Arc<News>,
    /// The latest course that the shell built ahead of its message.
    built: Option<Arc<Course>>,
    /// The client's ship in the race whose briefing comes next.
    next_ship: Option<ShipId>,
    asked_to_warm_up: bool,
    wants_assist: bool,
    /// Whether the lobby has yet to be heard of on this connection.
    awaits_lobby: bool,
    flight: Option<Flight>,
    margin: Margin,
    outputs: VecDeque<Output>,
}

impl Session {
    /// A session that is about to dial.
    pub fn new(profile: Profile, now: Timestamp) -> Self {
        let (is_spectator, is_ready) = (profile.role == Role::Spectator, profile.always_ready);
        Self {
            wants_assist: profile.wants_assist,
            margin: Margin::new(&profile),
            profile,
            link: LinkState::Resting { until: now },
            give_up: now + FIRST_PATIENCE,
            was_answered: false,
            last_timeout: now,
            news: Arc::new(News { is_spectator, is_ready, ..News::default() }),
            built: None,
            next_ship: None,
            asked_to_warm_up: false,
            awaits_lobby: true,
            flight: None,
            outputs: VecDeque::new(),
        }
    }

    /// Who the client is.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// What the session knows, apart from the race under way. A clone of it doesn't change.
    pub fn news(&self) -> &Arc<News> {
        &self.news
    }

    /// The terms on which the client last got in.
    pub fn welcome(&self) -> Option<&Welcome> {
        self.news.welcome.as_ref()
    }

    /// The lobby as it was last heard of.
    pub fn lobby(&self) -> Option<&LobbyView> {
        self.news.lobby.as_ref()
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

    /// Picks a course from the [ballot](News::ballot). In the show's vote, that also asks for the race.
    pub fn vote(&mut self, choice: u8) {
        self.say(&ToServer::Vote(choice));
        let is_in_show = self.news.show.is_some_and(|show| show.phase == ShowPhase::Vote);
        if is_in_show && !self.news.is_ready && !self.news.is_spectator {
            self.set_ready(true);
        }
    }

    /// Notes whether the player wants steering help, and tells the server of any change.
    pub fn set_assisted(&mut self, is_wanted: bool) {
        if std::mem::replace(&mut self.wants_assist, is_wanted) != is_wanted {
            self.say(&ToServer::Assist(is_wanted));
        }
    }

    /// Whether the player wants steering help, and may have it.
    pub fn is_assisted(&self) -> bool {
        self.wants_assist && !self.news.forbids_assist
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

    /// Asks to fly freely until the pilot's own race of a tournament, rather than watch the others'.
    pub fn practise(&mut self) {
        self.say(&ToServer::WarmUp);
    }

    /// Leaves a tournament's warm-up.
    pub fn stop_practising(&mut self) {
        if self.flight().is_some_and(|flight| flight.occasion() == Occasion::WarmUp) {
            self.set_flight(None);
            self.say(&ToServer::EndWarmUp);
        }
    }

    /// The race or warm-up under way, or the last race if it has ended.
    pub fn flight(&self) -> Option<&Flight> {
        self.flight.as_ref()
    }

    /// Asks the server for [the last replay](News::replay). Asking again does nothing.
    pub fn ask_for_replay(&mut self) {
        if self.news.replay == LastReplay::OnOffer {
            self.news_mut().replay = LastReplay::Awaited;
            self.say(&ToServer::WantReplay);
        }
    }

    /// Why the session is over, if it is. The shell should then hang up.
    pub fn ending(&self) -> Option<&Ending> {
        self.news.ending.as_ref()
    }

    /// Asks for the next race, or takes that back.
    pub fn set_ready(&mut self, ready: bool) {
        self.news_mut().is_ready = ready;
        self.say(&ToServer::Ready(ready));
    }

    /// Runs the lobby. The server ignores anyone but the host.
    pub fn command(&mut self, command: Command) {
        self.say(&ToServer::Command(command));
    }

    /// Notes how the player's controls stand now.
    pub fn steer(&mut self, input: Input) {
        if let Some(flight) = &mut self.flight {
            let is_ghost = flight.own_ship().is_some_and(|own| flight.fleet().is_ghost(own.id()));
            flight.steer(if is_ghost { input.with_trigger(None) } else { input });
        }
    }

    /// Ends the session, unless it has already ended.
    pub fn end(&mut self, ending: Ending) {
        if self.ending().is_none() {
            self.link = LinkState::Ended;
            self.news_mut().ending = Some(ending);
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
