//! An author's own page. Its frame is the same for everyone, and `scripts/author.js` fetches what goes in it.

use latehome_formats::report::counted;
use maud::{Markup, html};

use super::Board;
use super::bot::{self, Outing};
use super::pieces::{ordinal, rating};
use crate::authors::{Author, Version, VersionState};
use crate::bot_files::MOST_BYTES;
use crate::tournament::{BotView, Folder, SeatStatus};
use crate::web::scoreboard::logs;
use crate::web::shell;

/// How many of the bot's latest races are listed. Its page of logs has more.
const MOST_RACES: usize = 10;

pub(crate) fn frame(Board { summary, .. }: Board<'_>) -> Markup {
    let head = html! {
        (shell::links("icon.svg", &["style.css", "league.css", "author.css"]))
        script type="module" src="author.js" {}
    };
    let body = html! {
        header { h1 { (summary.name) } nav { a href="./" { "Scoreboard" } } }
        p #trouble role="alert" hidden {}
        main #contents {}
    };
    shell::page(format!("{}: your bot", summary.name), &head, &body)
}

/// This reads the disk, to see which races have logs in `folder`.
pub(crate) fn contents(board: Board<'_>, author: &Author, folder: &Folder) -> Markup {
    let mut bots = board.summary.league.iter().flat_map(|league| &league.bots);
    let bot = bots.find(|bot| bot.name == author.name);
    html! {
        section #who { (standing(board, author, bot)) }
        section #hand-in data-busy[author.awaits_verdict()] {
            div data-keep {
                label #drop {
                    input #file type="file" data-most-bytes=(MOST_BYTES);
                    span.choose { "Hand in your bot" }
                    span.dim { "A .zip or .tar.gz of its folder, or a single file such as bot.py" }
                    progress #sent hidden {}
                }
                p #refusal role="alert" hidden {}
            }
            div aria-live="polite" { @if let Some(latest) = author.versions.last() { (card(author, latest)) } }
            @if author.versions.len() > 1 { (versions(author)) }
        }
        section #races { (races(board, bot, folder)) }
        section #terminal data-keep {
            h2 { "From a terminal" }
            pre { "latehome-server submit FOLDER \"" span #address {} "\"" }
            p.dim { "Keep this page's address, and keep it to yourself: whoever has it can replace your bot." }
        }
    }
}

/// Who the author is, and how things stand for their bot.
fn standing(
    Board { summary, status, .. }: Board<'_>,
    author: &Author,
    bot: Option<&BotView>,
) -> Markup {
    let raced = bot.filter(|bot| bot.rung.races > 0);
    let place = raced.and_then(|bot| summary.standings.iter().find(|it| it.seat == Some(bot.seat)));
    let barred = bot.map(|bot| bot.status).filter(|status| *status != SeatStatus::Entered);
    html! {
        p.headline { bdi { (author.name) } }
        @if let Some((bot, place)) = raced.zip(place) {
            p {
                (ordinal(place.place)) " of " (summary.standings.len()) " · " (rating(bot.rung.rating))
                " · " (counted(bot.rung.races, "race"))
            }
        }
        p.dim {
            @match (barred, author.flying) {
                (Some(status), _) => { "Your bot is " (status.name()) ", so it isn't flying. " }
                (None, Some(number)) => { "Each new round takes version " (number) ". " }
                (None, None) => "You have no bot in the league yet. ",
            }
            (status.headline) "."
        }
    }
}

/// The latest version, with all that it printed.
fn card(author: &Author, version: &Version) -> Markup {
    let Version { number, state, .. } = *version;
    html! {
        div.card.verdict.(class(state)) data-key={ (number) (class(state)) } {
            h3 { "Version " (number) " " (state.words()) }
            @if state.is_settled() { p { (sentence(&version.verdict)) } } @else { progress {} }
            @if let (VersionState::Refused, Some(flying)) = (state, author.flying) {
                p.dim { "Version " (flying) " flies on." }
            }
            (output(version, state == VersionState::Refused))
        }
    }
}

fn versions(author: &Author) -> Markup {
    html! {
        h2 { "Versions" }
        @for (index, version) in author.versions.iter().rev().enumerate() {
            div.version data-key=(version.number) {
                div.row {
                    span.place { (version.number) }
                    span.name { bdi { (version.file) } span.detail { time datetime=(version.at) { (version.at) } } }
                    @match version.state {
                        _ if author.flying == Some(version.number) => span.accepted { "flying" },
                        VersionState::Accepted => button.button data-fly=(version.number) { "Fly this one" },
                        VersionState::Refused => span.refused { "refused" },
                        _ => span.dim { "being tried" },
                    }
                }
                @if index > 0 { p.dim { (sentence(&version.verdict)) } (output(version, false)) }
            }
        }
    }
}

fn output(version: &Version, is_open: bool) -> Markup {
    html! {
        @if !version.output.is_empty() {
            details data-keep open[is_open] { summary { "What it printed" } pre tabindex="0" { (version.output) } }
        }
    }
}

fn races(board: Board<'_>, bot: Option<&BotView>, folder: &Folder) -> Markup {
    let raced = board.summary.league.as_ref().zip(bot.filter(|bot| bot.rung.races > 0));
    html! {
        h2 { "Your races" span { "only you see your logs" } }
        @if let Some((league, bot)) = raced {
            @let route = league.log_keys.route(bot.entrant);
            @for outing in Outing::all(board.summary, bot).take(MOST_RACES) {
                (bot::private_row(board, logs::kept(folder, outing), &route))
            }
            @if bot.rung.races > MOST_RACES { a.row href={ "." (route) } { span.name { "Earlier races" } } }
        } @else {
            p.dim { "None yet." }
        }
    }
}

fn class(state: VersionState) -> &'static str {
    match state {
        VersionState::Accepted => "accepted",
        VersionState::Refused => "refused",
        _ => "pending",
    }
}

/// A `verdict` with a capital letter, unless it begins with a file's name.
fn sentence(verdict: &str) -> String {
    let is_word =
        verdict.split(' ').next().is_some_and(|it| it.bytes().all(|c| c.is_ascii_lowercase()));
    match verdict.split_at_checked(1).filter(|_| is_word) {
        Some((first, rest)) => first.to_uppercase() + rest,
        None => verdict.to_owned(),
    }
}
