//! Small things that several pages have.

use latehome_shared::contest::series::TieBreak;
use maud::{Markup, html};

use super::{Address, Board, Page};
use crate::tournament::{OverallPlace, Rating, SeatStatus, ShownResult, StartTime, Summary};
use crate::web::scoreboard::charts::ChartLayer;

/// A list that a wide screen sets in columns, and shows a screenful at a time.
pub(super) fn pane(class: &str, contents: &Markup) -> Markup {
    html! {
        section class={ "pane " (class) } data-key=(class) {
            div.pages { (contents) }
            div.pager data-keep {
                button.button data-turn="-1" aria-label="Previous page" { "‹" }
                span {}
                button.button data-turn="1" aria-label="Next page" { "›" }
            }
        }
    }
}

/// The course of race `number`, which `scripts/chart.js` draws. A race that has been flown has paths.
pub(super) fn chart(board: Board<'_>, number: u32, is_flown: bool) -> Markup {
    let layer = |layer| board.link(Address::Drawing(number, layer));
    let paths = is_flown.then(|| layer(ChartLayer::Leaders));
    html! {
        figure.chart data-keep data-key={ "chart " (number) " " (is_flown) }
            data-course=(layer(ChartLayer::Course)) data-paths=[paths] {}
    }
}

/// The colour that stands for a pilot on a chart.
pub(super) fn key(colour: &str) -> Markup {
    html! { svg.key viewBox="0 0 2 2" aria-hidden="true" { circle cx="1" cy="1" r="1" fill=(colour) {} } }
}

pub(super) fn entrant(name: &str, status: SeatStatus) -> Markup {
    html! { bdi { (name) } @if status != SeatStatus::Entered { " " small { (status.name()) } } }
}

pub(super) fn tie(rule: Option<TieBreak>) -> Markup {
    html! { @if let Some(rule) = rule { " " span.tie { (rule.words()) } } }
}

/// The mark of an entrant whose place in the standings a ruling would have taken, had it come sooner.
pub(super) fn kept(summary: &Summary, place: &OverallPlace) -> Markup {
    html! {
        @if let Some(stage) = summary.stage_kept_in(place) {
            span.detail.recorded { (stage.name) ": kept in despite a ruling" }
        }
    }
}

pub(super) fn rating(Rating { rating, uncertainty }: Rating) -> Markup {
    html! { b.rating { (format!("{rating:.1}")) " " span { (format!("±{uncertainty:.1}")) } } }
}

/// What a result gave: rating on a ladder, and otherwise points.
pub(super) fn gain(result: &ShownResult) -> Markup {
    html! {
        @if let Some(step) = result.rated {
            span.gain.up[step.gain >= 0.0] { (format!("{:+.1}", step.gain)) }
        } @else if let Some(counted) = result.counted {
            span.points { (counted.points) }
        }
    }
}

pub(super) fn dead_end(board: Board<'_>, why: &str) -> Markup {
    html! { p.headline { (why) } p { a.button href=(board.link(Page::Front)) { "Back to the scoreboard" } } }
}

/// How much of a time is told. `scripts/times.js` has a format for each.
#[derive(Clone, Copy)]
pub(super) enum TimeForm {
    /// The hour, and the day unless that is today.
    Moment,
    Date,
}

/// The time `at`, which is as RFC 3339 writes it in UTC. A script puts it into the reader's zone.
pub(super) fn time(at: &str, form: TimeForm) -> Markup {
    let (date, hour) = (at.get(..10).unwrap_or(at), at.get(11..16).unwrap_or_default());
    html! {
        @match form {
            TimeForm::Moment => time datetime=(at) { (hour) " UTC" },
            TimeForm::Date => time datetime=(at) data-form="date" { (date) },
        }
    }
}

/// When a stage starts. The script names the reader's zone, so that nobody takes it for the organiser's.
pub(super) fn start_time(at: StartTime) -> Markup {
    html! { time datetime=(at.rfc3339()) data-form="appointment" { (at) } }
}

pub(super) fn seconds(time: f64) -> String {
    format!("{time:.3}")
}

/// Such as "2:05".
pub(super) fn minutes(seconds: u32) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// A place in a table. First place in a drawn match is "=1", so that it isn't taken for a win.
pub(super) fn placing(place: Option<u32>, is_drawn: bool) -> String {
    match place {
        Some(1) if is_drawn => "=1".to_owned(),
        Some(place) => place.to_string(),
        None => "–".to_owned(),
    }
}

/// "1st", "2nd" and so on.
pub(super) fn ordinal(place: u32) -> String {
    let ending = match (place % 100, place % 10) {
        (11..=13, _) | (_, 0 | 4..) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
    };
    format!("{place}{ending}")
}
