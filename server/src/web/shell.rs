//! What every page's HTML has in common.

use maud::{DOCTYPE, Markup, Render, html};

/// A whole page, laid out for the width of a phone or a screen alike.
pub(super) fn page(title: impl Render, head: &Markup, body: &Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                (head)
            }
            body { (body) }
        }
    }
}

/// The icon of a page that has none. Without it, a browser would ask for one.
pub(super) const NO_ICON: &str = "data:,";

/// The links from a page's head to its `icon` and its style `sheets`.
pub(super) fn links(icon: &str, sheets: &[&str]) -> Markup {
    html! {
        link rel="icon" href=(icon);
        @for sheet in sheets { link rel="stylesheet" href=(sheet); }
    }
}
