//! A race in flight. Each row says where its ship is, for the chart.

use latehome_formats::chart::{COLOURS, Frame};
use latehome_formats::report::FightRow;
use latehome_shared::map::Course;
use latehome_shared::race::{Mode, Outcome};
use maud::{Markup, html};

use super::fights;
use super::pieces::{key, seconds};
use crate::hosting::PilotProgress;
use crate::tournament::live_status::{LiveStatus, RaceNotice, running_order};

/// How long it has been flown for, or has left.
pub(super) fn clock(race: &RaceNotice) -> String {
    let minutes = |seconds: u32| format!("{}:{:02}", seconds / 60, seconds % 60);
    match race.progress.as_ref().map(|race| (race.seconds, race.seconds_left)) {
        None | Some((0, _)) => "starting".to_owned(),
        Some((_, Some(left))) => format!("{} left", minutes(left)),
        Some((flown, None)) => minutes(flown),
    }
}

/// The leading `most` of its pilots.
pub(super) fn rows(status: &LiveStatus, race: &RaceNotice, most: usize) -> Markup {
    let Some((progress, course)) = race.progress.as_ref().zip(status.course.as_deref()) else {
        return html! {};
    };
    let frame = Frame::of(course);
    html! {
        (fights::scoreline(progress.pilots.iter().filter_map(|pilot| FightRow::of(pilot.outcome))))
        @for (place, (ship, pilot)) in running_order(progress).into_iter().take(most) {
            @let at = pilot.position.map(|position| frame.share(position));
            @let fight = FightRow::of(pilot.outcome);
            @let is_ranked = match course.mode() {
                Mode::Race | Mode::Deathmatch { .. } | Mode::Flag { .. } => progress.seconds > 0,
                Mode::TimeAttack { .. } => matches!(pilot.outcome, Outcome::Finished { .. }),
            };
            p.row.ship.wrecked[pilot.is_wrecked] data-name=(pilot.name) data-key=(pilot.name)
                data-at=[at.map(|at| format!("{:.4} {:.3}", at.x, at.y))] {
                span.place { @if is_ranked { (place) } }
                (key(fight.and_then(fights::badge).map_or(COLOURS[ship % COLOURS.len()], |badge| badge.colour)))
                span.name {
                    (fights::team(fight))
                    bdi { (pilot.name) }
                    @if race.away.contains(&pilot.name) { " " small { "away" } }
                }
                (figure(course, pilot))
            }
        }
    }
}

/// Their time, how much of the way they have come, or their kills and deaths.
fn figure(course: &Course, pilot: &PilotProgress) -> Markup {
    html! {
        @match (pilot.outcome, course.mode()) {
            (Outcome::Finished { earth, .. }, _) => b { (seconds(earth.seconds())) },
            (Outcome::Fought { .. }, _) => @if let Some(fight) = FightRow::of(pilot.outcome) { (fights::figure(fight)) },
            (_, Mode::TimeAttack { .. }) => span.figure { "no time" },
            _ if pilot.is_wrecked => span.figure { "wrecked" },
            (Outcome::Unfinished { distance_left }, _) => {
                @let whole = course.distance_left(course.map().start.position).round();
                span.figure { ((100.0 - 100.0 * distance_left as f64 / whole) as u32) "%" }
            }
        }
    }
}
