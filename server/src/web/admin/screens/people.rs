//! Finding an entrant, and all that can be done for one.

use axum::http::StatusCode;
use latehome_shared::names;
use maud::{Markup, html};

use super::Drawn;
use crate::web::admin::answers::{Entrant, Entrants};
use crate::web::admin::caller::{Caller, Refusal};
use crate::web::admin::forms;
use crate::web::admin::pieces::{Query, address, address_of_person, hand_over, heading, tag};
use crate::web::alphabet;

/// The most rows that are sent. Anyone beyond them is found by typing.
const MOST_LISTED: usize = 200;

impl Entrant {
    fn is_in(&self) -> bool {
        self.status == "entered"
    }

    fn is_missing(&self) -> bool {
        self.is_in() && self.code.is_some() && !self.checked_in
    }

    /// Whether their name or one of their notes has each of the words that are `sought`.
    fn matches(&self, sought: &[String]) -> bool {
        let texts = [&self.name].into_iter().chain(self.notes.iter().map(|(_, note)| note));
        sought.iter().all(|word| texts.clone().any(|text| plain(text).contains(word)))
    }

    fn tag(&self) -> Markup {
        match (self.is_in(), self.code.is_some(), self.checked_in) {
            (false, ..) => tag("bad", &self.status),
            (true, false, _) => tag("plain", "bot"),
            (true, true, true) => tag("good", "checked in"),
            (true, true, false) => tag("plain", "not here"),
        }
    }
}

/// `text` as a search compares it: without capitals, spaces or accents.
fn plain(text: &str) -> String {
    names::looks(&names::folded(text)).replace(|c| ('\u{300}'..='\u{36f}').contains(&c), "")
}

pub(super) fn list(caller: &Caller<'_>, query: &Query) -> Drawn {
    let Entrants { entrants } = caller.ask(&["entrants"])?;
    let typed = query.get("find").unwrap_or_default().trim();
    let sought = Vec::from_iter(typed.split_whitespace().map(plain));
    // A search is of everyone, or someone who has checked in would seem not to be entered.
    let only_missing = query.get("show") == Some("missing") && typed.is_empty();
    let mut found = alphabet::sorted(&entrants, |it| &it.name);
    found.retain(|it| it.matches(&sought) && (it.is_missing() || !only_missing));
    let (is_league, missing) =
        (caller.desk.is_league(), entrants.iter().filter(|it| it.is_missing()));
    let current = |is_current: bool| is_current.then_some("true");
    Ok(html! {
        input #find type="search" name="find" data-query data-keep value=(typed) aria-label="Find"
            placeholder=(if is_league { "Find a bot" } else { "Find by name or email" }) autocomplete="off" autocorrect="off";
        @if !is_league && typed.is_empty() {
            p.chips data-key="filters" {
                a href="#people" aria-current=[current(!only_missing)] { "All " (entrants.len()) }
                a href=(address("people", &[("show", "missing")])) aria-current=[current(only_missing)] { "Not here " (missing.count()) }
                a.add href=(address("order", &[("do", "enter")])) { "+ Enter someone" }
            }
        }
        div data-key="found" {
            @for entrant in found.iter().take(MOST_LISTED) {
                a.row href=(address_of_person(&entrant.name)) data-key=(entrant.name) {
                    bdi.name { (entrant.name) } (entrant.tag())
                }
            }
        }
        @if found.is_empty() { p.dim { @if typed.is_empty() { "Nobody." } @else { "Nobody matches that." } } }
        @if found.len() > MOST_LISTED { p.dim { (found.len() - MOST_LISTED) " more. Type to find them." } }
        @if !is_league && !typed.is_empty() && found.iter().all(|it| plain(&it.name) != plain(typed)) {
            a.button href=(address("order", &[("do", "enter"), ("suggest", typed)])) { "Enter someone new…" }
        }
    })
}

pub(super) fn person(caller: &Caller<'_>, name: &str) -> Drawn {
    let Entrants { entrants } = caller.ask(&["entrants"])?;
    let nobody = || Refusal::new(StatusCode::NOT_FOUND, format!("nobody called {name} is entered"));
    let entrant = entrants.iter().find(|it| it.name == name).ok_or_else(nobody)?;
    let order = |label, order| forms::button(label, order, &[("name", name)]);
    let is_league = caller.desk.is_league();
    Ok(html! {
        div.row { div.name { (heading(name)) } (entrant.tag()) }
        @if let Some(code) = entrant.code.as_ref().filter(|_| entrant.is_in()) { p.code { (code) } }
        @if let Some(link) = entrant.link.as_ref().filter(|_| entrant.is_in()) {
            p.dim.centred { "They scan this with their camera to check in." }
            (hand_over(link))
        } @else if let Some(logs) = &entrant.logs {
            p.dim.centred { "The private page of this bot's author." }
            (hand_over(logs))
        }
        @if !entrant.notes.is_empty() {
            div { @for (about, note) in &entrant.notes { p.given { span.dim { (about) } bdi { (note) } } } }
        }
        div.grid {
            @if entrant.code.is_some() || entrant.logs.is_some() { (order("New code…", "reissue")) }
            @if caller.is_organiser() && entrant.status != "disqualified" {
                @if entrant.is_in() { (order("Withdraw…", "withdraw")) }
                (order("Points…", "adjust"))
                @if !is_league { (order("Substitute…", "substitute")) }
                (order("Disqualify…", "disqualify"))
            }
        }
    })
}
