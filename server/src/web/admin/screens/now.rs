//! A tournament at this moment: whether it is going, what is flying, and who is missing.

use latehome_formats::report::counted;
use maud::{Markup, html};

use super::Drawn;
use crate::tournament::TournamentState::{Finished, Held, Paused, Running, Stopped, Stuck};
use crate::web::admin::answers::{OpenRace, Status};
use crate::web::admin::caller::Caller;
use crate::web::admin::forms;
use crate::web::admin::pieces::{
    address, address_of_person, announcer, at_a_tap, sentence, submit, tag,
};

/// How many of a race's missing pilots are named. The list of people has them all.
const MOST_NAMED: usize = 8;

pub(super) fn screen(caller: &Caller<'_>) -> Drawn {
    let status: Status = caller.ask(&["status"])?;
    let missing = address("people", &[("show", "missing")]);
    Ok(html! {
        section.card.stack data-key="state" {
            p.headline { (status.headline) }
            @if status.people > 0 {
                a href=(missing) { (status.checked_in) " of " (status.people) " are checked in" }
            }
            @if let Some(trouble) = &status.trouble { p.bad { (sentence(trouble)) } }
        }
        (controls(&status))
        @for race in &status.flying { (open_race(race, true)) }
        @for race in &status.next { (open_race(race, false)) }
        @if status.state != Finished && status.flying.is_empty() {
            div data-key="hurry" { (forms::button("Start without waiting…", "start", &[("now", "yes")])) }
        }
        @for bot in &status.broken {
            p.card { bdi { (bot.folder) } " " (tag("bad", "broken")) span.detail { (bot.problem) } }
        }
        h3 { "Announce" }
        @if let Some(words) = &status.announcement {
            div.card.row data-key="announced" {
                bdi.name { (words) }
                (at_a_tap(&["announce", ""], &submit("Take down", "small")))
            }
        }
        (announcer())
    })
}

/// The three buttons never move, so another volunteer's order can't put a different one under a finger.
fn controls(status: &Status) -> Markup {
    let (can_start, can_hold) = match status.state {
        Held | Paused => (true, false),
        Running | Stuck => (false, true),
        Finished | Stopped => (false, false),
    };
    let can_pause = status.state != Paused && status.flying.iter().any(|it| it.race.is_some());
    let control = |order: &str, label: &str, hint: &str, is_open: bool| {
        let is_main = is_open && order == "start";
        at_a_tap(
            &[order],
            &html! { button.button.main[is_main] disabled[!is_open] { (label) span.detail { (hint) } } },
        )
    };
    html! {
        div.controls data-key="controls" {
            (control("start", "Start", "let races go", can_start))
            (control("hold", "Hold", "no new races", can_hold))
            (control("pause", "Pause", "freeze races", can_pause))
        }
    }
}

fn open_race(race: &OpenRace, is_flying: bool) -> Markup {
    let unnamed = race.away.len().saturating_sub(MOST_NAMED);
    html! {
        section.card.stack data-key=(race.title) {
            p.row {
                span.name { b { (race.title) } span.detail { (counted(race.pilots.len(), "pilot")) } }
                @if is_flying { (tag("good", "flying")) } @else { (tag("plain", "next")) }
            }
            @if !race.away.is_empty() {
                p.chips {
                    span.bad { (race.away.len()) " missing:" }
                    @for name in race.away.iter().take(MOST_NAMED) {
                        a href=(address_of_person(name)) data-key=(name) { bdi { (name) } }
                    }
                    @if unnamed > 0 { a href=(address("people", &[("show", "missing")])) { (unnamed) " more" } }
                }
            }
            @if let Some(number) = race.race {
                (forms::button("Stop it and fly it again…", "void", &[("race", &number.to_string())]))
            }
        }
    }
}
