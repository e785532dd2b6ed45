//! The races with their evidence, and the rulings that have been made.

use std::collections::HashMap;

use latehome_formats::report::counted;
use maud::{Markup, html};

use super::Drawn;
use crate::tournament::Action;
use crate::web::admin::answers::{CountedLine, Race, RecordedLine, RulingLine, Rulings, Status};
use crate::web::admin::caller::Caller;
use crate::web::admin::forms;
use crate::web::admin::pieces::{address, heading, tag, time};

pub(super) fn list(caller: &Caller<'_>) -> Drawn {
    let Status { races, .. } = caller.ask(&["status"])?;
    Ok(html! {
        @if races.is_empty() { p.dim { "No race has been flown yet." } } @else { p.dim { "Open a race to see its evidence, or to rule on it." } }
        div {
            @for race in races.iter().rev() {
                a.row href=(address("race", &[("number", &race.race.to_string())])) data-key=(race.race) {
                    span.place { (race.race) }
                    span.name { (race.title) span.detail { (time(&race.at)) } }
                    @if !race.counts { (tag("bad", "doesn't count")) }
                }
            }
        }
        // A league's status has only its latest races.
        @if caller.desk.is_league() && races.first().is_some_and(|race| race.race > 1) {
            form.inline data-screen="race" data-key="earlier" {
                input name="number" type="number" required placeholder="An earlier race's number" aria-label="Race";
                button.button { "Open" }
            }
        }
    })
}

pub(super) fn race(caller: &Caller<'_>, number: &str) -> Drawn {
    let race: Race = caller.ask(&["race", "--", number])?;
    let counted = HashMap::<_, _>::from_iter(
        race.counted.iter().enumerate().map(|(row, it)| (&it.name, (row, it))),
    );
    let mut lines = Vec::from_iter(race.results.iter().map(|it| (it, counted.get(&it.name))));
    lines.sort_by_key(|(_, counted)| counted.map(|(row, _)| row));
    let has_game = caller.desk.site.as_ref().is_some_and(|site| site.game().is_some());
    let unplaced = [("Didn't come", Some(&race.no_shows)), ("Was flying", race.stopped.as_ref())];
    Ok(html! {
        (heading(&format!("Race {}: {}", race.race, race.title)))
        p.dim { (race.map) ", " (time(&race.at)) @if !race.counts { " " (tag("bad", "doesn't count")) } }
        div.grid {
            @if race.replay.is_some() {
                @let replay = format!("play?replay=race/{}/replay", race.race);
                a.button href=(if has_game { replay } else { format!("race/{}", race.race) }) target="_blank" { "Watch the replay" }
            }
            @if race.counts { (forms::button("Fly it again…", "void", &[("race", number)])) }
        }
        @for (recorded, counted) in lines { (pilot(number, recorded, counted.map(|(_, it)| *it))) }
        @for (fate, names) in unplaced {
            @if let Some(names) = names.filter(|names| !names.is_empty()) { p { span.dim { (fate) ": " } (names.join(", ")) } }
        }
    })
}

/// One pilot's result, with what bears on a dispute. A race that doesn't count has nothing `counted`.
fn pilot(race: &str, recorded: &RecordedLine, counted: Option<&CountedLine>) -> Markup {
    let merit = |seconds: Option<f64>| match (recorded.score, seconds) {
        (Some(score), _) => format!("score {score}"),
        (None, Some(seconds)) => format!("{seconds:.3} s"),
        (None, None) => "unfinished".to_owned(),
    };
    let (place, seconds) = counted
        .map_or((Some(recorded.place), recorded.earth_seconds), |it| (it.place, it.earth_seconds));
    let given = [("name", &*recorded.name), ("race", race)];
    html! {
        section.card.stack data-key=(recorded.name) {
            p.row {
                span.place { @if let Some(place) = place { (place) } @else { "–" } }
                bdi.name { (recorded.name) }
                @if place.is_some() { b { (merit(seconds)) } } @else { (tag("bad", "disqualified")) }
            }
            p.chips {
                @if let Some(line) = counted.filter(|it| it.penalty_seconds > 0.0) {
                    (tag("bad", &format!("+{} s penalty", line.penalty_seconds)))
                }
                @if (place, seconds) != (Some(recorded.place), recorded.earth_seconds) {
                    (tag("plain", &format!("recorded: place {}, {}", recorded.place, merit(recorded.earth_seconds))))
                }
                (evidence(recorded))
            }
            @if counted.is_some() && place.is_some() {
                div.grid.small {
                    @if seconds.is_some() { (forms::button("Penalty…", "penalty", &given)) }
                    (forms::button("Disqualify…", "disqualify", &given))
                }
            }
        }
    }
}

fn evidence(line: &RecordedLine) -> Markup {
    let tally = |count, noun| tag(if count > 0 { "bad" } else { "plain" }, &counted(count, noun));
    html! {
        @if let Some(connection) = &line.connection {
            (tally(connection.disconnects, "disconnect"))
            (tally(connection.late_inputs, "late input"))
            @if connection.through_bot { (tag("bad", "flown through latehome bot")) }
        }
        (tag("plain", &counted(line.crashes, "wreck")))
        @if line.assisted { (tag("plain", "steering help")) }
        @if let Some(fault) = &line.fault { span.bad { "Retired: " (fault) } }
    }
}

pub(super) fn rulings(caller: &Caller<'_>) -> Drawn {
    let Rulings { rulings } = caller.ask(&["rulings"])?;
    Ok(html! {
        @if rulings.is_empty() { p.dim { "There are no rulings yet. Make one from a person or from a race." } }
        div { @for ruling in rulings.iter().rev() { (ruling_row(ruling)) } }
    })
}

fn ruling_row(ruling: &RulingLine) -> Markup {
    let is_final = ruling.action.is_order()
        || matches!(
            ruling.action,
            Action::Reissue { .. } | Action::Amend { .. } | Action::Undo { .. }
        );
    html! {
        div.row.small data-key=(ruling.number) {
            span.place { (ruling.number) }
            span.name {
                @if ruling.undone { s { (ruling.text) } } @else { (ruling.text) }
                @if !ruling.reason.is_empty() { span.detail { "“" (ruling.reason) "”" } }
                span.detail { @if let Some(maker) = &ruling.made_by { "by " bdi { (maker) } ", " } (time(&ruling.at)) }
            }
            @if ruling.undone {
                (tag("plain", "undone"))
            } @else if !is_final {
                (forms::button("Undo…", "undo", &[("ruling", &ruling.number.to_string())]))
            }
        }
    }
}
