//! The front page: what is flying or has just been flown, and what comes next.

use latehome_formats::report::counted;
use maud::{Markup, html};

use super::pieces::{chart, kept, pane, start_time, tie};
use super::timetable::timetable;
use super::{Address, Board, Page, entrants, fights, knockout, race, running_order};
use crate::tournament::{
    LiveStatus, RaceNotice, SeatStatus, ShownRace, SignUpState, Summary, TournamentState,
};
use crate::web::alphabet;

/// More rows than this are a crowd, which gets most of a wide screen and smaller type.
const CROWD: usize = 20;
/// The most pilots of one race that the front page lists. The race's own page has them all.
const MOST_LISTED: usize = 100;
/// The most rows under one heading, where several races are shown. So many fit any screen's column.
const LARGEST_BLOCK: usize = 8;

/// A race that the front page shows in full: one in flight, or else one of the last to be flown.
struct Featured<'a> {
    number: u32,
    title: &'a str,
    /// What goes beside its title.
    state: Markup,
    /// What goes between its title and its rows.
    score: Markup,
    rows: Vec<Markup>,
    /// How many flew it, which may be more than have rows.
    pilots: usize,
}

pub(super) fn now(board: Board<'_>) -> Markup {
    let Board { summary, status, links, .. } = board;
    let champion = summary.standings.first().filter(|first| summary.is_on_podium(first));
    html! {
        p.headline.won[status.state == TournamentState::Finished] { (status.headline) }
        @if let Some(time) = status.waiting.and_then(|wait| wait.until) { (start_time(time)) }
        @if let Some((champion, stage)) = champion.and_then(|it| Some((it, summary.stage_kept_in(it)?))) {
            p.stood data-key="stood" {
                "After a ruling, " bdi { (champion.name) } " wouldn't have gone through to " a href=(board.link(Page::Bracket)) { (stage.name) }
                ". That stage had already begun, so its results stand."
            }
        }
        @if let Some(SignUpState::Open { places_left }) = status.sign_up.filter(|_| status.state != TournamentState::Stopped) {
            p.actions data-key="sign-up" {
                a.button.main href=(board.link(Address::SignUp)) { "Sign up: " (counted(places_left, "place")) " left" }
            }
        }
        @if let Some(count) = entrants::check_in_count(status) {
            a.dim href=(board.link(Page::Entrants)) data-key="count" { (count) }
            @if links.has_game {
                p.actions data-key="game" {
                    a.button href=(board.link(Address::WatchLive)) { "Watch live" }
                    a.button href=(board.link(Address::Play)) { "Check in" }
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
    let featured = html! {
        @if let Some((first, _)) = live.first() {
            (chart(board, *first, false))
            (spotlight(board, live.iter().map(|&(number, race)| Featured {
                number,
                title: &race.title,
                state: html! { span.live { (running_order::clock(status, race)) } },
                score: running_order::scoreline(race),
                rows: running_order::rows(status, race, MOST_LISTED),
                pilots: race.pilots.len(),
            })))
        } @else if let Some(last) = latest.first() {
            @if last.replay.is_some() { (chart(board, last.race, true)) }
            (spotlight(board, latest.iter().map(|race| Featured {
                number: race.race,
                title: &race.title,
                state: html! { span { "result" } },
                score: fights::heading(race),
                rows: race::brief_rows(board, race, race.race == last.race, MOST_LISTED),
                pilots: race.results.len(),
            })))
        }
    };
    let side = html! {
        (podium(summary))
        @if let Some(last) = latest.first().filter(|_| !live.is_empty()) { (leaders(board, last)) }
        @for race in status.flying.iter().filter(|race| race.race.is_none()) {
            section.card { h3 { (race.title) } p.dim { "Bots are flying it, at full speed." } }
        }
        @if status.waiting.is_some() {
            (timetable(board)) (to_come(board))
        } @else {
            (to_come(board)) (timetable(board))
        }
    };
    html! { (featured) (pane("side", &side)) }
}

/// The last race that counts, and any that were flown beside it, in the order of their heats.
fn latest_races(summary: &Summary) -> Vec<&ShownRace> {
    let mut races = summary.races.iter().rev().map(|race| &**race).filter(|race| race.counts);
    let Some(last) = races.next() else { return Vec::new() };
    let beside = races.take_while(|race| race.seed.is_some() && race.seed == last.seed);
    let mut latest = Vec::from_iter(beside.chain([last]));
    latest.sort_by_key(|race| race.heat);
    latest
}

fn link(board: Board<'_>, number: u32, title: &str) -> Markup {
    html! { a href=(board.link(Page::Race(number))) { (title) } }
}

/// The `races` side by side. A wide screen never parts a block from its heading, so where there are
/// several races, no pilot is listed under the wrong one.
fn spotlight<'a>(board: Board<'_>, races: impl Iterator<Item = Featured<'a>>) -> Markup {
    let races = Vec::from_iter(races);
    let class = match &races[..] {
        [only] if only.rows.len() <= CROWD => "spotlight",
        [_] => "spotlight crowd",
        _ => "spotlight crowd several",
    };
    let contents = html! {
        @for race in &races {
            @let count = race.rows.len().max(1);
            @let blocks = if races.len() > 1 { count.div_ceil(LARGEST_BLOCK) } else { 1 };
            @for block in 0..blocks {
                section.block data-key={ (race.number) " " (block) } {
                    @if block == 0 {
                        h2 { (link(board, race.number, race.title)) (race.state) }
                        (race.score)
                    } @else {
                        h2.continued { (race.title) span { "continued" } }
                    }
                    @let size = count.div_ceil(blocks);
                    @for row in race.rows.iter().skip(block * size).take(size) { (row) }
                    @if block + 1 == blocks && race.pilots > MOST_LISTED {
                        p.row { (link(board, race.number, &format!("All {} pilots", race.pilots))) }
                    }
                }
            }
        }
    };
    pane(class, &contents)
}

pub(super) fn podium(summary: &Summary) -> Markup {
    let places = Vec::from_iter(summary.standings.iter().filter(|each| summary.is_on_podium(each)));
    html! {
        @if !places.is_empty() {
            section.card.winners {
                h2 { "The podium" }
                @for each in places {
                    p.row.podium.gold[each.place == 1].bronze[each.place == 3] data-name=(each.name) {
                        span.place { (each.place) }
                        span.name { bdi { (each.name) } (tie(each.tie_break)) (kept(summary, each)) }
                    }
                }
            }
        }
    }
}

pub(super) fn leaders(board: Board<'_>, race: &ShownRace) -> Markup {
    html! {
        section.card {
            h2 { "Last result" }
            h3 { (link(board, race.race, &race.title)) }
            (fights::heading(race))
            @for each in race.results.iter().filter(|each| each.place().is_some()).take(3) {
                p.row data-name=(each.recorded.name) {
                    (race::place(race, each))
                    span.name { (fights::team(each.outcome)) bdi { (each.recorded.name) } }
                    (race::figure(each))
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
                @if let Some(words) = knockout::stakes(race) { p.stakes { (words) "." } }
                (called(status, race, summary.races.is_empty()))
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
