//! A copy of what a session knows, so that a frame can be drawn without holding the session.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use latehome_net::Timestamp;
use latehome_net::wire::{
    BestTimes, Bulletin, Command, Emote, LobbyView, Occasion, Sketch, Welcome,
};
use latehome_shared::craft::Design;
use latehome_shared::flight::{Input, Rescue};
use latehome_shared::livery::Livery;
use latehome_shared::map::Course;
use latehome_shared::race::{Entrant, ShipId, Standing};
use latehome_shared::vector::Vec2;

use super::lobby_news::LobbyNews;
use super::{Ending, Flight, Health, LastReplay, Profile, Remark, Session};

/// A session as it stood at one moment. Its methods mean what [`Session`]'s of the same names do.
/// What is asked of it happens when it is given to [`Session::apply`].
pub struct SessionView {
    profile: Profile,
    welcome: Option<Welcome>,
    news: Arc<LobbyNews>,
    flight: Option<FlightView>,
    ending: Option<Ending>,
    health: Health,
    ready: bool,
    requests: Vec<Request>,
}

enum Request {
    Ready(bool),
    Remark(String),
    Emote(Emote),
    Rename(String),
    Vote(u8),
    Rescue(Rescue),
    Dress(Livery),
    Bring(Option<Design>),
    Command(Command),
    WarmUp,
    Replay,
}

impl Session {
    /// How things stand at `now`.
    pub fn view(&self, now: Timestamp) -> SessionView {
        SessionView {
            profile: self.profile.clone(),
            welcome: self.welcome.clone(),
            news: self.news.clone(),
            flight: self.flight().map(FlightView::of),
            ending: self.ending().cloned(),
            health: self.health(now),
            ready: self.ready,
            requests: Vec::new(),
        }
    }

    /// Does what was asked of `view`.
    pub fn apply(&mut self, view: SessionView) {
        for request in view.requests {
            match request {
                Request::Ready(ready) => self.set_ready(ready),
                Request::Remark(words) => self.remark(&words),
                Request::Emote(emote) => self.emote(emote),
                Request::Rename(name) => self.rename(&name),
                Request::Vote(choice) => self.vote(choice),
                Request::Rescue(rescue) => self.steer(Input::asking(rescue)),
                Request::Dress(livery) => self.dress(livery),
                Request::Bring(design) => self.bring(design),
                Request::Command(command) => self.command(command),
                Request::WarmUp => self.warm_up(),
                Request::Replay => self.ask_for_replay(),
            }
        }
    }
}

#[expect(missing_docs, reason = "each is documented on `Session`")]
impl SessionView {
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    pub fn welcome(&self) -> Option<&Welcome> {
        self.welcome.as_ref()
    }

    pub fn lobby(&self) -> Option<&LobbyView> {
        self.news.lobby.as_ref()
    }

    pub fn bulletin(&self) -> Option<&Bulletin> {
        self.news.bulletin.as_ref()
    }

    pub fn next_course(&self) -> Option<&Arc<Course>> {
        self.news.next_course.as_ref()
    }

    pub fn chat(&self) -> &VecDeque<Remark> {
        &self.news.chat
    }

    /// The latest emote of each pilot who has made one lately.
    pub fn emotes(&self) -> &VecDeque<Remark> {
        &self.news.emotes
    }

    /// The courses that pilots are voting between, if they are.
    pub fn ballot(&self) -> &[Sketch] {
        &self.news.ballot
    }

    /// How the latest time attack stands, and when that was heard.
    pub fn best_times(&self) -> Option<&(Timestamp, BestTimes)> {
        self.news.best_times.as_ref()
    }

    /// How the ship of the pilot called `name` looked in the latest race, or else looks now.
    pub fn livery_of(&self, name: &str) -> Option<Livery> {
        let raced = self.flight.iter().flat_map(|it| std::iter::zip(&it.entrants, &it.liveries));
        let timed = self.best_times().into_iter().flat_map(|(_, table)| &table.rows);
        let members = self.lobby().into_iter().flat_map(|lobby| &lobby.pilots);
        let mut all = (raced.map(|(entrant, &livery)| (&entrant.name, livery)))
            .chain(timed.map(|row| (&row.name, row.livery)))
            .chain(members.map(|member| (&member.name, member.livery)));
        all.find(|&(each, _)| each == name).map(|(_, livery)| livery)
    }

    pub fn flight(&self) -> Option<&FlightView> {
        self.flight.as_ref()
    }

    pub fn last_replay(&self) -> &LastReplay {
        &self.news.replay
    }

    pub fn ask_for_replay(&mut self) {
        self.requests.push(Request::Replay);
    }

    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    pub fn health(&self) -> Health {
        self.health
    }

    pub fn is_ready(&self) -> bool {
        self.ready
    }

    pub fn set_ready(&mut self, ready: bool) {
        self.ready = ready;
        self.requests.push(Request::Ready(ready));
    }

    pub fn remark(&mut self, words: &str) {
        self.requests.push(Request::Remark(words.to_owned()));
    }

    pub fn emote(&mut self, emote: Emote) {
        self.requests.push(Request::Emote(emote));
    }

    pub fn rename(&mut self, name: &str) {
        self.requests.push(Request::Rename(name.to_owned()));
    }

    pub fn vote(&mut self, choice: u8) {
        self.requests.push(Request::Vote(choice));
    }

    /// Asks for the pilot's ship to be put back, or taken out of the race.
    pub fn ask_for(&mut self, rescue: Rescue) {
        self.requests.push(Request::Rescue(rescue));
    }

    pub fn dress(&mut self, livery: Livery) {
        self.requests.push(Request::Dress(livery));
    }

    pub fn bring(&mut self, design: Option<Design>) {
        self.requests.push(Request::Bring(design));
    }

    pub fn command(&mut self, command: Command) {
        self.requests.push(Request::Command(command));
    }

    pub fn warm_up(&mut self) {
        self.requests.push(Request::WarmUp);
    }
}

/// What the screens show of a [`Flight`], apart from its scene.
pub struct FlightView {
    course: Arc<Course>,
    occasion: Occasion,
    entrants: Vec<Entrant>,
    liveries: Vec<Livery>,
    results: Option<Vec<Standing>>,
    last_known: Vec<Option<Vec2>>,
    ping: Option<Duration>,
    loss: Option<f64>,
}

#[expect(missing_docs, reason = "each is documented on `Flight`")]
impl FlightView {
    fn of(flight: &Flight) -> Self {
        let ships = ShipId::all().take(flight.entrants().len());
        Self {
            course: flight.course().clone(),
            occasion: flight.occasion(),
            entrants: flight.entrants().to_vec(),
            liveries: flight.liveries().to_vec(),
            results: flight.results().map(<[Standing]>::to_vec),
            last_known: ships.map(|id| flight.last_known(id)).collect(),
            ping: flight.ping(),
            loss: flight.own_ship().map(|_| flight.loss()),
        }
    }

    pub fn course(&self) -> &Arc<Course> {
        &self.course
    }

    pub fn occasion(&self) -> Occasion {
        self.occasion
    }

    pub fn entrants(&self) -> &[Entrant] {
        &self.entrants
    }

    pub fn results(&self) -> Option<&[Standing]> {
        self.results.as_deref()
    }

    pub fn last_known(&self, id: ShipId) -> Option<Vec2> {
        *self.last_known.get(id.index())?
    }

    pub fn ping(&self) -> Option<Duration> {
        self.ping
    }

    /// A spectator's isn't measured.
    pub fn loss(&self) -> Option<f64> {
        self.loss
    }
}
