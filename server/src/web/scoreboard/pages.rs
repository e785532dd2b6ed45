//! The scoreboard's HTML. Maud escapes whatever is spliced in, so names stay text.

use latehome_formats::chart;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::tournament::bracket::Status;
use crate::tournament::plan::{Kind, counted};
use crate::tournament::record::Action;
use crate::tournament::summary::{
    Billing, HeatView, LineView, Moment, Place, RaceView, RulingView, StageView, State, Summary,
};

pub(crate) const ICON: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1" fill="#2f7fe0"/></svg>"##;
/// The most names on one race's bill.
const BILLED: usize = 16;
/// A heat with more entrants than this goes on in another card.
const CARD_LINES: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tab {
    Standings,
    Bracket,
    Races,
}

impl Tab {
    pub(crate) const ALL: [Self; 3] = [Self::Standings, Self::Bracket, Self::Races];

    pub(crate) fn part(self) -> &'static str {
        match self {
            Self::Standings => "standings",
            Self::Bracket => "bracket",
            Self::Races => "races",
        }
    }

    pub(crate) fn path(self) -> &'static str {
        match self {
            Self::Standings => "/",
            Self::Bracket => "/bracket",
            Self::Races => "/races",
        }
    }

    pub(crate) fn render(self, summary: &Summary) -> Markup {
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
pub(crate) fn tab(summary: &Summary, tab: Tab, now: &str, main: &str) -> Markup {
    let content = html! {
        div class={ "split " (tab.part()) } {
            aside data-part="now" { (PreEscaped(now)) }
            main data-part=(tab.part()) { (PreEscaped(main)) }
        }
    };
    frame(summary, Some(tab), content)
}

pub(crate) fn now(moment: &Moment) -> Markup {
    html! {
        p.headline.won[moment.state == State::Finished] { (moment.headline) }
        @if let Some(words) = &moment.announcement { p.announcement { (words) } }
        @if moment.people > 0 && moment.state != State::Finished {
            p.dim { (moment.checked_in) " of " (moment.people) " checked in" }
        }
        @for each in &moment.flying { (billing("Flying now", each)) }
        @for each in &moment.next { (billing("To come", each)) }
    }
}

fn billing(when: &str, Billing { title, pilots, away, .. }: &Billing) -> Markup {
    // Those who need fetching mustn't be among the ones left off.
    let here = pilots.iter().filter(|name| !away.contains(name));
    html! {
        section.card.billing {
            h2 { (when) }
            h3 { (title) }
            ul {
                @for name in away.iter().chain(here).take(BILLED) {
                    li.dim[away.contains(name)] { bdi { (name) } @if away.contains(name) { " " small { "away" } } }
                }
                @if pilots.len() > BILLED { li.dim { "and " (pilots.len() - BILLED) " more" } }
            }
        }
    }
}

fn name(name: &str, status: Status) -> Markup {
    html! { bdi { (name) } @if status != Status::Entered { " " small { (status.name()) } } }
}

fn standings(summary: &Summary) -> Markup {
    let group = |place: &Place| {
        place.stage.clone().filter(|_| matches!(place.status, Status::Entered | Status::Withdrawn))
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
                    "; the best " (advance) @if stage.kind == Kind::Heats { " of each heat" } " go on"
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

fn races(summary: &Summary) -> Markup {
    let is_of_note = |ruling: &&RulingView| {
        !matches!(
            ruling.action,
            Action::Hold | Action::Pause | Action::Start | Action::Reissue { .. }
        )
    };
    html! {
        h2 { "Races" span { "fastest" } }
        @if summary.races.is_empty() { p.dim { "None has been flown yet." } }
        @for race in summary.races.iter().rev() {
            a.row href={ "/race/" (race.race) } {
                span.place { (race.race) }
                span.name { (race.title) @if !race.counts { " " small { "doesn't count" } } }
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

pub(crate) fn race(summary: &Summary, race: &RaceView) -> Markup {
    let seconds = |time: Option<f64>| time.map(|time| format!("{time:.3}")).unwrap_or_default();
    let is_about_it = |ruling: &&RulingView| matches!(ruling.action, Action::Void { race: it } | Action::Penalty { race: it, .. } | Action::Disqualify { race: Some(it), .. } if it == race.race);
    let content = html! {
        main.race {
            p.headline { "Race " (race.race) ": " (race.title) @if !race.counts { " " small { "doesn't count" } } }
            @if let Some(replay) = &race.replay {
                div.chart { img src={ "/race/" (race.race) "/chart" } alt="The course, and the paths of the fastest pilots"; }
                p { a.button href=(replay) { "Download the replay" } " " span.dim { "Watch it with " code { "latehome replay FILE" } } }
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
                        }
                        td { @if line.earth_seconds.is_some() { b { (seconds(line.earth_seconds)) } } @else { (line.distance_left) " px short" } }
                        td.dim { (seconds(line.ship_seconds)) }
                        td.dim { (line.crashes) }
                    }
                }
                @for name in &race.no_shows { tr { td {} td.name { bdi { (name) } } td.dim { "no-show" } td {} td {} } }
            }
            (rulings(summary.rulings.iter().filter(is_about_it).collect()))
        }
    };
    frame(summary, None, content)
}
