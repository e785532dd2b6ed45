//! Everyone's place in the whole tournament.

use std::collections::HashMap;

use maud::{Markup, html};

use super::pieces::{entrant, kept, pane, rating, tie};
use super::{Board, Page};
use crate::tournament::{OverallPlace, SeatStatus, StageKind, StagePhase, StageView};

/// The entrants are grouped by the furthest stage that they reached.
pub(super) fn standings(board: Board<'_>) -> Markup {
    let summary = board.summary;
    let stage_of = |place: &OverallPlace| {
        let is_placed = !matches!(place.status, SeatStatus::Disqualified | SeatStatus::Replaced);
        summary
            .stages
            .iter()
            .position(|stage| is_placed && Some(&stage.name) == place.stage.as_ref())
    };
    pane(
        "standings",
        &html! {
            @for places in summary.standings.chunk_by(|a, b| stage_of(a) == stage_of(b)) {
                @let stage = stage_of(&places[0]).map(|index| &summary.stages[index]);
                @let exits = stage.filter(|stage| stage.kind.eliminates()).map(exits);
                @match stage {
                    Some(stage) => h2 { "Standings: " (stage.name) span { (basis(stage)) } },
                    None => h2 { "Not placed" },
                }
                @for each in places { (row(board, each, exits.as_ref())) }
            }
        },
    )
}

/// Where each entrant who is out of a knockout or a bracket went out, by their names.
type Exits<'a> = HashMap<&'a str, String>;

fn exits(stage: &StageView) -> Exits<'_> {
    if stage.kind == StageKind::Knockout {
        let lines = stage.heats.iter().flat_map(|heat| &heat.entrants);
        return lines
            .filter_map(|it| Some((&it.name[..], format!("race {}", it.out_after?))))
            .collect();
    }
    let rounds =
        stage.rounds.iter().flat_map(|round| round.matches.iter().map(move |it| (round, it)));
    let losers = rounds.filter_map(|(round, each)| {
        Some((&each.sides[1 - each.winner?].as_ref()?.name[..], round.name.clone()))
    });
    losers.collect()
}

/// A league's bot has a page, to which its row leads. A stage that has `exits` has no points to show.
fn row(board: Board<'_>, each: &OverallPlace, exits: Option<&Exits<'_>>) -> Markup {
    let summary = board.summary;
    let (is_on_podium, bot) = (summary.is_on_podium(each), summary.bot_in(each.seat));
    let is_on_ladder = each.stage.as_ref() == Some(&summary.stages[0].name);
    let is_over = summary.stages.iter().any(|stage| {
        stage.state == StagePhase::Complete && Some(&stage.name) == each.stage.as_ref()
    });
    let cells = html! {
        span.place { @if summary.races.is_empty() { "–" } @else { (each.place) } }
        span.name { (entrant(&each.name, each.status)) (tie(each.tie_break)) (kept(summary, each)) }
        @match bot.filter(|_| is_on_ladder) {
            Some(bot) if bot.rung.races == 0 => span.figure { "unrated" },
            Some(bot) => (rating(bot.rung.rating)),
            None if is_over && !each.has_result && each.points == 0 => span.figure { "no result" },
            None => @match exits {
                Some(exits) => span.figure { @if let Some(exit) = exits.get(&each.name[..]) { (exit) } },
                None => b { (each.points) },
            },
        }
    };
    html! {
        @if let Some(bot) = bot {
            a.row.podium[is_on_podium] href=(board.link(Page::Bot(bot.number()))) data-name=(each.name) data-key=(each.name) { (cells) }
        } @else {
            p.row.podium[is_on_podium] data-name=(each.name) data-key=(each.name) { (cells) }
        }
    }
}

/// What a stage's entrants are ordered by, and whether that may still change.
fn basis(stage: &StageView) -> String {
    let order = match stage.kind {
        StageKind::Ladder => return "rating".to_owned(),
        StageKind::Heats if stage.heats.len() > 1 => "by place in heat",
        StageKind::Qualifying | StageKind::Heats | StageKind::Final => "points",
        StageKind::Knockout | StageKind::Bracket => "went out in",
    };
    match stage.state {
        StagePhase::Undrawn | StagePhase::Drawn => "seed order".to_owned(),
        StagePhase::UnderWay => format!("provisional, {order}"),
        StagePhase::Complete => order.to_owned(),
    }
}
