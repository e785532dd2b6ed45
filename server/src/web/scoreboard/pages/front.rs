//! The front page: what is flying or has just been flown, and what comes next.

use latehome_formats::report::counted;
use latehome_net::web::PAGE_PATH;
use maud::{Markup, html};

use super::pieces::{chart, pane};
use super::{Board, entrants, fights, race, running_order};
use crate::tournament::bracket::SeatStatus;
use crate::tournament::live_status::{LiveStatus, Phase, RaceNotice};
use crate::tournament::summary::{RaceView, StagePhase, Summary};
use crate::web::alphabet;

/// More rows than this are a crowd, which gets most of a wide screen and smaller type.
const CROWD: usize = 20;
/// The most pilots of one race that the front page lists. The race's own page has them all.
const MOST_LISTED: usize = 100;

pub(super) fn now(board: Board<'_>) -> Markup {
    let Board { status, links, .. } = board;
    let is_open = !matches!(status.state, Phase::Finished | Phase::Stopped);
    let check_in = entrants::check_in_count(status).filter(|_| is_open);
    html! {
        p.headline.won[status.state == Phase::Finished] { (status.headline) }
        @if let Some(count) = check_in {
            a.dim href="/entrants" data-key="count" { (count) }
            @if links.has_game {
                p.actions data-key="game" {
                    a.button href={ (PAGE_PATH) "?watch" } { "Watch live" }
                    a.button href=(PAGE_PATH) { "Check in" }
                }
            }
        }
        @if let Some(words) = &status.announcement { p.announcement data-key="announcement" { (words) } }
    }
}

pub(super) fn front(board: Board<'_>) -> Markup {
    let Board { summary, status, .. } = board;
    let live = Vec::from_iter(status.flying.iter().filter_map(|race| Some((race.race?, race))));
    let latest = latest_races(summary);
    let class = |rows: usize| if rows > CROWD { "spotlight crowd" } else { "spotlight" };
    let spotlight = html! {
        @if let Some((first, _)) = live.first() {
            (chart(*first, false))
            (pane(class(live.iter().map(|(_, race)| race.pilots.len()).sum()), &html! {
                @for (number, race) in &live {
                    h2 { (link(*number, &race.title)) span.live { (running_order::clock(race)) } }
                    (running_order::rows(status, race, MOST_LISTED))
                    (the_rest(*number, race.pilots.len()))
                }
            }))
        } @else if let Some(last) = latest.first() {
            @if last.replay.is_some() { (chart(last.race, true)) }
            (pane(class(latest.iter().map(|race| race.results.len() + race.no_shows.len()).sum()), &html! {
                @for race in &latest {
                    h2 { (link(race.race, &race.title)) span { "result" } }
                    (race::brief_rows(race, race.race == last.race, MOST_LISTED))
                    (the_rest(race.race, race.results.len()))
                }
            }))
        }
    };
    let side = html! {
        @if status.state == Phase::Finished { (podium(summary)) }
        @if let Some(last) = latest.first().filter(|_| !live.is_empty()) { (leaders(last)) }
        @for race in status.flying.iter().filter(|race| race.race.is_none()) {
            section.card { h3 { (race.title) } p.dim { "Bots are flying it, at full speed." } }
        }
        (to_come(board))
        (later_stages(summary))
    };
    html! { (spotlight) (pane("side", &side)) }
}

/// The last race that counts, and then any that were flown beside it.
fn latest_races(summary: &Summary) -> Vec<&RaceView> {
    let mut races = summary.races.iter().rev().map(|race| &**race).filter(|race| race.counts);
    let Some(last) = races.next() else { return Vec::new() };
    let beside = races.take_while(|race| race.seed.is_some() && race.seed == last.seed);
    [last].into_iter().chain(beside).collect()
}

fn link(number: u32, title: &str) -> Markup {
    html! { a href={ "/race/" (number) } { (title) } }
}

fn the_rest(number: u32, pilots: usize) -> Markup {
    html! { @if pilots > MOST_LISTED { p.row { (link(number, &format!("All {pilots} pilots"))) } } }
}

pub(super) fn podium(summary: &Summary) -> Markup {
    html! {
        section.card.winners {
            h2 { "The podium" }
            @for each in summary.standings.iter().filter(|each| each.status != SeatStatus::Disqualified).take(3) {
                p.row.podium data-name=(each.name) { span.place { (each.place) } bdi.name { (each.name) } }
            }
        }
    }
}

pub(super) fn leaders(race: &RaceView) -> Markup {
    html! {
        section.card {
            h2 { "Last result" }
            h3 { (link(race.race, &race.title)) }
            (fights::scoreline(race.results.iter().filter_map(|row| row.fight)))
            @for each in race.counted.iter().filter(|each| each.place.is_some()).take(3) {
                p.row data-name=(each.name) {
                    span.place { (each.place.unwrap_or_default()) }
                    span.name { (fights::team(race.results[each.row].fight)) bdi { (each.name) } }
                    (race::figure(&race.results[each.row], each.earth_seconds))
                }
            }
        }
    }
}

/// Races that have the same pilots share a card.
fn to_come(Board { summary, status, .. }: Board<'_>) -> Markup {
    let firsts = status.next.iter().enumerate().filter(|(index, race)| {
        status.next[..*index].iter().all(|earlier| earlier.pilots != race.pilots)
    });
    html! {
        @for (_, race) in firsts {
            section.card {
                h2 { "To come" }
                @for same in status.next.iter().filter(|each| each.pilots == race.pilots) { h3 { (same.title) } }
                (called(status, race, summary.races.is_empty()))
            }
        }
    }
}

pub(super) fn later_stages(summary: &Summary) -> Markup {
    let stages = Vec::from_iter(summary.stages.iter().filter(|it| it.state == StagePhase::Undrawn));
    html! {
        @if !stages.is_empty() {
            section.card {
                h2 { "Later" }
                @for stage in stages { p { (stage.name) " " span.dim { (counted(stage.races, "race")) } } }
            }
        }
    }
}

/// Who is called to `race`. With `is_listed_beside`, the page has a list of all the entrants.
fn called(status: &LiveStatus, race: &RaceNotice, is_listed_beside: bool) -> Markup {
    let entered = status.entrants.iter().filter(|each| each.status == SeatStatus::Entered);
    let is_everyone = race.pilots.len() > CROWD && race.pilots.len() == entered.count();
    let names = if is_everyone { &race.away } else { &race.pilots };
    html! {
        @if is_everyone {
            p { "All " (race.pilots.len()) " fly." @if !race.away.is_empty() { " Not checked in: " (race.away.len()) "." } }
        }
        @if !(is_everyone && is_listed_beside) {
            ul.called {
                @for name in alphabet::sorted(names, |name| name) {
                    li data-name=(name) { (entrants::tick(!race.away.contains(name))) bdi { (name) } }
                }
            }
        }
    }
}
