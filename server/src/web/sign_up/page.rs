//! The sign-up page's HTML. `sign-up.js` sends its form, and fills in a copy of its template for each place.

use latehome_formats::report::counted;
use maud::{Markup, html};

use crate::tournament::SignUpState;
use crate::web::shell;

/// What people are invited to.
pub(crate) struct Invitation {
    pub(crate) name: String,
    /// Tells this event from any other at the same address, whose links a browser may still have.
    pub(crate) id: String,
    /// What people must know to sign up. It is never shown.
    pub(crate) word: Option<String>,
    /// Whether authors enter their bots, and not people themselves.
    pub(crate) is_league: bool,
}

pub(super) fn render(event: &Invitation, state: SignUpState) -> Markup {
    let head = html! {
        (shell::links("icon.svg", &["style.css", "sign-up.css"]))
        script type="module" src="sign-up.js" {}
    };
    let body = html! {
        main data-event=(event.id) {
            h1 { (event.name) }
            div #places {}
            section #apply { (form(event, state)) }
            p #problem role="alert" {}
            nav {
                @if state.is_open() { button.button #another hidden { "Sign up someone else" } }
                a href="./" { "Scoreboard" }
            }
        }
        template #place { (place(event)) }
    };
    shell::page(format!("{}: Sign up", event.name), &head, &body)
}

fn form(event: &Invitation, state: SignUpState) -> Markup {
    let SignUpState::Open { places_left } = state else {
        let title =
            if state == SignUpState::Full { "This event is full" } else { "Too late to sign up" };
        return html! { p.headline.shut { (title) } @if let Some(why) = state.obstacle() { p { (why) } } };
    };
    html! {
        p.headline { "Sign up" span.dim { (counted(places_left, "place")) " left" } }
        noscript { p { "This page needs JavaScript. Turn it on, and load the page again." } }
        form #form method="dialog" {
            label for="name" { @if event.is_league { "Your bot's name" } @else { "Your name" } }
            input #name required dir="auto" autocomplete="nickname" autocapitalize="words" autocorrect="off" spellcheck="false";
            p.dim { "Everyone will see it on the scoreboard." }
            @if event.word.is_some() {
                label for="word" { "The word from the organiser" }
                input #word required autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck="false";
            }
            button.go #submit { "Sign up" }
        }
    }
}

fn place(event: &Invitation) -> Markup {
    html! {
        section.place-card.card {
            p.headline { "You're in, " bdi.name {} }
            div.by-link {
                a.go { @if event.is_league { "Hand in your bot" } @else { "Check in and practise" } }
                p { "This link is your way in, from any device. Save it, and keep it to yourself." }
                div.copying {
                    input.link readonly aria-label="Your link";
                    button.button.copy { "Copy" }
                }
            }
            p.by-code { "Your join code, for " strong { "Join" } " in the desktop game: " b.code {} }
            button.forget.dim { "Forget this on this device" }
        }
    }
}
