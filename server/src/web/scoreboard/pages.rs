//! The scoreboard's HTML. Maud escapes whatever is spliced in, so names stay text.

use latehome_formats::chart;
use latehome_net::web::PAGE_PATH;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::tournament::bracket::SeatStatus;
use crate::tournament::live_status::{LiveStatus, Phase, RaceNotice};
use crate::tournament::plan::{StageKind, counted};
use crate::tournament::ruling::Action;
use crate::tournament::summary::{
    HeatView, LineView, Place, RaceView, RulingView, StageView, Summary,
};

pub(super) const ICON: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1" fill="#2f7fe0"/></svg>"##;
/// The most names in the notice of one race.
const MOST_NAMES: usize = 16;
/// A heat with more entrants than this goes on in another card.
const CARD_LINES: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tab {
    Standings,
    Bracket,
    Races,
}

impl Tab {
    pub(super) const ALL: [Self; 3] = [Self::Standings, Self::Bracket, Self::Races];

    pub(super) fn part(self) -> &'static str {
        match self {
            Self::Standings => "standings",
            Self::Bracket => "bracket",
            Self::Races => "races",
        }
    }

    pub(super) fn path(self) -> &'static str {
        match self {
            Self::Standings => "/",
            Self::Bracket => "/bracket",
            Self::Races => "/races",
        }
    }

    pub(super) fn render(self, summary: &Summary) -> Markup {
        match self {
            Self::Standings => standings(summary),
            Self::Bracket => bracket(summary),
            Self::Races => races(summary),
        }
    }
}

fn frame(summary: &Summary, current: Option<Tab>, content: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (summary.name) }
                link rel="icon" href="/icon.svg";
                link rel="stylesheet" href="/style.css";
                script src="/live.js" defer {}
            }
            body {
                header {
                    h1 { (summary.name) @if summary.rehearsal { " " small { "rehearsal" } } }
                    nav { @for tab in Tab::ALL { a href=(tab.path()) aria-current=[(Some(tab) == current).then_some("page")] { (tab.part()) } } }
                }
                p #offline hidden { "The server isn't answering. This page goes on by itself when it does." }
                (content)
            }
        }
    }
}

/// A whole page, from its two parts as they have already been rendered.
pub(super) fn tab(summary: &Summary, tab: Tab, now: &str, main: &str) -> Markup {
    let content = html! {
        div class={ "split " (tab.part()) } {
            aside data-part="now" { (PreEscaped(now)) }
            main data-part=(tab.part()) { (PreEscaped(main)) }
        }
    };
    frame(summary, Some(tab), content)
}

pub(super) fn now(status: &LiveStatus, has_game: bool) -> Markup {
    html! {
        p.headline.won[status.state == Phase::Finished] { (status.headline) }
        @if let Some(words) = &status.announcement { p.announcement { (words) } }
        @if status.people > 0 && status.state != Phase::Finished {
            p.dim { (status.checked_in) " of " (status.people) " checked in" }
        }
        @if has_game && status.people > 0 && status.state != Phase::Finished {
            p.game { a.button href={ (PAGE_PATH) "?watch" } { "Watch live" } " " a.button href=(PAGE_PATH) { "Check in" } }
        }
        @for each in &status.flying { (notice("Flying now", each)) }
        @for each in &status.next { (notice("To come", each)) }
    }
}

fn notice(when: &str, RaceNotice { title, pilots, away, .. }: &RaceNotice) -> Markup {
    // Those who need fetching mustn't be among the ones left off.
    let here = pilots.iter().filter(|name| !away.contains(name));
    html! {
        section.card.notice {
            h2 { (when) }
            h3 { (title) }
            ul {
                @for name in away.iter().chain(here).take(MOST_NAMES) {
                    li.dim[away.contains(name)] { bdi { (name) } @if away.contains(name) { " " small { "away" } } }
                }
                @if pilots.len() > MOST_NAMES { li.dim { "and " (pilots.len() - MOST_NAMES) " more" } }
            }
        }
    }
}

fn name(name: &str, status: SeatStatus) -> Markup {
    html! { bdi { (name) } @if status != SeatStatus::Entered { " " small { (status.name()) } } }
}

fn standings(summary: &Summary) -> Markup {
    let group = |place: &Place| {
        place
            .stage
            .clone()
            .filter(|_| matches!(place.status, SeatStatus::Entered | SeatStatus::Withdrawn))
    };
    html! {
        div.table {
            @for places in summary.standings.chunk_by(|a, b| group(a) == group(b)) {
                h2 { (group(&places[0]).unwrap_or("Not placed".to_owned())) span { "points" } }
                @for each in places {
                    p.row.podium[summary.finished && each.place <= 3] {
                        span.place { @if !summary.races.is_empty() { (each.place) } }
                        span.name { (name(&each.name, each.status)) }
                        b { (each.points) }
                    }
                }
            }
        }
    }
}

/// The latest stage comes first, since that is the one that people look for.
fn bracket(summary: &Summary) -> Markup {
    let drawn =
        summary.stages.iter().rposition(|stage| !stage.heats.is_empty()).map_or(0, |last| last + 1);
    let (past, to_come) = summary.stages.split_at(drawn);
    html! { @for each in past.iter().rev().chain(to_come) { (stage(each)) } }
}

fn stage(stage: &StageView) -> Markup {
    html! {
        h2 {
            (stage.name)
            span {
                (counted(stage.races, "race"))
                @if let Some(advance) = stage.advance {
                    "; the best " (advance) @if stage.kind == StageKind::Heats { " of each heat" } " go on"
                }
            }
        }
        @if stage.heats.is_empty() { p.dim { "Not drawn yet." } }
        div.heats { @for heat in &stage.heats { @for lines in heat.entrants.chunks(CARD_LINES) { (card(heat, lines)) } } }
    }
}

fn card(heat: &HeatView, lines: &[LineView]) -> Markup {
    html! {
        div.card {
            table {
                tr {
                    th.name { (heat.name) }
                    @for (round, race) in (1..).zip(&heat.races) {
                        th { @if let Some(race) = race { a href={ "/race/" (race) } { "R" (round) } } @else { "R" (round) } }
                    }
                    th { "Points" }
                }
                @for line in lines {
                    tr.advances[line.advances] {
                        td.name { (name(&line.name, line.status)) }
                        @for (place, race) in line.places.iter().zip(&heat.races) {
                            td.dim { @if let Some(place) = place { (place) } @else if race.is_some() { "–" } }
                        }
                        td { b { (line.points) } }
                    }
                }
            }
        }
    }
}

/// A mark for a race that isn't in the standings.
fn remark(race: &RaceView) -> Markup {
    html! {
        @if race.stopped.is_some() { " " small { "stopped" } } @else if !race.counts { " " small { "doesn't count" } }
    }
}

fn races(summary: &Summary) -> Markup {
    let is_of_note = |ruling: &&RulingView| {
        !ruling.action.is_order() && !matches!(ruling.action, Action::Reissue { .. })
    };
    html! {
        h2 { "Races" span { "fastest" } }
        @if summary.races.is_empty() { p.dim { "None has been flown yet." } }
        @for race in summary.races.iter().rev() {
            a.row href={ "/race/" (race.race) } {
                span.place { (race.race) }
                span.name { (race.title) (remark(race)) }
                bdi.dim { @if let Some(first) = race.results.first() { (first.name) } }
            }
        }
        (rulings(summary.rulings.iter().rev().filter(is_of_note).collect()))
    }
}

fn rulings(rulings: Vec<&RulingView>) -> Markup {
    html! {
        @if !rulings.is_empty() { h2 { "Rulings" span { "UTC" } } }
        @for ruling in rulings {
            p.row {
                span.place { (ruling.number) }
                span.name {
                    @if ruling.undone { s { (ruling.text) } " " small { "undone" } } @else { (ruling.text) }
                    @if !ruling.reason.is_empty() { br; span.dim { (ruling.reason) } }
                }
                time.dim datetime=(ruling.at) { (ruling.at.get(11..16).unwrap_or("")) }
            }
        }
    }
}

pub(super) fn race(summary: &Summary, race: &RaceView, has_game: bool) -> Markup {
    let seconds = |time: Option<f64>| time.map(|time| format!("{time:.3}")).unwrap_or_default();
    let is_about_it = |ruling: &&RulingView| ruling.action.race() == Some(race.race);
    let content = html! {
        main.race {
            p.headline { "Race " (race.race) ": " (race.title) (remark(race)) }
            @if let Some(replay) = &race.replay {
                div.chart { img src={ "/race/" (race.race) "/chart" } alt="The course, and the paths of the fastest pilots"; }
                p.game {
                    @if has_game { a.button href={ (PAGE_PATH) "?replay=" (replay) } { "Watch the replay" } " " }
                    a.button href=(replay) { "Download the replay" }
                    @if !has_game { " " span.dim { "Watch it with " code { "latehome replay FILE" } } }
                }
            }
            h2 { "As recorded" span { "seconds" } }
            table {
                tr { th {} th.name { "Pilot" } th { "Earth clock" } th { "Ship clock" } th { "Crashes" } }
                @for (index, line) in race.results.iter().enumerate() {
                    tr {
                        td.dim { (line.place) }
                        td.name {
                            @if let Some(colour) = chart::COLOURS.get(index) {
                                svg.key viewBox="0 0 2 2" { circle cx="1" cy="1" r="1" fill=(colour) {} }
                            }
                            bdi { (line.name) }
                            @if let Some(fault) = &line.fault { br; span.dim { (fault) } }
                        }
                        td { @if line.earth_seconds.is_some() { b { (seconds(line.earth_seconds)) } } @else { (line.distance_left) " px short" } }
                        td.dim { (seconds(line.ship_seconds)) }
                        td.dim { (line.crashes) }
                    }
                }
                @for name in race.stopped.iter().flatten() { (unplaced(name, "stopped")) }
                @for name in &race.no_shows { (unplaced(name, "no-show")) }
            }
            (rulings(summary.rulings.iter().filter(is_about_it).collect()))
        }
    };
    frame(summary, None, content)
}

fn unplaced(name: &str, why: &str) -> Markup {
    html! { tr { td {} td.name { bdi { (name) } } td.dim { (why) } td {} td {} } }
}
