//! What travels on the reliable stream.

use std::collections::{BTreeMap, BTreeSet};

use bincode::{Decode, Encode};
use latehome_shared::arena::{Event, Tally};
use latehome_shared::craft::Design;
use latehome_shared::fleet::{Entrant, Lineup};
use latehome_shared::flight::ShipId;
use latehome_shared::livery::Livery;
use latehome_shared::map::Map;
use latehome_shared::mode::Mode;
use latehome_shared::outcome::{Outcome, Standing};
use latehome_shared::time::{Millis, Tick};

use super::{Command, Emote, LobbyView, Recap, ShowClock, Sketch};
use crate::seat::SeatClaim;

/// One side's half of a SPAKE2 exchange.
pub type PakeMessage = [u8; 33];

/// Shows that its sender reached the same SPAKE2 key, on this very connection.
pub type Proof = [u8; 32];

/// Tells one race on a server from the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub struct RaceId(pub u32);

/// A message from a client.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub enum ToServer {
    /// Asks to come in. It follows the greeting.
    Join(Join),
    /// Answers [`ToClient::Challenge`] or [`ToClient::CodeChallenge`].
    Answer(PakeMessage, Proof),
    /// Says whether the pilot wants the next race.
    Ready(bool),
    /// Changes how the pilot's ship looks, from the next race on.
    Dress(Livery),
    /// Offers the pilot's own ship, or takes it back, from the next race on.
    Craft(Option<Design>),
    /// Says whether the pilot flies with steering help wherever that is allowed.
    Assist(bool),
    /// Asks to fly freely until the next race, or at a tournament until the pilot's own.
    WarmUp,
    /// Leaves a tournament's warm-up, to watch its races again.
    EndWarmUp,
    /// Says something to the lobby.
    Chat(String),
    /// Says one of the set phrases to the lobby.
    Emote(Emote),
    /// Asks to go by another name. It is ignored in a race.
    Rename(String),
    /// Picks a course from the [`ToClient::Ballot`].
    Vote(u8),
    /// Says why the program at the controls has been retired from this race.
    Retired(String),
    /// Runs the lobby. It is ignored unless it is from the host.
    Command(Command),
    /// Asks for the replay of the race whose results came last. It is answered once for each race.
    WantReplay,
}

/// Who wants to come in.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Join {
    /// The name asked for.
    pub name: String,
    /// Whether the client has come to fly, or only to watch.
    pub role: Role,
    /// Which seat is the client's, if it has been here before.
    pub seat: SeatClaim,
    /// The number that the client's join code begins with. The rest of the code is proved, and never sent.
    pub ticket: Option<u32>,
    /// Whether the client says that a program is at the controls.
    pub automatic: bool,
}

/// Why a client has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Role {
    /// To race.
    Pilot,
    /// To watch.
    Spectator,
}

/// A message from the server.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub enum ToClient {
    /// There is a password to prove.
    Challenge(PakeMessage),
    /// There is a join code to prove.
    CodeChallenge(PakeMessage),
    /// The client is in.
    Welcome(Welcome),
    /// The host has picked another address, so [`Welcome::web`] is now this.
    WebAddress(String),
    /// How the lobby stands. Sent between races, and to newcomers.
    Lobby(Box<LobbyView>),
    /// How a tournament stands for this client. A tournament has no lobby.
    Bulletin(Bulletin),
    /// Who has the ships of a tournament's warm-up. A lobby says so itself.
    WarmUpPilots(Vec<WarmUpPilot>),
    /// Comes before [`Farewell::CodeNeeded`] while a code can be had at this URL.
    SignUpAt(String),
    /// The course of the next race, and what it will be flown for.
    NextCourse(Box<Map>, Mode),
    /// The courses that the next race may be on, or none if there is no vote.
    Ballot(Vec<Sketch>),
    /// Who said something, and what.
    Chat(String, String),
    /// Who said one of the set phrases, and which.
    Emote(String, Emote),
    /// The client now goes by this name.
    Renamed(String),
    /// How a time attack stands.
    BestTimes(BestTimes),
    /// The client flies this ship in the race whose briefing comes next. Without this, it only watches.
    YourShip(ShipId),
    /// A race is counting down or under way, or the client is in the warm-up.
    Race(Box<Briefing>),
    /// Ships that have reached Earth, and the tick at which the race now ends, if that is set.
    Arrived(Vec<Arrival>, Option<Tick>),
    /// How a match stands, for a client that has just been briefed on it.
    Tally(Tally),
    /// What has happened in the match since the last of these, or since the tally.
    Happened(Vec<Event>),
    /// The race is over. With the results come why each bot that was retired was, and who had
    /// steering help, by name.
    Results(Vec<Standing>, BTreeMap<String, String>, BTreeSet<String>),
    /// A party's last race, whose replay is then on offer. Newcomers are sent it too.
    Recap(Box<Recap>),
    /// What is being shown between a party's races. With `None`, the show is over.
    Show(Option<ShowClock>),
    /// The race has been called off, and will be flown again.
    Abandoned,
    /// The last message.
    Farewell(Farewell),
    /// Answers [`ToServer::WantReplay`] with the replay's file, unless that is too large.
    Replay(Option<Vec<u8>>),
}

/// The terms on which a client is in.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Welcome {
    /// The server's own proof of the password, if it asked for one.
    pub proof: Option<Proof>,
    /// What the server calls itself.
    pub server: String,
    /// The client's name, as cleaned and made unique.
    pub name: String,
    /// Whether the client may send a [`Command`].
    pub host: bool,
    /// The URL at which the server serves the game to browsers, if it does.
    pub web: Option<String>,
}

/// What one client is told of a tournament.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Bulletin {
    /// When the client flies next, or why it doesn't, in a sentence.
    pub next: String,
    /// The table's heading.
    pub title: String,
    /// Places, names and points: the top of the table, and the client's own line. It is empty until
    /// someone in it has a result.
    pub table: Vec<(u32, String, u32)>,
    /// The scoreboard's address.
    pub scoreboard: String,
    /// The organiser's latest word, if there is one.
    pub announcement: Option<String>,
    /// While races are frozen, what to say over them.
    pub pause: Option<String>,
    /// In a knockout, how many go out of the race under way.
    pub going_out: u16,
}

/// Someone who has been lent a ship in a tournament's warm-up.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct WarmUpPilot {
    /// The ship.
    pub ship: ShipId,
    /// The pilot's name.
    pub name: String,
    /// How the pilot has chosen to look, if they have.
    pub livery: Option<Livery>,
}

/// All that a client needs to watch a race. Everyone in it is sent the same.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Briefing {
    /// The race's number on this server.
    pub race: RaceId,
    /// The whole map.
    pub map: Map,
    /// The kind of contest. In a time attack, every ship but the first is a ghost.
    pub mode: Mode,
    /// Who is in the race.
    pub entrants: Vec<Entrant>,
    /// The ships that the entrants fly.
    pub lineup: Lineup,
    /// How each entrant's ship looks.
    pub liveries: Vec<Livery>,
    /// What the flight is for.
    pub occasion: Occasion,
    /// Whether steering help is forbidden in it.
    pub forbids_assist: bool,
}

/// What a flight is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Occasion {
    /// A race.
    Race,
    /// A race with the black holes hidden.
    Nightmare,
    /// Passing the time. There is no Earth, and its ships are lent out.
    WarmUp,
}

/// How a time attack stands.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct BestTimes {
    /// The ticks until the time attack ends.
    pub ticks_left: u32,
    /// A row for each pilot, best first.
    pub rows: Vec<BestTime>,
}

/// One pilot's line in [`BestTimes`].
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct BestTime {
    /// The pilot's place, counting from 1.
    pub place: u32,
    /// The pilot's name.
    pub name: String,
    /// How the pilot's ship looks.
    pub livery: Livery,
    /// The pilot's best time by Earth's clock, unless they have yet to get home.
    pub time: Option<Millis>,
}

/// A ship has reached Earth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Arrival {
    /// The ship that has arrived.
    pub ship: ShipId,
    /// The ship's times.
    pub outcome: Outcome,
}

/// Why the server is ending a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, thiserror::Error)]
pub enum Farewell {
    /// The server is shutting down in good order.
    #[error("the server has closed")]
    Closed,
    /// Every pilot's seat, of this many, is taken.
    #[error("the server is full: all {0} seats are taken. Try later, or watch")]
    Full(u16),
    /// Every spectator's place, of this many, is taken.
    #[error("the server is full: it takes {0} spectators. Try later")]
    NoRoomToWatch(u16),
    /// Too many others are part-way in.
    #[error("the server is busy letting others in. Try again")]
    Busy,
    /// The proof of the password failed.
    #[error("the password is wrong. Check it with the host")]
    WrongPassword,
    /// A pilot came to a tournament without a join code.
    #[error("this is a tournament, and pilots need the join code from their slip")]
    CodeNeeded,
    /// The proof of a join code failed.
    #[error("that join code is wrong. Check it against your slip")]
    WrongCode,
    /// The join code that let the client in no longer holds.
    #[error("your join code has been cancelled. Ask the organiser for a new one")]
    CodeCancelled,
    /// This address may not guess for this many seconds.
    #[error("too many wrong guesses have come from this address. Try again in {0} s")]
    SlowDown(u16),
    /// The host has thrown the client out.
    #[error("the host removed you from the game")]
    Kicked,
    /// Someone who was removed has tried to come back.
    #[error("the host removed you from this game, and hasn't let you back in")]
    KeptOut,
    /// The same seat has been claimed on another connection.
    #[error("your seat has moved to another tab or window")]
    Replaced,
    /// The greetings differ.
    #[error("the server runs a different version")]
    Version,
    /// Something wouldn't decode, was too large, or came out of turn.
    #[error("the server couldn't understand this client")]
    Nonsense,
    /// More was sent than any real client sends.
    #[error("this client sent too much, too fast")]
    Flooding,
    /// The client went quiet, or stopped reading.
    #[error("the server stopped hearing from this client")]
    Silent,
}
