//! A club's screens: its races, who is here, and its rules.

use latehome_formats::report::counted;
use latehome_shared::contest::{KeyKind, KeyValue, RuleKey};
use maud::{Markup, html};

use super::Drawn;
use crate::rule_flags::{flag, spelled};
use crate::web::admin::answers::{ClubPilot, ClubRules, ClubStatus};
use crate::web::admin::caller::Caller;
use crate::web::admin::forms;
use crate::web::admin::pieces::{announcer, at_a_tap, sentence, submit};

pub(super) fn now(caller: &Caller<'_>) -> Drawn {
    let ClubStatus { lobbies, .. } = caller.ask(&["status"])?;
    let can_start = lobbies.iter().any(|lobby| lobby.racing.is_none());
    Ok(html! {
        @for lobby in &lobbies {
            @let here = lobby.pilots.iter().filter(|pilot| pilot.here);
            section.card.stack {
                p.headline { @if let Some(course) = &lobby.racing { "Racing " (course) } @else { "Next: " (lobby.next.join(" or ")) } }
                a href="#people" {
                    (counted(here.clone().count(), "pilot")) " here, " (here.filter(|pilot| pilot.ready).count()) " ready, "
                    (lobby.watchers.len()) " watching"
                }
            }
        }
        (at_a_tap(&["start"], &html! {
            button.button.main[can_start] disabled[!can_start] { "Start the race" span.detail { "with whoever is here" } }
        }))
        div.grid { (forms::button("Restart…", "restart", &[])) (forms::button("Skip the course…", "skip", &[])) }
        h3 { "Announce" }
        (announcer())
    })
}

pub(super) fn people(caller: &Caller<'_>) -> Drawn {
    let ClubStatus { lobbies, kept_out } = caller.ask(&["status"])?;
    let pilots = lobbies.iter().flat_map(|lobby| &lobby.pilots).map(|it| (&it.name, standing(it)));
    let watchers = lobbies.iter().flat_map(|it| &it.watchers).map(|it| (it, "watching".to_owned()));
    let people = Vec::from_iter(pilots.chain(watchers));
    let row = |name: &str, detail: &str, buttons: Markup| {
        html! {
            div.row.small data-key=(name) {
                span.name { bdi { (name) } span.detail { (detail) } }
                @if caller.is_organiser() { (buttons) }
            }
        }
    };
    Ok(html! {
        @if people.is_empty() { p.dim { "Nobody is here." } }
        div {
            @for (name, detail) in people {
                @let given = [("name", &**name)];
                (row(name, &detail, html! { (forms::button("Kick…", "kick", &given)) (forms::button("Ban…", "ban", &given)) }))
            }
        }
        @if !kept_out.is_empty() { h3 { "Kept out" } }
        div {
            @for person in &kept_out {
                @let button = at_a_tap(&["unban", "--", &person.name], &submit("Let back", ""));
                (row(&person.name, if person.banned { "banned" } else { "kicked" }, button))
            }
        }
        @if caller.is_organiser() {
            h3 { "Someone who has left" }
            div.grid { (forms::button("Ban…", "ban", &[])) (forms::button("Forget a name…", "forget", &[])) }
        }
    })
}

fn standing(pilot: &ClubPilot) -> String {
    let state = match (pilot.here, pilot.ready) {
        (false, _) => "away",
        (true, true) => "ready",
        (true, false) => "here",
    };
    format!("{state}, {}", counted(pilot.points, "point"))
}

/// Only the rules that are changed are sent, so two volunteers don't undo each other's.
pub(super) fn rules(caller: &Caller<'_>) -> Drawn {
    let rules: ClubRules = caller.ask(&["rules"])?;
    Ok(html! {
        form.stack data-order=r#"["rules"]"# {
            div { @for key in RuleKey::all() { (rule(key, rules.get(key.name).and_then(Option::as_ref))) } }
            div.sticky { (submit("Change from the next race on", "main")) }
        }
    })
}

fn rule(key: &RuleKey, value: Option<&KeyValue>) -> Markup {
    let (name, value) = (flag(key.name), value.map(spelled).unwrap_or_default());
    let choices = match key.kind() {
        KeyKind::Switch => vec!["on", "off"],
        KeyKind::Choice(names) => names,
        KeyKind::Number => Vec::new(),
    };
    html! {
        label.row {
            span.name { (sentence(&key.name.replace('_', " "))) span.detail { (key.about) } }
            @if choices.is_empty() {
                input name=(name) type="number" step="any" value=(value) data-was=(value);
            } @else {
                select name=(name) data-was=(value) { @for choice in choices { option selected[choice == value] { (choice) } } }
            }
        }
    }
}
