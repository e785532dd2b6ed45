//! Getting in, staying in, and dialling again when the connection fails.

use std::sync::Arc;
use std::time::Duration;

use latehome_net::Timestamp;
use latehome_net::join_code::JoinCode;
use latehome_net::password::Binding;
use latehome_net::seat::SeatKey;
use latehome_net::wire::{Down, Farewell, Greeting, Join, ToServer, Up, Welcome};
use latehome_shared::codec;
use latehome_shared::map::Course;
use latehome_shared::names;

use super::handshake::{Handshake, Progress};
use super::{Ending, Flight, Health, LastReplay, Output, Profile, Session, SessionEvent};

/// A silence this long is shown, and one this long is met with a new connection.
const QUIET: Duration = Duration::from_millis(1200);
const LOST: Duration = Duration::from_secs(3);
/// How long one attempt to get in may take, and the pause after one that fails.
const ATTEMPT: Duration = Duration::from_secs(4);
const BETWEEN_ATTEMPTS: Duration = Duration::from_millis(300);
/// How long to keep trying a server that has never answered: three attempts, for a bad link.
pub(super) const FIRST_PATIENCE: Duration = Duration::from_secs(13);
/// How long to keep trying once the server has answered, though the client isn't in yet.
const ANSWERED_PATIENCE: Duration = Duration::from_secs(30);

const PULSE_EVERY: Duration = Duration::from_millis(500);
/// The longest that [`Session::poll_timeout`] ever asks to sleep.
const LONGEST_SLEEP: Duration = Duration::from_millis(100);

pub(super) enum LinkState {
    Resting { until: Timestamp },
    Dialling { until: Timestamp },
    Handshaking { until: Timestamp, handshake: Handshake },
    Inside { heard: Timestamp, next_pulse: Timestamp },
    Ended,
}

impl Session {
    /// How the connection stands.
    pub fn health(&self, now: Timestamp) -> Health {
        match self.link {
            LinkState::Inside { heard, .. } if now > heard + QUIET => Health::Quiet,
            LinkState::Inside { .. } if self.flight().is_some_and(|flight| flight.is_late(now)) => {
                Health::Late
            }
            LinkState::Inside { .. } => Health::Good,
            _ if self.welcome().is_some() => Health::Reconnecting,
            _ => Health::Connecting,
        }
    }

    /// When to call [`Session::handle_timeout`] next.
    pub fn poll_timeout(&self) -> Timestamp {
        let due = match self.link {
            LinkState::Resting { until } => Some(until),
            _ => self.flight().and_then(Flight::next_tick_due),
        };
        let latest = self.last_timeout + LONGEST_SLEEP;
        due.map_or(latest, |due| due.min(latest))
    }

    /// A connection has been made to a server whose key is trusted.
    pub fn handle_connected(&mut self, now: Timestamp, binding: Binding, seat: &SeatKey) {
        if let LinkState::Dialling { .. } = self.link {
            if !std::mem::replace(&mut self.was_answered, true) {
                self.give_up = self.give_up.max(now + ANSWERED_PATIENCE);
            }
            let Profile { name, role, password, code, autopilot, .. } = self.profile.clone();
            let (ticket, automatic) = (code.map(JoinCode::ticket), autopilot.is_some());
            self.outputs.push_back(Output::Message(Greeting::ours().to_bytes()));
            let seat = seat.claim(&binding);
            self.send(&ToServer::Join(Join { name, role, seat, ticket, automatic }));
            self.link = LinkState::Handshaking {
                until: now + ATTEMPT,
                handshake: Handshake::new(password, code, binding),
            };
        }
    }

    /// The connection, or the attempt at one, has ended. The server may have said why.
    pub fn handle_disconnected(&mut self, now: Timestamp, farewell: Option<Farewell>) {
        match (farewell, &self.link) {
            (_, LinkState::Ended | LinkState::Resting { .. }) => {}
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
        match &mut self.link {
            LinkState::Handshaking { handshake, .. } => match handshake.hear(bytes) {
                Ok(Progress::Waiting) => {}
                Ok(Progress::Say(message)) => self.send(&message),
                Ok(Progress::Refused(farewell)) => self.handle_disconnected(now, Some(farewell)),
                Ok(Progress::SignUpAt(url)) => self.news_mut().sign_up = Some(url),
                Ok(Progress::In(welcome)) => self.enter(now, welcome),
                Err(ending) => self.end(ending),
            },
            LinkState::Inside { heard, .. } => {
                *heard = now;
                if codec::decode(bytes).ok().and_then(|message| self.hear(now, message)).is_none() {
                    self.end(Ending::Nonsense);
                }
            }
            _ => {}
        }
    }

    /// The shell has built a [`super::SlowCourse`], whose message comes next.
    pub fn handle_course(&mut self, course: Arc<Course>) {
        self.built = Some(course);
    }

    /// A datagram has come.
    pub fn handle_datagram(&mut self, now: Timestamp, bytes: &[u8]) {
        let (LinkState::Inside { heard, .. }, Ok(datagram)) =
            (&mut self.link, codec::decode(bytes))
        else {
            return;
        };
        *heard = now;
        if let (Down::Snapshot(snapshot), Some(flight)) = (datagram, &mut self.flight) {
            flight.handle_snapshot(now, &snapshot, &mut self.margin);
        }
    }

    /// Flies the ticks that are due, and acts on any timer that has run out. It is safe to call early.
    pub fn handle_timeout(&mut self, now: Timestamp) {
        let overslept = now > std::mem::replace(&mut self.last_timeout, now) + QUIET;
        let is_assisted = self.is_assisted();
        let inputs =
            self.flight.as_mut().and_then(|it| it.advance(now, is_assisted, &mut self.margin));
        if let Some(why) = self.flight.as_mut().and_then(Flight::take_new_fault) {
            self.say(&ToServer::Retired(why));
        }
        match &mut self.link {
            // The silence may have been the client's own.
            LinkState::Inside { heard, .. } if overslept => *heard = now,
            LinkState::Inside { heard, .. } if now > *heard + LOST => self.try_again(now),
            LinkState::Inside { next_pulse, .. } => {
                if let Some(datagram) =
                    inputs.map(Up::Inputs).or((now >= *next_pulse).then_some(Up::Pulse))
                {
                    *next_pulse = now + PULSE_EVERY;
                    self.outputs.push_back(Output::Datagram(codec::encode(&datagram)));
                }
            }
            LinkState::Resting { .. } | LinkState::Dialling { .. } if now >= self.give_up => {
                self.end(if self.welcome().is_some() { Ending::Lost } else { Ending::Unreachable });
            }
            LinkState::Resting { until } if now >= *until => {
                self.link = LinkState::Dialling { until: now + ATTEMPT };
                self.outputs.push_back(Output::Dial);
            }
            LinkState::Dialling { until } | LinkState::Handshaking { until, .. }
                if now >= *until =>
            {
                self.try_again(now)
            }
            _ => {}
        }
    }

    fn try_again(&mut self, now: Timestamp) {
        let was_inside = matches!(self.link, LinkState::Inside { .. });
        if was_inside {
            self.give_up = now + self.profile.patience;
            self.outputs.push_back(Output::Event(SessionEvent::Reconnecting));
        }
        self.link =
            LinkState::Resting { until: if was_inside { now } else { now + BETWEEN_ATTEMPTS } };
    }

    fn enter(&mut self, now: Timestamp, mut welcome: Welcome) {
        (welcome.name, welcome.server) =
            (names::printable(&welcome.name), names::printable(&welcome.server));
        welcome.web = welcome.web.as_deref().map(names::printable);
        self.link = LinkState::Inside { heard: now, next_pulse: now };
        // If the race is still on, its briefing follows.
        self.set_flight(None);
        self.next_ship = None;
        self.asked_to_warm_up = false;
        self.awaits_lobby = true;
        let news = self.news_mut();
        (news.replay, news.show, news.recap) = (LastReplay::Unavailable, None, None);
        if self.wants_assist {
            self.say(&ToServer::Assist(true));
        }
        if let Some(livery) = self.profile.livery {
            self.dress(livery);
        }
        self.bring(self.profile.design.clone());
        self.outputs.push_back(Output::Event(SessionEvent::Welcomed(welcome.clone())));
        self.news_mut().welcome = Some(welcome);
        if self.news.is_ready {
            self.set_ready(true);
        }
    }
}
