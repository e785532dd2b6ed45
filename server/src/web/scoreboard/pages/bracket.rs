//! The stages, with a table for each heat.

use std::ops::Range;

use latehome_shared::outcome::MatchVerdict;
use maud::{Markup, html};

use super::pieces::{entrant, pane, placing, tie};
use super::{Board, Page, knockout, timetable, tree};
use crate::tournament::{
    DrawStood, HeatLine, HeatView, SeatStatus, StageKind, StagePhase, StageView,
};

/// A stage with more races than this needs wider columns, and on a phone two lines to an entrant.
const FEW_ROUNDS: usize = 4;
/// A stage with more than this shows only the latest. The list of races has them all.
const MOST_ROUNDS: usize = 12;
/// A heat with more entrants than this is a plain list, which may go on in the next column.
const LARGEST_CARD: usize = 16;

/// Brackets are drawn first, in a pane of their own. In each pane the latest stage comes first, since that
/// is the one that people look for.
pub(super) fn bracket(board: Board<'_>) -> Markup {
    let stages = &board.summary.stages;
    let is_drawn = |stage: &StageView| !stage.heats.is_empty() || stage.round.is_some();
    let (past, to_come) = stages.split_at(stages.iter().rposition(is_drawn).map_or(0, |it| it + 1));
    let (trees, others): (Vec<_>, Vec<_>) =
        past.iter().rev().chain(to_come).partition(|stage| !stage.rounds.is_empty());
    let has_wide_table = |stage: &&StageView| {
        stage.races > FEW_ROUNDS && !stage.heats.is_empty() && !stage.kind.eliminates()
    };
    let class = if others.iter().any(has_wide_table) { "bracket wide" } else { "bracket" };
    html! {
        @if !trees.is_empty() { (pane("trees", &html! { @for each in &trees { (tree::sheets(board, each)) } })) }
        @if !others.is_empty() { (pane(class, &html! { @for each in &others { (stage(board, each)) } })) }
    }
}

fn stage(board: Board<'_>, stage: &StageView) -> Markup {
    let is_knockout = stage.kind == StageKind::Knockout;
    let remark = html! {
        @if stage.races > MOST_ROUNDS && !stage.heats.is_empty() && !is_knockout { " The latest " (MOST_ROUNDS) " are shown." }
        @if stage.kind == StageKind::Ladder { " The " a href=(board.link(Page::Standings)) { "standings" } " have the ratings." }
    };
    html! {
        section.stage.drawn[!stage.heats.is_empty()] data-key=(stage.name) {
            (about(stage, &remark))
            @for each in &stage.heats {
                @if is_knockout { (knockout::survivors(board, stage, each)) } @else { (heat(board, stage, each)) }
            }
        }
    }
}

/// A stage's heading, and how it is raced. The `remark` follows that.
pub(super) fn about(stage: &StageView, remark: &Markup) -> Markup {
    let is_to_come = matches!(stage.state, StagePhase::Undrawn | StagePhase::Drawn);
    html! {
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
                (stage.format) "." (remark)
                @if is_to_come && (stage.starts.is_some() || stage.hold) { " It starts " (timetable::start(stage)) "." }
            }
            @if let Some(stood) = &stage.draw_stood { (draw_stood(stood)) }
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
