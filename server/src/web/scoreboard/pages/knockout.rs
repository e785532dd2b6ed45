//! A `knockout` stage: who is still in, who is in danger, and who went out when.

use maud::{Markup, html};

use super::pieces::{entrant, tie};
use super::{Board, Page};
use crate::tournament::{
    HeatLine, HeatView, RaceNotice, ShownRace, ShownResult, StageKind, StagePhase, StageView,
};

/// Everyone in the stage, best first, each with a bar for how many of its races they lasted.
pub(super) fn survivors(board: Board<'_>, stage: &StageView, heat: &HeatView) -> Markup {
    let flown = heat.races.iter().flatten().count();
    let left = heat.entrants.partition_point(|line| line.out_after.is_none());
    let is_over = stage.state == StagePhase::Complete;
    let race = board.status.flying.iter().chain(&board.status.next).next().filter(|_| !is_over);
    let row = |place: usize, line: &HeatLine| {
        let is_in_danger = race.is_some_and(|race| race.in_danger.contains(&line.name));
        let lasted = 100 * line.out_after.unwrap_or(flown) / heat.races.len().max(1);
        html! {
            p.row.survivor.out[line.out_after.is_some()].danger[is_in_danger] data-name=(line.name) data-key=(line.name) {
                span.place { @if flown > 0 { (place) } }
                span.name {
                    (entrant(&line.name, line.status)) (tie(line.tie_break))
                    @if is_in_danger { (danger()) }
                    @if line.stood { span.detail.recorded { "Kept in despite a ruling" } }
                }
                svg.lasted aria-hidden="true" { rect width={ (lasted) "%" } height="100%" {} }
                span.figure {
                    @if let Some(round) = line.out_after {
                        @let number = heat.races.get(round - 1).copied().flatten();
                        a href=[number.map(|it| board.link(Page::Race(it)))] { "race " (round) }
                    }
                }
            }
        }
    };
    html! {
        @for (index, line) in heat.entrants.iter().enumerate() {
            @if index == left {
                h3.group data-key="out" { "Out" span { "went out in" } }
            } @else if index == 0 {
                h3.group data-key="in" {
                    @match (is_over, stage.advance) {
                        (true, None) => "Winner",
                        (true, Some(_)) => "Through",
                        (false, _) => { (left) " still in" }
                    }
                    @if let Some(words) = race.and_then(stakes) { span { (words) } }
                }
            }
            (row(index + 1, line))
        }
    }
}

/// Such as "The last 4 go out", if `race` is one of a knockout.
pub(super) fn stakes(race: &RaceNotice) -> Option<String> {
    match race.going_out {
        0 => None,
        1 => Some("The last goes out".to_owned()),
        count => Some(format!("The last {count} go out")),
    }
}

/// The mark of a pilot who would go out if the race ended now.
pub(super) fn danger() -> Markup {
    html! { " " small { "in danger" } }
}

/// Whether `race` is the one of a knockout after which `result`'s pilot went out.
pub(super) fn went_out(stage: &StageView, race: &ShownRace, result: &ShownResult) -> bool {
    let heat = stage.heats.first().filter(|_| stage.kind == StageKind::Knockout && race.counts);
    let lines = heat.map_or(&[][..], |heat| &heat.entrants);
    let lasted = lines.partition_point(|line| line.out_after.is_none_or(|it| it > race.round));
    let mut out = lines[lasted..].iter().take_while(|line| line.out_after == Some(race.round));
    out.any(|line| Some(line.seat) == result.seat)
}
