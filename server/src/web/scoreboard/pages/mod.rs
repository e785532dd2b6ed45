//! The scoreboard's HTML. Maud escapes whatever is spliced in, so names stay text.
//!
//! A [`Page`] is a frame round some [`PagePart`]s, which its scripts fetch again every second. An
//! element with `data-name` is about that entrant. `scripts/morph.js` explains `data-key` and
//! `data-keep`.

pub(super) mod author;
mod bot;
mod bracket;
mod colophon;
mod entrants;
mod fights;
mod front;
mod knockout;
mod league;
mod pieces;
mod plot;
mod race;
mod races;
mod running_order;
mod standings;
mod timetable;
mod tree;

use std::fmt;

use maud::{Markup, html};

pub(super) use bot::{KeptOuting, Outing};
pub(super) use colophon::Download;

use super::Links;
use super::address::Address;
use super::assets::JOINED_SCRIPT;
use crate::tournament::{BotView, LiveStatus, Summary};
use crate::web::qr::qr_code;
use crate::web::{root_from, shell};

/// All that there is to show.
#[derive(Clone, Copy)]
pub(super) struct Board<'a> {
    pub(super) summary: &'a Summary,
    pub(super) status: &'a LiveStatus,
    pub(super) links: &'a Links,
    pub(super) medium: Medium,
}

/// How the pages reach their readers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Medium {
    /// From this program, which keeps them up to date.
    Served,
    /// As files, which never change.
    Exported,
}

impl Board<'_> {
    /// What a link on any page says, to lead to `address`.
    fn link(self, address: impl Into<Address>) -> String {
        match self.medium {
            Medium::Served => address.into().route(),
            Medium::Exported => address.into().file(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Page {
    Front,
    Entrants,
    Standings,
    Bracket,
    Races,
    Race(u32),
    /// The page of the league's bot that has this number.
    Bot(usize),
    Missing,
}

#[derive(Debug)]
pub(super) enum PagePart {
    /// The headline, which every page has.
    Now,
    /// The races in flight or their results, and those to come.
    Front,
    /// What a league has in place of that.
    League,
    /// The rest of the front page: the entrants until there are standings.
    Table,
    Entrants,
    /// The entrants' rows alone, for the search box.
    Names,
    /// The card of the entrant with this name.
    Entrant(String),
    Standings,
    Bracket,
    /// Links to the races in flight.
    Flying,
    Races,
    Race(u32),
    Bot(usize),
}

impl Page {
    pub(super) const TABS: [(&str, Self); 5] = [
        ("/", Self::Front),
        ("/entrants", Self::Entrants),
        ("/standings", Self::Standings),
        ("/bracket", Self::Bracket),
        ("/races", Self::Races),
    ];

    /// A league has nobody to check in, and a bracket only if other stages follow its ladder.
    fn is_in_menu(self, summary: &Summary) -> bool {
        match self {
            Self::Entrants => summary.league.is_none(),
            Self::Bracket => summary.league.is_none() || summary.stages.len() > 1,
            _ => true,
        }
    }

    fn title(self, Board { summary, medium, .. }: Board<'_>) -> String {
        match self {
            Self::Front if medium == Medium::Exported => "Results",
            Self::Front => "Now",
            Self::Entrants => "Entrants",
            Self::Standings => "Standings",
            Self::Bracket => "Bracket",
            Self::Races => "Races",
            Self::Race(number) => return format!("Race {number}"),
            Self::Bot(number) => summary.bot(number).map_or("", |bot| &bot.name),
            Self::Missing => "No such page",
        }
        .to_owned()
    }

    /// The page, for a browser that finds it at `path`. `rendered` gives what is in a part.
    pub(super) fn render(
        self,
        board: Board<'_>,
        path: &str,
        rendered: impl Fn(&PagePart) -> Markup,
    ) -> Markup {
        let part = |part: PagePart| html! { div.part data-part=(part) { (rendered(&part)) } };
        let is_league = board.summary.league.is_some();
        let main = html! {
            @match self {
                Self::Front => main.front.league[is_league] {
                    (part(if is_league { PagePart::League } else { PagePart::Front }))
                    (part(PagePart::Table))
                    @if board.medium == Medium::Served {
                        figure.share {
                            (qr_code(&board.links.url))
                            p { @if is_league { "Find your bot" } @else { "Find your name and your next race" } }
                            b { (board.links.url) }
                        }
                    }
                },
                Self::Entrants => main { (part(PagePart::Entrants)) },
                Self::Standings => main { (part(PagePart::Standings)) },
                Self::Bracket => main { (part(PagePart::Bracket)) },
                Self::Races => main { (part(PagePart::Flying)) (part(PagePart::Races)) },
                Self::Race(number) => main { (part(PagePart::Race(number))) },
                Self::Bot(number) => main.bot { (part(PagePart::Bot(number))) },
                Self::Missing => main { (pieces::dead_end(board, "There is no such page on this scoreboard.")) },
            }
        };
        self.frame(board, path, &rendered(&PagePart::Now), &main)
    }

    fn frame(self, board: Board<'_>, path: &str, now: &Markup, main: &Markup) -> Markup {
        let summary = board.summary;
        let find = if summary.league.is_some() { "Find your bot" } else { "Find your name" };
        let head = html! {
            base href=(root_from(path));
            (shell::links("icon.svg", &["style.css", "board.css", "stages.css"]))
            @if summary.league.is_some() { link rel="stylesheet" href="league.css"; }
            @match board.medium {
                Medium::Served => script type="module" src="live.js" {},
                Medium::Exported => script defer src=(JOINED_SCRIPT) {},
            }
        };
        let body = html! {
            @match board.medium {
                Medium::Served => p #offline role="alert" hidden { "The server isn't answering. This page goes on by itself when it does." },
                Medium::Exported => p #unserved role="alert" hidden {
                    "A browser plays replays only from a web server. Publish this folder, or run "
                    code { "python3 -m http.server" } " in it. Or download the replay, and open it in the game."
                },
            }
            header {
                h1 { (summary.name) @if summary.rehearsal { " " small { "rehearsal" } } }
                nav {
                    @for (_, tab) in Self::TABS.into_iter().filter(|(_, tab)| tab.is_in_menu(summary)) {
                        a href=(board.link(tab)) aria-current=[(tab == self).then_some("page")] { (tab.title(board)) }
                    }
                }
                search {
                    input #find type="search" placeholder=(find) aria-label=(find) autocomplete="off" spellcheck="false";
                    div #matches.card data-part="" hidden {}
                }
            }
            section #own.card data-part="" hidden {}
            section #now data-part=(PagePart::Now) { (now) }
            (main)
            @if board.medium == Medium::Exported { (colophon::colophon(summary)) }
        };
        shell::page(html! { (summary.name) ": " (self.title(board)) }, &head, &body)
    }
}

/// The page on which `bot`'s author finds its logs and notes, at `route`. No script can fetch its contents.
pub(super) fn logs(
    board: Board<'_>,
    bot: &BotView,
    outings: &[KeptOuting<'_>],
    route: &str,
) -> Markup {
    let main = html! { main { (bot::logs(board, bot, outings, route)) } };
    Page::Bot(bot.number()).frame(board, route, &PagePart::Now.render(board), &main)
}

impl PagePart {
    /// The part that is written as `name`.
    pub(super) fn named(name: &str) -> Option<Self> {
        use PagePart::*;
        match name.split_once('-') {
            Some(("entrant", entrant)) => Some(Self::Entrant(entrant.to_owned())),
            Some(("race", number)) => number.parse().ok().map(Self::Race),
            Some(("bot", number)) => number.parse().ok().map(Self::Bot),
            _ => [Now, Front, League, Table, Entrants, Names, Standings, Bracket, Flying, Races]
                .into_iter()
                .find(|part| part.to_string() == name),
        }
    }

    pub(super) fn render(&self, board: Board<'_>) -> Markup {
        match self {
            Self::Now => front::now(board),
            Self::Front => front::front(board),
            Self::League => {
                html! { @if let Some(it) = &board.summary.league { (league::front(board, it)) } }
            }
            Self::Table if board.summary.races.is_empty() && board.summary.league.is_none() => {
                entrants::list(board)
            }
            Self::Table | Self::Standings => standings::standings(board),
            Self::Entrants => entrants::list(board),
            Self::Names => entrants::matches(board),
            Self::Entrant(name) => entrants::card(board, name),
            Self::Bracket => bracket::bracket(board),
            Self::Flying => races::flying(board),
            Self::Races => races::flown(board),
            Self::Race(number) => race::race(board, *number),
            Self::Bot(number) => bot::page(board, *number),
        }
    }
}

/// A part's name in an address.
impl fmt::Display for PagePart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entrant(name) => write!(f, "entrant-{name}"),
            Self::Race(number) => write!(f, "race-{number}"),
            Self::Bot(number) => write!(f, "bot-{number}"),
            plain => f.write_str(&format!("{plain:?}").to_lowercase()),
        }
    }
}
