//! Looking back on a server's last race. Its replay is fetched only when there is a use for it.

use std::sync::Arc;

use latehome_shared::replay::Replay;

use crate::app::{Context, Next, Screen};
use crate::platform::Connection;
use crate::scene::analysis::CloseFinish;
use crate::screens::backdrop::backdrop;
use crate::screens::debrief::{self, Debrief};
use crate::session::{LastReplay, News};
use crate::ui::{Form, FormState};

#[derive(Default)]
pub(super) struct Review {
    /// Whether the review has the whole window.
    pub(super) is_open: bool,
    /// The replay's bytes, and the debrief that was made from them.
    debrief: Option<(Arc<[u8]>, Debrief)>,
    waiting: FormState,
}

impl Review {
    /// Keeps up with the session. A review that is open stays on its race, although another has ended.
    pub(super) fn update(&mut self, cx: &Context, news: &News) {
        let latest = match &news.replay {
            LastReplay::Here(bytes) => Some(bytes),
            _ => None,
        };
        let is_latest = |bytes: &_| latest.is_some_and(|latest| Arc::ptr_eq(latest, bytes));
        self.debrief.take_if(|(bytes, _)| !self.is_open && !is_latest(bytes));
        if let (None, Some(bytes)) = (&self.debrief, latest) {
            let (file, limits) = (Arc::new(bytes.to_vec()), cx.limits);
            let read =
                move || Replay::read(file, limits).map(Arc::new).map_err(|it| it.to_string());
            let viewer = news.welcome.as_ref().map(|welcome| welcome.name.clone());
            self.debrief = Some((bytes.clone(), Debrief::reading(read, viewer)));
        }
        if let Some((_, debrief)) = &mut self.debrief {
            debrief.poll(cx.now);
        }
    }

    /// Draws the review over the whole window.
    pub(super) fn frame(&mut self, cx: &mut Context, news: &News, connection: &Connection) {
        if let Some((_, debrief)) = &mut self.debrief {
            self.is_open = matches!(debrief.frame(cx), Next::Stay);
            return;
        }
        connection.with(|session| session.ask_for_replay());
        let words = match news.replay {
            _ if news.ending.is_some() => "The server closed before it had sent the replay.",
            LastReplay::Unavailable => {
                "The server can't send this race's replay: it is too large, or the link was lost."
            }
            _ => "Fetching the replay…",
        };
        backdrop(cx);
        self.is_open = !debrief::interim(cx, &mut self.waiting, words);
    }

    fn can_open(&self, news: &News) -> bool {
        news.results.is_some() && (self.debrief.is_some() || news.ending.is_none())
    }

    /// Adds the button that opens the review to `form`'s footer.
    pub(super) fn button(&mut self, form: &mut Form<'_>, news: &News) {
        let is_match =
            news.results.as_ref().is_some_and(|results| results.course.mode().is_match());
        if self.can_open(news) && form.action(if is_match { "Replay" } else { "Analysis" }) {
            (self.is_open, self.waiting) = (true, FormState::default());
        }
    }

    /// Adds the race's finish to `form` in slow motion, if it was close.
    pub(super) fn photo_finish(
        &self,
        cx: &Context,
        form: &mut Form<'_>,
        news: &News,
        connection: &Connection,
    ) {
        let results = news.results.iter().flat_map(|results| &results.standings);
        if let Some(finish) = CloseFinish::of(results.map(|line| line.outcome))
            && self.can_open(news)
            && news.replay != LastReplay::Unavailable
        {
            connection.with(|session| session.ask_for_replay());
            let debrief = self.debrief.as_ref().map(|(_, debrief)| debrief);
            debrief::photo_finish(cx, form, &finish, debrief);
        }
    }
}
