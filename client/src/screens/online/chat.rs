//! What people have been saying.

use std::time::Duration;

use latehome_shared::names;
use macroquad::prelude::Rect;

use crate::app::Context;
use crate::platform::Connection;
use crate::session::{News, Remark};
use crate::ui::input::{InputFrame, Nav};
use crate::ui::layout::{Area, PADDING};
use crate::ui::palette::{self, FUEL, PANEL, SPACE, TEXT};
use crate::ui::{Form, FormState, Prompt, PromptStatus, Style};

/// For this long a remark is in the lobby's plain view. After that it is only in the history.
const REMARK_LASTS: Duration = Duration::from_secs(90);

/// The height of `lines` of chat.
pub(super) fn height(lines: u8) -> f32 {
    Style::BODY.line() * f32::from(lines)
}

/// A remark as it is written, in the colour of its pilot's ship.
fn worded(remark: &Remark, news: &News) -> (String, Style) {
    match remark.name.as_str() {
        "" => (remark.words.clone(), Style::BODY.tinted(FUEL)),
        name => {
            let colour = news.livery_of(name).map_or(TEXT, palette::ship);
            (format!("{name}: {}", remark.words), Style::BODY.tinted(colour))
        }
    }
}

/// Draws as many of the latest remarks as fit in `place`, with the newest at its foot. Of one that is
/// too long for it, the beginning is shown.
pub(super) fn draw(cx: &Context, news: &News, place: Rect) {
    let mut rest = place;
    for remark in news.chat.iter().rev().take_while(|remark| cx.now < remark.heard + REMARK_LASTS) {
        let (words, style) = worded(remark, news);
        let needed = style.line() * cx.canvas.wrapped(&words, style, place.w).len() as f32;
        if needed > rest.h && rest != place {
            break;
        }
        let height = needed.min(rest.h);
        rest.h -= height;
        cx.canvas.caption(&words, Rect { y: rest.bottom(), h: height, ..place }, style.for_name());
    }
}

/// A line to type, over all that has been said. The newest comes first, since a phone's keyboard hides
/// the lower part.
pub(super) struct ChatPage {
    prompt: Prompt,
    history: FormState,
}

impl ChatPage {
    pub(super) fn new() -> Self {
        let prompt = Prompt::new("Say to everyone", "", names::LONGEST_REMARK);
        Self { prompt: prompt.with_verb("Send").at_the_top(), history: FormState::default() }
    }

    /// Draws the page, and says whether it has been closed.
    pub(super) fn frame(&mut self, cx: &Context, news: &News, connection: &Connection) -> bool {
        cx.canvas.veil(SPACE.with_alpha(0.8));
        let status = self.prompt.frame(&cx.canvas, &cx.input);
        if let Some(room) = self.prompt.room_below().filter(|_| !news.chat.is_empty()) {
            let nav = cx.input.nav.filter(|nav| matches!(nav, Nav::Up | Nav::Down));
            let input = InputFrame { nav, ..cx.input.clone() };
            let place = Rect { h: room.h.min(self.history.height() + 2.0 * PADDING), ..room };
            cx.canvas.panel(place, PANEL.with_alpha(1.0));
            let mut form = Form::bare(&cx.canvas, &input, &mut self.history, place.inset(PADDING));
            for (words, style) in news.chat.iter().rev().map(|remark| worded(remark, news)) {
                form.paragraph(&words, style);
            }
        }
        if let PromptStatus::Given(words) = &status {
            connection.with(|session| session.remark(words));
        }
        !matches!(status, PromptStatus::Pending)
    }
}
