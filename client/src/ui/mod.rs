//! The canvas, input, and the pieces that screens are built from. Everything here works by touch,
//! keyboard, mouse or gamepad alone, in any window from 360×640 up.
//!
//! To build a screen, start with `Form::dialog` and add rows to it. For anything else, cut the window
//! up with `layout`, and write in the pieces with a `Style`.

mod atlas;
mod banner;
mod button;
pub mod canvas;
mod fitting;
mod floating;
mod font;
mod font_fallback;
mod form;
pub mod gpu;
pub(crate) mod input;
pub(crate) mod layout;
mod layout_audit;
pub(crate) mod palette;
mod prompt;
mod qr_code;
pub(crate) mod rotation;
pub mod shader;
mod shapes;
pub(crate) mod sprites;
mod target_log;
mod text;
mod tiles;

pub(crate) use atlas::Picture;
pub(crate) use banner::Banners;
pub(crate) use button::{TapTarget, button, close_button, icon_button, menu_button, view_button};
pub(crate) use form::{Form, FormState, NumberEdit, Width};
pub(crate) use prompt::{Prompt, PromptStatus};
pub(crate) use qr_code::QrPicture;
pub(crate) use shapes::Ink;
pub(crate) use text::Style;

/// "1st", "2nd" and so on.
pub(crate) fn ordinal(place: usize) -> String {
    let suffix = match (place % 10, place % 100) {
        (_, 11..=13) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
        _ => "th",
    };
    format!("{place}{suffix}")
}

/// `words`, with a capital.
pub(crate) fn capitalised(words: impl ToString) -> String {
    let mut words = words.to_string();
    if let Some(first) = words.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    words
}
