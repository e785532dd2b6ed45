//! Something that the player should know, on any screen. It has a strip of its own at the top of the
//! window, and the screen is laid out below that, so it covers nothing.

use std::time::Duration;

use latehome_formats::FileError;
use latehome_net::Timestamp;
use macroquad::prelude::Rect;
use tracing::warn;

use super::Context;
use crate::ui::Style;
use crate::ui::layout::{Area, GAP, PADDING};
use crate::ui::palette::{FUEL, SPACE};

const NOTICE_TIME: Duration = Duration::from_secs(8);
/// How long a warning outlasts its cause, so that the screen doesn't jump if that comes and goes.
const WARNING_LINGERS: Duration = Duration::from_secs(1);
const STYLE: Style = Style::BODY.tinted(SPACE).centred();
/// The most of the window's height that a notice takes.
const GREATEST_SHARE: f32 = 0.4;

pub(crate) struct ScreenNotice {
    words: String,
    until: Timestamp,
}

impl Context {
    /// Shows `words` for a while, or until they are tapped.
    pub(crate) fn notify(&mut self, words: impl ToString) {
        self.notice =
            Some(ScreenNotice { words: words.to_string(), until: self.now + NOTICE_TIME });
    }

    /// Tells the player `what` has gone wrong, and why. The file's name goes only to the log.
    pub(crate) fn report(&mut self, what: &str, error: &FileError) {
        warn!("{what}: {error}");
        self.notify(format!("{what}: {}", error.problem()));
    }

    /// Shows `words` for as long as this is called in every frame. Other notices come first.
    pub(crate) fn keep_warning(&mut self, words: &str) {
        let until = self.now + WARNING_LINGERS;
        if self.notice.as_ref().is_none_or(|notice| notice.until <= until) {
            self.notice = Some(ScreenNotice { words: words.to_owned(), until });
        }
    }

    /// Runs `screen` in what the notice leaves of the window, and then draws the notice.
    pub(super) fn below_the_notice<T>(&mut self, screen: impl FnOnce(&mut Self) -> T) -> T {
        self.notice.take_if(|notice| self.now > notice.until);
        let Some(notice) = &self.notice else { return screen(self) };
        let safe = self.canvas.viewport.safe;
        let mut lines = self.canvas.wrapped(&notice.words, STYLE, safe.w - 2.0 * PADDING);
        lines.truncate(((safe.h * GREATEST_SHARE / STYLE.line()) as usize).max(1));
        let strip = self.canvas.viewport.safe.cut_top(STYLE.line() * lines.len() as f32 + GAP);
        if self.input.click.take_if(|at| strip.contains(*at)).is_some() {
            self.notice = None;
        }
        let outcome = screen(self);
        self.canvas.viewport.safe = safe;
        let whole = self.canvas.viewport.whole();
        self.canvas.rectangle(Rect { h: strip.bottom(), ..whole }, FUEL);
        self.canvas.panel(strip, FUEL);
        self.canvas.lines(&lines, strip.inset(GAP / 2.0), STYLE);
        outcome
    }
}
