//! The foot of an exported site's pages: when the races were flown, and the results as files.

use maud::{Markup, html};

use super::pieces::{TimeForm, time};
use crate::tournament::Summary;

/// The results, for a spreadsheet or a program.
#[derive(Clone, Copy)]
pub(crate) enum Download {
    Standings,
    Races,
    Everything,
}

impl Download {
    pub(crate) const ALL: [Self; 3] = [Self::Standings, Self::Races, Self::Everything];

    pub(crate) fn file(self) -> &'static str {
        match self {
            Self::Standings => "standings.csv",
            Self::Races => "races.csv",
            Self::Everything => "tournament.json",
        }
    }
}

pub(super) fn colophon(summary: &Summary) -> Markup {
    html! {
        footer {
            span {
                "Flown in Late Home"
                @if let Some(last) = summary.races.last() { ". The last race was on " (time(&last.at, TimeForm::Date)) }
                "."
            }
            @for file in Download::ALL.map(Download::file) { a href=(file) download { (file) } }
        }
    }
}
