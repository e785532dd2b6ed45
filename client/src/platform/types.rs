//! The plain data that passes between the game and either platform.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use latehome_shared::contest::Rules;
use latehome_shared::map::Course;
use latehome_shared::vector::Vec2;

use super::Address;

/// Samples a second, in all sound that is given to a [`super::Speaker`].
pub(crate) const SAMPLE_RATE: u32 = 44_100;

/// Which servers the menus can join.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(dead_code, reason = "each platform uses only some of these")]
pub(crate) enum Servers {
    /// Any server that is typed in or found.
    Any,
    /// Only the server that served the page.
    Only(Address),
    /// None: the page is part of a static site.
    None,
}

/// How the menus may use the network.
#[derive(Clone, Debug)]
pub(crate) struct Network {
    pub(crate) servers: Servers,
    /// Where a server hosted from the menu listens.
    #[cfg_attr(not(feature = "host"), expect(dead_code))]
    pub(crate) bind: Option<SocketAddr>,
    /// Whether that server also serves the game to browsers.
    #[cfg_attr(not(feature = "host"), expect(dead_code))]
    pub(crate) serves_browsers: bool,
    /// Whether to search the LAN, and to answer searches.
    pub(crate) discovery: bool,
}

impl Network {
    /// For a game that neither hosts nor searches.
    pub(crate) fn joining(servers: Servers) -> Self {
        Self { servers, bind: None, serves_browsers: false, discovery: false }
    }
}

/// Where a server's address came from, which decides how far the key in it is trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The player gave the address.
    Player,
    /// The address was announced on the LAN, as anyone can do.
    Search,
}

/// A game that was found on the LAN.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FoundGame {
    pub(crate) address: Address,
    pub(crate) name: String,
    pub(crate) players: u32,
    pub(crate) max_players: u32,
    pub(crate) has_password: bool,
    pub(crate) is_racing: bool,
    /// Whether it runs a version that this game can join.
    pub(crate) is_compatible: bool,
}

/// Maps to race in turn. An entry without one is a generated course.
pub(crate) type Playlist = Arc<[Option<Arc<Course>>]>;

/// A game to be hosted from the menu.
#[cfg_attr(not(feature = "host"), expect(dead_code))]
pub(crate) struct NewGame {
    pub(crate) name: String,
    pub(crate) password: Option<String>,
    pub(crate) rules: Rules,
    pub(crate) playlist: Playlist,
    pub(crate) resume: Option<super::UnfinishedCup>,
}

/// A file in [`super::Storage`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct StoredFile {
    /// How long ago the file was written.
    pub(crate) age: Duration,
    /// The file's name with its folder, as in `best/0123.lhr`.
    pub(crate) name: String,
}

/// A gamepad's button. The four on the right are named by where they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Button {
    South,
    East,
    West,
    North,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    Select,
    Start,
    /// A press on the right stick.
    RightStick,
    Up,
    Down,
    Left,
    Right,
}

/// A replay that is yet to be verified, and the file of bots' notes that came with it, if one did.
pub(crate) type ReplayAndNotes = (latehome_shared::replay::Replay, Option<Vec<u8>>);

/// One gamepad's controls. Its sticks have no dead zone, and their y runs downwards.
#[derive(Clone, Debug, Default)]
pub(crate) struct Gamepad {
    pub(crate) left_stick: Vec2,
    pub(crate) right_stick: Vec2,
    pub(crate) held: Vec<Button>,
    /// The buttons that have gone down since the last poll.
    pub(crate) pressed: Vec<Button>,
}

/// A line of text, painted in white.
pub(crate) struct TextPicture {
    pub(crate) width: u16,
    pub(crate) height: u16,
    /// Pixels from the top to the baseline.
    pub(crate) ascent: f32,
    /// Red, green, blue and alpha, row by row.
    pub(crate) pixels: Vec<u8>,
}

/// How a [`super::TextField`] stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_family = "wasm"), expect(dead_code))]
pub(crate) enum Typing {
    /// The field has this text so far.
    Editing(String),
    /// Enter was pressed.
    Done(String),
    /// Escape was pressed.
    Cancelled,
}

/// How much of each edge of the window is behind a notch or the system's bars, in CSS pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Insets {
    pub(crate) top: f32,
    pub(crate) right: f32,
    pub(crate) bottom: f32,
    pub(crate) left: f32,
}
