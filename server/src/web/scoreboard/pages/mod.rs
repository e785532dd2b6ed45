//! The scoreboard's HTML. Maud escapes whatever is spliced in, so names stay text.
//!
//! A [`Page`] is a frame round some [`Part`]s, which its scripts fetch again every second. An
//! element with `data-name` is about that entrant. `scripts/morph.js` explains `data-key` and
//! `data-keep`.

mod bracket;
mod entrants;
mod front;
mod pieces;
mod race;
mod races;
mod running_order;
mod standings;

use std::fmt;

use maud::{DOCTYPE, Markup, html};

use super::Links;
use crate::tournament::live_status::LiveStatus;
use crate::tournament::summary::Summary;
use crate::web::qr::qr_code;

/// All that there is to show.
#[derive(Clone, Copy)]
pub(super) struct Board<'a> {
    pub(super) summary: &'a Summary,
    pub(super) status: &'a LiveStatus,
    pub(super) links: &'a Links,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Page {
    Front,
    Entrants,
    Standings,
    Bracket,
    Races,
    Race(u32),
    Missing,
}

pub(super) enum Part {
    /// The headline, which every page has.
    Now,
    /// The races in flight or their results, and those to come.
    Front,
    /// The rest of the front page: the entrants until there are standings.
    Table,
    Entrants,
    /// Their rows alone, for the search box.
    Names,
    /// The card of the entrant with this name.
    Entrant(String),
    Standings,
    Bracket,
    /// Links to the races in flight.
    Flying,
    Races,
    Race(u32),
}

impl Page {
    pub(super) const TABS: [(&str, Self); 5] = [
        ("/", Self::Front),
        ("/entrants", Self::Entrants),
        ("/standings", Self::Standings),
        ("/bracket", Self::Bracket),
        ("/races", Self::Races),
    ];

    fn title(self) -> String {
        match self {
            Self::Front => "Now",
            Self::Entrants => "Entrants",
            Self::Standings => "Standings",
            Self::Bracket => "Bracket",
            Self::Races => "Races",
            Self::Race(number) => return format!("Race {number}"),
            Self::Missing => "No such page",
        }
        .to_owned()
    }

    /// `rendered` gives what is in a part.
    pub(super) fn render(self, board: Board<'_>, rendered: impl Fn(&Part) -> Markup) -> Markup {
        let part = |part: Part| html! { div.part data-part=(part) { (rendered(&part)) } };
        let main = html! {
            @match self {
                Self::Front => main.front {
                    (part(Part::Front))
                    (part(Part::Table))
                    figure.share {
                        (qr_code(&board.links.url))
                        p { "Find your name and your next race" }
                        b { (board.links.url) }
                    }
                },
                Self::Entrants => main { (part(Part::Entrants)) },
                Self::Standings => main { (part(Part::Standings)) },
                Self::Bracket => main { (part(Part::Bracket)) },
                Self::Races => main { (part(Part::Flying)) (part(Part::Races)) },
                Self::Race(number) => main { (part(Part::Race(number))) },
                Self::Missing => main { (pieces::dead_end("There is no such page on this scoreboard.")) },
            }
        };
        self.frame(board.summary, &rendered(&Part::Now), &main)
    }

    fn frame(self, summary: &Summary, now: &Markup, main: &Markup) -> Markup {
        html! {
            (DOCTYPE)
            html.board lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (summary.name) ": " (self.title()) }
                    link rel="icon" href="/icon.svg";
                    link rel="stylesheet" href="/style.css";
                    link rel="stylesheet" href="/board.css";
                    script type="module" src="/live.js" {}
                }
                body {
                    p #offline role="alert" hidden { "The server isn't answering. This page goes on by itself when it does." }
                    header {
                        h1 { (summary.name) @if summary.rehearsal { " " small { "rehearsal" } } }
                        nav {
                            @for (path, tab) in Self::TABS {
                                a href=(path) aria-current=[(tab == self).then_some("page")] { (tab.title()) }
                            }
                        }
                        search {
                            input #find type="search" placeholder="Find your name" aria-label="Find your name" autocomplete="off" spellcheck="false";
                            div #matches.card data-part="" hidden {}
                        }
                    }
                    section #own.card data-part="" hidden {}
                    section #now data-part=(Part::Now) { (now) }
                    (main)
                }
            }
        }
    }
}

impl Part {
    /// The one that is written as `name`.
    pub(super) fn named(name: &str) -> Option<Self> {
        use Part::{Bracket, Entrants, Flying, Front, Names, Now, Races, Standings, Table};
        match name.split_once('-') {
            Some(("entrant", entrant)) => Some(Self::Entrant(entrant.to_owned())),
            Some(("race", number)) => number.parse().ok().map(Self::Race),
            _ => [Now, Front, Table, Entrants, Names, Standings, Bracket, Flying, Races]
                .into_iter()
                .find(|part| part.to_string() == name),
        }
    }

    pub(super) fn render(&self, board: Board<'_>) -> Markup {
        match self {
            Self::Now => front::now(board),
            Self::Front => front::front(board),
            Self::Table if board.summary.races.is_empty() => entrants::list(board),
            Self::Table | Self::Standings => standings::standings(board.summary),
            Self::Entrants => entrants::list(board),
            Self::Names => entrants::matches(board),
            Self::Entrant(name) => entrants::card(board, name),
            Self::Bracket => bracket::bracket(board.summary),
            Self::Flying => races::flying(board.status),
            Self::Races => races::flown(board.summary),
            Self::Race(number) => race::race(board, *number),
        }
    }
}

/// Its name in an address.
impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Now => "now",
            Self::Front => "front",
            Self::Table => "table",
            Self::Entrants => "entrants",
            Self::Names => "names",
            Self::Entrant(name) => return write!(f, "entrant-{name}"),
            Self::Standings => "standings",
            Self::Bracket => "bracket",
            Self::Flying => "flying",
            Self::Races => "races",
            Self::Race(number) => return write!(f, "race-{number}"),
        })
    }
}
