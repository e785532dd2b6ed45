//! A race in flight. Each row says where its ship is, for the chart.

use latehome_formats::chart::{COLOURS, ChartFrame};
use latehome_formats::report::FightRow;
use latehome_shared::map::Course;
use latehome_shared::mode::Mode;
use latehome_shared::outcome::{MatchVerdict, Outcome};
use maud::{Markup, html};

use super::pieces::{key, minutes, placing, seconds};
use super::{fights, knockout};
use crate::hosting::{PilotProgress, RaceProgress};
use crate::tournament::{LiveCourse, LiveStatus, RaceNotice, running_order};

/// How long the race has been flown for, or has left.
pub(super) fn clock(status: &LiveStatus, race: &RaceNotice) -> String {
    let mode = status.course.as_ref().map(|it| it.0.mode()).filter(|mode| mode.is_match());
    let full_time = mode.and_then(Mode::seconds).map_or(u32::MAX, u32::from);
    match race.progress.as_ref().map(|race| (race.seconds, race.seconds_left)) {
        None | Some((0, _)) => "starting".to_owned(),
        Some((flown, Some(left))) if flown >= full_time => {
            format!("overtime, {} left", minutes(left))
        }
        Some((_, Some(left))) => format!("{} left", minutes(left)),
        Some((flown, None)) => minutes(flown),
    }
}

/// What goes above the rows: the teams' scores so far, or what is at stake in a knockout.
pub(super) fn scoreline(race: &RaceNotice) -> Markup {
    let pilots = race.progress.iter().flat_map(|progress| &progress.pilots);
    html! {
        (fights::scoreline(pilots.map(|pilot| pilot.outcome)))
        @if let Some(words) = knockout::stakes(race) { p.row.stakes data-key="stakes" { (words) } }
    }
}

/// Whether this is a match in which enemies share the lead.
pub(super) fn is_level(progress: &RaceProgress) -> bool {
    let outcomes = || progress.pilots.iter().map(|pilot| pilot.outcome);
    let leader = outcomes().min_by_key(|outcome| outcome.rank());
    leader.and_then(|leader| leader.verdict(outcomes())) == Some(MatchVerdict::Drew)
}

/// A row for each of the leading `most` of its pilots.
pub(super) fn rows(status: &LiveStatus, race: &RaceNotice, most: usize) -> Vec<Markup> {
    let (Some(progress), Some(LiveCourse(course))) = (&race.progress, &status.course) else {
        return Vec::new();
    };
    let (frame, is_level) = (ChartFrame::of(course), is_level(progress));
    let order = running_order(progress).into_iter().take(most).enumerate();
    Vec::from_iter(order.map(|(row, (place, (ship, pilot)))| {
        let at = pilot.position.map(|position| frame.share(position));
        let is_ranked = match course.mode().has_attempts() {
            false => progress.seconds > 0,
            true => matches!(pilot.outcome, Outcome::Finished { .. }),
        };
        let is_in_danger = race.in_danger.contains(&pilot.name);
        html! {
            p.row.ship.leader[row == 0].danger[is_in_danger].wrecked[pilot.is_wrecked] data-name=(pilot.name) data-key=(pilot.name)
                data-at=[at.map(|at| format!("{:.4} {:.3}", at.x, at.y))] {
                span.place { @if is_ranked { (placing(Some(place), is_level)) } }
                (key(fights::badge(pilot.outcome).map_or(COLOURS[ship % COLOURS.len()], |badge| badge.colour)))
                span.name {
                    (fights::team(pilot.outcome))
                    bdi { (pilot.name) }
                    @if race.away.contains(&pilot.name) { " " small { "away" } }
                    @if is_in_danger { (knockout::danger()) }
                }
                (figure(course, pilot))
            }
        }
    }))
}

/// A pilot's time, how much of the way they have come, or their kills and deaths.
fn figure(course: &Course, pilot: &PilotProgress) -> Markup {
    html! {
        @match (pilot.outcome, course.mode().has_attempts()) {
            (Outcome::Finished { earth, .. }, _) => b { (seconds(earth.seconds())) },
            (Outcome::Fought { .. }, _) => @if let Some(fight) = FightRow::of(pilot.outcome) { (fights::figure(fight)) },
            (_, true) => span.figure { "no time" },
            _ if pilot.is_wrecked => span.figure { "wrecked" },
            (Outcome::Unfinished { distance_left }, _) => {
                @let whole = course.distance_left(course.map().start.position).round();
                span.figure { ((100.0 - 100.0 * distance_left as f64 / whole) as u32) "%" }
            }
        }
    }
}
