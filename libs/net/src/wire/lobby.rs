//! A lobby, as its members see it and its host sets it.

use bincode::{Decode, Encode};
use latehome_shared::contest::Rules;
use latehome_shared::flight::ShipId;
use latehome_shared::livery::Livery;

use super::Lesson;

/// What only the host may do.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub enum Command {
    /// Starts the race now, with every pilot who is here.
    Start,
    /// Calls off the race under way, and starts it again.
    Restart,
    /// Calls off the race under way.
    Abandon,
    /// Sends away the member with this name, and keeps them out.
    Kick(String),
    /// Lets everyone who has been sent away come back.
    ReadmitAll,
    /// Sets the rules from the next race on.
    SetRules(Rules),
    /// Ends the phase of the show that is on.
    NextPhase,
    /// Moves on to the next course.
    SkipCourse,
    /// Sets the password for newcomers. This goes only to the server in the host's own process.
    SetPassword(Option<String>),
}

/// A lobby, as its members see it.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct LobbyView {
    /// The pilots who are here, whose seats are being kept, or who have points in the cup.
    pub pilots: Vec<Member>,
    /// The standings, best first. Filler bots have no place in them.
    pub table: Vec<CupLine>,
    /// The names of those who are only watching.
    pub spectators: Vec<String>,
    /// The rules of the next race.
    pub rules: Rules,
    /// The maps of the playlist, by name. An entry without one is a generated course.
    pub playlist: Vec<Option<String>>,
    /// Whether the server has a ship file to offer as the ship for all.
    pub has_ship_file: bool,
    /// Whether newcomers need a password.
    pub locked: bool,
    /// How many people are being kept out.
    pub kicked: u16,
    /// Races flown in this cup.
    pub flown: u16,
    /// Whether the cup has been decided.
    pub is_decided: bool,
    /// In a knockout, how many go out of the race under way, or else of the next.
    pub going_out: u16,
    /// What the round under way teaches, or else the next, if it is for no points.
    pub lesson: Option<Lesson>,
    /// The awards of a cup that has just been decided.
    pub awards: Vec<Award>,
    /// Who has won most since the server started, best first.
    pub tally: Vec<Wins>,
    /// What the next race is waiting for.
    pub start: StartRule,
}

impl LobbyView {
    /// Whether a cup has been decided. The next race then starts another.
    pub fn is_cup_over(&self) -> bool {
        self.is_decided
    }

    /// Everyone's place, name and points, best first. Equal points share a place.
    pub fn standings(&self) -> Vec<(usize, &str, u32)> {
        self.table.iter().map(|line| (line.place as usize, &*line.name, line.points)).collect()
    }
}

/// One pilot's line in a lobby's standings.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct CupLine {
    /// The place, from 1. Those who are out of a knockout come last, the first out last of all.
    pub place: u32,
    /// The pilot's name.
    pub name: String,
    /// How their ship looks.
    pub livery: Livery,
    /// Their points so far.
    pub points: u32,
    /// Their place before the last race.
    pub place_before: u32,
    /// Their points before the last race.
    pub points_before: u32,
    /// The race of a knockout after which they went out, counting from 1.
    pub out_after: Option<u16>,
}

/// A pilot in a lobby.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Member {
    /// The pilot's name, which is unique in the lobby.
    pub name: String,
    /// How their ship looks.
    pub livery: Livery,
    /// Whether they want the next race.
    pub ready: bool,
    /// Whether they are connected.
    pub here: bool,
    /// The time to the server and back, in milliseconds.
    pub ping: u16,
    /// The pilot's points from the races so far.
    pub points: u32,
    /// Which course on the ballot they want.
    pub vote: Option<u8>,
    /// Their ship in the warm-up, if they are flying in it.
    pub warm_up: Option<ShipId>,
}

/// What the next race is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum StartRule {
    /// The race waits for everyone to be ready.
    AllReady,
    /// The race waits for this many pilots to be ready.
    Quorum(u16),
    /// The race starts in this many seconds, with whoever is ready by then.
    Within(u16),
}

/// Something that one pilot did best in a cup.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Award {
    /// The award's title, such as "Safe hands".
    pub title: String,
    /// The winner's name.
    pub name: String,
    /// What they did, such as "never crashed".
    pub deed: String,
}

/// What one pilot has won.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Wins {
    /// The pilot's name.
    pub name: String,
    /// How many cups the pilot has won.
    pub cups: u32,
    /// How many races the pilot has won.
    pub races: u32,
}

/// Something that can be said with one press, in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[expect(missing_docs, reason = "`Emote::words` says what each is")]
pub enum Emote {
    Nice,
    Oops,
    CatchMe,
    GoodGame,
}

impl Emote {
    /// Every emote, in the order of their keys.
    pub const ALL: [Self; 4] = [Self::Nice, Self::Oops, Self::CatchMe, Self::GoodGame];

    /// What the emote says.
    pub fn words(self) -> &'static str {
        match self {
            Self::Nice => "Nice!",
            Self::Oops => "Oops",
            Self::CatchMe => "Catch me!",
            Self::GoodGame => "Good game",
        }
    }
}
