//! A session with the server that served the page, over one WebSocket.
//!
//! It runs whenever the socket has news or a tick is due, and not only in frames. So inputs leave on
//! time on a slow device, and a tab in the background keeps its seat.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use latehome_net::web::{self, Frame, GOODBYE};
use latehome_net::wire::Farewell;
use latehome_shared::flight::Input;
use tracing::info;

use super::js::{self, Slice};
use super::{now, tab};
use crate::platform::{Address, Hosted, Origin};
use crate::session::{Ending, Output, Profile, Session, SessionEvent};

thread_local! {
    /// The page has one socket, and this is the session that it carries.
    static CURRENT: RefCell<Weak<RefCell<SocketSession>>> = RefCell::default();
}

/// A session and its socket. Dropping it says goodbye. Closing or reloading the page doesn't, so the server keeps the seat.
pub(crate) struct Connection {
    link: Rc<RefCell<SocketSession>>,
    address: Address,
}

struct SocketSession {
    session: Session,
    has_hung_up: bool,
}

impl Connection {
    pub(crate) fn join(profile: Profile, address: Address, _: Origin) -> Result<Self, String> {
        tab::remember(Some(&profile));
        let session = Session::new(profile.over_tcp(), now());
        let link = Rc::new(RefCell::new(SocketSession { session, has_hung_up: false }));
        if let Some(old) = CURRENT.replace(Rc::downgrade(&link)).upgrade() {
            old.borrow_mut().leave();
        }
        link.borrow_mut().run();
        Ok(Self { link, address })
    }

    pub(crate) fn rejoin(&mut self, profile: Profile) -> Result<Self, String> {
        Self::join(profile, self.address.clone(), Origin::Player)
    }

    pub(crate) fn with<T>(&self, act: impl FnOnce(&mut Session) -> T) -> T {
        let mut link = self.link.borrow_mut();
        let outcome = act(&mut link.session);
        link.send();
        outcome
    }

    pub(crate) fn address(&self) -> &Address {
        &self.address
    }

    pub(crate) fn hosted(&self) -> Option<&Hosted> {
        None
    }

    /// A browser can't check a server's key, so it never refuses one.
    pub(crate) fn accept_new_key(&self) {}
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.link.borrow_mut().leave();
        if CURRENT.with_borrow(|current| current.as_ptr() == Rc::as_ptr(&self.link)) {
            tab::remember(None);
        }
    }
}

pub(super) fn wake() {
    if let Some(link) = CURRENT.with_borrow(Weak::upgrade) {
        link.borrow_mut().run();
    }
}

impl SocketSession {
    /// Takes in what has come, flies the ticks that are due, and sends what comes of that.
    fn run(&mut self) {
        while let Some(bytes) = js::socket_receive().bytes() {
            match Frame::from_bytes(&bytes) {
                Some(Frame::Hello { nonce, fingerprint }) => {
                    let seat = tab::seat_key(self.session.profile(), fingerprint);
                    self.session.handle_connected(now(), web::binding(nonce), &seat);
                }
                Some(Frame::Message(bytes)) => self.session.handle_message(now(), bytes),
                Some(Frame::Datagram(bytes)) => self.session.handle_datagram(now(), bytes),
                None => self.session.end(Ending::Nonsense),
            }
        }
        if js::socket_take_failure() {
            self.session.handle_disconnected(now(), None);
        }
        // A hidden page has no frames in which to notice that the controls were let go.
        if js::window_is_hidden() {
            self.session.steer(Input::COAST);
        }
        self.session.handle_timeout(now());
        self.send();
    }

    fn send(&mut self) {
        if self.has_hung_up {
            return;
        }
        let send = |frame: Frame<'_>| {
            js::socket_send(&Slice::of(&frame.to_bytes()), matches!(frame, Frame::Datagram(_)));
        };
        while let Some(output) = self.session.poll_output() {
            match output {
                // A tab that was asleep never heard the server say that a newer tab had its seat.
                Output::Dial if self.session.welcome().is_some() && tab::has_lost_seat() => {
                    self.session.end(Ending::Farewell(Farewell::Replaced));
                }
                Output::Dial => js::socket_open(),
                Output::Message(bytes) => send(Frame::Message(&bytes)),
                Output::Datagram(bytes) => send(Frame::Datagram(&bytes)),
                Output::Event(SessionEvent::Welcomed(welcome)) => {
                    tab::take_seat(self.session.profile());
                    info!("Joined {} as {}", welcome.server, welcome.name);
                }
                Output::Event(SessionEvent::Reconnecting) => info!("Reconnecting"),
                Output::Event(SessionEvent::Results(course, ..)) => {
                    info!("Raced {}", course.map().name)
                }
            }
        }
        if let Some(ending) = self.session.ending() {
            info!("Disconnected: {ending}");
            js::socket_close(GOODBYE);
            self.has_hung_up = true;
        } else {
            js::wake_after(self.session.poll_timeout().since(now()).as_secs_f64());
        }
    }

    fn leave(&mut self) {
        self.session.end(Ending::Left);
        self.send();
    }
}
