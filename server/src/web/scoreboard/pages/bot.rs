//! A league's page for one bot, and the private page on which its author finds its logs and notes.

use latehome_formats::chart::COLOURS;
use latehome_formats::report::counted;
use maud::{Markup, html};

use super::pieces::{dead_end, entrant, gain, ordinal, pane, rating};
use super::plot::{self, LineStyle, RatingLine};
use super::{Address, Board, Medium, Page, fights, race, races};
use crate::tournament::{BotView, ShownRace, ShownResult, Summary};

/// The most of its races that a server lists, latest first. An exported site lists them all, since
/// nothing else there leads to the older ones.
const MOST_RACES: usize = 300;
/// The most of its faults that are listed before them.
const MOST_FAULTS: usize = 5;

/// A race that the bot flew in.
#[derive(Clone, Copy)]
pub(crate) struct Outing<'a> {
    pub(crate) race: &'a ShownRace,
    pub(crate) result: &'a ShownResult,
}

/// An outing, and which of its private files are on the disk.
#[derive(Clone, Copy)]
pub(crate) struct KeptOuting<'a> {
    pub(crate) outing: Outing<'a>,
    pub(crate) has_log: bool,
    pub(crate) has_notes: bool,
}

impl<'a> Outing<'a> {
    /// All of `bot`'s outings, latest first.
    pub(crate) fn all(summary: &'a Summary, bot: &BotView) -> impl Iterator<Item = Self> {
        summary.races.iter().rev().filter_map(|race| Self::in_race(race, bot))
    }

    pub(crate) fn in_race(race: &'a ShownRace, bot: &BotView) -> Option<Self> {
        Some(Self { race, result: race.result_of(bot.seat)? })
    }

    fn fault(self) -> Option<&'a str> {
        self.result.recorded.fault.as_deref()
    }

    fn link(self, board: Board<'_>) -> Markup {
        html! { a href=(board.link(Page::Race(self.race.race))) { (self.race.title) } }
    }
}

pub(super) fn page(board: Board<'_>, number: usize) -> Markup {
    let summary = board.summary;
    let Some((league, bot)) = summary.league.as_ref().zip(summary.bot(number)) else {
        return dead_end(board, "There is no such bot on this scoreboard.");
    };
    let outings = Vec::from_iter(Outing::all(summary, bot));
    let faults = Vec::from_iter(outings.iter().filter(|outing| outing.fault().is_some()));
    let points = &plot::histories(summary, [bot.seat])[&bot.seat];
    let style = LineStyle::Alone { updates: &bot.updates };
    let most = if board.medium == Medium::Served { MOST_RACES } else { usize::MAX };
    let trace = RatingLine { points, colour: COLOURS[0], style };
    html! {
        (title(summary, bot))
        figure.plot data-key="plot" {
            h2 { "Rating" span { "± its uncertainty, by round" @if !bot.updates.is_empty() { "; " span.updates { "┊ update" } } } }
            (plot::plot(&[trace], league.rounds, "Its rating after each round"))
        }
        (pane("outings", &html! {
            @if !faults.is_empty() {
                h2 data-key="faults" { "Faults" span { "in " (faults.len()) " of " (counted(outings.len(), "race")) } }
                @for outing in faults.into_iter().take(MOST_FAULTS) {
                    p.row data-key={ "fault " (outing.race.race) } {
                        span.name { (outing.link(board)) span.detail.recorded { (outing.fault().unwrap_or_default()) } }
                    }
                }
            }
            h2 data-key="races" { "Races" span { @if outings.len() > most { "the latest " (most) "; " } "place, and rating gained" } }
            @if outings.is_empty() { p.dim { "It hasn't raced yet." } }
            @for &outing in outings.iter().take(most) { (row(board, outing)) }
        }))
    }
}

fn title(summary: &Summary, bot: &BotView) -> Markup {
    let place = summary.standings.iter().find(|place| place.seat == Some(bot.seat));
    html! {
        div.title {
            h2 { (entrant(&bot.name, bot.status)) }
            p.dim {
                @if let Some(place) = place.filter(|_| bot.rung.races > 0) {
                    (ordinal(place.place)) " of " (summary.standings.len()) " · " (rating(bot.rung.rating)) " · "
                }
                (counted(bot.rung.races, "race"))
                @for name in &bot.former_names { " · was " bdi { (name) } }
                @if !bot.updates.is_empty() { " · " (counted(bot.updates.len(), "update")) }
            }
            @if bot.problem.is_some() {
                p.stood { "Its folder can't be used as it is, so its last good version flies. Its author's page of logs says why." }
            }
        }
    }
}

fn row(board: Board<'_>, outing: Outing<'_>) -> Markup {
    let Outing { race, result } = outing;
    html! {
        p.row data-key=(race.race) {
            span.name {
                (outing.link(board)) (races::remark(race))
                @if let Some(fault) = outing.fault() { " " small title=(fault) { "fault" } }
                span.detail {
                    (race::in_words(result))
                    @if race.replay.is_some() {
                        @if board.links.has_game { " · " a href=(board.link(Address::Watch(race.race))) { "watch" } }
                        " · " a href=(board.link(Address::Replay(race.race))) { "replay" }
                    }
                }
            }
            @if let Some(verb) = fights::verb(result) {
                b { (verb) }
            } @else if let Some(place) = result.place() { b { (ordinal(place)) } span.figure { "of " (race.results.len()) } }
            (gain(result))
        }
    }
}

/// `route` is this page's own.
pub(super) fn logs(
    board: Board<'_>,
    bot: &BotView,
    outings: &[KeptOuting<'_>],
    route: &str,
) -> Markup {
    html! {
        div.title {
            h2 { "The logs of " a href=(board.link(Page::Bot(bot.number()))) { bdi { (bot.name) } } }
            p.dim { "Watch a race from here to see what it said and drew. So can anyone who has this page's address, or a link from it." }
            @if let Some(problem) = &bot.problem {
                p.stood { "Its folder can't be used as it is, so its last good version flies. " (problem) }
            }
        }
        (pane("outings", &html! {
            h2 { "Its latest races" }
            @if outings.is_empty() { p.dim { "It hasn't raced yet." } }
            @for &kept in outings { (private_row(board, kept, route)) }
        }))
    }
}

/// One race, with the links that are only for the bot's author. `route` is that of the page of its logs.
pub(super) fn private_row(board: Board<'_>, kept: KeptOuting<'_>, route: &str) -> Markup {
    let KeptOuting { outing, has_log, has_notes } = kept;
    let log = format!(".{route}/{}", outing.race.race);
    html! {
        p.row {
            span.name {
                (outing.link(board))
                @if let Some(fault) = outing.fault() { span.detail.recorded { (fault) } }
                span.detail {
                    (race::in_words(outing.result))
                    @if outing.race.replay.is_some() {
                        @if board.links.has_game { " · " a href={ "play?replay=" (log) "/replay" } { "watch" } }
                        " · " a href={ (log) "/replay" } { "replay" }
                    }
                    @if has_notes { " · " a href={ (log) "/replay.notes" } { "notes" } }
                    @if has_log { " · " a href=(log) { "log" } }
                }
            }
        }
    }
}
