//! Small things that several screens have.

use maud::{Markup, html};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::web::qr::qr_code;

/// What follows the `?` in a screen's address.
pub(super) struct Query(Vec<(String, String)>);

impl Query {
    pub(super) fn parse(query: &str) -> Self {
        let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
        Self(pairs.map(|(key, value)| (decode(key), decode(value))).collect())
    }

    pub(super) fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(each, _)| each == key).map(|(_, value)| &**value)
    }
}

/// The address of a screen, such as `#person?name=Ann`.
pub(super) fn address(screen: &str, query: &[(&str, &str)]) -> String {
    let pairs = query.iter().enumerate().map(|(index, (key, value))| {
        let mark = if index == 0 { '?' } else { '&' };
        format!("{mark}{key}={}", utf8_percent_encode(value, NON_ALPHANUMERIC))
    });
    format!("#{screen}{}", String::from_iter(pairs))
}

pub(super) fn address_of_person(name: &str) -> String {
    address("person", &[("name", name)])
}

/// The heading of a screen that is reached from another, with the way back.
pub(super) fn heading(title: &str) -> Markup {
    html! { div.heading { button.back data-back aria-label="Back" { "‹" } h2 { bdi { (title) } } } }
}

/// The button that ends a form, or gives its order.
pub(super) fn submit(label: &str, class: &str) -> Markup {
    html! { button class={ "button " (class) } { (label) } }
}

/// A form that has nothing to fill in, and so gives the order `words` at one tap of its `button`.
pub(super) fn at_a_tap(words: &[impl AsRef<str>], button: &Markup) -> Markup {
    let words = Vec::from_iter(words.iter().map(AsRef::as_ref));
    html! { form data-order=(serde_json::json!(words).to_string()) { (button) } }
}

pub(super) fn announcer() -> Markup {
    html! {
        form.inline data-order=r#"["announce"]"# data-key="announce" {
            input name="words" required placeholder="Tell everyone…" aria-label="Announcement" enterkeyhint="send" autocomplete="off";
            (submit("Announce", ""))
        }
    }
}

/// A word for how something stands. The `tone` is `good`, `bad` or `plain`.
pub(super) fn tag(tone: &str, words: &str) -> Markup {
    html! { span class={ "tag " (tone) } { (words) } }
}

/// A UTC time, which the page's script puts into the reader's zone.
pub(super) fn time(at: &str) -> Markup {
    html! { time datetime=(at) { (at) } }
}

/// A private link, for its owner to scan or to be sent.
pub(super) fn hand_over(url: &str) -> Markup {
    html! {
        div.qr role="img" aria-label="QR code" { (qr_code(url)) }
        button.button data-share=(url) { "Send or copy the link" }
    }
}

/// A message that was worded for a terminal, as a sentence.
pub(super) fn sentence(message: &str) -> String {
    let mut pieces = message.split('`');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    text.extend(
        ['“', '”'].iter().cycle().zip(pieces).map(|(mark, piece)| format!("{mark}{piece}")),
    );
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
