//! Where each thing that the pages link to is, from the scoreboard's root.

use latehome_net::web::SIGN_UP_PAGE;

use super::charts::ChartLayer;
use super::pages::Page;

/// The folder in which an exported site has the game.
pub(super) const GAME_FOLDER: &str = "play";

/// Something that a page links to.
#[derive(Clone, Copy)]
pub(super) enum Address {
    Page(Page),
    /// One of the drawings of the race with this number.
    Drawing(u32, ChartLayer),
    /// The replay of the race with this number, as a file.
    Replay(u32),
    /// The game, playing that replay.
    Watch(u32),
    /// The game, to check in with.
    Play,
    /// The game, following the races in flight.
    WatchLive,
    SignUp,
}

impl From<Page> for Address {
    fn from(page: Page) -> Self {
        Self::Page(page)
    }
}

impl Address {
    /// Its address on a server.
    pub(super) fn route(self) -> String {
        match self {
            Self::Page(Page::Front | Page::Missing) => "./".to_owned(),
            Self::Page(Page::Entrants) => "entrants".to_owned(),
            Self::Page(Page::Standings) => "standings".to_owned(),
            Self::Page(Page::Bracket) => "bracket".to_owned(),
            Self::Page(Page::Races) => "races".to_owned(),
            Self::Page(Page::Race(number)) => format!("race/{number}"),
            Self::Page(Page::Bot(number)) => format!("bot/{number}"),
            Self::Drawing(race, layer) => format!("race/{race}/{layer}"),
            Self::Replay(race) => format!("race/{race}/replay"),
            Self::Watch(race) => format!("play?replay={}", Self::Replay(race).route()),
            Self::Play => "play".to_owned(),
            Self::WatchLive => "play?watch".to_owned(),
            Self::SignUp => SIGN_UP_PAGE.to_owned(),
        }
    }

    /// Its address in an exported site. A plain web server knows a file's type only by its ending, and
    /// may not know that a folder stands for its `index.html`.
    pub(super) fn file(self) -> String {
        match self {
            Self::Page(Page::Front | Page::Missing) | Self::SignUp => "index.html".to_owned(),
            Self::Page(_) => self.route() + ".html",
            Self::Drawing(race, layer) => format!("charts/{race}/{layer}.svg"),
            Self::Replay(race) => format!("replays/race-{race}.lhr"),
            Self::Watch(race) => {
                format!("{}?replay=../{}", Self::Play.file(), Self::Replay(race).file())
            }
            Self::Play | Self::WatchLive => format!("{GAME_FOLDER}/index.html"),
        }
    }
}
