//! Looking back on a server's last race. Its replay is fetched only when there is a use for it.

use std::sync::Arc;

use latehome_shared::replay::Replay;

use crate::app::{Context, Next, Screen};
use crate::scene::analysis::CloseFinish;
use crate::screens::backdrop::backdrop;
use crate::screens::debrief::{self, Debrief};
use crate::session::{LastReplay, SessionView};
use crate::ui::{Form, FormState};

#[derive(Default)]
pub(super) struct Review {
    /// Whether it has the whole window.
    pub(super) is_open: bool,
    /// With the bytes that it was made from.
    debrief: Option<(Arc<[u8]>, Debrief)>,
    waiting: FormState,
}

impl Review {
    /// Keeps up with the session. One that is open stays on its race, although another has ended.
    pub(super) fn update(&mut self, cx: &Context, session: &SessionView) {
        let latest = match session.last_replay() {
            LastReplay::Here(bytes) => Some(bytes),
            _ => None,
        };
        let is_latest = |bytes: &_| latest.is_some_and(|latest| Arc::ptr_eq(latest, bytes));
        self.debrief.take_if(|(bytes, _)| !self.is_open && !is_latest(bytes));
        if let (None, Some(bytes)) = (&self.debrief, latest) {
            let file = bytes.clone();
            let read = move || Replay::from_bytes(&file).map(Arc::new).map_err(|it| it.to_string());
            let viewer = session.welcome().map(|welcome| welcome.name.clone());
            self.debrief = Some((bytes.clone(), Debrief::reading(read, viewer)));
        }
        if let Some((_, debrief)) = &mut self.debrief {
            debrief.poll(cx.now);
        }
    }

    /// Draws it over the whole window.
    pub(super) fn frame(&mut self, cx: &mut Context, session: &mut SessionView) {
        if let Some((_, debrief)) = &mut self.debrief {
            self.is_open = matches!(debrief.frame(cx), Next::Stay);
            return;
        }
        session.ask_for_replay();
        let words = match session.last_replay() {
            _ if session.ending().is_some() => "The server closed before it had sent the replay.",
            LastReplay::Unavailable => {
                "The server can't send this race's replay: it is too large, or the link was lost."
            }
            _ => "Fetching the replay…",
        };
        backdrop(cx);
        self.is_open = !debrief::interim(cx, &mut self.waiting, words);
    }

    fn can_open(&self, session: &SessionView) -> bool {
        let has_results = session.flight().is_some_and(|flight| flight.results().is_some());
        has_results && (self.debrief.is_some() || session.ending().is_none())
    }

    /// Adds the button that opens it to `form`'s footer.
    pub(super) fn button(&mut self, form: &mut Form<'_>, session: &SessionView) {
        let is_match = session.flight().is_some_and(|flight| flight.course().mode().is_match());
        if self.can_open(session) && form.action(if is_match { "Replay" } else { "Analysis" }) {
            (self.is_open, self.waiting) = (true, FormState::default());
        }
    }

    /// Adds the race's finish to `form` in slow motion, if it was close.
    pub(super) fn photo_finish(
        &self,
        cx: &Context,
        form: &mut Form<'_>,
        session: &mut SessionView,
    ) {
        let results = session.flight().and_then(|flight| flight.results()).unwrap_or_default();
        if let Some(finish) = CloseFinish::of(results.iter().map(|line| line.outcome))
            && self.can_open(session)
            && *session.last_replay() != LastReplay::Unavailable
        {
            session.ask_for_replay();
            let debrief = self.debrief.as_ref().map(|(_, debrief)| debrief);
            debrief::photo_finish(cx, form, &finish, debrief);
        }
    }
}
