//! What the page shows once an order is answered: a line that fades, or a sheet that waits to be closed.
//! Which it is follows from what the answer has in it, so any new order gets a fitting one.

use maud::{Markup, html};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;

use super::pieces::{address_of_person, at_a_tap, hand_over, sentence, submit};
use crate::answer::Answer;
use crate::tournament::{Forecast, Shift};

/// How many lines of a forecast's table are shown before the rest are unfolded.
const SHIFTS_SHOWN: usize = 6;

pub(super) fn of(words: &[String], Answer { text, json }: Answer) -> Markup {
    let headline = text.lines().next().unwrap_or_default();
    let mut options = words.iter().take_while(|word| *word != "--");
    if let Ok(forecast) = Forecast::deserialize(&json) {
        confirmation(words, &forecast)
    } else if options.any(|word| word == "--csv") {
        download(&words[0], &text)
    } else if let Some(url) = json["url"].as_str() {
        sheet(
            "Done",
            &html! {
                h2 { (headline) }
                p.dim { "Let them scan this, or send it to them. It is theirs alone, and is shown only now." }
                (hand_over(url))
            },
        )
    } else if json["code"].is_string() || json["logs"].is_string() {
        // A substitute is `by`, and the `name` beside it is whom they replace.
        let holder = json["by"].as_str().or(json["name"].as_str()).unwrap_or_default();
        toast(headline, Some(address_of_person(holder)))
    } else if words[0] == "rules" {
        toast("The rules are changed, from the next race on", None)
    } else if text.contains('\n') {
        sheet("Done", &html! { p.lines { (text) } })
    } else {
        toast(headline, None)
    }
}

pub(super) fn refused(why: &str) -> Markup {
    sheet("Close", &html! { h2.bad { "That wasn't done" } p { (sentence(why)) } })
}

/// The page goes on to the screen at `next`, if there is one.
fn toast(words: &str, next: Option<String>) -> Markup {
    html! { p.toast data-next=[next] { (words) } }
}

fn sheet(way_out: &str, contents: &Markup) -> Markup {
    html! { section.sheet { div.stack { (contents) } div.pair { button.button data-close { (way_out) } } } }
}

fn download(order: &str, csv: &str) -> Markup {
    let url = format!("data:text/csv;charset=utf-8,{}", utf8_percent_encode(csv, NON_ALPHANUMERIC));
    sheet(
        "Done",
        &html! {
            p { "The file has everyone's private code and link, so keep it to yourself." }
            a.button.main href=(url) download={ (order) ".csv" } { "Save " (order) ".csv" }
        },
    )
}

/// A forecast, and the button that makes its ruling. That is refused if another ruling has come between.
fn confirmation(words: &[String], forecast: &Forecast) -> Markup {
    let mut words = words.to_vec();
    if let Some(flag) = words.iter_mut().find(|word| *word == "--dry-run") {
        *flag = format!("--after={}", forecast.after);
    }
    html! {
        section.sheet data-pending {
            div.stack {
                p.dim { "Nothing has changed yet. If you confirm:" }
                h2 { (forecast.text) }
                @if forecast.changes_nothing() { p { "No result, place or draw changes." } }
                @for effect in &forecast.effects { p.card.effect { (effect) } }
                (table("In the race", &forecast.results))
                (table("In the standings", &forecast.standings))
            }
            div.pair data-leaves {
                button.button data-close { "Cancel" }
                (at_a_tap(&words, &submit("Confirm", "main")))
            }
        }
    }
}

fn table(title: &str, shifts: &[Shift]) -> Markup {
    let row = |shift: &Shift| {
        html! { p.row { bdi.name { (shift.name) } span.figures { @for change in shift.changes() { span { (change) } } } } }
    };
    let (shown, rest) = shifts.split_at(shifts.len().min(SHIFTS_SHOWN));
    html! {
        @if !shown.is_empty() {
            div {
                h3 { (title) }
                @for shift in shown { (row(shift)) }
                @if !rest.is_empty() { details { summary { (rest.len()) " more" } @for shift in rest { (row(shift)) } } }
            }
        }
    }
}
