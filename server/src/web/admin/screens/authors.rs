//! A league's authors, and how far each has got with handing in.

use axum::http::StatusCode;
use maud::{Markup, html};

use super::Drawn;
use crate::authors::VersionState;
use crate::web::admin::answers::{Author, Authors};
use crate::web::admin::caller::{Caller, Refusal};
use crate::web::admin::forms;
use crate::web::admin::pieces::{address, heading, sentence, tag};
use crate::web::alphabet;

impl Author {
    fn tag(&self) -> Markup {
        match self.latest.as_ref().map(|latest| latest.state) {
            _ if !self.has_link => tag("bad", "no link"),
            None => tag("plain", "nothing yet"),
            Some(VersionState::Accepted) => tag("good", "accepted"),
            Some(VersionState::Refused) => tag("bad", "refused"),
            Some(_) => tag("plain", "being tried"),
        }
    }
}

pub(super) fn list(caller: &Caller<'_>) -> Drawn {
    let Authors { authors } = caller.ask(&["authors"])?;
    let flying = authors.iter().filter(|author| author.flying.is_some()).count();
    Ok(html! {
        p.card.headline { "Bots accepted: " (flying) " of " (authors.len()) }
        @if caller.is_organiser() { (forms::button("Invite an author…", "invite", &[])) }
        div data-key="authors" {
            @for author in alphabet::sorted(&authors, |it| &it.name) {
                a.row href=(address("author", &[("name", &author.name)])) data-key=(author.name) {
                    bdi.name { (author.name) } (author.tag())
                }
            }
        }
    })
}

pub(super) fn author(caller: &Caller<'_>, name: &str) -> Drawn {
    let Authors { authors } = caller.ask(&["authors"])?;
    let nobody = || Refusal::new(StatusCode::NOT_FOUND, format!("no author is called {name}"));
    let author = authors.iter().find(|it| it.name == name).ok_or_else(nobody)?;
    let order = |label, order| forms::button(label, order, &[("name", name)]);
    Ok(html! {
        div.row { div.name { (heading(name)) } (author.tag()) }
        @if let Some(latest) = &author.latest {
            p.card { "Version " (latest.number) " " (latest.state.words()) span.detail { (sentence(&latest.verdict)) } }
        }
        p.dim { @if let Some(number) = author.flying { "Version " (number) " is flying." } @else { "No version is flying." } }
        div.grid {
            (order("New link…", "reissue"))
            @if caller.is_organiser() && author.has_link { (order("Withdraw link…", "uninvite")) }
        }
    })
}
