//! Everyone's place in the whole tournament.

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
                @match stage_of(&places[0]).map(|index| &summary.stages[index]) {
                    Some(stage) => h2 { "Standings: " (stage.name) span { (basis(stage)) } },
                    None => h2 { "Not placed" },
                }
                @for each in places { (row(board, each)) }
            }
        },
    )
}

/// A league's bot has a page, to which its row leads.
fn row(board: Board<'_>, each: &OverallPlace) -> Markup {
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
            None => b { (each.points) },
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
        StageKind::Knockout | StageKind::Bracket => "by who lasted longest",
    };
    match stage.state {
        StagePhase::Undrawn | StagePhase::Drawn => "seed order".to_owned(),
        StagePhase::UnderWay => format!("provisional, {order}"),
        StagePhase::Complete => order.to_owned(),
    }
}
