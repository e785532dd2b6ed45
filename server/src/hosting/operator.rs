//! What whoever runs an open server can tell it to do, and what they can see of it.

use latehome_net::wire::LobbyView;
use latehome_shared::contest::Rules;

use super::bans::{Ban, Visitor};
use super::settings::Playlist;

/// An order for every lobby of a server, from its host or from `admin`.
#[derive(Clone, Debug)]
pub enum Order {
    /// Start the next race now, with every pilot who is here.
    Start,
    /// Call off the race under way, and start it again at once.
    Restart,
    /// Call off the race under way. Its course stays next.
    Abandon,
    /// End the phase of the show that is on.
    NextPhase,
    /// Call off any race under way, and move on to the next course.
    Skip,
    /// Race by these rules, from the next race on.
    SetRules(Rules),
    /// Race these maps in turn, whenever the rules' venue is the playlist.
    SetPlaylist(Playlist),
    /// Ask newcomers for this password.
    SetPassword(Option<String>),
    /// Keep out the person with this name, who is here or has lately left, while the server runs.
    Kick(String),
    /// As [`Order::Kick`], and after a restart too.
    Ban(String),
    /// Ban someone whom only the club's history knows.
    BanAbsent(Visitor),
    /// Take the pilots with exactly these names out of the cup and the club's history.
    Forget(Vec<String>),
    /// Let this person back in, or with `None`, everyone.
    Readmit(Option<String>),
}

/// Which order an [`super::Output::Obeyed`] answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct OrderId(pub(super) u64);

/// How an open server stands.
#[derive(Clone, Debug, Default)]
pub struct ServerStatus {
    /// Every lobby, in the order in which they fill.
    pub lobbies: Vec<LobbyStatus>,
    /// Who is being kept out.
    pub bans: Vec<Ban>,
}

/// How one lobby stands.
#[derive(Clone, Debug)]
pub struct LobbyStatus {
    /// The lobby as its members see it.
    pub view: LobbyView,
    /// The name of the course that is being raced, if one is.
    pub racing: Option<String>,
    /// The name of the next course, or of each that is being voted on.
    pub next: Vec<String>,
    /// The maps that the lobby races while its venue is the playlist.
    pub playlist: Playlist,
}
