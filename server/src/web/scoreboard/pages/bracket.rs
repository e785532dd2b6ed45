//! The stages, with a table for each heat.

use std::ops::Range;

use latehome_shared::outcome::MatchVerdict;
use maud::{Markup, html};

use super::pieces::{entrant, pane, placing, tie};
use super::{Board, Page};
use crate::tournament::{
    DrawStood, HeatLine, HeatView, SeatStatus, StageKind, StagePhase, StageView,
};

/// A stage with more races than this needs wider columns, and on a phone two lines to an entrant.
const FEW_ROUNDS: usize = 4;
/// A stage with more than this shows only the latest. The list of races has them all.
const MOST_ROUNDS: usize = 12;
/// A heat with more entrants than this is a plain list, which may go on in the next column.
const LARGEST_CARD: usize = 16;

/// The latest stage comes first, since that is the one that people look for.
pub(super) fn bracket(board: Board<'_>) -> Markup {
    let summary = board.summary;
    let is_drawn = |stage: &StageView| !stage.heats.is_empty() || stage.round.is_some();
    let drawn = summary.stages.iter().rposition(is_drawn).map_or(0, |last| last + 1);
    let (past, to_come) = summary.stages.split_at(drawn);
    let is_wide = past.iter().any(|stage| stage.races > FEW_ROUNDS && !stage.heats.is_empty());
    let stages = html! { @for each in past.iter().rev().chain(to_come) { (stage(board, each)) } };
    pane(if is_wide { "bracket wide" } else { "bracket" }, &stages)
}

fn stage(board: Board<'_>, stage: &StageView) -> Markup {
    html! {
        section.stage.drawn[!stage.heats.is_empty()] data-key=(stage.name) {
            div.about {
                h2 {
                    (stage.name)
                    @match stage.state {
                        StagePhase::Undrawn => span { "not drawn yet" },
                        StagePhase::Drawn => small.mild { "provisional draw" },
                        StagePhase::UnderWay => small.mild { "under way" },
                        StagePhase::Complete => small.settled { "complete" },
                    }
                }
                p.dim {
                    (stage.format)
                    @if stage.races > MOST_ROUNDS && !stage.heats.is_empty() { "; the latest " (MOST_ROUNDS) " are shown" }
                    "."
                    @if stage.kind == StageKind::Ladder { " The " a href=(board.link(Page::Standings)) { "standings" } " have the ratings." }
                }
                @if let Some(stood) = &stage.draw_stood { (draw_stood(stood)) }
            }
            @for each in &stage.heats { (heat(board, stage, each)) }
        }
    }
}

fn draw_stood(DrawStood { kept, left_out }: &DrawStood) -> Markup {
    let names = |names: &[String]| {
        html! { @for (index, name) in names.iter().enumerate() { @if index > 0 { ", " } bdi { (name) } } }
    };
    html! {
        p.stood {
            "This stage had begun, so its draw stands despite a ruling. Drawn now, it "
            @match (&left_out[..], &kept[..]) {
                ([], []) => "would have other heats",
                ([], _) => { "wouldn't have " (names(kept)) }
                (_, []) => { "would have " (names(left_out)) " too" }
                _ => { "would have " (names(left_out)) " in place of " (names(kept)) }
            }
            "."
        }
    }
}

fn heat(board: Board<'_>, stage: &StageView, heat: &HeatView) -> Markup {
    let flown = heat.races.iter().flatten().count();
    let first = flown.saturating_sub(MOST_ROUNDS);
    let rounds = first..stage.races.min(first + MOST_ROUNDS);
    html! {
        div.heat.card[heat.entrants.len() <= LARGEST_CARD].provisional[heat.provisional].many[stage.races > FEW_ROUNDS] {
            h3 {
                @if heat.name != stage.name { (heat.name) }
                span {
                    @match (heat.provisional, flown) {
                        (false, _) => "Final result",
                        (true, 0) => "Not flown yet",
                        (true, _) => { "Provisional, after " (flown) " of " (stage.races) }
                    }
                }
            }
            table {
                thead {
                    tr {
                        th.place {} th.name { "Pilot" } th.seed { "Seed" }
                        @for round in rounds.clone() {
                            th.round { a href=[heat.races[round].map(|race| board.link(Page::Race(race)))] { "R" (round + 1) } }
                        }
                        th.total { "Pts" }
                    }
                }
                tbody {
                    @for (place, each) in (1..).zip(&heat.entrants) {
                        (line(heat, each, each.total.results.iter().any(Option::is_some).then_some(place), rounds.clone()))
                    }
                }
            }
        }
    }
}

fn line(heat: &HeatView, line: &HeatLine, place: Option<u32>, rounds: Range<usize>) -> Markup {
    html! {
        tr.advances[line.advances] data-name=(line.name) data-key=(line.name) {
            td.place { @if let Some(place) = place { (place) } }
            td.name {
                (entrant(&line.name, line.status))
                @if line.adjustment != 0 { " " small { (format!("{:+}", line.adjustment)) " by a ruling" } }
                @for (round, result) in (1..).zip(&line.total.results).filter_map(|(round, it)| Some((round, (*it)?))) {
                    @if result.place.is_none() && line.status != SeatStatus::Disqualified {
                        " " small { "disqualified from R" (round) }
                    } @else if result.penalty.0 > 0 {
                        " " small { "+" (result.penalty.seconds()) " s in R" (round) }
                    }
                }
                (tie(line.tie_break))
            }
            td.seed { (line.total.seeding) }
            @for round in rounds {
                @let result = line.total.results[round];
                td.round.recorded[result.is_some_and(|it| it.place.is_none() || it.penalty.0 > 0)] {
                    @if heat.races[round].is_some() {
                        (placing(result.and_then(|it| it.place), result.is_some_and(|it| it.verdict == Some(MatchVerdict::Drew))))
                    }
                }
            }
            td.total { b { (line.total.points) } }
        }
    }
}
