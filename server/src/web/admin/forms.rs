//! The form of any order, made from its arguments and its help.
//!
//! A new order needs nothing here: it is listed under More, and asks for its arguments in its help's words.
//! A row in [`WORDINGS`] gives it plainer words, and says that some screen leads to it.

use clap::{Arg, Command, Subcommand};
use maud::{Markup, html};
use serde_json::json;

use super::caller::Caller;
use super::pieces::{Query, address, heading, sentence, submit};
use crate::admin::AdminOrder;
use crate::club::admin::ClubRequest;
use crate::tournament::TournamentRequest;

/// How the page puts an order to someone who has never seen `admin`.
struct Wording {
    order: &'static str,
    title: &'static str,
    explanation: &'static str,
    ending: Ending,
}

/// What a form's button does.
#[derive(Clone, Copy)]
enum Ending {
    /// It gives the order, and has this label.
    Gives(&'static str),
    /// It shows what the ruling would change, and a second button makes it.
    Forecasts { needs_reason: bool },
}

const WITH_REASON: Ending = Ending::Forecasts { needs_reason: true };

#[rustfmt::skip]
const WORDINGS: &[Wording] = &[
    Wording { order: "start", title: "Start without waiting", ending: Ending::Gives("Start now"),
        explanation: "The next race starts at once, even before its time. Anyone who isn't connected misses it, and gets no points." },
    Wording { order: "enter", title: "Enter someone", ending: Ending::Gives("Enter them"),
        explanation: "They join the first stage. You then get a QR code for them to scan." },
    Wording { order: "reissue", title: "Give a new code", ending: Ending::Gives("Give a new code"),
        explanation: "Their old code and link stop working. A person who has only lost theirs can be shown it again: go back." },
    Wording { order: "void", title: "Fly a race again", ending: WITH_REASON,
        explanation: "The race is stopped or struck out, and is flown again on a fresh course." },
    Wording { order: "penalty", title: "Add a time penalty", ending: WITH_REASON,
        explanation: "Seconds are added to their time in this race." },
    Wording { order: "adjust", title: "Give or take points", ending: WITH_REASON,
        explanation: "Their points change in one stage, and never go below 0." },
    Wording { order: "disqualify", title: "Disqualify", ending: WITH_REASON,
        explanation: "With a race's number, only that result is struck out. Without one, all their results are, and they fly no more." },
    Wording { order: "withdraw", title: "Withdraw", ending: Ending::Forecasts { needs_reason: false },
        explanation: "For someone who has gone home. They fly no more, no race waits for them, and their results stand." },
    Wording { order: "substitute", title: "Give their place away", ending: Ending::Forecasts { needs_reason: false },
        explanation: "Someone new takes their place and their points." },
    Wording { order: "undo", title: "Undo a ruling", ending: WITH_REASON,
        explanation: "The ruling stops counting. It stays on the record, marked as undone." },
    Wording { order: "link", title: "Add a volunteer", ending: Ending::Gives("Make their link"),
        explanation: "They get their own link to this page, and their name is published with each ruling that they make. A name that has a link gets a new one in its place." },
    Wording { order: "unlink", title: "Withdraw a link", ending: Ending::Gives("Withdraw the link"),
        explanation: "Their link to this page stops working at once. Their rulings stand." },
    Wording { order: "invite", title: "Invite an author", ending: Ending::Gives("Make their link"),
        explanation: "They get a private page to hand their bot in on. It races under the name that you give." },
    Wording { order: "uninvite", title: "Withdraw an author's link", ending: Ending::Gives("Withdraw the link"),
        explanation: "They can hand nothing more in. Their bot flies on until you withdraw that too, under Bots." },
    Wording { order: "kick", title: "Kick out", ending: Ending::Gives("Kick them out"),
        explanation: "They are kept out until the server restarts, or until you let them back." },
    Wording { order: "ban", title: "Ban", ending: Ending::Gives("Ban them"),
        explanation: "They are kept out for good, or until you let them back. They needn't be here." },
    Wording { order: "forget", title: "Forget a name", ending: Ending::Gives("Forget the name for good"),
        explanation: "The name comes off the club's page and records, which pass to the next best. This can't be undone." },
    Wording { order: "skip", title: "Skip this course", ending: Ending::Gives("Skip it"),
        explanation: "Any race under way is called off, and the next course comes up." },
    Wording { order: "restart", title: "Restart the race", ending: Ending::Gives("Restart it"),
        explanation: "The race under way is called off, and starts again at once." },
];

/// The orders that screens give by themselves, or at one tap.
const WITHOUT_A_FORM: &[&str] = &[
    "status", "entrants", "race", "rulings", "links", "authors", "rules", "hold", "pause",
    "announce", "unban",
];

/// What to call an argument, where its help won't do.
const LABELS: &[(&str, &str)] = &[
    ("name", "Name"),
    ("by", "Who takes their place"),
    ("race", "Race"),
    ("ruling", "Ruling"),
    ("seconds", "Seconds to add"),
    ("points", "Points to give, or with a minus, to take"),
    ("stage", "Stage number, if not the latest that they flew in"),
];

/// A button that leads to the form of `order`, with some of its arguments `given`.
pub(super) fn button(label: &str, order: &str, given: &[(&str, &str)]) -> Markup {
    html! { a.button href=(address("order", &[&[("do", order)], given].concat())) { (label) } }
}

/// Buttons for those of this server's orders that no screen leads to.
pub(super) fn others(caller: &Caller<'_>) -> Vec<Markup> {
    let is_taken: fn(&str) -> bool = match caller.desk.is_club() {
        true => ClubRequest::has_subcommand,
        false => TournamentRequest::has_subcommand,
    };
    let names = AdminOrder::grammar().get_subcommands().map(Command::get_name);
    let unplaced = names
        .filter(|name| is_taken(name) && wording(name).is_none() && !WITHOUT_A_FORM.contains(name));
    unplaced.map(|name| button(&sentence(name), name, &[])).collect()
}

fn wording(order: &str) -> Option<&'static Wording> {
    WORDINGS.iter().find(|wording| wording.order == order)
}

/// The form of the order that `query` names under `do`. Its other keys are arguments that are given, but for
/// `suggest`, which is text to begin the rest with.
pub(super) fn form(caller: &Caller<'_>, query: &Query) -> Option<Markup> {
    let order = AdminOrder::grammar().find_subcommand(query.get("do")?)?;
    let (name, about) = (order.get_name(), order.get_about().unwrap_or_default().to_string());
    let (title, explanation, ending) = match wording(name) {
        Some(it) => (it.title.to_owned(), it.explanation, it.ending),
        None => (sentence(name), &*about, Ending::Gives("Go ahead")),
    };
    let is_safe = caller.desk.site.as_ref().is_none_or(|site| site.keeps_secrets());
    let arguments = order.get_arguments().filter(|it| !(is_safe && it.get_id() == "allow_http"));
    let (given, wanted): (Vec<_>, Vec<_>) =
        arguments.partition(|it| query.get(it.get_id().as_str()).is_some());
    Some(html! {
        (heading(&title))
        form.stack data-order=(json!([name]).to_string()) data-leaves {
            @for argument in given { (fixed(argument, query)) }
            p.dim { (explanation) }
            @for argument in wanted { (field(argument, query.get("suggest"))) }
            @match ending {
                Ending::Gives(label) => (submit(label, "main")),
                Ending::Forecasts { needs_reason } => {
                    label {
                        @if needs_reason { "Why? Everyone can read this" } @else { "Why? Optional, and everyone can read it" }
                        input name="--reason" required[needs_reason] autocomplete="off";
                    }
                    input type="hidden" name="--dry-run" data-flag;
                    (submit("See what would change", "main"))
                }
            }
        }
    })
}

/// The name of an argument's field. The script tells an option from a plain word by its dashes.
fn field_name(argument: &Arg) -> String {
    argument.get_long().map_or_else(|| argument.get_id().to_string(), |long| format!("--{long}"))
}

fn label(argument: &Arg) -> String {
    let id = argument.get_id().as_str();
    match (LABELS.iter().find(|(each, _)| *each == id), argument.get_help()) {
        (Some((_, label)), _) => (*label).to_owned(),
        (None, Some(help)) => help.to_string(),
        (None, None) => sentence(id),
    }
}

fn fixed(argument: &Arg, query: &Query) -> Markup {
    let (value, is_flag) =
        (query.get(argument.get_id().as_str()), !argument.get_action().takes_values());
    html! {
        input type="hidden" name=(field_name(argument)) value=[value] data-flag[is_flag];
        @if !is_flag { p.given { span.dim { (label(argument)) } bdi { (value.unwrap_or_default()) } } }
    }
}

fn field(argument: &Arg, suggestion: Option<&str>) -> Markup {
    let (name, choices) = (field_name(argument), argument.get_possible_values());
    let is_number = argument.get_value_names().is_some_and(|it| it[0] == "N" || it[0] == "S");
    let default = argument.get_default_values().first().and_then(|it| it.to_str());
    html! {
        @if !argument.get_action().takes_values() {
            label.choice { input type="checkbox" name=(name) data-flag; span { (label(argument)) } }
        } @else if choices.is_empty() {
            label {
                (label(argument))
                input name=(name) type=(if is_number { "number" } else { "text" }) step=[is_number.then_some("any")]
                    value=[suggestion] required[argument.is_required_set()] autocomplete="off";
            }
        } @else {
            @for choice in choices {
                label.choice {
                    input type="radio" name=(name) value=(choice.get_name()) checked[default == Some(choice.get_name())];
                    span { (sentence(choice.get_name())) span.detail { (choice.get_help().unwrap_or_default().to_string()) } }
                }
            }
        }
    }
}
