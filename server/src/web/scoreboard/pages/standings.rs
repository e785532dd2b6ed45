//! Everyone's place in the whole tournament.

use maud::{Markup, html};

use super::pieces::{entrant, pane, tie};
use crate::tournament::bracket::SeatStatus;
use crate::tournament::plan::StageKind;
use crate::tournament::summary::{Place, StagePhase, StageView, Summary};

/// They are grouped by the furthest stage reached.
pub(super) fn standings(summary: &Summary) -> Markup {
    let stage_of = |place: &Place| {
        let is_placed = matches!(place.status, SeatStatus::Entered | SeatStatus::Withdrawn);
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
                @for each in places {
                    p.row.podium[summary.finished && each.place <= 3] data-name=(each.name) data-key=(each.name) {
                        span.place { (each.place) }
                        span.name { (entrant(&each.name, each.status)) (tie(each.tie_break)) }
                        b { (each.points) }
                    }
                }
            }
        },
    )
}

/// What a stage's entrants are ordered by, and whether that may still change.
fn basis(stage: &StageView) -> String {
    let has_heats = stage.kind == StageKind::Heats && stage.heats.len() > 1;
    let order = if has_heats { "by place in heat" } else { "points" };
    match stage.state {
        StagePhase::Undrawn | StagePhase::Drawn => "seed order".to_owned(),
        StagePhase::UnderWay => format!("provisional, {order}"),
        StagePhase::Complete => order.to_owned(),
    }
}
