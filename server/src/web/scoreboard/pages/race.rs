//! One race's page, and the rows of its results.

use latehome_formats::chart::{COLOURS, GREY};
use latehome_formats::report::{ResultRow, counted};
use latehome_shared::outcome::MatchVerdict;
use maud::{Markup, html};

use super::pieces::{chart, dead_end, gain, key, ordinal, pane, placing, seconds};
use super::{Address, Board, Page, fights, knockout, races, running_order, tree};
use crate::tournament::{RaceNotice, ShownRace, ShownResult};
use crate::web::scoreboard::charts::ChartLayer;

pub(super) fn race(board: Board<'_>, number: u32) -> Markup {
    match (board.summary.race(number), board.status.live_race(number)) {
        (Some(race), _) => flown(board, race),
        (None, Some(race)) => in_flight(board, number, race),
        (None, None) => dead_end(
            board,
            &format!(
                "Race {number} hasn't begun, or was interrupted and is flown under another number."
            ),
        ),
    }
}

fn in_flight(board: Board<'_>, number: u32, race: &RaceNotice) -> Markup {
    html! {
        div.title { h2 { "Race " (number) ": " (race.title) } }
        (chart(board, number, false))
        (pane("results", &html! {
            h2 { "Running order" span.live { (running_order::clock(board.status, race)) } }
            (running_order::scoreline(race))
            @for row in running_order::rows(board.status, race, usize::MAX) { (row) }
        }))
    }
}

fn flown(board: Board<'_>, race: &ShownRace) -> Markup {
    let Board { summary, links, .. } = board;
    let has_flown = |name: &str| {
        let name = summary.present_name(name);
        race.results.iter().any(|each| summary.present_name(&each.recorded.name) == name)
    };
    let rulings = summary.rulings.iter().filter(|ruling| {
        ruling.action.race() == Some(race.race) || ruling.action.expelled().is_some_and(has_flown)
    });
    let is_timed = !race.is_match;
    let is_rated = race.results.iter().any(|result| result.rated.is_some());
    let has_points = !summary.stage_of(race).is_some_and(|stage| stage.kind.eliminates());
    let gained = if is_rated { Some("rating gained") } else { has_points.then_some("points") };
    let bots = Vec::from_iter(race.results.iter().filter_map(|result| summary.bot_in(result.seat)));
    html! {
        div.title {
            h2 { "Race " (race.race) ": " (race.title) (races::remark(race)) }
            @if race.replay.is_some() {
                p.actions {
                    @if links.has_game { a.button href=(board.link(Address::Watch(race.race))) { "Watch the replay" } }
                    a.button href=(board.link(Address::Replay(race.race))) title="Watch it with: latehome replay FILE" { @if links.has_game { "Download it" } @else { "Download the replay" } }
                }
            }
        }
        @if race.replay.is_some() { (chart(board, race.race, true)) }
        (pane("results", &html! {
            @if race.counts {
                h2 { "What counts" span { (Vec::from_iter(is_timed.then_some("Earth's clock").into_iter().chain(gained)).join(", and ")) } }
            } @else {
                h2 { "As recorded" @if is_timed { span { "Earth's clock" } } }
            }
            (fights::heading(race))
            @for result in &race.results {
                (row(board, race, result, colour(result), &details(&result.recorded)))
            }
            @for row in unplaced(race) { (row) }
            (tree::match_of(board, race))
            @if !bots.is_empty() { h2 data-key="bots" { "Their pages" } }
            @for bot in &bots { a.row href=(board.link(Page::Bot(bot.number()))) data-key={ "bot " (bot.number()) } { bdi.name { (bot.name) } } }
            (races::rulings(&Vec::from_iter(rulings)))
        }))
    }
}

/// A row for each of the leading `most` of its results, and for each who has none. They have colours
/// if the race `is_charted`.
pub(super) fn brief_rows(
    board: Board<'_>,
    race: &ShownRace,
    is_charted: bool,
    most: usize,
) -> Vec<Markup> {
    let rows = race.results.iter().take(most).map(|result| {
        row(board, race, result, if is_charted { colour(result) } else { GREY }, &html! {})
    });
    rows.chain(unplaced(race)).collect()
}

/// A result in a few words.
pub(super) fn in_words(result: &ShownResult) -> String {
    match (result.recorded.fight, result.earth_seconds()) {
        _ if result.place().is_none() => "disqualified".to_owned(),
        (Some(fight), _) => fights::in_words(fight),
        (None, Some(time)) => format!("{} s", seconds(time)),
        (None, None) => "not home".to_owned(),
    }
}

/// The colour of the pilot's path on the race's chart.
fn colour(result: &ShownResult) -> &'static str {
    COLOURS.get(result.row).unwrap_or(&GREY)
}

/// One result of `race`. Pressing it shows that pilot's path.
fn row(
    board: Board<'_>,
    race: &ShownRace,
    result: &ShownResult,
    colour: &str,
    details: &Markup,
) -> Markup {
    let recorded = &result.recorded;
    let name = board.summary.bot_in(result.seat).map_or(&recorded.name, |bot| &bot.name);
    let stage = board.summary.stage_of(race);
    let went_out = stage.is_some_and(|stage| knockout::went_out(stage, race, result));
    html! {
        button.row.result.danger[went_out] data-name=(name) data-key=(recorded.name)
            data-path=(board.link(Address::Drawing(race.race, ChartLayer::Path(result.row)))) {
            (place(race, result))
            (key(colour))
            span.name {
                (fights::team(result.outcome))
                bdi { (recorded.name) }
                @if *name != recorded.name { " " span.tie { "now " bdi { (name) } } }
                @match (result.mark(), result.penalty_seconds()) {
                    // One ruling can move a whole field up, so this mark is a small one.
                    (Some(_), None) if result.place().is_some() => { " " span.promoted { "was " (ordinal(recorded.place)) } }
                    (Some(mark), penalty) => {
                        " " small { (mark) @if let Some(penalty) = penalty { " +" (penalty) " s" } }
                        span.detail.recorded {
                            "Recorded " (ordinal(recorded.place))
                            @if let Some(time) = recorded.earth_seconds { ", " (seconds(time)) }
                        }
                    }
                    (None, _) => {}
                }
                @if went_out { " " small { "out" } }
                (details)
            }
            @if result.place().is_some() { (figure(result)) }
            @if !stage.is_some_and(|stage| stage.kind.eliminates()) { (gain(result)) }
        }
    }
}

pub(super) fn place(race: &ShownRace, result: &ShownResult) -> Markup {
    let is_drawn =
        result.place() == Some(1) && matches!(race.verdict(), Some((_, MatchVerdict::Drew)));
    html! { span.place { (placing(result.place(), is_drawn)) } }
}

/// What a pilot who has a place is ranked by.
pub(super) fn figure(result: &ShownResult) -> Markup {
    html! {
        @match (result.recorded.fight, result.earth_seconds()) {
            (Some(fight), _) => (fights::figure(fight)),
            (None, Some(time)) => b { (seconds(time)) },
            (None, None) => span.figure { "not home" },
        }
    }
}

fn details(recorded: &ResultRow) -> Markup {
    html! {
        @if recorded.fight.is_none() {
            span.detail {
                @if let Some(time) = recorded.ship_seconds { "Ship's clock " (seconds(time)) } @else { "Didn't get home" }
                @if recorded.crashes > 0 { " · " (counted(recorded.crashes as usize, "wreck")) }
            }
        }
        @if let Some(fault) = &recorded.fault { span.detail { (fault) } }
    }
}

fn unplaced(race: &ShownRace) -> impl Iterator<Item = Markup> {
    let stopped = race.stopped.iter().flatten().map(|name| (name, "stopped"));
    stopped.chain(race.no_shows.iter().map(|name| (name, "no-show"))).map(|(name, why)| html! {
        p.row.dim data-name=(name) data-key=(name) { span.place { "–" } bdi.name { (name) } span.figure { (why) } }
    })
}
