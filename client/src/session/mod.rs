//! A client's whole dealings with one server, with no socket, clock or thread of its own.
//!
//! Bytes and the time go in through the `handle_*` methods, and [`Session::poll_output`] says what
//! to do. A session outlives its connections: when one fails it asks for another, and its token
//! gets the same seat back.

mod clock;
mod ending;
mod event;
mod flight;
mod handshake;
mod lobby_news;
mod own_ship;
mod profile;
mod terrain;
mod view;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use latehome_formats::map::Check;
use latehome_net::Timestamp;
use latehome_net::join_code::JoinCode;
use latehome_net::names;
use latehome_net::password::Binding;
use latehome_net::wire::{
    Briefing, Bulletin, Command, Down, Emote, Farewell, Greeting, Join, LobbyView, Occasion,
    ToClient, ToServer, Token, Up, Welcome,
};
use latehome_shared::codec;
use latehome_shared::craft::Design;
use latehome_shared::flight::Input;
use latehome_shared::livery::Livery;
use latehome_shared::map::{Course, Map};

pub use ending::Ending;
pub use event::Event;
pub use flight::Flight;
use handshake::{Handshake, Progress};
use lobby_news::LobbyNews;
pub use lobby_news::Remark;
pub use own_ship::OwnShip;
pub use profile::{PilotMaker, Profile};
pub use terrain::SlowCourse;
pub use view::{FlightView, SessionView};

/// A silence this long is shown, and one this long is met with a new connection.
const QUIET: Duration = Duration::from_millis(1200);
const LOST: Duration = Duration::from_secs(3);
/// How long one attempt to get in may take, and the pause after one that fails.
const ATTEMPT: Duration = Duration::from_secs(4);
const BETWEEN_ATTEMPTS: Duration = Duration::from_millis(300);
/// How long to keep trying a server that has never answered: three attempts, for a bad link.
const FIRST_PATIENCE: Duration = Duration::from_secs(13);
/// The same once it has answered, though the client isn't in yet.
const ANSWERED_PATIENCE: Duration = Duration::from_secs(30);

const PULSE_EVERY: Duration = Duration::from_millis(500);
/// The longest that [`Session::poll_timeout`] ever asks to sleep.
const LONGEST_SLEEP: Duration = Duration::from_millis(100);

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

enum Stage {
    Resting { until: Timestamp },
    Dialling { until: Timestamp },
    Knocking { until: Timestamp, handshake: Handshake },
    Inside { heard: Timestamp, next_pulse: Timestamp },
    Ended(Ending),
}

/// One client, as a state machine.
pub struct Session {
    profile: Profile,
    stage: Stage,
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
            stage: Stage::Resting { until: now },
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
        self.say(&ToServer::Rename(names::clean(name)));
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

    /// Why the session is over, if it is. The shell should then hang up.
    pub fn ending(&self) -> Option<&Ending> {
        if let Stage::Ended(ending) = &self.stage { Some(ending) } else { None }
    }

    /// Whether the player has asked for the next race.
    pub fn is_ready(&self) -> bool {
        self.ready
    }

    /// How the connection stands.
    pub fn health(&self, now: Timestamp) -> Health {
        match self.stage {
            Stage::Inside { heard, .. } if now > heard + QUIET => Health::Quiet,
            Stage::Inside { .. } if self.flight().is_some_and(|flight| flight.is_late(now)) => {
                Health::Late
            }
            Stage::Inside { .. } => Health::Good,
            _ if self.welcome.is_some() => Health::Reconnecting,
            _ => Health::Connecting,
        }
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
            self.stage = Stage::Ended(ending);
        }
    }

    /// The next thing for the shell to do. Drain these after every call that takes `&mut self`.
    pub fn poll_output(&mut self) -> Option<Output> {
        self.outputs.pop_front()
    }

    /// When to call [`Session::handle_timeout`] next.
    pub fn poll_timeout(&self) -> Timestamp {
        let due = match self.stage {
            Stage::Resting { until } => Some(until),
            _ => self.flight().and_then(Flight::next_tick_due),
        };
        let latest = self.last_timeout + LONGEST_SLEEP;
        due.map_or(latest, |due| due.min(latest))
    }

    /// A connection has been made to a server whose key is trusted.
    pub fn handle_connected(&mut self, now: Timestamp, binding: Binding, token: Token) {
        if let Stage::Dialling { .. } = self.stage {
            if !std::mem::replace(&mut self.was_answered, true) {
                self.give_up = self.give_up.max(now + ANSWERED_PATIENCE);
            }
            let Profile { name, role, password, code, autopilot, .. } = self.profile.clone();
            let (ticket, automatic) = (code.map(JoinCode::ticket), autopilot.is_some());
            self.outputs.push_back(Output::Message(Greeting::ours().to_bytes()));
            self.send(&ToServer::Join(Join { name, role, token, ticket, automatic }));
            self.stage = Stage::Knocking {
                until: now + ATTEMPT,
                handshake: Handshake::new(password, code, binding),
            };
        }
    }

    /// The connection, or the attempt at one, has ended. The server may have said why.
    pub fn handle_disconnected(&mut self, now: Timestamp, farewell: Option<Farewell>) {
        match (farewell, &self.stage) {
            (_, Stage::Ended(_) | Stage::Resting { .. }) => {}
            (None | Some(Farewell::Silent), _) => self.try_again(now),
            (Some(Farewell::Busy), _) => {
                self.give_up = self.give_up.max(now + FIRST_PATIENCE);
                self.try_again(now);
            }
            (Some(farewell), _) => self.end(Ending::Farewell(farewell)),
        }
    }

    /// A message has come on the stream.
    pub fn handle_message(&mut self, now: Timestamp, bytes: &[u8]) {
        match &mut self.stage {
            Stage::Knocking { handshake, .. } => match handshake.hear(bytes) {
                Ok(Progress::Waiting) => {}
                Ok(Progress::Say(message)) => self.send(&message),
                Ok(Progress::Refused(farewell)) => self.handle_disconnected(now, Some(farewell)),
                Ok(Progress::In(welcome)) => self.enter(now, welcome),
                Err(ending) => self.end(ending),
            },
            Stage::Inside { heard, .. } => {
                *heard = now;
                if codec::decode(bytes).ok().and_then(|message| self.hear(now, message)).is_none() {
                    self.end(Ending::Nonsense);
                }
            }
            _ => {}
        }
    }

    /// The shell has built a [`SlowCourse`], whose message comes next.
    pub fn handle_course(&mut self, course: Arc<Course>) {
        self.built = Some(course);
    }

    /// A datagram has come.
    pub fn handle_datagram(&mut self, now: Timestamp, bytes: &[u8]) {
        let (Stage::Inside { heard, .. }, Ok(datagram)) = (&mut self.stage, codec::decode(bytes))
        else {
            return;
        };
        *heard = now;
        if let (Down::Snapshot(snapshot), Some(flight)) = (datagram, &mut self.flight) {
            flight.handle_snapshot(now, &snapshot);
        }
    }

    /// Flies the ticks that are due, and acts on any timer that has run out. It is safe to call early.
    pub fn handle_timeout(&mut self, now: Timestamp) {
        let overslept = now > std::mem::replace(&mut self.last_timeout, now) + QUIET;
        let inputs = self.flight.as_mut().and_then(|flight| flight.advance(now));
        if let Some(why) = self.flight.as_mut().and_then(Flight::take_new_fault) {
            self.say(&ToServer::Retired(why));
        }
        match &mut self.stage {
            // The silence may have been the client's own.
            Stage::Inside { heard, .. } if overslept => *heard = now,
            Stage::Inside { heard, .. } if now > *heard + LOST => self.try_again(now),
            Stage::Inside { next_pulse, .. } => {
                if let Some(datagram) =
                    inputs.map(Up::Inputs).or((now >= *next_pulse).then_some(Up::Pulse))
                {
                    *next_pulse = now + PULSE_EVERY;
                    self.outputs.push_back(Output::Datagram(codec::encode(&datagram)));
                }
            }
            Stage::Resting { .. } | Stage::Dialling { .. } if now >= self.give_up => {
                self.end(if self.welcome.is_some() { Ending::Lost } else { Ending::Unreachable });
            }
            Stage::Resting { until } if now >= *until => {
                self.stage = Stage::Dialling { until: now + ATTEMPT };
                self.outputs.push_back(Output::Dial);
            }
            Stage::Dialling { until } | Stage::Knocking { until, .. } if now >= *until => {
                self.try_again(now)
            }
            _ => {}
        }
    }

    fn try_again(&mut self, now: Timestamp) {
        let was_inside = matches!(self.stage, Stage::Inside { .. });
        if was_inside {
            self.give_up = now + self.profile.patience;
            self.outputs.push_back(Output::Event(Event::Reconnecting));
        }
        self.stage =
            Stage::Resting { until: if was_inside { now } else { now + BETWEEN_ATTEMPTS } };
    }

    fn enter(&mut self, now: Timestamp, mut welcome: Welcome) {
        (welcome.name, welcome.server) =
            (names::printable(&welcome.name), names::printable(&welcome.server));
        welcome.web = welcome.web.as_deref().map(names::printable);
        self.stage = Stage::Inside { heard: now, next_pulse: now };
        // If the race is still on, its briefing follows.
        (self.flight, self.asked_to_warm_up) = (None, false);
        if let Some(livery) = self.profile.livery {
            self.dress(livery);
        }
        self.bring(self.profile.design.clone());
        self.outputs.push_back(Output::Event(Event::Welcomed(welcome.clone())));
        self.welcome = Some(welcome);
        if self.ready {
            self.set_ready(true);
        }
    }

    /// Takes in a message, or gives `None` if no real server would have sent it.
    fn hear(&mut self, now: Timestamp, message: ToClient) -> Option<()> {
        match message {
            ToClient::Lobby(lobby) => self.news_mut().lobby = Some(*lobby),
            ToClient::Bulletin(bulletin) => self.news_mut().post(now, bulletin),
            ToClient::NextCourse(map) => {
                self.news_mut().next_course = Some(self.course_for(*map, Course::for_racing)?)
            }
            ToClient::Chat(name, words) => self.news_mut().note(now, name, words),
            ToClient::Emote(name, emote) => self.news_mut().note_emote(now, name, emote),
            ToClient::Ballot(sketches) => self.news_mut().ballot = sketches.into(),
            ToClient::BestTimes(times) => self.news_mut().best_times = Some((now, times)),
            ToClient::Renamed(name) => self.welcome.as_mut()?.name = names::printable(&name),
            ToClient::Abandoned => {
                (self.flight, self.asked_to_warm_up) = (None, false);
                self.news_mut().note(now, String::new(), "That race was called off".to_owned());
            }
            ToClient::WebAddress(url) => self.welcome.as_mut()?.web = Some(names::printable(&url)),
            ToClient::Race(briefing) => self.begin(now, *briefing)?,
            ToClient::Arrived(arrivals, cutoff) => {
                self.flight.as_mut()?.handle_arrivals(&arrivals, cutoff)
            }
            ToClient::Results(mut results, mut faults) => {
                faults.values_mut().for_each(|why| *why = names::printable(why));
                results.iter_mut().for_each(|line| line.name = names::printable(&line.name));
                self.asked_to_warm_up = false;
                // Someone who came in as the race ended was never briefed on it.
                if let Some(flight) = &mut self.flight {
                    let course = flight.course().clone();
                    self.outputs.push_back(Output::Event(Event::Results(
                        course,
                        results.clone(),
                        faults,
                    )));
                    flight.finish(results);
                }
            }
            ToClient::Farewell(farewell) => self.handle_disconnected(now, Some(farewell)),
            ToClient::Challenge(_) | ToClient::CodeChallenge(_) | ToClient::Welcome(_) => {
                return None;
            }
        }
        Some(())
    }

    /// A course of its own for `map`. Terrain is slow to work out, so one that is in hand is copied.
    fn course_for(&mut self, map: Map, check: Check) -> Option<Arc<Course>> {
        let known = [self.built.as_ref(), self.next_course(), self.flight().map(Flight::course)];
        let same = known
            .into_iter()
            .flatten()
            .find(|course| course.ground().is_some() && *course.map() == map);
        let course = same.map_or_else(|| check(map), |course| Ok(Course::clone(course)));
        course.map(Arc::new).map_err(|error| self.end(terrain::refusal_of(&error))).ok()
    }

    fn begin(&mut self, now: Timestamp, briefing: Briefing) -> Option<()> {
        let check = terrain::check_for(briefing.occasion);
        let course = self.course_for(briefing.map.clone(), check)?;
        let course = Arc::new(Arc::unwrap_or_clone(course).for_mode(briefing.mode));
        let flight = Flight::new(now, course, briefing, &self.profile)?;
        if flight.own_ship().is_some() && flight.occasion() != Occasion::WarmUp {
            self.set_ready(self.profile.always_ready);
        }
        self.flight = Some(flight);
        Some(())
    }

    fn news_mut(&mut self) -> &mut LobbyNews {
        Arc::make_mut(&mut self.news)
    }

    fn say(&mut self, message: &ToServer) {
        if let Stage::Inside { .. } = self.stage {
            self.send(message);
        }
    }

    fn send(&mut self, message: &ToServer) {
        self.outputs.push_back(Output::Message(codec::encode(message)));
    }
}
