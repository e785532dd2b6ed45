//! The list of races, and of rulings.

use maud::{Markup, html};

use super::pieces::{TimeForm, pane, time};
use super::{Board, Page, fights};
use crate::tournament::{Action, RulingView, ShownRace};

/// A league lists only its latest races. Each bot's page leads to its own.
const MOST_IN_LEAGUE: usize = 500;

pub(super) fn flying(board: Board<'_>) -> Markup {
    html! {
        p.actions {
            @for race in &board.status.flying {
                @if let Some(number) = race.race {
                    a.button href=(board.link(Page::Race(number))) data-key=(number) { span.live { "Flying now" } " " (race.title) }
                }
            }
        }
    }
}

pub(super) fn flown(board: Board<'_>) -> Markup {
    let summary = board.summary;
    let is_of_note = |ruling: &&RulingView| {
        !ruling.action.is_order() && !matches!(ruling.action, Action::Reissue { .. })
    };
    let most = if summary.league.is_some() { MOST_IN_LEAGUE } else { usize::MAX };
    pane(
        "races",
        &html! {
            h2 { "Races" span { @if summary.races.len() > most { "the latest " (most) "; " } @if summary.has_matches { "result" } @else { "won by" } } }
            @if summary.races.is_empty() { p.dim { "None has been flown yet." } }
            @for race in summary.races.iter().rev().take(most) {
                a.row href=(board.link(Page::Race(race.race))) data-key=(race.race) {
                    span.place { (race.race) }
                    span.name { (race.title) (remark(race)) }
                    bdi { (winners(race)) }
                }
            }
            (rulings(&Vec::from_iter(summary.rulings.iter().rev().filter(is_of_note))))
        },
    )
}

fn winners(race: &ShownRace) -> String {
    if let Some(ending) = fights::ending(race).filter(|_| race.counts) {
        return ending;
    }
    let firsts = race.results.iter().take_while(|it| race.counts && it.place() == Some(1));
    match Vec::from_iter(firsts)[..] {
        [] => String::new(),
        [only] => only.recorded.name.clone(),
        ref several => format!("{} tied", several.len()),
    }
}

/// A mark for a race that doesn't count as it was recorded.
pub(super) fn remark(race: &ShownRace) -> Markup {
    let is_changed = race.results.iter().any(|result| result.mark().is_some());
    html! {
        @if race.stopped.is_some() {
            " " small { "stopped" }
        } @else if !race.counts {
            " " small { "doesn't count" }
        } @else if is_changed {
            " " small { "changed by a ruling" }
        }
    }
}

pub(super) fn rulings(rulings: &[&RulingView]) -> Markup {
    html! {
        @if !rulings.is_empty() { h2.rulings { "Rulings" } }
        @for ruling in rulings {
            p.row data-key={ "ruling " (ruling.number) } {
                span.place { (ruling.number) }
                span.name {
                    @if ruling.undone { s { (ruling.text) } " " small { "undone" } } @else { (ruling.text) }
                    @if !ruling.reason.is_empty() { span.detail { (ruling.reason) } }
                    @if let Some(maker) = &ruling.made_by { span.detail { "by " bdi { (maker) } } }
                }
                span.figure { (time(&ruling.at, TimeForm::Moment)) }
            }
        }
    }
}
