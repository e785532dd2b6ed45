//! The volunteers' links, and whatever has no other place.

use maud::html;

use super::Drawn;
use crate::web::admin::answers::Links;
use crate::web::admin::caller::Caller;
use crate::web::admin::forms;

pub(super) fn screen(caller: &Caller<'_>) -> Drawn {
    let links = caller.is_organiser().then(|| caller.ask::<Links>(&["links"])).transpose()?;
    let others = forms::others(caller);
    Ok(html! {
        @if let Some(Links { links }) = links {
            h3 { "Volunteers" }
            div {
                @for link in links {
                    div.row.small data-key=(link.name) {
                        span.name { bdi { (link.name) } span.detail { (link.role.name()) } }
                        @if link.name == caller.holder.name {
                            span.dim { "you" }
                        } @else {
                            (forms::button("Withdraw…", "unlink", &[("name", &link.name)]))
                        }
                    }
                }
            }
            (forms::button("Add a volunteer…", "link", &[]))
            @if !others.is_empty() { h3 { "Other orders" } div.grid { @for order in others { (order) } } }
        }
        h3 { "Elsewhere" }
        a.button href="./" target="_blank" { @if caller.desk.is_club() { "Open the club's page" } @else { "Open the scoreboard" } }
        h3 { "This phone" }
        p.dim { "It remembers your link. If you sign out, you need the link again to come back." }
        button.button data-sign-out { "Sign out" }
    })
}
