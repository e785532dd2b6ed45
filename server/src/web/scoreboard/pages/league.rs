//! A league's front page: how the leaders' ratings have moved, and the latest news.

use latehome_formats::chart::{COLOURS, GREY};
use maud::{Markup, html};

use super::pieces::{key, pane, rating};
use super::plot::{self, LineStyle, RatingLine};
use super::timetable::timetable;
use super::{Board, Page, front};
use crate::tournament::{BotView, LeagueView, SeatStatus};

/// How many of the other bots are drawn faintly behind the leaders, from all down the table.
const IN_BACKGROUND: usize = 24;
const LATEST_UPDATES: usize = 6;

pub(super) fn front(board: Board<'_>, league: &LeagueView) -> Markup {
    let summary = board.summary;
    let mut updated =
        Vec::from_iter(league.bots.iter().filter_map(|bot| Some((*bot.updates.last()?, bot))));
    updated.sort_by_key(|(round, _)| std::cmp::Reverse(*round));
    // A round's first heat is its strongest.
    let latest =
        summary.races.iter().rfind(|race| race.counts && (race.stage > 1 || race.heat == 1));
    let side = html! {
        (front::podium(summary))
        @if let Some(last) = latest { (front::leaders(board, last)) }
        @if !updated.is_empty() {
            section.card {
                h2 { "Updated" span { "in round" } }
                @for (round, bot) in updated.into_iter().take(LATEST_UPDATES) {
                    a.row href=(board.link(Page::Bot(bot.number()))) data-name=(bot.name) data-key=(bot.name) { bdi.name { (bot.name) } span.figure { (round) } }
                }
            }
        }
        (timetable(board))
    };
    html! { (leaders_plot(board, league)) (pane("side", &side)) }
}

fn leaders_plot(board: Board<'_>, league: &LeagueView) -> Markup {
    let rated =
        league.bots.iter().filter(|it| it.rung.races > 0 && it.status != SeatStatus::Disqualified);
    let mut rated = Vec::from_iter(rated);
    rated.sort_by(|a, b| b.rung.rating.rating.total_cmp(&a.rung.rating.rating));
    let (leaders, rest) = rated.split_at(rated.len().min(COLOURS.len()));
    let rest = rest.iter().rev().step_by(rest.len().div_ceil(IN_BACKGROUND).max(1));
    let histories =
        plot::histories(board.summary, leaders.iter().chain(rest.clone()).map(|bot| bot.seat));
    let trace =
        |bot: &BotView, colour, style| RatingLine { points: &histories[&bot.seat], colour, style };
    let bold =
        leaders.iter().zip(COLOURS).rev().map(|(bot, colour)| trace(bot, colour, LineStyle::Bold));
    let traces = Vec::from_iter(rest.map(|bot| trace(bot, GREY, LineStyle::Faint)).chain(bold));
    html! {
        figure.plot data-key="plot" {
            h2 { "Ratings" span { "by round" @if traces.len() > leaders.len() { "; in grey, some of the others" } } }
            (plot::plot(&traces, league.rounds, "The leaders' ratings after each round"))
            figcaption.legend {
                @for (bot, colour) in leaders.iter().zip(COLOURS) {
                    a href=(board.link(Page::Bot(bot.number()))) data-name=(bot.name) data-key=(bot.name) { (key(colour)) bdi { (bot.name) } (rating(bot.rung.rating)) }
                }
            }
        }
    }
}
