//! The page's screens. Each is drawn from the answers to orders that its reader gives, so it can show
//! nothing that their role may not ask for. Maud escapes whatever is spliced in, so names stay text.

mod authors;
mod club;
mod more;
mod now;
mod people;
mod races;

use axum::http::StatusCode;
use maud::{Markup, html};

use super::caller::{Caller, Refusal};
use super::forms;
use super::pieces::{Query, heading, sentence};
use crate::web::shell;

type Drawn = Result<Markup, Refusal>;

/// The screens in the bar at the foot of the page, each with its label. The page opens at the first.
fn tabs(caller: &Caller<'_>) -> Vec<(&'static str, &'static str)> {
    let people = ("people", if caller.desk.is_league() { "Bots" } else { "People" });
    let (now, more) = (("now", "Now"), ("more", "More"));
    let mut tabs = match (caller.is_organiser(), caller.desk.is_club()) {
        (false, _) => vec![people],
        (true, true) => vec![now, people, ("rules", "Rules")],
        (true, false) => vec![now, people, ("races", "Races"), ("rulings", "Rulings")],
    };
    tabs.extend(caller.desk.is_league().then_some(("authors", "Authors")));
    tabs.push(more);
    tabs
}

/// The screen called `name`, between the page's header and its tabs.
pub(super) fn draw(caller: &Caller<'_>, name: &str, query: &Query) -> (StatusCode, Markup) {
    let tabs = tabs(caller);
    let name = if name == "home" { tabs[0].0 } else { name };
    let (status, contents) = match contents(caller, name, query) {
        Ok(contents) => (StatusCode::OK, contents),
        Err(Refusal { status, why }) => {
            (status, html! { (heading("Nothing to show")) p { (sentence(&why)) } })
        }
    };
    // A form is left alone while it is being filled in.
    let is_live = !matches!(name, "order" | "rules");
    let screen = html! {
        header {
            h1 { (caller.desk.title) }
            p.dim { bdi { (caller.holder.name) } ", " (caller.holder.role.name()) }
        }
        main.stack data-live[is_live] { (contents) }
        nav { @for (tab, label) in tabs { a href={ "#" (tab) } aria-current=[(tab == name).then_some("page")] { (label) } } }
    };
    (status, screen)
}

fn contents(caller: &Caller<'_>, name: &str, query: &Query) -> Drawn {
    let missing = || Refusal::new(StatusCode::NOT_FOUND, "there is no such screen");
    match (name, caller.desk.is_club()) {
        ("order", _) => forms::form(caller, query).ok_or_else(missing),
        ("more", _) => more::screen(caller),
        ("now", true) => club::now(caller),
        ("people", true) => club::people(caller),
        ("rules", true) => club::rules(caller),
        ("now", false) => now::screen(caller),
        ("people", false) => people::list(caller, query),
        ("person", false) => people::person(caller, query.get("name").ok_or_else(missing)?),
        ("authors", false) => authors::list(caller),
        ("author", false) => authors::author(caller, query.get("name").ok_or_else(missing)?),
        ("races", false) => races::list(caller),
        ("race", false) => races::race(caller, query.get("number").ok_or_else(missing)?),
        ("rulings", false) => races::rulings(caller),
        _ => Err(missing()),
    }
}

/// What someone sees in place of a screen, if they can't be let in.
pub(super) fn closed(why: &str) -> Markup {
    html! {
        header { h1 { "The organiser's page" } }
        main.stack { p.card { (sentence(why)) "." } a.button href="./" { "Go to the front page" } }
    }
}

pub(super) fn closed_page(why: &str) -> Markup {
    document(&closed(why))
}

/// The page, before its script has asked for a screen.
pub(super) fn empty_page() -> Markup {
    document(&html! {
        p #offline role="alert" hidden { "The server isn't answering, so this may be out of date" }
        div #screen { noscript { "The organiser's page needs JavaScript." } }
        div #sheet role="dialog" aria-modal="true" tabindex="-1" hidden {}
        div #toast role="status" {}
        script type="module" src="admin/scripts/page.js" {}
    })
}

fn document(body: &Markup) -> Markup {
    let head = html! {
        meta name="robots" content="noindex";
        (shell::links(shell::NO_ICON, &["admin/style.css"]))
    };
    shell::page("Organiser · Late Home", &head, body)
}
