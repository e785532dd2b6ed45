//! The stages to come, and when they start.

use maud::{Markup, html};

use super::Board;
use super::pieces::start_time;
use crate::tournament::{StagePhase, StageView};

/// Every stage, if any has a time. Otherwise, those that haven't been drawn.
pub(super) fn timetable(Board { summary, status, .. }: Board<'_>) -> Markup {
    let is_timed = summary.stages.iter().any(|stage| stage.starts.is_some());
    let is_listed = |stage: &&StageView| is_timed || stage.state == StagePhase::Undrawn;
    let awaited = status.waiting.as_ref().and_then(|wait| summary.stages.get(wait.stage - 1));
    let stages = Vec::from_iter(summary.stages.iter().filter(is_listed));
    html! {
        @if !stages.is_empty() && !summary.finished {
            section.card.timetable data-key="timetable" {
                h2 { @if is_timed { "Timetable" } @else { "Later" } }
                ol {
                    @for stage in stages {
                        @let is_awaited = awaited.is_some_and(|it| std::ptr::eq(it, stage));
                        @let is_on = !is_awaited && matches!(stage.state, StagePhase::Drawn | StagePhase::UnderWay);
                        li.done[stage.state == StagePhase::Complete].on[is_on].next[is_awaited] {
                            b { (stage.name) }
                            span.when {
                                @match stage.state {
                                    StagePhase::Complete => "over",
                                    StagePhase::UnderWay if is_on => "under way",
                                    _ => (start(stage)),
                                }
                            }
                            @if stage.state != StagePhase::Complete { span.detail { (stage.format) } }
                        }
                    }
                }
            }
        }
    }
}

/// When `stage` starts, unless it just follows the one before.
pub(super) fn start(stage: &StageView) -> Markup {
    html! {
        @match (stage.starts, stage.hold) {
            (Some(time), true) => { "not before " (start_time(time)) }
            (Some(time), false) => (start_time(time)),
            (None, true) => "when the organiser says",
            (None, false) => {}
        }
    }
}
